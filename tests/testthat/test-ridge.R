# Ridge on predictors that are already standardised.
closed_ridge <- function(z, y, lambda, w = rep(1, length(y))) {
  z <- cbind(1, z)
  drop(solve(crossprod(z, w * z) + diag(c(0, rep(lambda, ncol(z) - 1))), crossprod(z, w * y)))
}

test_that("it is the formula of the lecture, and lk_glmnet on the other scale", {
  fit <- lk_ridge(mpg ~ ., mtcars, lambda = 7)
  z <- scale(mtcars[-1])
  expect_equal(unname(coef(fit, "standardised")), unname(closed_ridge(z, mtcars$mpg, 7)))
  d <- svd(z)$d
  expect_equal(fit$df, sum(d^2 / (d^2 + 7)))
  expect_equal(fit$rss, sum(residuals(fit)^2))
  expect_equal(sigma(fit), sqrt(fit$rss / (31 - sum(d^2 / (d^2 + 7)))))
  expect_equal(sigma(lk_ridge(mpg ~ ., mtcars, lambda = 0)), sigma(lm(mpg ~ ., mtcars)))
  expect_equal(fit$gcv, mean(residuals(fit)^2) / (1 - (fit$df + 1) / 32)^2)
  path <- lk_glmnet(mtcars[-1], mtcars$mpg, alpha = 0, lambda = fit$glmnet_lambda)
  expect_equal(coef(fit), coef(path)[, 1])
})

test_that("the leave-one-out error is that of refitting, for tall, collinear and wide data", {
  withr::local_seed(1)
  for_each_kernel(for (shape in list(c(40, 5), c(12, 11), c(12, 12), c(10, 30))) {
    n <- shape[[1L]]
    d <- path_data(n, shape[[2L]], 0.5)
    d$x[, 3] <- d$x[, 1] + d$x[, 2]
    w <- runif(n)
    w <- w / mean(w)
    fit <- lk_ridge(d$y ~ d$x, lambda = c(0.01, 1, 30), weights = w)
    z <- scale(d$x, fit$center, fit$scale)
    expect_equal(colSums(w * z^2), rep(n - 1, ncol(z)))
    expected <- vapply(fit$path$lambda, function(lambda) {
      without <- function(i) closed_ridge(z[-i, ], d$y[-i], lambda, w[-i])
      error <- function(i) d$y[[i]] - sum(c(1, z[i, ]) * without(i))
      mean(w * vapply(seq_len(n), error, 0)^2)
    }, 0)
    expect_equal(fit$path$loo, expected)
    expect_equal(fit$lambda, fit$path$lambda[[which.min(expected)]])
    expect_equal(unname(fit$standardised), unname(closed_ridge(z, d$y, fit$lambda, w)))
  })
})

test_that("GCV can choose, and a fit from pieces needs no rows", {
  fit <- lk_ridge(mpg ~ ., course_cars(), criterion = "gcv")
  expect_identical(fit$gcv, min(fit$path$gcv))
  pieces <- lk_biglm(mpg ~ ., split(course_cars(), rep(1:2, 16)))
  expect_equal(coef(lk_ridge(pieces)), coef(fit))
  expect_equal(predict(lk_ridge(pieces), course_cars()), predict(fit))
  expect_error(lk_ridge(pieces, criterion = "loo"), class = "lmkit_no_rows")
  expect_equal(lk_ridge(lk_lm(mpg ~ ., course_cars()))$path, fit$path)
})

test_that("without a penalty it is lm, with factors, offsets and missing values", {
  cars <- course_cars()
  cars$wt[[2L]] <- NA
  formula <- mpg ~ cyl + poly(hp, 2) + wt + offset(qsec)
  fit <- lk_ridge(formula, cars, lambda = 0, na.action = na.exclude)
  reference <- lm(formula, cars, na.action = na.exclude)
  expect_equal(coef(fit), coef(reference))
  expect_equal(residuals(fit), residuals(reference))
  expect_equal(predict(fit, cars[1:3, ]), predict(reference, cars[1:3, ]))
  expect_equal(fit$loo, mean(rstandard(reference, type = "predictive")^2, na.rm = TRUE))
})

test_that("the summary sets least squares beside it, where that exists", {
  fit <- lk_ridge(mpg ~ ., mtcars, lambda = 7)
  expect_equal(summary(fit)$coefficients[, "least_squares"], coef(lm(mpg ~ ., mtcars)))
  expect_output(print(fit), "Lambda: 7 (on glmnet's scale: 1.339)", fixed = TRUE)
  for (data in list(mtcars[1:6, ], transform(mtcars, sum = wt + hp))) {
    expect_output(print(summary(lk_ridge(mpg ~ ., data))), "no single solution")
  }
})

test_that("the plot names its curves, and the tables hold the fit", {
  fit <- lk_ridge(mpg ~ hp + disp, mtcars, lambda = 7)
  expect_match(drawing_of(plot(fit)), "(disp)", fixed = TRUE, all = FALSE, useBytes = TRUE)
  expect_match(drawing_of(plot(fit, "error")), "out err", all = FALSE, useBytes = TRUE)
  expect_equal(tidy(fit)$estimate, unname(coef(fit)))
  expect_equal(glance(fit)$df, fit$df)
  skip_if_not_installed("glmnet")
  expect_gt(min(lk_compare(fit)$digits), 2)
})

test_that("bad input is named", {
  expect_error(lk_ridge(mpg ~ ., mtcars, lambda = -1), "`lambda` must not be negative")
  expect_error(lk_ridge(mpg ~ 0 + wt, mtcars), "intercept")
  expect_error(lk_ridge(mpg ~ wt, transform(mtcars, mpg = 1)), "constant")
  expect_error(lk_ridge(mpg ~ wt, transform(mtcars, wt = 1)), "Every predictor")
  expect_error(lk_ridge(mpg ~ wt, transform(mtcars, wt = Inf)), "wt")
  expect_error(lk_ridge(cbind(mpg, hp) ~ wt, mtcars), "one response")
  expect_error(predict(lk_ridge(mpg ~ wt, mtcars), data.frame(WT = 1)), "no column")
})

test_that("a row that the others cannot predict has no leave-one-out error", {
  fit <- lk_ridge(mpg ~ wt + factor(carb), mtcars, lambda = c(0, 1))
  expect_identical(is.na(fit$path$loo), c(FALSE, TRUE))
})
