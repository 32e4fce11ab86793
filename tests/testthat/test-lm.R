test_that("every field is lm's, on random models", {
  for_random_fits(150, seed = 1, function(ours, reference, data) {
    expect_identical(names(ours), names(reference))
    # lm's fitted values have no names when they are only an offset.
    if (ours$rank == 0) names(reference$fitted.values) <- names(reference$residuals)
    expect_same_fit(ours, reference)
  })
})

test_that("the arguments that choose fields are lm's", {
  data <- withr::with_seed(2, random_data(40, missing = TRUE))
  expect_same_fit(
    lk_lm(y ~ f * x, data, model = FALSE, x = TRUE, y = TRUE, qr = FALSE),
    lm(y ~ f * x, data, model = FALSE, x = TRUE, y = TRUE, qr = FALSE)
  )
  expect_equal(
    lk_lm(y ~ f + poly(z, 2), data, method = "model.frame"),
    lm(y ~ f + poly(z, 2), data, method = "model.frame")
  )
  expect_identical(coef(lk_lm(y ~ x, data, tol = 0.5)), coef(lk_lm(y ~ x, data)))
})

test_that("contrasts are taken from the argument, the factor and the option", {
  one_column <- matrix(c(-1, 0, 1))
  for (given in list("contr.sum", contr.helmert, contr.poly(3), one_column)) {
    expect_same_fit(
      lk_lm(breaks ~ wool * tension, warpbreaks, contrasts = list(tension = given)),
      lm(breaks ~ wool * tension, warpbreaks, contrasts = list(tension = given))
    )
  }
  expect_same_fit(
    lk_lm(breaks ~ C(tension, sum), warpbreaks), lm(breaks ~ C(tension, sum), warpbreaks)
  )
  withr::local_options(contrasts = c("contr.SAS", "contr.poly"))
  expect_same_fit(lk_lm(breaks ~ ., warpbreaks), lm(breaks ~ ., warpbreaks))
})

test_that("data comes in every form that lm takes", {
  skip_if_not_installed("tibble")
  x <- c(a = 1, b = 2, c = 4, d = 8, e = 9)
  y <- c(a = 2L, b = 3L, c = 9L, d = 8L, e = 12L)
  expect_same_fit(lk_lm(y ~ x), lm(y ~ x))
  expect_same_fit(lk_lm(y > 4 ~ x), lm(y > 4 ~ x))
  expect_same_fit(lk_lm(sale$profit ~ sale$price), lm(sale$profit ~ sale$price))
  expect_same_output(lk_lm(scale(profit) ~ price, sale), lm(scale(profit) ~ price, sale))
  expect_equal(residuals(lk_lm(Nile ~ time(Nile))), residuals(lm(Nile ~ time(Nile))))
  for (data in list(tibble::as_tibble(sale), as.list(sale), list2env(sale), ts(sale))) {
    expect_same_fit(lk_lm(profit ~ price, data), lm(profit ~ price, data))
  }
  expected <- coef(lm(profit ~ ., sale))
  expect_equal(coef(lk_lm("profit ~ .", sale)), expected)
  expect_equal(coef(lk_lm(sale)), expected)
  expect_equal(coef(lk_lm(data = sale)), expected)
  expect_equal(coef(lk_lm(model.frame(profit ~ ., sale))), expected)
})

test_that("the user's own na.action is applied", {
  fill <- function(frame) replace(frame, is.na(frame), 0)
  expect_same_fit(
    lk_lm(Ozone ~ Wind, airquality, na.action = fill),
    lm(Ozone ~ Wind, airquality, na.action = fill)
  )
})

test_that("odd names stay text", {
  data <- setNames(sale, c("Voitto (\u20ac)", "hinta {\u00e4}", "a_b%"))
  formula <- reformulate(".", as.name(names(data)[[1]]))
  expect_same_fit(lk_lm(formula, data), lm(formula, data))
  data[["{stop()}"]] <- 2 * data[[2]]
  expect_message(lk_lm(formula, data), "{stop()}", fixed = TRUE)
})

