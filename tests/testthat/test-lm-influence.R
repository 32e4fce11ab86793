test_that("the influence measures are lm's, on random models", {
  for_random_fits(50, seed = 5, function(ours, reference, data) {
    if (ours$rank == 0) {
      return()
    }
    expect_equal(hatvalues(ours), hatvalues(reference))
    expect_equal(rstandard(ours), rstandard(reference))
    expect_equal(rstandard(ours, type = "pred"), rstandard(reference, type = "pred"))
    expect_equal(rstudent(ours), rstudent(reference))
    expect_equal(cooks.distance(ours), setNames(cooks.distance(reference), names(hatvalues(ours))))
    expect_equal(rstudent(ours, influence(ours)), rstudent(reference))
  })
})

test_that("the changes of the coefficients are lm's, on random models", {
  for_random_fits(50, seed = 6, function(ours, reference, data) {
    expect_equal(influence(ours), influence(reference))
    expect_equal(influence(ours, do.coef = FALSE)[-2], influence(reference, do.coef = FALSE)[-2])
    if (ours$rank > 0) {
      expect_equal(dfbeta(ours), dfbeta(reference))
      expect_equal(dfbetas(ours), dfbetas(reference))
      expect_true(cpp_is_pending(ours$qr$qr))
    }
  })
})

test_that("dfbeta() is the change on leaving a row out, even where lm() loses a column", {
  data <- cubic_years()
  fit <- suppressMessages(lk_lm(y ~ x + I(x^2) + I(x^3), data))
  refit <- function(i) suppressMessages(update(fit, data = data[-i, ]))
  changes <- t(sapply(1:10, function(i) coef(fit) - coef(refit(i))))
  for_each_kernel(expect_equal(unname(dfbeta(fit)), unname(changes), tolerance = 1e-6))
})

test_that("influence needs no data but the fit's own, and takes a row with leverage 1", {
  data <- data.frame(g = c("a", "b", "a", "b", "a", "c"), x = cos(1:6), y = sin(2 * (1:6)))
  expected <- lm(y ~ g + x, data)
  expect_equal(influence(lk_lm(y ~ g + x, data)), influence(expected))
  bare <- lk_lm(y ~ g + x, data, model = FALSE)
  rm(data)
  expect_equal(dfbetas(bare), dfbetas(expected))
  expect_error(dfbetas(bare, influence(bare, do.coef = FALSE)), "result of `influence")
})

test_that("every kernel width gives the leverages", {
  data <- withr::with_seed(1, random_data(700))
  expected <- hatvalues(lm(y ~ f * o + m + x, data))
  for_each_kernel(expect_equal(hatvalues(lk_lm(y ~ f * o + m + x, data)), expected))
})

test_that("a row with leverage 1 has NaN, not Inf", {
  for (n in c(6, 1e5)) {
    data <- data.frame(g = c(rep_len(c("a", "b"), n - 1), "c"), x = cos(1:n), y = sin(2 * (1:n)))
    fit <- lk_lm(y ~ g + x, data)
    expect_identical(hatvalues(fit)[[n]], 1)
    last <- c(rstandard(fit)[[n]], rstudent(fit)[[n]], cooks.distance(fit)[[n]])
    expect_true(all(is.nan(last)))
  }
})

test_that("na.exclude puts the incomplete rows back", {
  data <- data.frame(x = c(1, 2, NA, 4, 5, 6), y = c(1, 3, 2, NA, 4, 7))
  fit <- lk_lm(y ~ x, data, na.action = na.exclude)
  expect_identical(unname(which(is.na(residuals(fit)) & is.na(predict(fit)))), 3:4)
  expect_identical(unname(hatvalues(fit)[3:4]), c(0, 0))
  expect_equal(unname(predict(fit, data)[3:4]), c(NA, 4.235294), tolerance = 1e-6)
})

test_that("excluded rows keep their places among rows with weight 0", {
  data <- transform(mtcars, w = replace(gear, 2, 0), wt = replace(wt, 9, NA))
  fit <- lk_lm(mpg ~ wt, data, weights = w, na.action = na.exclude)
  reference <- lm(mpg ~ wt, data[-2, ], weights = w, na.action = na.exclude)
  expect_equal(influence(fit), influence(reference))
})
