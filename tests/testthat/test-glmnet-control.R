skip_if_not_installed("glmnet")

x <- as.matrix(mtcars[-1])
y <- mtcars$mpg

with_glmnet_settings <- function(settings, code) {
  withr::defer(glmnet::glmnet.control(factory = TRUE))
  do.call(glmnet::glmnet.control, settings)
  code
}

test_that("the settings that shape a path act as in glmnet, from the call or from its control", {
  cases <- list(
    list(fdev = 0), list(fdev = 0.01), list(devmax = 0.5), list(devmax = 0.1, mnlam = 12),
    list(eps = 0.05)
  )
  for (settings in cases) {
    expected <- with_glmnet_settings(settings, glmnet::glmnet(x, y)$lambda)
    expect_equal(lk_glmnet(x, y, control = settings)$lambda, expected, label = deparse1(settings))
    expect_equal(with_glmnet_settings(settings, lk_glmnet(x, y)$lambda), expected)
    expect_equal(lk_cv_glmnet(x, y, control = settings)$lambda, expected)
    expect_identical(lk_compare(lk_glmnet(x, y, control = settings))$digits[[1]], 15)
  }
  expect_identical(glmnet::glmnet.control()$fdev, 1e-5)
  expect_length(with_glmnet_settings(list(devmax = 0.5), {
    lk_glmnet(x, y, control = list(devmax = 1, fdev = 0))$lambda
  }), 100)
})

test_that("the other settings are taken, and a misspelt one is not", {
  every <- glmnet::glmnet.control()
  expect_identical(coef(lk_glmnet(x, y, control = every)), coef(lk_glmnet(x, y)))
  expect_error(lk_glmnet(x, y, control = list(fdve = 0)), "fdev")
  expect_error(lk_glmnet(x, y, control = list(mnlam = NA)), "mnlam")
})

test_that("gaussian() does not divide the ridge penalty by the spread of y", {
  ridge <- function(rows) {
    z <- scale(x[rows, ]) * sqrt(sum(rows) / (sum(rows) - 1))
    slopes <- solve(crossprod(z) / sum(rows) + diag(10), crossprod(z, y[rows]) / sum(rows))
    slopes <- drop(slopes) / apply(x[rows, ], 2, function(v) sqrt(mean((v - mean(v))^2)))
    c(mean(y[rows]) - sum(slopes * colMeans(x[rows, ])), slopes)
  }
  fit <- lk_glmnet(x, y, gaussian(), alpha = 0)
  expect_equal(unname(coef(fit, s = 1)[, 1]), unname(ridge(y > 0)))

  folds <- rep_len(1:4, 32)
  cv <- lk_cv_glmnet(x, y, family = gaussian, alpha = 0, lambda = 2:1, foldid = folds, keep = TRUE)
  held_out <- drop(cbind(1, x[folds == 1, ]) %*% ridge(folds != 1))
  expect_equal(cv$fit.preval[folds == 1, 2], held_out)

  ours <- lk_glmnet(x, y, gaussian(), alpha = 0.5, nlambda = 10)
  reference <- glmnet::glmnet(x, y, gaussian(), alpha = 0.5, nlambda = 10)
  expect_equal(ours$lambda, reference$lambda)
  expect_equal(as.matrix(ours$beta), as.matrix(reference$beta), tolerance = 0.01)
  comparison <- lk_compare(ours)
  expect_equal(comparison$ours, comparison$reference, tolerance = 0.01)
})
