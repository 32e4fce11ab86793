test_that("the evidence of every check is drawn, and the device is left as it was", {
  withr::local_pdf(NULL)
  before <- par("mfrow", "mar")
  fits <- suppressWarnings(list(
    lk_lm(weight ~ Time + Diet, ChickWeight), lm(Employed ~ ., longley), lm(y3 ~ x3, anscombe),
    lm(y4 ~ x4, anscombe), lm(breaks ~ wool + tension, warpbreaks),
    lm(am ~ poly(wt, 2) + vs, mtcars),
    glm(breaks ~ wool, poisson, warpbreaks), glm(I(mpg > 20) ~ mpg, binomial, mtcars)
  ))
  for (fit in fits) {
    diagnosis <- lk_diagnose(fit)
    expect_identical(expect_silent(plot(diagnosis)), diagnosis)
    checks <- names(Filter(length, diagnosis$evidence))
    expect_silent(plot(diagnosis, checks, pch = 1, language = "fi"))
  }
  expect_identical(par("mfrow", "mar"), before)
})

test_that("the evidence holds the residuals, and the lines with and without the outliers", {
  fit <- lm(y3 ~ x3, anscombe)
  evidence <- lk_diagnose(fit)$evidence
  expect_equal(evidence$curvature$y, unname(rstandard(fit)))
  expected <- rbind(coef(fit), coef(update(fit, subset = -3)))
  expect_equal(evidence$outliers$line, expected, ignore_attr = TRUE)
  expect_identical(evidence$outliers$marked, c(`3` = 3L))
})

test_that("the cause is drawn first, and a check without evidence is refused", {
  diagnosis <- lk_diagnose(lm(weight ~ Time + Diet, ChickWeight))
  expect_identical(chosen_evidence(diagnosis, NULL)[[1L]], "units")
  expect_error(plot(diagnosis, "serial"), "which")
  expect_error(plot(lk_diagnose(lm(I(2 * wt) ~ wt, mtcars))), "nothing to draw")
})
