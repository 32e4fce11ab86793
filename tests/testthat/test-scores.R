test_that("clustered errors are sandwich's, in one way or several", {
  skip_if_not_installed("sandwich")
  d <- transform(panel_data(), x = replace(x, c(4, 90), NA), twice = 2 * z, shift = time %% 31)
  for (formula in c(y ~ x * g, y ~ 0 + x + z, y ~ 1, y ~ z + twice + x + offset(w))) {
    reference <- lm(formula, d, subset = time > 20, weights = w)
    fit <- suppressMessages(lk_lm(formula, d, time > 20, w, na.action = na.exclude))
    rows <- d[names(residuals(reference)), ]
    for (by in c(~firm, ~ firm + year, ~ firm + year + shift)) {
      expected <- sandwich::vcovCL(reference, rows[all.vars(by)])
      expect_equal(vcov(fit, FALSE, vcov = by), expected)
    }
    crossed <- sandwich::vcovCL(reference, paste(rows$firm, rows$g))
    expect_equal(vcov(fit, FALSE, vcov = ~ firm:g), crossed)
    expect_equal(vcov(fit, FALSE, vcov = cluster ~ firm^g), crossed)
  }
})

test_that("Petersen's standard errors are reproduced", {
  skip_if_not_installed("sandwich")
  petersen <- get(utils::data("PetersenCL", package = "sandwich", envir = environment()))
  fit <- lk_lm(y ~ x, petersen)
  errors <- function(vcov) {
    unname(round(coef(without_few_clusters(summary(fit, vcov = vcov)))[, 2L], 4L))
  }
  expect_equal(unname(round(coef(fit), 4L)), c(0.0297, 1.0348))
  expect_equal(errors(NULL), c(0.0284, 0.0286))
  expect_equal(errors("HC1"), c(0.0284, 0.0284))
  expect_equal(errors(~firm), c(0.0670, 0.0506))
  expect_equal(errors(~year), c(0.0234, 0.0334))
  expect_equal(errors(~ firm + year), c(0.0651, 0.0536))
})

left_out_changes <- function(formula, d, cluster) {
  estimates <- function(rows) coef(do.call(lm, list(formula, d[rows, ], weights = d$w[rows])))
  all <- estimates(TRUE)
  t(vapply(unique(cluster), function(one) estimates(cluster != one)[names(all)] - all, all))
}

test_that("the jackknife is that of refitting without each cluster", {
  for (seed in 1:4) {
    d <- panel_data(c(60L, 120L, 1500L, 90L)[[seed]], c(30L, 9L, 3L, 20L)[[seed]], seed)
    formula <- c(y ~ x * g + z, y ~ 0 + x + z)[[1L + (seed == 2L)]]
    expected <- crossprod(left_out_changes(formula, d, d$firm))
    fit <- lk_lm(formula, d, weights = w)
    for_each_kernel(expect_equal(expect_silent(vcov(fit, vcov = CR3 ~ firm)), expected))
  }
  expect_equal(vcov(fit, vcov = CR3 ~ time), vcov(fit, vcov = "HC3"))
  skip_if_not_installed("sandwich")
  expected <- sandwich::vcovCL(lm(formula, d), d[c("firm", "year")], type = "HC3")
  expect_equal(vcov(lk_lm(formula, d), vcov = CR3 ~ firm + year), expected)
})

test_that("the jackknife leaves undefined only what rests on one cluster", {
  d <- panel_data(120L, 12L)
  for (formula in c(y ~ x + z + factor(firm), y ~ x + z + I(firm == 9))) {
    fit <- lk_lm(formula, d, weights = w)
    expect_message(covariance <- vcov(fit, vcov = CR3 ~ firm), "no standard error for")
    expected <- crossprod(left_out_changes(formula, d, d$firm))
    expect_equal(covariance[2:3, 2:3], expected[2:3, 2:3])
    expect_true(all(is.nan(diag(covariance)[-(1:3)])))
    expect_identical(is.nan(covariance[[1L]]), ncol(covariance) > 4L)
  }
})

test_that("Newey-West errors are sandwich's", {
  skip_if_not_installed("sandwich")
  for (seed in 1:4) {
    d <- panel_data(c(45L, 100L, 400L, 900L)[[seed]], seed = seed)
    d[order(d$time), c("x", "y")] <- stats::filter(d[c("x", "y")], c(0.4, 0.3), "recursive")
    d$z[[7L]] <- NA
    formula <- c(y ~ I(x + 30) + z + g, y ~ 1, y ~ 0 + x + z, y ~ x)[[seed]]
    reference <- lm(formula, d, weights = w)
    time <- d[names(residuals(reference)), "time"]
    fit <- lk_lm(formula, d, weights = w)
    expected <- function(...) suppressWarnings(sandwich::NeweyWest(reference, ...))
    for_each_kernel(expect_equal(vcov(fit, vcov = NW ~ time), expected(order.by = time)))
    expect_equal(vcov(fit, vcov = "NW"), expected())
    expect_equal(vcov(fit, vcov = NW(prewhite = FALSE) ~ time), expected(NULL, time, FALSE))
    for (lag in c(0, 3, 60)) expect_equal(vcov(fit, vcov = NW(lag) ~ time), expected(lag, time))
    expect_equal(vcov(fit, vcov = NW(0, FALSE) ~ 1), vcov(fit, vcov = "HC0"))
  }
})

test_that("a dummy for one time does not stop the prewhitening", {
  d <- panel_data(100L)
  errors <- function(fit) coef(summary(fit, vcov = NW(3) ~ time))[1:2, 2L]
  last <- errors(lk_lm(y ~ x + I(time == 1), d))
  expect_equal(last, errors(lk_lm(y ~ x, d, time > 1)), tolerance = 0.02)
})

test_that("weights of 0, offsets in a predictor, units and threads change nothing", {
  d <- transform(panel_data(), x = round(x), w = replace(w, firm == 5 | time < 9, 0))
  d$firm[d$time == 1] <- NA
  for (vcov in c(~firm, ~ firm + year, CR3 ~ firm, NW(2) ~ time)) {
    slope <- function(d) coef(summary(lk_lm(y ~ x, d, weights = w), vcov = vcov))[2L, 3:4]
    expect_equal(slope(d), slope(d[d$w > 0, ]))
    expect_equal(slope(d), slope(transform(d, x = x + 1e12, y = y * 1e200)))
  }
  fit <- lk_lm(y ~ x + z + g, panel_data(60000L, 3000L))
  for (vcov in c(~ firm + year, CR3 ~ firm, NW ~ time)) {
    on_threads <- function(n) withr::with_options(list(lmkit.threads = n), vcov(fit, vcov = vcov))
    expect_identical(on_threads(1L), on_threads(2L))
  }
})

test_that("lk_compare() holds each kind beside sandwich, and names where they differ", {
  skip_if_not_installed("sandwich")
  d <- transform(panel_data(), x = replace(x, 2, NA))
  fit <- lk_lm(y ~ x + g, d)
  for (vcov in c(~firm, ~ firm + year:g, CR3 ~ firm, "NW", NW ~ time, NW(2, FALSE) ~ time)) {
    expect_gte(min(lk_compare(summary(fit, vcov = vcov))$digits), 9)
  }
  weighted <- summary(lk_lm(y ~ x, d, weights = w), vcov = CR3 ~ firm)
  expect_output(print(lk_compare(weighted)), "refitting")
  dummies <- suppressMessages(summary(lk_lm(y ~ x + factor(firm), d), vcov = CR3 ~ firm))
  expect_output(print(lk_compare(dummies)), "rests on one cluster")
})
