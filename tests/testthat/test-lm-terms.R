test_that("drop1 and add1 are lm's, on random models", {
  for_random_fits(40, seed = 4, zero_weights = FALSE, function(ours, reference, data) {
    test <- sample(c("none", "F", "Chisq"), 1)
    scale <- sample(c(0, 0.2), 1)
    if (ours$rank == 0) {
      return()
    }
    # With no column left, lm.fit() forgets the offset.
    if (attr(ours$terms, "intercept") == 1) {
      expect_equal(
        drop1(ours, test = test, scale = scale), drop1(reference, test = test, scale = scale)
      )
    }
    scope <- ~ . + w + cut(off, 3)
    table <- add1(ours, scope, test = test, scale = scale, k = 3)
    expected <- add1(reference, scope, test = test, scale = scale, k = 3)
    expect_equal(table$RSS[[1]], deviance(reference))
    # lm's method loses an interaction whose variables change places in the wider formula.
    if (same_values(expected$RSS[[1]], deviance(reference))) expect_equal(table, expected)
  })
})

test_that("step() runs on our methods with lm's trace", {
  search <- function(fit) invisible(step(fit, ~ wt * hp + qsec + factor(cyl)))
  expect_same_output(search(lk_lm(mpg ~ qsec, mtcars)), search(lm(mpg ~ qsec, mtcars)))
})

test_that("a term that lm would take for aliased is tested", {
  expected <- anova(lm(y ~ poly(x, 2), cubic_years()), lm(y ~ poly(x, 3), cubic_years()))$F[[2]]
  fit <- lk_lm(y ~ x + I(x^2), cubic_years())
  expect_equal(add1(fit, ~ . + I(x^3), test = "F")$`F value`[[2]], expected, tolerance = 1e-6)
})

test_that("rows with zero weight do not count", {
  weighted <- lk_lm(mpg ~ wt + hp, mtcars, weights = am)
  expect_equal(drop1(weighted), drop1(lm(mpg ~ wt + hp, mtcars, subset = am == 1)))
})

test_that("add1 uses complete rows, a given matrix, and only the data that was fitted", {
  ours <- lk_lm(Ozone ~ Wind, airquality)
  expect_warning(table <- add1(ours, ~ . + Solar.R), "111 of the 116")
  expect_equal(table, add1(lm(Ozone ~ Wind, na.omit(airquality)), ~ . + Solar.R))

  data <- mtcars
  fit <- lk_lm(mpg ~ wt, data)
  expect_equal(add1(fit, "hp", x = model.matrix(~ wt + hp, data)), add1(fit, "hp"))
  data <- data[32:1, ]
  rownames(data) <- rownames(mtcars)
  expect_error(add1(fit, "hp"), "have changed")
  expect_error(add1(fit, ~wt), "no term to add")
  expect_error(drop1(fit, "hp"), "no term `hp`")
})

test_that("hundreds of terms are dropped and added as by their t tests", {
  withr::local_seed(1)
  data <- data.frame(y = rnorm(400), matrix(rnorm(400 * 300), 400))
  squares <- unname(coef(summary(lm(y ~ ., data)))[-1, "t value"]^2)
  expect_equal(drop1(lk_lm(y ~ ., data), test = "F")$`F value`[-1], squares)
  added <- add1(lk_lm(y ~ 1, data), names(data)[-1])
  expect_equal(added$`Sum of Sq`[-1], c(cor(data$y, data[-1]))^2 * added$RSS[[1]])
})
