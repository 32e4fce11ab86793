new_speeds <- data.frame(speed = c(10, 20, NA))

test_that("after a logarithm the median and the mean are the lognormal ones", {
  reference <- lm(log(dist) ~ speed, cars)
  expected <- exp(predict(reference, new_speeds, interval = "prediction"))
  for (formula in c(log(dist) ~ speed, log10(dist) ~ speed, -log(dist / 3, 2) ~ speed)) {
    fit <- lk_lm(formula, cars)
    expect_equal(predict(fit, new_speeds, interval = "pred", original = "median"), expected)
    expect_equal(
      predict(fit, new_speeds, original = "mean"), expected[, "fit"] * exp(sigma(reference)^2 / 2)
    )
  }
  expect_equal(predict(fit, original = "median"), exp(fitted(reference)))
})

test_that("a weighted fit's mean uses each row's variance", {
  fit <- lk_lm(log(dist) ~ speed, cars, weights = speed)
  expected <- exp(fitted(fit) + sigma(fit)^2 / cars$speed / 2)
  expect_equal(predict(fit, original = "mean"), expected)
  expect_equal(predict(fit, cars, original = "mean", weights = ~speed), expected)
  expect_warning(predict(fit, cars, original = "mean"), "weight 1")
})

test_that("after Box-Cox the mean is the integral of the inverse", {
  for (lambda in c(0.4, -0.1)) {
    fit <- lk_boxcox(lm(dist ~ speed, cars), lambda)$fit
    centre <- predict(fit, new_speeds)[[2L]]
    inverse <- function(z) (1 + lambda * z)^(1 / lambda)
    integrand <- function(z) inverse(centre + sigma(fit) * z) * dnorm(z)
    expect_equal(predict(fit, new_speeds, original = "median")[[2L]], inverse(centre))
    expect_equal(
      predict(fit, new_speeds, original = "mean")[[2L]], integrate(integrand, -6, 6)$value,
      tolerance = 1e-4
    )
  }
})

test_that("a named power keeps the value that was fitted", {
  power <- 0.5
  fit <- lk_lm(I(dist^power) ~ speed, cars)
  expect_equal(predict(fit, original = "median"), fitted(fit)^2)
  power <- 2
  expect_equal(predict(fit, original = "median"), fitted(fit)^2)
})

test_that("what cannot be undone is refused", {
  expect_error(predict(lk_lm(atan(dist) ~ speed, cars), original = "mean"), "undone")
  expect_error(predict(lk_lm(I((dist - 50)^3) ~ speed, cars), original = "mean"), "undone")
  fit <- lk_lm(1 / dist ~ speed, cars)
  expect_warning(predict(fit, new_speeds, original = "mean"), "unbounded")
  expect_error(predict(fit, se.fit = TRUE, original = "median"), "se.fit")
})
