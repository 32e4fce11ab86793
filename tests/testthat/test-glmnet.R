cars_x <- as.matrix(mtcars[-1])
cars_y <- mtcars$mpg
slopes_at <- function(fit, ...) as.matrix(coef(fit, ...))[, 1L]

test_that("the course's ridge path is the closed form on glmnet's grid", {
  x <- data.matrix(course_cars()[-1])
  fit <- lk_glmnet(x, cars_y, alpha = 0)
  expect_equal(range(fit$lambda), c(0.5146981, 5146.981), tolerance = 1e-7)
  expect_length(fit$lambda, 100)
  z <- scale(x)
  closed <- vapply(fit$lambda * 31 / sqrt(mean((cars_y - mean(cars_y))^2)), function(lambda) {
    solve(crossprod(z) + diag(lambda, 6), crossprod(z, cars_y)) / attr(z, "scaled:scale")
  }, numeric(6))
  expect_equal(as.matrix(fit$beta), closed, tolerance = 1e-12, ignore_attr = TRUE)
  expect_equal(unname(fit$a0), mean(cars_y) - drop(colMeans(x) %*% closed), tolerance = 1e-12)
})

test_that("the optimality conditions hold for every shape, penalty and kernel", {
  withr::local_seed(1)
  for_each_kernel(for (shape in list(c(60, 9), c(41, 40), c(25, 25), c(30, 90))) {
    for (rho in c(0, 0.999)) {
      d <- path_data(shape[[1L]], shape[[2L]], rho)
      for (alpha in c(0, 0.3, 1)) expect_optimal(d$x, d$y, alpha = alpha)
      expect_optimal(d$x, d$y, lambda = c(1e-3, 1e-6))
    }
  })
})

test_that("the conditions hold under random options, dense and sparse", {
  withr::local_seed(2)
  for (trial in 1:120) {
    n <- sample(8:60, 1)
    p <- sample(3:70, 1)
    d <- if (trial %% 3 == 0) sparse_path_data(n, p, 0.3) else path_data(n, p, runif(1))
    if (trial %% 4 == 0) d$x[, 2] <- d$x[, 3]
    options <- list(
      weights = c(0, rexp(n - 1)), standardize = FALSE, intercept = FALSE,
      penalty.factor = c(0, rexp(p - 1)), lower.limits = -sample(c(0, 0.1, Inf), p, TRUE),
      upper.limits = 0.3
    )
    alpha <- sample(c(0, 0.01, 0.5, 1), 1)
    do.call(expect_optimal, c(d, alpha = alpha, options[runif(6) < 0.35]))
  }
})

test_that("the bound on the gradients of the inactive set lets no violator pass", {
  withr::local_seed(7)
  for (d in list(path_data(11, 7000, 0.99), path_data(75, 1500))) {
    for_each_kernel(expect_optimal(d$x, d$y, lambda = c(1, 0.2, 0.19, 1e-3)))
  }
})

test_that("the conditions hold where the solver iterates", {
  withr::local_seed(3)
  wide <- path_data(20, 900, 0.8)
  expect_optimal(wide$x, wide$y, alpha = 0.005)
  expect_optimal(wide$x, wide$y, alpha = 0, lower.limits = 0)
  tall <- sparse_path_data(2000, 400, 0.01)
  for (alpha in c(0, 1)) expect_optimal(tall$x, tall$y, alpha = alpha)
  broad <- sparse_path_data(150, 2800, 0.03)
  expect_optimal(broad$x, broad$y, alpha = 0, lambda = c(10, 0.1))
})

test_that("the conditions hold where one run or one factor serves many penalties", {
  withr::local_seed(8)
  square <- sparse_path_data(600, 500, 0.01)
  for (alpha in c(0, 0.5, 1)) expect_optimal(square$x, square$y, alpha = alpha)
  expect_optimal(
    square$x, square$y,
    alpha = 0, standardize = FALSE, weights = rexp(600), penalty.factor = rexp(500)
  )
  wide <- path_data(250, 1500, 0.3)
  expect_gt(max(expect_optimal(wide$x, wide$y, alpha = 0.03)$df), 400)
  # The last penalty is too small for the steps allowed, and falls to the direct solver.
  large <- path_data(1210, 1205)
  expect_optimal(large$x, large$y, alpha = 0, lambda = c(100, 1, 1e-6))
})

