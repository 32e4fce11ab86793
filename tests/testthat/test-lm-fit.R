test_that("the result is lm.fit()'s", {
  x <- model.matrix(~ wt + factor(cyl), mtcars)
  y <- setNames(mtcars$mpg, rownames(mtcars))
  expect_equal(lk_lm_fit(x, y), lm.fit(x, y))
  expect_equal(lk_lm_fit(x, y, offset = mtcars$hp), lm.fit(x, y, offset = mtcars$hp))
  expect_equal(lk_lm_fit(x, cbind(a = y, b = y^2)), lm.fit(x, cbind(a = y, b = y^2)))
  counts <- cbind(mtcars$cyl, mtcars$gear, 1)
  storage.mode(counts) <- "integer"
  expect_equal(lk_lm_fit(counts, mtcars$mpg), lm.fit(counts, mtcars$mpg))
})

test_that("every kernel width agrees with LINPACK around the block and panel sizes", {
  withr::local_seed(1)
  sizes <- Map(c, c(2, 31, 33, 256, 257, 5000, 700, 6), c(1, 3, 4, 7, 8, 13, 270, 90))
  for (size in sizes) {
    x <- cbind(1, matrix(rnorm(prod(size)), size[[1]]))
    y <- rnorm(size[[1]])
    fields <- c("coefficients", "residuals", "fitted.values", "rank")
    reference <- lm.fit(x, y)[fields]
    for_each_kernel(
      expect_equal(suppressMessages(lk_lm_fit(x, y))[fields], reference, tolerance = 1e-10)
    )
  }
})

test_that("the result is identical for any number of threads", {
  withr::local_seed(2)
  data <- random_data(6e4)
  results <- lapply(c(1, 2, 2, 3), function(threads) {
    withr::local_options(lmkit.threads = threads)
    plain <- lk_lm(y ~ f * x + m, data, weights = w)
    refined <- lk_lm(y ~ poly(z + 30, 3, raw = TRUE), data)
    list(summary(plain)[c("coefficients", "residuals")], hatvalues(plain), refined$residuals)
  })
  for (result in results[-1]) expect_identical(result, results[[1]])
  withr::local_options(lmkit.threads = 0)
  expect_error(lk_lm(y ~ x, data), "lmkit.threads")
})

test_that("factors of parts merge into the factor of the whole", {
  withr::local_seed(3)
  x <- cbind(1, matrix(rnorm(3000, mean = 1e6), 1000))
  y <- rnorm(1000)
  parts <- lapply(split(1:1000, rep(1:3, c(2, 598, 400))), function(rows) {
    cpp_fold(matrix_design(x[rows, ]), y[rows], NULL)
  })
  merged <- cpp_solve_triangle(cpp_merge_triangles(parts), TRUE)$solutions[[1]]
  reference <- lm(y ~ I(x[, -1] - 1e6))
  expect_equal(merged$coefficients[-1], unname(coef(reference)[-1]), tolerance = 1e-12)
  expect_equal(merged$residual_norm^2, deviance(reference), tolerance = 1e-13)
})

test_that("the scale of the data changes only the scale of the result", {
  expected <- summary(lm(mpg ~ wt + hp, mtcars))
  for (scales in list(c(1, 1e300), c(1, 1e-300), c(1e300, 1), c(1e-300, 1), c(1e-170, 1e-170))) {
    data <- transform(mtcars, mpg = mpg * scales[[1]], wt = wt * scales[[2]])
    result <- summary(lk_lm(mpg ~ wt + hp, data))
    expect_equal(coef(result)[, 3], coef(expected)[, 3], tolerance = 1e-12)
    expect_equal(result$sigma / scales[[1]], expected$sigma, tolerance = 1e-12)
    expect_equal(result$fstatistic, expected$fstatistic, tolerance = 1e-12)
  }
})

test_that("bad input is named", {
  x <- cbind(1, mtcars$wt)
  expect_error(lk_lm_fit(mtcars, mtcars$mpg), "numeric matrix")
  expect_error(lk_lm_fit(x, 1:3), "Lengths differ")
  expect_error(lk_lm_fit(x, letters), "must be numeric")
  expect_error(lk_lm_fit(x[0, ], numeric()), "no rows")
  expect_error(lk_lm_fit(replace(x, 40, NA), mtcars$mpg), "`x` has a missing .* row 8")
  expect_error(lk_lm_fit(x, replace(1:32, 5, NA)), "`y` has a missing .* row 5")
  expect_error(lk_lm_fit(x, mtcars$mpg, offset = 1 / mtcars$am), "`offset` has a missing")
})
