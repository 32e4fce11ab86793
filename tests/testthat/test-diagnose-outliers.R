test_that("the known groups are found, with the coefficients of the other rows", {
  skip_if_not_installed("robustbase")
  cases <- list(
    list(log.light ~ log.Te, robustbase::starsCYG, c(11, 20, 30, 34)),
    list(Y ~ ., robustbase::hbk, 1:10), list(y ~ ., robustbase::wood, c(4, 6, 8, 19))
  )
  for (case in cases) {
    fit <- lk_lm(case[[1L]], case[[2L]])
    diagnosis <- lk_diagnose(fit)
    expect_identical(diagnosis$cause, "outliers")
    expect_setequal(diagnosis$concerned$outliers, as.character(case[[3L]]))
    expect_setequal(diagnosis$concerned$influence, as.character(case[[3L]]))
    without <- lm(case[[1L]], case[[2L]][-case[[3L]], ])
    moves <- abs(coef(without) - coef(fit))[-1L] / sqrt(diag(vcov(fit)))[-1L]
    after <- format(coef(without)[[names(which.max(moves))]], digits = 3)
    expect_match(check_of(diagnosis, "outliers")$finding, paste("to", after), fixed = TRUE)
    cook <- sum((predict(without, case[[2L]]) - fitted(fit))^2) / fit$rank / sigma(fit)^2
    expect_equal(check_of(diagnosis, "influence")$statistic, cook)

    trimmed <- first_remedy(diagnosis)
    expect_s3_class(trimmed, "lk_lts")
    expect_identical(check_of(lk_diagnose(trimmed), "outliers")$status, "allowed")
  }
})

test_that("the p-value of a group is that of its F test", {
  skip_if_not_installed("robustbase")
  fit <- lm(y ~ ., robustbase::wood)
  shifts <- diag(20)[, c(4, 6, 8, 19)]
  table <- anova(fit, update(fit, . ~ . + shifts))
  check <- check_of(lk_diagnose(fit), "outliers")
  expect_equal(c(check$statistic, check$p.unadjusted), c(table$F[[2L]], table$`Pr(>F)`[[2L]]))
})

test_that("a cluster cannot hide among many rows, weights or rare levels", {
  withr::local_seed(1)
  for (n in c(150, 6000)) {
    d <- data.frame(x = rnorm(n), z = rnorm(n), g = factor(sample(3, n, TRUE), 1:5))
    d$w <- runif(n, 1, 2)
    d$g[c(21, 23, 24, 26)] <- c(4, 4, 5, 5)
    d$y <- 2 * d$x + d$z + 9 * (d$g == 5) + rnorm(n) / sqrt(d$w)
    bad <- seq(5, n, 5)
    d$x[bad] <- rnorm(length(bad), 10, 0.3)
    d$y[bad] <- rnorm(length(bad), -5)
    d$w[[1L]] <- 0
    diagnosis <- lk_diagnose(lk_lm(y ~ x + z + g, d, weights = w))
    expect_identical(diagnosis$cause, "outliers")
    expect_setequal(diagnosis$concerned$outliers, as.character(bad))
  }
})

test_that("least absolute deviations are credited only with what they resist", {
  skip_if_not_installed("robustbase")
  expect_length(flagged_checks(lk_lad(Calls ~ Year, robustbase::telef)), 0L)
  pulled <- lk_lad(log.light ~ log.Te, robustbase::starsCYG)
  expect_gt(coef(first_remedy(lk_diagnose(pulled)))[["log.Te"]], 2)
})

test_that("a response with few values has no group of outliers", {
  grades <- data.frame(x = 1:60, y = rep(c(3, 3, 3, 2, 4), 12))
  expect_false("outliers" %in% flagged_checks(lk_lm(y ~ x, grades)))
})