test_that("the later of dependent columns is aliased, and a message says why", {
  expect_message(fit <- lk_lm(y ~ a + b + s, aliased_data()), "combination of `a` and `b`")
  expect_equal(unname(coef(fit)), c(-0.798993, 1.186002, 0.7241692, NA), tolerance = 1e-6)
  expect_identical(fit$df.residual, 3L)
  expect_identical(rownames(anova(fit)), c("a", "b", "Residuals"))
  expect_error(lk_lm(y ~ a + b + s, aliased_data(), singular.ok = FALSE), "singular")
  expect_message(lk_lm(mpg ~ wt + I(0 * hp + 3), mtcars), "is constant")
  expect_message(lk_lm(mpg ~ wt + I(0 * hp), mtcars), "is 0 in every row")
})

test_that("timestamps and powers of a year are not aliased", {
  times <- data.frame(t = as.POSIXct("2025-06-01", tz = "UTC") + 10 * (0:5))
  times$y <- c(1, 3, 2, 5, 4, 6)
  fit <- lk_lm(y ~ t, times)
  shifted <- lm(y ~ I(10 * (0:5)), times)
  expect_equal(coef(summary(fit))[2, ], coef(summary(shifted))[2, ], tolerance = 1e-13)
  expect_equal(predict(fit, times, se.fit = TRUE)$fit, fitted(shifted), tolerance = 1e-13)
  expect_equal(hatvalues(fit), hatvalues(shifted), tolerance = 1e-13)

  fit <- suppressMessages(lk_lm(y ~ x + I(x^2) + I(x^3), cubic_years()))
  expect_equal(coef(fit)[[4]], 0.07420357, tolerance = 1e-7)
  expect_equal(residuals(fit), residuals(lm(y ~ poly(x, 3), cubic_years())), tolerance = 1e-12)
})

test_that("unused levels are dropped, and the rank rule holds for many rows", {
  expect_equal(unname(coef(lk_lm(Sepal.Width ~ Species, iris[51:150, ]))), c(2.77, 0.204))
  withr::local_seed(1)
  data <- data.frame(g = factor(sample(c("b", "c"), 2e5, TRUE), letters[1:3]), y = rnorm(2e5))
  expect_equal(unname(coef(lk_lm(y ~ g, data))), c(0.0004878052, 4.698129e-06), tolerance = 1e-6)
  data$tenth <- 0.1
  data$b <- 0.3 * (data$g == "b")
  for_each_kernel({
    expect_identical(suppressMessages(lk_lm(y ~ g + tenth + b, data))$rank, 2L)
    expect_identical(suppressMessages(lk_lm(y ~ 0 + g + tenth + b, data))$rank, 2L)
  })
})

test_that("rows with zero weight are not observations", {
  data <- data.frame(x = 1:8, y = c(2, 1, 4, 3, 7, 5, 30, -9), w = c(1, 2, 1, 2, 1, 2, 0, 0))
  fit <- lk_lm(y ~ x, data, weights = w)
  expect_equal(c(nobs(fit), df.residual(fit)), c(6, 4))
  expect_equal(unname(coef(summary(fit))[2, 1:2]), c(0.8974359, 0.3293649), tolerance = 1e-6)
  expect_identical(lengths(list(residuals(fit), hatvalues(fit))), c(8L, 6L))
})

test_that("more columns than rows leave no degrees of freedom", {
  expect_message(fit <- lk_lm(mpg ~ ., mtcars[1:6, ]), "more columns")
  expect_equal(coef(fit), coef(lm(mpg ~ ., mtcars[1:6, ])))
  expect_identical(c(df.residual(fit), summary(fit)$sigma), c(0, NaN))
})

