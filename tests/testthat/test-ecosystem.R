cars <- transform(course_cars(), hp = replace(hp, 3, NA))
ours <- lk_lm(mpg ~ wt + cyl + hp, cars)
reference <- lm(mpg ~ wt + cyl + hp, cars)

expect_as_for_lm <- function(use) {
  testthat::expect_silent(result <- use(ours))
  testthat::expect_equal(result, use(reference))
}

test_that("broom gives lm's tables, without a warning", {
  skip_if_not_installed("broom")
  expect_as_for_lm(function(fit) broom::tidy(fit, conf.int = TRUE, conf.level = 0.9))
  expect_as_for_lm(function(fit) lapply(broom::glance(fit), unname))
  expect_as_for_lm(broom::augment)
  expect_as_for_lm(function(fit) broom::augment(fit, newdata = cars, interval = "confidence"))
  aliased <- suppressMessages(lk_lm(y ~ a + s + b + I(a^2), aliased_data()))
  expect_equal(broom::tidy(aliased), broom::tidy(lm(y ~ a + s + b + I(a^2), aliased_data())))
})

test_that("car gives lm's results", {
  skip_if_not_installed("car")
  loadNamespace("car")
  expect_as_for_lm(car::vif)
  expect_as_for_lm(car::Anova)
  expect_as_for_lm(function(fit) car::Anova(fit, type = 3))
  expect_as_for_lm(function(fit) car::linearHypothesis(fit, "wt = hp"))
  expect_as_for_lm(car::outlierTest)
})

test_that("lmtest and sandwich give lm's results", {
  skip_if_not_installed("lmtest")
  skip_if_not_installed("sandwich")
  expect_as_for_lm(lmtest::coeftest)
  expect_as_for_lm(function(fit) lmtest::bptest(fit)$statistic)
  expect_as_for_lm(sandwich::vcovHC)
  robust <- unname(sqrt(diag(sandwich::vcovHC(reference))))
  expect_equal(tidy(ours, vcov = "HC3")$std.error, robust)
})

test_that("stepAIC finds lm's model", {
  skip_if_not_installed("MASS")
  search <- function(fit) MASS::stepAIC(fit, ~ wt * qsec + hp + drat, trace = 0)
  expect_equal(search(lk_lm(mpg ~ drat, mtcars))$anova, search(lm(mpg ~ drat, mtcars))$anova)
})

test_that("emmeans gives lm's means", {
  skip_if_not_installed("emmeans")
  expect_as_for_lm(function(fit) as.data.frame(emmeans::emmeans(fit, "cyl", at = list(wt = 3))))
})

test_that("geom_smooth draws lm's band", {
  skip_if_not_installed("ggplot2")
  band <- function(method) {
    ggplot2::layer_data(
      ggplot2::ggplot(cars, ggplot2::aes(wt, mpg, colour = cyl)) +
        ggplot2::geom_smooth(method = method, formula = y ~ poly(x, 2))
    )
  }
  expect_equal(band(lk_lm), band(lm))
})