test_that("sparse paths meet the conditions at every kernel width and thread count", {
  withr::local_seed(10)
  d <- sparse_path_data(200, 500, 0.03)
  factors <- c(0, 0, rexp(498))
  for_each_kernel({
    expect_optimal(d$x, d$y, nlambda = 30)
    expect_optimal(
      d$x, d$y,
      alpha = 0.5, nlambda = 20, penalty.factor = factors, lower.limits = -0.1, upper.limits = 0.2,
      weights = rep(0:3, 50), standardize = FALSE
    )
  })
  large <- sparse_path_data(1000, 1500, 0.01)
  with_threads <- function(threads) {
    withr::with_options(list(lmkit.threads = threads), lk_glmnet(large$x, large$y, nlambda = 25))
  }
  expect_identical(with_threads(1)$beta, with_threads(2)$beta)
})

test_that("a sparse path goes on where nearly equal columns stall the iteration", {
  withr::local_seed(11)
  d <- sparse_path_data(100, 150, 0.1)
  twins <- d$x
  twins@x <- twins@x * (1 + rnorm(length(twins@x), sd = 1e-3))
  expect_optimal(cbind(d$x, twins), d$y, lambda = 10^seq(0, -4, length.out = 40))
})

test_that("numerically singular columns meet the conditions, or there is a warning", {
  withr::local_seed(9)
  powers <- function(n, p) list(x = outer(runif(n), 1:p, "^"), y = rnorm(n))
  for (n in c(20, 75)) {
    d <- powers(n, 45)
    expect_no_warning(expect_optimal(d$x, d$y, alpha = 0, lambda = 10^-(6:10)))
  }
  expect_warning(lk_glmnet(d$x[, 1:14], d$y, lambda = 0), class = "lmkit_inaccurate")
  expect_warning(lk_ridge(d$y ~ d$x[, 1:14], lambda = 0), class = "lmkit_inaccurate")
  silent <- 0
  for (trial in 1:150) {
    n <- sample(8:80, 1)
    p <- sample(3:60, 1)
    d <- if (trial %% 2 == 0) powers(n, p) else path_data(n, p, 1 - 10^-runif(1, 3, 16))
    d <- c(d, alpha = sample(c(0, 0.5, 1), 1), intercept = trial %% 5 > 0)
    fit <- tryCatch(
      do.call(lk_glmnet, c(d, lambda = 10^-runif(1, 4, 16))),
      lmkit_inaccurate = function(warning) NULL
    )
    if (!is.null(fit)) expect_lt(do.call(optimality_gap, c(list(fit), d)), 1e-9)
    silent <- silent + !is.null(fit)
  }
  expect_gt(silent, 100)
})

test_that("the fields are those of glmnet run to convergence", {
  skip_if_not_installed("glmnet")
  withr::local_seed(4)
  d <- path_data(50, 8, 0.3)
  variants <- list(
    list(), list(alpha = 0.4, weights = runif(50), offset = rnorm(50)), list(intercept = FALSE),
    list(standardize = FALSE, alpha = 0.5), list(penalty.factor = c(0, Inf, 1:6), exclude = 4),
    list(lower.limits = 0, nlambda = 20), list(lambda.min.ratio = 0.1), list(lambda = c(0.1, 1))
  )
  for (variant in variants) {
    ours <- do.call(lk_glmnet, c(d, variant))
    theirs <- do.call(converged_glmnet, c(d, variant))
    expect_identical(names(ours), names(theirs))
    fields <- c("a0", "dim", "lambda", "dev.ratio", "nulldev", "offset", "nobs")
    expect_equal(unclass(ours)[fields], unclass(theirs)[fields], tolerance = 1e-7)
    expect_equal(as.matrix(ours$beta), as.matrix(theirs$beta), tolerance = 1e-7)
    expect_equal(ours$df[-1], theirs$df[-1])
  }
})

test_that("dfmax and pmax end the path", {
  full <- lk_glmnet(cars_x, cars_y)
  expect_length(lk_glmnet(cars_x, cars_y, dfmax = 4)$lambda, which(full$df > 4)[[1L]])
  expect_warning(short <- lk_glmnet(cars_x, cars_y, control = list(pmax = 3)), "pmax")
  expect_length(short$lambda, which(full$df > 3)[[1L]] - 1)
  expect_error(lk_glmnet(cars_x, cars_y, alpha = 0, pmax = 3), "very first")
})

