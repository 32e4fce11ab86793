glm_panel <- function() {
  d <- panel_data()
  withr::local_seed(1)
  d$trials <- rpois(nrow(d), 4) + 1
  d$hits <- rbinom(nrow(d), d$trials, plogis(d$y / 2))
  d$count <- rpois(nrow(d), exp(d$y / 4))
  d$x[[7L]] <- NA
  transform(d, twice = 2 * z)
}

test_that("robust, clustered and Newey-West errors are sandwich's", {
  skip_if_not_installed("sandwich")
  d <- glm_panel()
  rows <- d[-7L, ]
  models <- suppressMessages(list(
    both_glms(I(y > 0) ~ x + g, binomial, d),
    both_glms(cbind(hits, trials - hits) ~ x + z + twice, binomial("probit"), d),
    both_glms(count ~ 0 + x + z + offset(log(w)), quasipoisson, d, na.action = na.exclude),
    both_glms(exp(y / 3) ~ x * g, Gamma("log"), d, weights = w)
  ))
  for (fits in models) {
    ours <- function(vcov) vcov(fits$ours, FALSE, vcov = vcov)
    for (type in hc_types) expect_equal(ours(type), sandwich::vcovHC(fits$theirs, type))
    expect_equal(ours(~firm), sandwich::vcovCL(fits$theirs, rows$firm))
    expect_equal(ours(~ firm + year), sandwich::vcovCL(fits$theirs, rows[c("firm", "year")]))
    expect_equal(ours(NW ~ time), sandwich::NeweyWest(fits$theirs, order.by = rows$time))
    for (vcov in c("HC3", ~firm, "NW")) {
      expect_gte(min(lk_compare(summary(fits$ours, vcov = vcov))$digits), 7)
    }
  }
})

test_that("the jackknife is one round of the iteration without each cluster", {
  d <- na.omit(glm_panel())
  fit <- lk_glm(count ~ x + g, poisson, d, control = list(epsilon = 1e-14))
  changes <- t(sapply(unique(d$firm), function(one) {
    rest <- d[d$firm != one, ]
    round <- suppressWarnings(glm(count ~ x + g, poisson, rest, start = coef(fit), maxit = 1))
    coef(round) - coef(fit)
  }))
  expect_equal(vcov(fit, vcov = CR3 ~ firm), crossprod(changes), tolerance = 1e-6)
})

test_that("the tests and intervals are z or t, as the family and the clusters ask", {
  skip_if_not_installed("lmtest")
  d <- glm_panel()
  check <- function(fit, vcov, df) {
    covariance <- vcov(fit, vcov = vcov)
    expected <- lmtest::coeftest(fit, covariance, df)[, ]
    expect_equal(coef(summary(fit, vcov = vcov)), expected)
    limits <- lmtest::coefci(fit, level = 0.9, vcov. = covariance, df = df)
    expect_equal(confint(fit, level = 0.9, vcov = vcov), limits)
    table <- generics::tidy(fit, TRUE, 0.9, TRUE, vcov = vcov)
    expect_equal(table$conf.high, unname(exp(limits[, 2L])))
    expect_equal(table$p.value, unname(expected[, 4L]))
  }
  fit <- lk_glm(count ~ x + z, poisson, d)
  check(fit, "HC1", Inf)
  check(fit, ~firm, 39L)
  check(fit, 2 * vcov(fit), Inf)
  check(lk_glm(count ~ x + z, quasipoisson, d), "HC3", 396L)
  expect_output(print(summary(fit, vcov = ~firm)), "clustered \\(CR1\\) by firm \\(40 clusters\\)")
  expect_error(summary(fit, dispersion = 2, vcov = "HC0"), "only one of them")
})

test_that("rows of weight 0 count nowhere", {
  d <- transform(glm_panel(), w = as.numeric(firm != 4))
  covariance <- function(d, vcov) vcov(lk_glm(count ~ x, poisson, d, w), vcov = vcov)
  for (vcov in c("HC1", "HC3", ~firm, CR3 ~ firm, NW(2) ~ time)) {
    expect_equal(covariance(d, vcov), covariance(d[d$w > 0, ], vcov))
  }
})

test_that("an estimate that separation makes infinite has no robust standard error", {
  fit <- suppressWarnings(lk_glm(y ~ g, binomial, separated))
  summary <- summary(fit, vcov = "HC0")
  rest <- lk_glm(y ~ g, binomial, separated, subset = g != "c")
  expect_equal(coef(summary)[1:2, ], coef(summary(rest, vcov = "HC0")), tolerance = 1e-6)
  expect_identical(coef(summary)[["gc", "Std. Error"]], NaN)
  skip_if_not_installed("sandwich")
  expect_output(print(lk_compare(summary)), "separation")
})
