test_that("seasons that harmonics repeat, and rounded shares, are aliased as by lm", {
  air <- data.frame(
    y = log(c(AirPassengers)), t = c(time(AirPassengers)), m = factor(cycle(AirPassengers))
  )
  seasonal <- y ~ t + m + sin(2 * pi * t) + cos(2 * pi * t)
  expect_message(fit <- lk_lm(seasonal, air), "may be rounding")
  expect_equal(coef(fit), coef(lm(seasonal, air)))
  expect_equal(expect_silent(predict(fit, air)), fitted(fit))
  next_year <- transform(air[1:12, ], t = t + 12)
  expect_false(anyNA(predict(fit, next_year)))
  expect_warning(predict(fit, transform(next_year, t = t + 0.01)), "cannot be estimated")

  withr::local_seed(1)
  shares <- round(prop.table(matrix(rexp(600), 200), 1), 10)
  y <- shares[, 1] + rnorm(200, 0, 0.1)
  expect_equal(coef(suppressMessages(lk_lm(y ~ shares))), coef(lm(y ~ shares)))

  years <- data.frame(year = rep(2011:2020, each = 20000), y = rnorm(2e5))
  expect_identical(suppressMessages(lk_lm(y ~ factor(year) + poly(year, 2), years))$rank, 10L)
})

test_that("dependent columns get lm's coefficients however they are stored", {
  withr::local_seed(1)
  for (kind in names(dependent_columns)) {
    for (storage in names(storages)) {
      data <- rank_data(dependent_columns[[kind]](sample(c(12, 40, 300), 1), storages[[storage]]))
      fit <- suppressMessages(lk_lm(y ~ ., data))
      label <- paste(kind, storage)
      expect_identical(is.na(coef(fit)), is.na(coef(lm(y ~ ., data))), label = label)
      expect_false(anyNA(predict(fit, data)), label = label)
    }
  }
})

test_that("every interface gives dependent columns lm's rank", {
  withr::local_seed(2)
  for (kind in names(dependent_columns)) {
    for (storage in sample(names(storages), 2)) {
      data <- rank_data(dependent_columns[[kind]](40, storages[[storage]]))
      ranks <- interface_ranks(data)
      wrong <- names(which(ranks != lm(y ~ ., data)$rank))
      expect_identical(wrong, character(), label = paste(kind, storage))
    }
  }
})

test_that("every interface keeps independent columns that lm drops", {
  withr::local_seed(3)
  for (kind in names(independent_columns)) {
    columns <- independent_columns[[kind]](40)
    data <- rank_data(columns$x)
    expect_lt(lm(y ~ ., data)$rank, ncol(data), label = kind)
    expect_identical(names(which(interface_ranks(data) != ncol(data))), character(), label = kind)
    expect_equal(
      fitted(suppressMessages(lk_lm(y ~ ., data))), fitted(lm(data$y ~ columns$plain)),
      tolerance = 1e-5, label = kind
    )
  }
})

test_that("a message tells of a column that lm drops, unless it is only shifted", {
  expect_message(
    lk_lm(y ~ x + I(x^2) + I(x^3), cubic_years()), "I(x^3)",
    fixed = TRUE, class = "lmkit_nearly_aliased"
  )
  expect_silent(lk_lm(y ~ I(x + 1.7e9), cubic_years()))
})

test_that("a timestamp does not displace, or fit its rounding beside, the time elapsed", {
  withr::local_seed(4)
  data <- data.frame(elapsed = runif(50, 0, 60), y = rnorm(50))
  data$stamp <- round(1.7e9 + data$elapsed, 3)
  for (formula in c(y ~ stamp + elapsed, y ~ elapsed + stamp)) {
    expect_message(fit <- lk_lm(formula, data), "combination of `(Intercept)` and `elapsed`",
      fixed = TRUE
    )
    expect_equal(coef(fit), coef(lm(formula, data)))
  }
  chosen <- lk_step(lk_lm(y ~ stamp, data), ~ . + elapsed, k = 0, trace = 0)
  expect_identical(chosen$rank, 2L)
})

