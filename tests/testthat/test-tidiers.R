fit <- lk_lm(mpg ~ wt + hp + factor(cyl), mtcars)

test_that("subsets are tidied as broom tidies those of leaps", {
  skip_if_not_installed("broom")
  skip_if_not_installed("leaps")
  ours <- lk_regsubsets(mpg ~ ., mtcars, nbest = 2)
  expect_equal(tidy(ours), broom::tidy(leaps::regsubsets(mpg ~ ., mtcars, nbest = 2)))
  expect_identical(tidy(summary(ours)), tidy(ours))
})

test_that("inflation factors are car's, in each of their forms", {
  skip_if_not_installed("car")
  plain <- car::vif(lm(mpg ~ wt + hp, mtcars))
  expect_equal(
    as.list(tidy(lk_vif(lk_lm(mpg ~ wt + hp, mtcars)))),
    list(term = names(plain), vif = unname(plain))
  )
  general <- car::vif(lk_as_lm(fit))
  for (type in c("terms", "predictor")) {
    table <- tidy(lk_vif(fit, type = type))
    expect_equal(unname(as.matrix(table[-1])), unname(general))
    expect_length(unique(table$term), 3)
  }
})

test_that("the Box-Cox profile is that of MASS", {
  skip_if_not_installed("MASS")
  profile <- MASS::boxcox(lm(dist ~ speed, cars), plotit = FALSE)
  result <- lk_boxcox(lk_lm(dist ~ speed, cars), plotit = FALSE)
  expect_equal(as.list(tidy(result)), list(lambda = profile$x, logLik = profile$y))
  best <- glance(result)
  at <- MASS::boxcox(lm(dist ~ speed, cars), unlist(best[1:3]), plotit = FALSE)$y
  expect_equal(at, best$logLik - c(0, 1, 1) * qchisq(0.95, 1) / 2, tolerance = 1e-7)
})

test_that("checks and tables keep their rows, and are summed up in one", {
  skip_if_not_installed("tibble")
  bent <- lk_diagnose(lk_lm(mpg ~ hp, mtcars))
  expect_identical(as.data.frame(tidy(bent)), as.data.frame(bent))
  expect_equal(unlist(glance(bent)[2:3]), c(flagged = sum(tidy(bent)$flagged), nobs = 32))
  far <- lk_diagnose(fit, newdata = transform(mtcars[1:3, ], wt = c(3, 30, 3)))
  expect_identical(tidy(far)$.rownames[tidy(far)$flagged], "Mazda RX4 Wag")
  expect_equal(unlist(glance(far)), c(flagged = 1, nobs = 3))
  comparison <- lk_compare(lk_wilcox_test(100, 1:60))
  expect_equal(tidy(comparison)$ours, c(60, 2 / 61))
  expect_equal(unlist(glance(comparison)[2:3]), c(quantities = 2, differing = 1))
  expect_equal(tidy(lk_fwer(k = 4, n = 5, experiments = 5))$independent, 1 - 0.95^c(1, 3, 6))
  pairs <- summary(lk_pairwise_t_test(weight ~ group, PlantGrowth))
  expected <- with(PlantGrowth, pairwise.t.test(weight, group))$p.value
  expect_equal(tidy(pairs)$p.adjusted, expected[!is.na(expected)])
  expect_equal(unlist(glance(pairs)[c("tests", "differs")]), c(tests = 3, differs = 1))
})

test_that("a summary is tidied as its fit is", {
  lad <- lk_lad(mpg ~ wt, mtcars)
  expect_equal(tidy(summary(lad), conf.int = TRUE), tidy(lad, conf.int = TRUE))
  table <- tidy(summary(lk_ridge(mpg ~ wt + hp, mtcars, lambda = 2)))
  expect_equal(setNames(table$least_squares, table$term), coef(lm(mpg ~ wt + hp, mtcars)))
})

test_that("augment() gives broom's columns where a fit is least squares", {
  skip_if_not_installed("broom")
  data <- transform(mtcars, wt = replace(wt, 3, NA))
  formula <- log(mpg) ~ wt + poly(hp, 2)
  reference <- lm(formula, data)
  expected <- broom::augment(reference)
  ridge <- lk_ridge(formula, data, lambda = 0)
  for (ours in list(ridge, lk_gls(formula, data, covariance = diag(32)))) {
    table <- augment(ours)
    expect_named(table, c(".rownames", "log(mpg)", "wt", "poly(hp, 2)", ".fitted", ".resid"))
    expect_equal(c(table[-4]), c(expected[names(table)[-4]]))
    expect_equal(augment(ours, data)$.resid, expected$.resid)
    expect_equal(augment(ours, newdata = mtcars[4:6, ])$.resid, expected$.resid[3:5])
    expect_false(".resid" %in% names(augment(ours, newdata = mtcars[4:6, -1])))
    expect_error(augment(ours, mtcars[1:5, ]), "newdata")
  }
  expected <- broom::augment(reference, newdata = mtcars[-1], interval = "conf", se_fit = TRUE)
  table <- augment(ours, newdata = mtcars[-1], interval = "confidence", se.fit = TRUE)
  expect_equal(c(table), lapply(expected, unname))
})

test_that("augment() keeps excluded rows in their places", {
  skip_if_not_installed("quantreg")
  data <- data.frame(x = c(1, 2, NA, 4, 7, 9), y = c(1, 5, 2, 3, 11, 8))
  residuals <- unname(quantreg::rq(y ~ x, data = data)$residuals)
  lad <- lk_lad(y ~ x, data, na.action = na.exclude)
  expect_equal(augment(lad)$.resid, residuals)
  expect_equal(augment(lad, data)$.resid, append(residuals, NA, 2))
})

test_that("tidy() does not pass over a covariance that the fit cannot give", {
  fit <- lk_lad(dist ~ speed, cars)
  expect_error(generics::tidy(fit, vcov = "HC3"), "vcov", class = "lmkit_error")
  expect_identical(generics::tidy(fit, quick = TRUE), generics::tidy(fit))
})
