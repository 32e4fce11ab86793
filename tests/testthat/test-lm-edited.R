edits <- alist(
  fit$residuals <- 2 * fit$residuals, fit$residuals[[7]] <- 30, fit$coefficients[[2]] <- 0,
  names(fit$coefficients)[[2]] <- "weight", fit$df.residual <- 20L, fit$weights <- 1:32 + 0,
  fit$fitted.values <- rev(fit$fitted.values) * 2, fit$model$wt <- log(fit$model$wt)
)

test_that("an edited fit gives what an lm with the same edit gives", {
  uses <- alist(
    summary(fit)[-1], vcov(fit), confint(fit), anova(fit), drop1(fit), add1(fit, ~ . + qsec),
    predict(fit, mtcars[1:3, ], se.fit = TRUE), hatvalues(fit), rstandard(fit), rstudent(fit),
    cooks.distance(fit), unname(dfbetas(fit)), anova(lm(mpg ~ wt, mtcars), fit), sigma(fit),
    anova(fit, lm(mpg ~ wt, mtcars))
  )
  for (edit in edits) {
    ours <- list2env(list(fit = lk_lm(mpg ~ wt + hp, mtcars)))
    reference <- list2env(list(fit = lm(mpg ~ wt + hp, mtcars)))
    for (env in c(ours, reference)) eval(edit, env)
    for (use in uses) {
      expect_equal(
        suppressWarnings(eval(use, ours)), suppressWarnings(eval(use, reference)),
        label = paste(deparse1(use), "after", deparse1(edit))
      )
    }
    expect_error(summary(ours$fit, vcov = "HC3"), "has been edited")
  }
})

test_that("a search does not start from numbers that the rows do not give", {
  fit <- lk_lm(mpg ~ wt + hp, mtcars)
  fit$residuals <- 2 * fit$residuals
  expect_error(lk_step(fit), "have changed")
})

test_that("saving a fit, adding to it or slimming it is no edit", {
  fit <- suppressMessages(lk_lm(y ~ x + I(x^2) + I(x^3), cubic_years(), weights = x))
  expect_false(is_edited(unserialize(serialize(fit, NULL))))
  expected <- predict(fit, cubic_years(), se.fit = TRUE)
  fit[c("qr", "effects", "model", "residuals", "fitted.values")] <- NULL
  fit$note <- "mine"
  expect_identical(predict(fit, cubic_years(), se.fit = TRUE), expected)
})