test_that("each group's own slope in time is kept, whatever the coding and the pieces", {
  withr::local_seed(5)
  data <- data.frame(g = gl(4, 15), seconds = runif(60, 0, 60), y = rnorm(60))
  data$t <- data$seconds + 1.7e9
  expected <- deviance(lm(y ~ g * seconds, data))
  for (g in list(data$g, as.ordered(data$g))) {
    data$g <- g
    for (formula in c(y ~ g * t, y ~ g + g:t, y ~ 0 + g + g:t)) {
      fits <- suppressMessages(list(lk_lm(formula, data), lk_biglm(formula, split(data, g))))
      expect_equal(vapply(fits, deviance, 0), rep(expected, 2), tolerance = 1e-5)
    }
  }
})

test_that("a product is no evidence if one of its variables is noise", {
  withr::local_seed(6)
  data <- data.frame(y = rnorm(60), x = rnorm(60), a = rnorm(60, 0, 0.01))
  data$b <- signif(data$a + 1e4, 10)
  expect_identical(suppressMessages(lk_lm(y ~ x * (a + b), data))$rank, 4L)
})

test_that("Filip's powers are kept in a matrix and in pieces", {
  data <- read_shared("nist", "Filip.csv")
  x <- outer(data$x, 0:10, `^`)
  suppressMessages({
    expect_identical(lk_lm_fit(x, data$y)$rank, 11L)
    expect_identical(lk_lm_fit(x[, 11:1], data$y)$rank, 11L)
    expect_identical(lk_biglm(y ~ poly(x, 10, raw = TRUE), split(data, seq_len(82)))$rank, 11L)
  })
})

test_that("whole numbers carry no rounding", {
  withr::local_seed(1)
  i <- 1:1000
  noise <- round(rnorm(1000, 0, 4))
  data <- data.frame(i, y = 1.7e15 + 1e6 * i + noise)
  expected <- sigma(lm(noise ~ i))
  expect_equal(sigma(expect_silent(lk_lm(y ~ i, data))), expected, tolerance = 1e-13)
  expect_equal(sigma(lk_lm(I(1e12 * i + noise) ~ i)), expected, tolerance = 1e-13)
  expect_equal(sigma(lk_biglm(y ~ i, split(data, 1:4))), expected, tolerance = 1e-7)
  expect_equal(drop1(lk_lm(y ~ i, data))$RSS[[1]], 998 * expected^2, tolerance = 1e-7)
  expect_message(lk_lm(I(y - noise) ~ i, data), "exact")
})

test_that("jitter in the last digits of a timestamp is not an exact fit, but 15 digits are", {
  withr::local_seed(7)
  i <- 1:200
  y <- 1.7e9 + i + rnorm(200, 0, 4e-6)
  expect_equal(sigma(lk_lm(y ~ i)), sigma(lm(I(y - 1.7e9 - i) ~ i)))
  x <- runif(200)
  expect_message(lk_lm(signif(1 + x / 7, 15) ~ signif(x, 15)), "exact")
})

test_that("residuals and coefficients that are round numbers come out so", {
  for_each_kernel({
    expect_identical(unname(resid(lk_lm(c(18, 1, 8, 6, 7) ~ 1))), c(10, -7, 0, -2, -1))
    expect_identical(resid(lk_lm(c(0.1, 0.2, 0.3) ~ 1))[[2]], 0)
    fit <- lk_lm(c(1, 3, 5, 2, 4, 7) ~ factor(c(1, 1, 1, 2, 2, 3)))
    expect_identical(unname(coef(fit)), c(3, 0, 4))
    expect_identical(unname(resid(fit)), c(-2, 0, 2, -1, 1, 0))
  })
})

