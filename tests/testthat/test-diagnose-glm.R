test_that("curvature and interactions have Rao's score test", {
  d <- withr::with_seed(1, {
    d <- data.frame(x = runif(400, -2, 2), g = gl(2, 200), o = runif(400))
    transform(d, y = rbinom(400, 1, plogis(x * c(-1, 1)[g] + o)))
  })
  fit <- glm(y ~ x + g + offset(o), binomial, d, control = list(epsilon = 1e-14))
  diagnosis <- lk_diagnose(fit)
  expect_identical(diagnosis$concerned$interaction, "x:g")
  remedied <- first_remedy(diagnosis)
  score <- anova(fit, remedied, test = "Rao")$Rao[[2L]]
  expect_equal(check_of(diagnosis, "interaction")$statistic, score, tolerance = 1e-6)
  cook <- max(cooks.distance(fit))
  expect_equal(check_of(diagnosis, "influence")$statistic, cook, tolerance = 1e-6)
  expect_length(flagged_checks(remedied), 0L)
})

test_that("overdispersion is found, and a quasi family allows for it", {
  fit <- lk_glm(breaks ~ wool * tension, poisson, warpbreaks)
  diagnosis <- lk_diagnose(fit)
  quasi <- first_remedy(diagnosis)
  dispersion <- format(summary(quasi)$dispersion, digits = 3)
  expect_match(check_of(diagnosis, "overdispersion")$finding, paste(dispersion, "times"))
  expect_identical(check_of(lk_diagnose(quasi), "overdispersion")$status, "allowed")
  litters <- withr::with_seed(2, data.frame(x = rnorm(60), y = rbinom(60, 12, rbeta(60, 2, 2))))
  probit <- glm(cbind(y, 12 - y) ~ x, binomial("probit"), litters)
  remedied <- family(first_remedy(lk_diagnose(probit)))
  expect_identical(c(remedied$family, remedied$link), c("quasibinomial", "probit"))
})

test_that("a curve that looks like overdispersion is the cause of it", {
  d <- withr::with_seed(3, transform(data.frame(x = -50:50 / 25), y = rpois(101, exp(3 - x^2))))
  diagnosis <- lk_diagnose(lk_glm(y ~ x, poisson, d))
  expect_identical(c(diagnosis$cause, diagnosis$follows), c("curvature", "overdispersion"))
})

test_that("separation is named with its term", {
  fit <- suppressWarnings(glm(I(mpg > 30) ~ factor(cyl), binomial, mtcars))
  diagnosis <- expect_silent(lk_diagnose(fit))
  expect_identical(diagnosis$concerned[diagnosis$cause], list(separation = "factor(cyl)"))
  expect_match(printed_report(diagnosis), "predicts 21 of the 32 rows perfectly")
})

test_that("an influential row comes with the coefficients of the fit without it", {
  d <- withr::with_seed(4, transform(data.frame(x = 1:40 / 20), y = rpois(40, exp(1 + x))))
  d[41L, ] <- c(4, 3)
  check <- check_of(lk_diagnose(lk_glm(y ~ x, poisson, d)), "influence")
  expect_true(check$flagged)
  slope <- coef(glm(y ~ x, poisson, d[-41L, ]))[["x"]]
  expect_match(check$finding, paste("to", format(slope, digits = 3)), fixed = TRUE)
})

test_that("sound generalised models are seldom flagged, and a normal one is linear", {
  withr::local_seed(5)
  flagged <- replicate(40, {
    x <- runif(100, -2, 2)
    z <- rnorm(100)
    fits <- list(
      lk_glm(rbinom(100, 1, plogis(x)) ~ x + z, binomial),
      lk_glm(rpois(100, exp(x)) ~ x + z, poisson)
    )
    lengths(lapply(fits, flagged_checks)) > 0L
  })
  expect_lte(mean(flagged), 0.1)
  statistics <- function(fit) lk_diagnose(fit)$checks$statistic
  expect_equal(statistics(glm(mpg ~ wt, data = mtcars)), statistics(lm(mpg ~ wt, mtcars)))
})

test_that("clustered errors allow for the repeated units of a generalised model", {
  skip_if_not_installed("MASS")
  fit <- glm(y ~ trt + week, binomial, MASS::bacteria)
  diagnosis <- lk_diagnose(fit)
  expect_identical(diagnosis$concerned[diagnosis$cause], list(units = "ID"))
  expect_identical(check_of(lk_diagnose(first_remedy(diagnosis)), "units")$status, "allowed")
})
