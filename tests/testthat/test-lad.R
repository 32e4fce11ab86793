# The optimum passes through as many rows as there are coefficients, so all can be tried.
lad_by_enumeration <- function(x, y, w) {
  min(combn(nrow(x), ncol(x), function(rows) {
    if (abs(det(x[rows, ])) < 1e-9) Inf else sum(w * abs(y - x %*% solve(x[rows, ], y[rows])))
  }))
}

test_that("the optimum is exact with ties and weights", {
  withr::local_seed(1)
  for (trial in 1:25) {
    x <- cbind(1, c(0:2, sample(0:2, 7, TRUE)), c(0, 1, 0, sample(0:1, 7, TRUE)))
    y <- sample(0:3, 10, TRUE)
    w <- c(1, 1, 1, sample(0:3, 7, TRUE))
    best <- lad_by_enumeration(x, y, w)
    for_each_kernel(expect_equal(deviance(lk_lad(y ~ x[, -1], weights = w)), best))
  }
})

test_that("large fits reach rq's sum, for any number of threads", {
  skip_if_not_installed("quantreg")
  withr::local_seed(2)
  n <- 6000
  d <- data.frame(a = rcauchy(n), b = rnorm(n), g = factor(c(1, 2, 2, sample(3:5, n - 3, TRUE))))
  responses <- list(d$a + rt(n, 2), round(d$b + rnorm(n)), rbinom(n, 1, 0.5), sort(rexp(n)))
  for (y in responses) {
    w <- sample(1:3, n, TRUE)
    fit <- lk_lad(y ~ a + round(b) + g, d, weights = w)
    reference <- quantreg::rq(y ~ a + round(b) + g, data = d, weights = w, method = "fn")
    expect_lte(deviance(fit), sum(w * abs(residuals(reference))) * (1 + 1e-12))
    expect_equal(deviance(fit), sum(w * abs(y - model.matrix(fit$terms, d) %*% coef(fit))))
    alone <- withr::with_options(list(lmkit.threads = 1), update(fit))
    expect_identical(coef(alone), coef(fit))
  }
})

test_that("estimates, errors and intervals are rq's", {
  skip_if_not_installed("quantreg")
  d <- remedy_data(300)
  fit <- lk_lad(y ~ a + b + g, d, weights = w)
  reference <- quantreg::rq(y ~ a + b + g, data = d, weights = w)
  for (se in c("nid", "ker")) {
    expected <- suppressWarnings(summary(reference, se = se))$coefficients
    expect_equal(coef(summary(fit, se = se)), expected, tolerance = 1e-6, ignore_attr = TRUE)
  }
  x <- model.matrix(~ a + b + g, d[1:4, ])
  predicted <- predict(fit, d[1:4, ], se.fit = TRUE)
  expect_equal(predicted$fit, drop(x %*% coef(reference)))
  expect_equal(predicted$se.fit, sqrt(diag(x %*% vcov(fit) %*% t(x))))
  expect_equal(confint(fit)[, 2], coef(fit) + qt(0.975, 295) * sqrt(diag(vcov(fit))))
  expect_gte(min(lk_compare(fit)$digits), 9)
  expect_equal(AIC(lk_lad(y ~ a, d)), AIC(quantreg::rq(y ~ a, data = d))[[1L]])
})

test_that("the size of an outlier, an offset or a unit does not matter", {
  d <- remedy_data()
  with_outlier <- function(value) coef(lk_lad(replace(y, 3, value) ~ a + b, d))
  expect_equal(with_outlier(1e300), with_outlier(1e3))
  slope <- coef(lk_lad(y ~ round(a), d))[[2L]]
  expect_equal(coef(lk_lad(y ~ I(round(a) + 1e12), d))[[2L]], slope)
  expect_equal(coef(lk_lad(I(y * 1e-200) ~ round(a), d))[[2L]] * 1e200, slope)
  expect_equal(coef(lk_lad(y ~ a + offset(b), d)), coef(lk_lad(I(y - b) ~ a, d)))
})

test_that("missing rows, aliased columns and several optima are reported", {
  d <- transform(remedy_data(), twice = 2 * a, y = replace(y, 2, NA))
  expect_message(fit <- lk_lad(y ~ a + twice, d, na.action = na.exclude), "twice")
  expect_identical(is.na(residuals(fit)), setNames(1:60 == 2, 1:60))
  expect_identical(predict(fit), fitted(fit))
  expect_identical(is.na(tidy(fit, conf.int = TRUE)$conf.low), c(FALSE, FALSE, TRUE))
  expect_identical(glance(fit)$nobs, 59L)
  expect_output(print(fit), "absolute residuals")
  expect_output(print(summary(lk_lad(c(1, 2, 3, 4) ~ 1))), "equally well")
  expect_true(summary(lk_lad(c(1, 2, 3, 4, 9) ~ 1))$unique)
})

test_that("ties that defeat one estimate of the density bring in the other", {
  y <- c(rep(1, 95), 2:6)
  expect_identical(summary(lk_lad(y ~ 1))$se, "ker")
})

test_that("bad input is refused", {
  expect_error(lk_lad(mpg ~ wt, mtcars, tau = 0.9), "median")
  expect_error(lk_lad(mpg ~ wt, mtcars, wieghts = hp), "weights")
  expect_error(lk_lad(mpg ~ 0, mtcars), "no coefficient")
  expect_error(lk_lad(cbind(mpg, hp) ~ wt, mtcars), "single column")
  expect_error(lk_lad(mpg ~ wt, mtcars, weights = -hp), "negative")
})

test_that("a coefficient that is 0 has no rounding noise", {
  estimates <- coef(lk_lad(gear ~ factor(cyl) + am + vs, mtcars))
  expect_true(any(estimates == 0) && all(estimates == 0 | abs(estimates) > 0.1))
})