test_that("ridge and the lasso at lambda 0 fit what least squares fits", {
  withr::local_seed(8)
  dependent <- lapply(dependent_columns[c("shares", "pascal", "circle")], function(columns) {
    columns(60, storages$`10 digits`)
  })
  independent <- lapply(independent_columns[c("seconds", "start and end")], function(f) f(60)$x)
  for (x in c(dependent, independent)) {
    data <- rank_data(x)
    x <- as.matrix(data[-1])
    expected <- unname(fitted(suppressMessages(lk_lm(y ~ ., data))))
    suppressWarnings(classes = "lmkit_not_unique", {
      ridge <- predict(lk_ridge(y ~ ., data, lambda = 0), data)
      lasso <- predict(lk_glmnet(x, data$y, lambda = 0), x)
    })
    expect_equal(unname(c(ridge)), expected, tolerance = 1e-5)
    expect_equal(c(lasso), expected, tolerance = 1e-5)
  }
})

test_that("the paths see the ticks of a clock in microseconds", {
  withr::local_seed(12)
  small <- cbind(time = 1:100, other = rnorm(100))
  large <- small + rep(c(1.7e15, 0), each = 100)
  y <- small[, 1L] / 20 + small[, 2L] + rnorm(100)
  slopes <- function(x, ...) lk_glmnet(x, ..., lambda = c(0.1, 0))$beta
  expect_equal(slopes(large, y), slopes(small, y))
  expect_equal(slopes(large, y, alpha = 0), slopes(small, y, alpha = 0))
  expect_equal(slopes(Matrix::Matrix(large, sparse = TRUE), y), slopes(small, y))
  expect_equal(slopes(large, y > 2, "binomial"), slopes(small, y > 2, "binomial"))
  expect_equal(slopes(small, round(9 * y) + 1.7e15), slopes(small, round(9 * y)))
})

test_that("generalised least squares keeps the rank of the rows as they were given", {
  withr::local_seed(9)
  walk <- cumsum(rnorm(80))
  covariance <- 0.999^abs(outer(1:80, 1:80, `-`))
  data <- data.frame(y = 100 + walk, celsius = 20 + sin(1:80 / 9), time = 1.7e15 + (1:80)^2)
  data$kelvin <- signif(data$celsius + 273.15, 8)
  for (errors in list(covariance, "ar1")) {
    expect_message(fit <- lk_gls(y ~ ., data, errors), "kelvin")
    plain <- lk_gls(y ~ celsius + I(time - 1.7e15), data, errors)
    expect_equal(fitted(fit), fitted(plain), tolerance = 1e-7)
    expect_equal(predict(fit, data), fitted(fit))
  }
})

test_that("the remedies lose nothing to a large whole offset in the response", {
  withr::local_seed(10)
  data <- data.frame(i = 1:200, x = runif(200), g = gl(2, 100))
  data$small <- round(data$i + data$x + rnorm(200, 0, 4))
  data$large <- data$small + 1.7e15
  for (remedy in list(lk_lad, function(...) lk_gls(..., covariance = "ar1"))) {
    large <- remedy(large ~ i + x + g, data)
    small <- remedy(small ~ i + x + g, data)
    expect_equal(coef(summary(large))[-1, ], coef(summary(small))[-1, ], tolerance = 1e-6)
    expect_equal(residuals(large), residuals(small), tolerance = 1e-6)
  }
})

test_that("a row a few ticks off an equation of timestamps cannot be estimated", {
  withr::local_seed(11)
  data <- data.frame(start = 1.7e12 + sample(1e4, 30), duration = sample(500, 30), y = rnorm(30))
  data$end <- data$start + data$duration
  fit <- suppressMessages(lk_lm(y ~ start + duration + end, data))
  expect_equal(predict(fit, data), fitted(fit))
  expect_warning(predict(fit, transform(data[1, ], end = end + 3)), "cannot be estimated")
})

