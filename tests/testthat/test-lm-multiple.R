
test_that("many responses, which are folded in batches, give the fit of each alone", {
  set.seed(1)
  for (rows in c(2, 9, 700)) {
    d <- data.frame(x = rnorm(rows), z = 1e6 + rnorm(rows), w = runif(rows))
    y <- matrix(rnorm(rows * 75), rows) + outer(d$x, 1:75)
    y[, 40] <- 1e150 * y[, 40]
    y[, 75] <- 2 * d$x
    fit <- suppressMessages(lk_lm(y ~ x + I(2 * x) + z, d, weights = w))
    for (k in c(1, 16, 17, 40, 60, 74, 75)) {
      alone <- suppressMessages(lk_lm(y[, k] ~ x + I(2 * x) + z, d, weights = w))
      expect_equal(coef(fit)[, k], coef(alone))
      expect_equal(residuals(fit)[, k], residuals(alone))
      expect_equal(residual_sd(single_response(fit, k)), residual_sd(alone))
      expect_equal(predict(fit, d)[, k], predict(alone, d))
    }
    reference <- lm(y ~ x, d, weights = w)
    expect_equal(unname(effects(fit)[1:2, 1:30]), unname(effects(reference)[1:2, 1:30]))
    expect_lte(nrow(fit_state(fit)$triangle$r), 5L)
  }
})

test_that("the names of a response's dimensions reach the residuals, as for lm", {
  times <- matrix(sin(1:30), 10, dimnames = list(subject = 1:10, condition = letters[1:3]))
  fields <- c("coefficients", "residuals", "fitted.values", "y")
  expect_equal(lk_lm(times ~ 1, y = TRUE)[fields], lm(times ~ 1, y = TRUE)[fields])
  expect_equal(SSD(lk_lm(times ~ 1))$SSD, SSD(lm(times ~ 1))$SSD)
})
