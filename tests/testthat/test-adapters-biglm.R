test_that("car tests a fit from pieces as it does lm", {
  skip_if_not_installed("car")
  d <- panel_data()
  fit <- lk_biglm(y ~ x * g + z, split(d, d$g), weights = w)
  reference <- lm(y ~ x * g + z, d, weights = w)
  for (type in 2:3) expect_equal(car::Anova(fit, type = type), car::Anova(reference, type = type))
  expect_equal(car::linearHypothesis(fit, "x = z"), car::linearHypothesis(reference, "x = z"))
  robust <- suppressMessages(car::Anova(fit, vcov. = vcov(fit, vcov = "HC3")))
  expect_equal(robust$F, suppressMessages(car::Anova(reference, white.adjust = TRUE))$F)
  expect_error(car::Anova(fit, white.adjust = TRUE), class = "lmkit_no_rows")
})

test_that("emmeans makes the grid of the whole data", {
  skip_if_not_installed("emmeans")
  d <- transform(panel_data(),
    dummy = as.numeric(year > 25), code = year %% 3, text = paste0("t", firm %% 2), big = z > 0,
    twice = 2 * z
  )
  d <- d[order(d$dummy), ]
  d$x[[4L]] <- NA
  pieces <- split(d, sort(rep_len(1:5, nrow(d))))
  means <- function(fit, ...) as.data.frame(suppressMessages(emmeans::emmeans(fit, "g", ...)))
  formulas <- c(
    y ~ g * x + dummy, log(w) ~ 0 + g + log(time) + x:z, y ~ g * factor(code) + text + big,
    y ~ g + z + twice + code
  )
  for (formula in formulas) {
    fit <- suppressMessages(do.call(lk_biglm, list(formula, pieces)))
    expected <- means(do.call(lm, list(formula, d)), type = "response")
    expect_equal(means(fit, type = "response"), expected)
  }
  expect_identical(means(fit, at = list(z = 1, twice = 0))$emmean, rep(NA_real_, 3L))
  fit <- lk_biglm(y ~ g * x, pieces, weights = w)
  reference <- lm(y ~ g * x, d, weights = w)
  expect_equal(means(fit), means(reference))
  expect_equal(means(fit, at = list(x = 2)), means(reference, at = list(x = 2)))
  trends <- function(fit) as.data.frame(emmeans::emtrends(fit, "g", "x"))
  expect_equal(trends(fit), trends(reference))
  expect_error(means(fit, cov.reduce = median), "needs the rows")
  expect_equal(means(fit, cov.reduce = median, data = d), means(reference, cov.reduce = median))
})

test_that("emmeans gets no weights of cells that the fit does not know", {
  skip_if_not_installed("emmeans")
  d <- transform(panel_data(), late = year > 25)
  fit <- lk_biglm(y ~ g + late, list(d))
  means <- function(fit, ...) summary(emmeans::emmeans(fit, "g", weights = "prop", ...))$emmean
  expect_error(means(fit), "needs the rows")
  expect_warning(means(emmeans::ref_grid(fit)), "no weighting information")
  expect_equal(means(fit, data = d), means(lm(y ~ g + late, d)))
})