test_that("best subsets have the rank and residuals of their refits", {
  withr::local_seed(12)
  for (columns in list(dependent_columns$pascal(30, as_single), powers(2011:2040, 1:4)$x)) {
    data <- rank_data(cbind(columns, rnorm(30)))
    result <- summary(suppressMessages(lk_regsubsets(y ~ ., data, nbest = 10)))
    for (k in seq_along(result$rss)) {
      refit <- suppressMessages(lk_lm(y ~ ., data[result$which[k, ]]))
      expect_identical(refit$rank, sum(result$which[k, ]))
      expect_equal(deviance(refit), result$rss[[k]], tolerance = 1e-4)
    }
  }
})

test_that("a leverage near 1 is told from 1 in an ill-conditioned fit", {
  withr::local_seed(13)
  data <- data.frame(x = c(2011 + 1:30 / 32, 2030), y = rnorm(31), g = 1:31 == 7)
  for (weights in list(NULL, runif(31))) {
    fit <- suppressMessages(lk_lm(y ~ g + x + I(x^2) + I(x^3), data, weights = weights))
    expected <- 1 - hatvalues(lm(y ~ g + poly(x, 3), data, weights = weights))
    expect_equal((1 - hatvalues(fit)[[31]]) / expected[[31]], 1, tolerance = 1e-4)
    expect_identical(hatvalues(fit)[[7]], 1)
  }
})

test_that("models are nested if the rank rule says so", {
  withr::local_seed(14)
  data <- data.frame(y = rnorm(40), x = rnorm(40), celsius = rnorm(40, 20), t = 1.7e9 + 1:40)
  data$kelvin <- as_single(data$celsius + 273.15)
  larger <- lk_lm(y ~ celsius + x, data)
  expect_silent(anova(lk_lm(y ~ kelvin, data), larger))
  expect_warning(anova(lk_lm(y ~ t, data), larger), "nested")
})

test_that("a triangle saved without a profile keeps the rank that it had", {
  fit <- suppressMessages(lk_lm(y ~ x + I(x^2) + I(x^3), cubic_years()))
  expected <- drop1(fit)
  attr(fit, "lmkit")$triangle$profile <- NULL
  expect_equal(drop1(fit), expected)
  expect_identical(expected$Df, c(NA, 1, 1, 1))
})

test_that("a search finds a column aliased in its own order that is not in the formula's", {
  withr::local_seed(15)
  data <- data.frame(y = rnorm(30), gauge = rnorm(30, 0, 40))
  data$absolute <- as_single(data$gauge + 101325)
  expect_identical(lm(y ~ gauge + absolute, data)$rank, 2L)
  widest <- lk_lm(y ~ absolute + gauge, data)
  chosen <- lk_step(lk_lm(y ~ gauge, data), formula(widest), k = 0, trace = 0)
  expect_identical(names(coef(chosen)), c("(Intercept)", "gauge"))
})

test_that("the digits and range of each column are found whatever the pieces and the kernel", {
  withr::local_seed(16)
  n <- 5003
  x <- cbind(
    cents = round(rlnorm(n, 5), 2), seven = signif(rlnorm(n, 0, 5), 7), whole = -sample(9e3, n),
    single = as_single(runif(n, 20, 30)), late = c(rep(0, n - 2), 3, 0.125), full = runif(n, 1, 2)
  )
  data <- data.frame(x, y = 1)
  digits <- c(nchar(floor(max(x[, "cents"]))) + 2, 7, 4, 16, 3, 16)
  for_each_kernel(for (cut in list(1, sort(sample(40, n, TRUE)))) {
    fit <- suppressMessages(lk_biglm(y ~ 0 + ., split(data, cut)))
    columns <- fit_state(fit)$triangle$profile$columns[, 1:6]
    expect_identical(columns[1, ], unname(colSums(x != 0)))
    expect_identical(columns[3:4, ], unname(apply(abs(x), 2, function(x) range(x[x > 0]))))
    expect_identical(columns[5, ], unname(apply(abs(x - as_single(x)), 2, max)))
    expect_identical(columns[6, ], digits)
    expect_identical(columns[7, ], c(0, 0, 1, 0, 0, 0))
  })
})