test_that("inputs that glmnet gets wrong or refuses give the right values", {
  expect_values <- function(fit, values, ...) {
    expect_equal(unname(slopes_at(fit, ...)), values, tolerance = 1e-6)
  }
  expect_values(lk_glmnet(as.matrix(mtcars["wt"]), cars_y, lambda = 1), c(33.94443, -4.306101))
  ones <- cbind(one = 1, cars_x[, c("wt", "hp")])
  expect_values(
    lk_glmnet(ones, cars_y, lambda = 0, intercept = FALSE), c(0, 37.22727, -3.877831, -0.03177295)
  )
  expect_message(fit <- lk_glmnet(iris[3:5], iris$Sepal.Length, lambda = 0), "data.matrix")
  expect_equal(slopes_at(fit), coef(lm(Sepal.Length ~ ., iris[-2])))
  ridge <- lk_glmnet(cars_x, cars_y, alpha = 0)
  expect_equal(slopes_at(ridge, s = 0.01)[["wt"]], -3.576523, tolerance = 1e-6)
  expect_equal(slopes_at(ridge, s = 1)[["wt"]], -1.590858, tolerance = 1e-6)
  between <- slopes_at(lk_glmnet(cars_x, cars_y, lambda = c(5, 0.01)), s = 1)[-1]
  expect_equal(
    between[between != 0], c(cyl = -0.8701431, hp = -0.01014708, wt = -2.594935),
    tolerance = 1e-6
  )
  years <- as.matrix(longley[1:6])
  plain <- lk_glmnet(years, longley$Employed, lambda = 0)
  expect_equal(slopes_at(plain), coef(lm(Employed ~ ., longley)), tolerance = 1e-10)
  expect_equal(
    unname(slopes_at(lk_glmnet(years, longley$Employed, alpha = 0, lambda = 0.001))[2:3]),
    c(-0.003766675, -0.01163939),
    tolerance = 1e-6
  )
})

test_that("dependent columns without a penalty give the limit of ridge, and a warning", {
  twice <- cbind(cars_x[, c("wt", "hp")], again = cars_x[, "wt"])
  expect_warning(fit <- lk_glmnet(twice, cars_y, lambda = 0), class = "lmkit_not_unique")
  plain <- unname(coef(lm(mpg ~ wt + hp, mtcars)))
  expected <- c(plain[[1L]], plain[[2L]] / 2, plain[[3L]], plain[[2L]] / 2)
  expect_equal(unname(slopes_at(fit)), expected)
  expect_equal(unname(slopes_at(lk_glmnet(twice, cars_y, alpha = 0, lambda = 1e-25))), expected)
})

test_that("every form of the same data gives the same path", {
  x <- round(cars_x)
  expected <- lk_glmnet(x, cars_y)[c("a0", "beta", "lambda")]
  forms <- list(
    `storage.mode<-`(x, "integer"), as.data.frame(x), Matrix::Matrix(x, sparse = TRUE),
    Matrix::Matrix(x), methods::as(Matrix::Matrix(x, sparse = TRUE), "TsparseMatrix")
  )
  for (form in forms) expect_equal(lk_glmnet(form, cars_y)[names(expected)], expected)
  for (rows in list(1:32, 1:8)) {
    plain <- lk_glmnet(x[rows, ], cars_y[rows])
    expect_equal(lk_glmnet(x[rows, ] + 1e9, cars_y[rows])$beta, plain$beta)
    expect_equal(lk_glmnet(x[rows, ] * 1e300, cars_y[rows])$beta * 1e300, plain$beta)
  }
})

test_that("a fit from pieces gives the path of its rows", {
  pieces <- lk_biglm(mpg ~ wt + hp + factor(cyl), split(mtcars, rep(1:2, 16)))
  x <- model.matrix(mpg ~ wt + hp + factor(cyl), mtcars)[, -1]
  fit <- lk_glmnet(pieces, alpha = 0.5)
  expected <- lk_glmnet(x, cars_y, alpha = 0.5)
  expect_equal(coef(fit), coef(expected))
  expect_equal(predict(fit, mtcars, s = 0.3), predict(expected, x, s = 0.3))
  expect_error(lk_glmnet(pieces, cars_y), "supplies")
})

test_that("the number of threads changes nothing", {
  withr::local_seed(5)
  for (d in list(path_data(5000, 60, 0.5), path_data(120, 3000))) {
    run <- function(threads, alpha) {
      withr::local_options(lmkit.threads = threads)
      lk_cv_glmnet(d$x, d$y, alpha = alpha, foldid = seq_along(d$y) %% 3, nlambda = 20)
    }
    for (alpha in 0:1) expect_identical(run(1, alpha), run(3, alpha))
  }
})

