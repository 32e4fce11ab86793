expect_working_values <- function(family, y, eta, weights = NULL) {
  values <- cpp_working_values(core_family(family), y, weights, eta)
  prior <- weights %||% rep(1, length(y))
  mu <- family$linkinv(eta)
  slope <- family$mu.eta(eta)
  expect_lt(max(abs(values$mu / mu - 1)), 1e-13)
  expect_equal(values$weights, prior * slope^2 / family$variance(mu), tolerance = 1e-11)
  expect_equal(values$residuals, (prior > 0) * (y - mu) / slope, tolerance = 1e-11)
  expect_equal(values$deviance, sum(family$dev.resids(y, mu, prior)), tolerance = 1e-12)
  expect_true(values$is_valid)
}

test_that("the core has the arithmetic of every family and link in stats", {
  withr::local_seed(1)
  mu <- runif(403, 0.02, 0.98)
  y <- runif(403)
  links <- c(lapply(setdiff(native_links, "power"), make.link), list(power(1 / 3)))
  for (name in c(names(native_variances), "quasibinomial", "quasipoisson", "quasi")) {
    for (link in links) {
      family <- match.fun(name)(link = link)
      expect_true(core_family(family)$is_native)
      expect_equal(cpp_link(core_family(family), mu), family$linkfun(mu), tolerance = 1e-14)
      expect_working_values(family, y, family$linkfun(mu), rpois(403, 2) + 0)
    }
  }
})

test_that("means stay within their limits as in stats", {
  eta <- c(-800, -40, -30.5, -29, -9, 0, 3, 30.5, 40, 800)
  for (link in c("logit", "probit", "cloglog", "cauchit")) {
    expect_working_values(binomial(link), rep(0:1, each = 5) + 0, eta)
  }
  expect_working_values(poisson(), c(0, 0, 1:7), eta[-10L])
})

test_that("exp() and log() are right to the last places, and at their special values", {
  withr::local_seed(2)
  family <- core_family(gaussian("log"))
  x <- c(exp(runif(5000, -744, 709)), runif(5000, 0.5, 2))
  expect_lt(max(abs(cpp_link(family, x) / log(x) - 1)), 2 * .Machine$double.eps)
  special <- rep(c(0, -1, Inf, -Inf, NaN, 1), 3)
  expect_identical(cpp_link(family, special), suppressWarnings(log(special)))
  eta <- runif(5000, -36, 709.7)
  mu <- cpp_working_values(family, eta, NULL, eta)$mu
  expect_lt(max(abs(mu / exp(eta) - 1)), 2 * .Machine$double.eps)
  eta <- rep(c(710, Inf, -Inf, NaN), 3)
  expect_identical(cpp_working_values(family, eta, NULL, eta)$mu, gaussian("log")$linkinv(eta))
})

test_that("a mean outside the family's range is not valid", {
  for (at in c(1L, 11L)) {
    for (value in c(0, 1, NaN)) {
      eta <- replace(rep(0.5, 11), at, value)
      expect_false(cpp_working_values(core_family(binomial("identity")), eta, NULL, eta)$is_valid)
    }
  }
})

test_that("other families, and edited ones, are called through their functions", {
  edited <- poisson()
  edited$variance <- function(mu) 2 * mu
  for (family in list(edited, MASS::negative.binomial(2), quasi("log", "mu^2"))) {
    expect_false(core_family(family)$is_native)
    expect_working_values(family, c(0, 1, 4), c(0.1, 0.5, 1), c(1, 0, 2))
  }
  edited$variance <- function(mu) 1:2
  expect_error(cpp_working_values(core_family(edited), 1:3, NULL, 1:3), "one number for each row")
})

test_that("a family may be given as an object, a function or a name", {
  for (family in list(poisson(), poisson, "poisson")) {
    expect_identical(as_family(family, globalenv())$family, "poisson")
  }
  expect_error(as_family("posson", globalenv()), "no family called")
  expect_error(as_family(mtcars, globalenv()), "data comes third")
  expect_error(as_family(mean, globalenv()), "must be a family")
})