test_that("a constant response has slope 0 and no R-squared", {
  expect_message(fit <- lk_lm(y ~ x, data.frame(x = 1:10, y = 0.1)), "constant")
  expect_identical(unname(coef(fit)), c(0.1, 0))
  expect_identical(summary(fit)$r.squared, NaN)
  rounded <- data.frame(x = 1:10, y = c(0.3, 0.1 + 0.2))
  expect_message(expect_identical(coef(lk_lm(y ~ x, rounded))[["x"]], 0), "constant")
})

test_that("an exact fit makes no tests on rounding error", {
  data <- transform(mtcars, y = 2 * wt + 1)
  expect_message(fit <- lk_lm(y ~ wt + hp + qsec + drat + disp, data), "exact")
  expect_equal(coef(fit)[1:2], c(`(Intercept)` = 1, wt = 2), tolerance = 1e-14)
  expect_identical(unname(coef(summary(fit))[, 4]), c(0, 0, NaN, NaN, NaN, NaN))
  expect_identical(anova(fit)$`Pr(>F)`, c(0, NaN, NaN, NaN, NaN, NA))
  expect_identical(unname(residuals(fit)), numeric(32))
  expect_identical(coef(suppressMessages(lk_lm(I(wt / 3) ~ hp + wt, mtcars)))[1:2] + 0, c(
    `(Intercept)` = 0, hp = 0
  ))

  data$y <- data$y + 1e-11 * sin(1:32)
  expect_silent(fit <- lk_lm(y ~ wt, data))
  expect_equal(sigma(fit) * 1e11, sigma(lm(sin(1:32) ~ wt, data)), tolerance = 1e-3)
})

test_that("x^2 in a formula is x, with a hint", {
  expect_message(fit <- lk_lm(mpg ~ wt + wt^2, mtcars), "I(wt^2)", fixed = TRUE)
  expect_equal(coef(fit), coef(lm(mpg ~ wt, mtcars)))
  expect_silent(lk_lm(mpg^2 ~ (wt + hp)^2 + I(wt^2) + log(hp^2), mtcars))
})

test_that("a matrix response gives lm's multivariate fit", {
  data <- withr::with_seed(3, random_data(40, missing = TRUE))
  ours <- lk_lm(cbind(y, z, x^2) ~ f + count, data, weights = w)
  reference <- lm(cbind(y, z, x^2) ~ f + count, data, weights = w)
  expect_same_fit(ours, reference)
  expect_same_output(summary(ours), summary(reference))
  expect_equal(predict(ours, data), predict(reference, data))
  expect_equal(predict(ours), predict(reference))
  ours <- update(ours, weights = NULL)
  reference <- update(reference, weights = NULL)
  expect_equal(anova(ours), anova(reference))
  expect_equal(confint(ours), confint(reference))
  expect_gt(min(lk_compare(ours)$digits), 10)
})

test_that("the fit allocates one copy of the data, and no more than four vectors of its length", {
  n <- 2e5
  data <- withr::with_seed(4, as.data.frame(matrix(rnorm(n * 12), n)))
  before <- gc(reset = TRUE)["Vcells", "used"]
  result <- summary(lk_lm(V1 ~ ., data))
  expect_lt(gc()["Vcells", "max used"] - before, (12 + 4) * n)
  expect_length(result$residuals, n)
})

test_that("column names are model.matrix()'s in any encoding", {
  latin <- iconv(c("j\u00e4\u00e4", "y\u00f6"), "UTF-8", "latin1")
  data <- data.frame(y = sin(1:24), f = gl(2, 1, 24, latin), g = gl(3, 2, 24, c("a", "\u00e5", "")))
  data$m <- cbind(cos(1:24), sqrt(1:24))
  for (formula in c(y ~ f * g, y ~ 0 + m:f:g, y ~ addNA(replace(f, 1, NA)))) {
    expect_identical(names(coef(lk_lm(formula, data))), names(coef(lm(formula, data))))
  }
})