test_that("bad input is named", {
  fit <- function(...) lk_glmnet(cars_x, cars_y, ...)
  for (value in c(NA, Inf)) {
    bad <- `[<-`(cars_x, 2, "wt", value)
    forms <- list(bad, bad[1:5, ], as.data.frame(bad), Matrix::Matrix(bad, sparse = TRUE))
    for (x in forms) expect_error(lk_glmnet(x, cars_y[seq_len(nrow(x))]), "row 2 of column `wt`")
    expect_error(lk_glmnet(cars_x, replace(cars_y, 3, value)), "`y`.*row 3")
  }
  expect_error(fit(relax = NA), "relax")
  expect_error(fit(lambda = -1), "`lambda` must not be negative")
  expect_error(fit(control = numeric()), "named list")
  expect_error(fit(alpha = 2), "`alpha`")
  expect_error(fit(weights = 1:3), "`weights` has 3 values")
  expect_error(fit(weights = c(-1, 1:31)), "negative")
  expect_error(fit(penalty.factor = 1:3), "`penalty.factor` has 3")
  expect_error(fit(lower.limits = 1), "`lower.limits`")
  expect_error(fit(exclude = 11), "`exclude`")
  expect_error(fit(exclude = 1:10), "no grid")
  expect_error(fit(lamda = 1), "Did you mean `lambda`")
  expect_error(lk_glmnet(cars_x, rep(0.1, 32)), "constant")
  expect_error(lk_glmnet(cars_x, factor(cars_y)), "`y` must be a numeric")
  expect_error(lk_glmnet(cars_x[0, ], numeric()), "two rows")
  expect_error(lk_glmnet(as.matrix(iris), iris[[1]]), "dummies")
})

test_that("least squares stays accurate when dependent columns are also ill-conditioned", {
  withr::local_seed(6)
  x <- outer(runif(12), 1:7, "^")[, c(1:7, 2, 5)]
  y <- rnorm(12)
  expect_warning(fit <- lk_glmnet(x, y, lambda = 0), class = "lmkit_not_unique")
  expect_equal(c(predict(fit, x)), unname(fitted(lk_lm(y ~ x[, 1:7]))), tolerance = 1e-8)
  copy <- lk_glmnet(x[, c(2, 8)], y, alpha = 0, penalty.factor = 0:1, lambda = 1e-30)
  expect_equal(unname(slopes_at(copy)), c(unname(coef(lm(y ~ x[, 2]))), 0))
})

test_that("input of the wrong shape cannot reach the core", {
  expect_error(lk_glmnet(cars_x[, 0], cars_y), "one column")
  fit <- lk_glmnet(cars_x, cars_y)
  fit$beta <- fit$beta[, 1:3]
  expect_error(predict(fit, cars_x), "have been changed")
})

test_that("glmnet can assess the fit", {
  skip_if_not_installed("glmnet")
  x <- as.matrix(mtcars[-1])
  fit <- lk_glmnet(x, mtcars$mpg, lambda = c(1, 0.1))
  errors <- glmnet::assess.glmnet(fit, newx = x, newy = mtcars$mpg)$mse
  expect_equal(c(errors), colMeans((predict(fit, x) - mtcars$mpg)^2))
})

test_that("the first missing value is found in any kind of table, past sums that overflow", {
  whole <- matrix(1:12, 4, dimnames = list(NULL, c("a", "b", "c")))
  whole[c(7, 9)] <- NA
  large <- replace(whole, 1:2, 1e308)
  forms <- list(whole, whole > 0, large, as.data.frame(large), Matrix::Matrix(large, sparse = TRUE))
  for (x in forms) expect_equal(unname(first_incomplete(x)), c(3, 2))
  expect_null(first_incomplete(large[1:2, 1:2]))
})

test_that("a data frame without names is read by position", {
  table <- transform(mtcars[c("wt", "hp", "cyl")], cyl = factor(cyl))
  fit <- function(x) suppressMessages(lk_glmnet(x, mtcars$mpg))
  expect_identical(rownames(fit(unname(table))$beta), c("V1", "V2", "V36", "V38"))
  expect_equal(predict(fit(unname(table)), unname(table)), predict(fit(table), table))
})
