x <- as.matrix(mtcars[-1])
y <- mtcars$mpg
as_reference <- function(fit) `class<-`(fit, setdiff(class(fit), c("lk_glmnet", "lk_cv_glmnet")))

test_that("the methods give what glmnet's give for the same path", {
  skip_if_not_installed("glmnet")
  fit <- lk_glmnet(x, y, nlambda = 12)
  plain <- as_reference(fit)
  expect_identical(capture.output(fit), capture.output(print(plain)))
  expect_true(methods::validObject(fit$beta) && methods::validObject(coef(fit)))
  expect_equal(as.matrix(coef(fit)), as.matrix(coef(plain)))
  expect_equal(predict(fit, x), predict(plain, x))
  expect_equal(predict(fit, type = "nonzero"), as.list(predict(plain, type = "nonzero")))
  expect_equal(deviance(fit), unname(colSums((y - predict(fit, x))^2)))
})

test_that("the plots are glmnet's", {
  skip_if_not_installed("glmnet")
  ridge <- lk_glmnet(data.matrix(course_cars()[-1]), y, alpha = 0)
  # Older versions draw log(lambda), and title that axis otherwise.
  sign <- formals(getS3method("plot", "glmnet"))$sign.lambda
  for (fit in list(ridge, lk_glmnet(x, y))) {
    for (xvar in c("norm", "dev", "lambda")) {
      shared <- list(xvar = xvar, label = TRUE, xlab = "x")
      expect_identical(
        drawing_of(do.call(plot, c(list(fit, sign.lambda = eval(sign %||% 1)), shared))),
        drawing_of(do.call(plot, c(list(as_reference(fit)), shared)))
      )
    }
  }
})

test_that("s is solved for in any order, and 0 is least squares", {
  fit <- lk_glmnet(x, y)
  s <- c(0.3, 0, 100, fit$lambda[[7L]], 0.3)
  expected <- vapply(s, function(at) as.vector(coef(lk_glmnet(x, y, lambda = at))), numeric(11))
  expect_equal(as.matrix(coef(fit, s = s)), expected, ignore_attr = TRUE)
  expect_equal(expected[, 2L], unname(coef(lm(mpg ~ ., mtcars))))
  expect_identical(colnames(coef(fit, s = c(0.5, 1))), c("s=0.5", "s=1.0"))
  expect_equal(coef(unserialize(serialize(fit, NULL)), s = s), coef(fit, s = s))
  expect_equal(coef(fit, s = 1, exact = TRUE, x = x, y = y), coef(fit, s = 1))
  expect_error(coef(fit, s = -1), "`s` must not be negative")
  expect_error(coef(fit, lambda = 1), "Did you mean `s`")
})

test_that("predict matches columns by name", {
  two <- x[, c("wt", "hp")]
  fit <- lk_glmnet(two, y, lambda = 0.1)
  expected <- predict(fit, two[1:2, ])
  expect_equal(c(expected), c(23.502, 22.529), tolerance = 1e-4)
  forms <- list(two[1:2, 2:1], mtcars[1:2, ], Matrix::Matrix(two[1:2, 2:1], sparse = TRUE))
  for (form in forms) expect_equal(predict(fit, form), expected)
  expect_equal(c(predict(fit, unname(two[1, ]))), expected[[1L]])
  expect_identical(dim(predict(fit, two[0, ])), c(0L, 1L))
  expect_true(is.na(predict(fit, cbind(wt = NA, hp = 1L))))
  expect_error(predict(fit, x[, 1:2]), "no column `wt`")
  expect_error(predict(fit, unname(x)), "must have 2 columns")
  expect_error(predict(fit, newdata = two), "newx")
})

test_that("predict codes factors as the fit did, and adds the offset", {
  fit <- suppressMessages(lk_glmnet(iris[3:5], iris[[1]], lambda = 0, offset = iris[[2]]))
  reference <- lm(Sepal.Length ~ Petal.Length + Petal.Width + Species + offset(Sepal.Width), iris)
  new <- transform(iris[c(150, 60), ], Species = as.character(Species))
  expect_equal(predict(fit, new, newoffset = new$Sepal.Width)[, 1], predict(reference, new))
  expect_error(predict(fit, new), "newoffset")
  expect_error(predict(fit, transform(new, Species = "rose"), newoffset = 0), "new level")
  expect_error(predict(fit, transform(new, Petal.Width = "a"), newoffset = 0), "Petal.Width")
})

test_that("the tidy tables are broom's", {
  skip_if_not_installed("glmnet")
  skip_if_not_installed("broom")
  fit <- lk_glmnet(x, y, nlambda = 8)
  for (zeros in c(FALSE, TRUE)) {
    expect_equal(tidy(fit, zeros), broom::tidy(as_reference(fit), zeros), ignore_attr = TRUE)
  }
  expect_named(glance(fit), c("nulldev", "npasses", "nobs"))
})

test_that("lk_compare shows how far glmnet's default run is", {
  skip_if_not_installed("glmnet")
  comparison <- lk_compare(lk_glmnet(x, y, alpha = 0))
  last <- comparison[comparison$quantity == "s99 wt", ]
  expect_equal(last$reference, glmnet::glmnet(x, y, alpha = 0)$beta["wt", 100])
  expect_lt(last$digits, 5)
  expect_output(print(comparison), "convergence threshold")
  varied <- lk_glmnet(x, y, weights = 1:32, penalty.factor = 1:10, exclude = 2, dfmax = 5)
  comparison <- lk_compare(varied)
  expect_gt(min(comparison$digits[endsWith(comparison$quantity, "lambda")]), 10)
})
