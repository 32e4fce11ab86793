skip_if_not_installed("boot")

test_that("the case method gives boot's replicates, and leaves the random numbers where it does", {
  data <- withr::with_seed(1, resample_data())
  data$w[[2L]] <- 0
  statistic <- function(d, i) coef(lm(y ~ a + f + offset(b), d[i, ], weights = w))
  theirs <- withr::with_seed(2, list(boot::boot(data, statistic, 40), runif(1)))
  fit <- lk_lm(y ~ a + f + offset(b), data, weights = w)
  ours <- withr::with_seed(2, list(lk_boot(fit, 40), runif(1)))
  expect_equal(unname(ours[[1L]]$t), theirs[[1L]]$t)
  expect_equal(ours[[1L]]$t0, theirs[[1L]]$t0)
  expect_identical(boot::boot.array(ours[[1L]]), boot::boot.array(theirs[[1L]]))
  expect_identical(ours[[2L]], theirs[[2L]])
  expect_equal(unname(vcov(ours[[1L]])), cov(theirs[[1L]]$t))
})

test_that("a search is run again on each resample, and a term left out counts as 0", {
  withr::local_seed(3)
  data <- resample_data()
  names <- names(coef(lm(y ~ ., data)))
  procedures <- list(
    list(function(d) lk_step(lk_lm(y ~ ., d), criterion = "bic", trace = 0), function(d) {
      base_step(y ~ ., d, k = log(60))
    }),
    rep(list(function(d) lk_best(lk_regsubsets(y ~ ., d, by = "term"), "cp")), 2L),
    rep(list(function(d) lk_glmnet(y ~ ., d, lambda = 0.15)), 2L),
    rep(list(function(d) lk_ridge(y ~ ., d, lambda = 5)), 2L)
  )
  for (procedure in procedures) {
    result <- lk_boot(procedure[[1L]](data), 12)
    on_rows <- function(i) {
      b <- as.matrix(coef(procedure[[2L]](data[i, ])))[, 1L]
      replace(setNames(numeric(length(names)), names), names(b), b)
    }
    expected <- t(apply(boot::boot.array(result, indices = TRUE), 1L, on_rows))
    expect_equal(result$t, expected, tolerance = 1e-7)
    expect_equal(result$t0, on_rows(1:60), tolerance = 1e-7)
    if (!is.null(result$selected)) expect_equal(result$selected[["c"]], mean(expected[, "c"] != 0))
  }
})

test_that("the models are counted", {
  withr::local_seed(4)
  result <- lk_boot(lk_step(lk_lm(mpg ~ wt + hp + qsec + drat, mtcars), trace = 0), 200)
  model_of <- function(b) paste(names(which(b[-1L] != 0)), collapse = " + ")
  models <- apply(result$t, 1L, model_of)
  expect_equal(result$models$share, as.vector(table(models)[result$models$model]) / 200)
  expect_equal(sum(result$models$share), 1)
  expect_false(is.unsorted(-result$models$share))
  expect_identical(result$models$model[result$models$is_own], model_of(result$t0))
})

test_that("the copies of a row are left out together when lambda is chosen", {
  withr::local_seed(5)
  data <- resample_data()[c("y", "a", "b", "c", "d")]
  folds <- rep_len(1:5, 60)
  result <- lk_boot(lk_cv_glmnet(y ~ ., data, foldid = folds), 5)
  expected <- apply(boot::boot.array(result, indices = TRUE), 1L, function(i) {
    lk_cv_glmnet(y ~ ., data[i, ], foldid = folds[i])$lambda.1se
  })
  expect_equal(result$lambda, expected)

  # On noise, copies that predicted each other would make ridge give up its penalty.
  noise <- data.frame(y = rnorm(30), matrix(rnorm(1200), 30))
  expect_gt(median(lk_boot(lk_ridge(y ~ ., noise), 20)$lambda), 1)
})

test_that("the residual and wild methods tend to the usual and the HC2 covariance", {
  withr::local_seed(6)
  fit <- lk_lm(mpg ~ wt + hp, mtcars, weights = qsec)
  x <- model.matrix(fit) * sqrt(mtcars$qsec)
  errors <- weighted.residuals(fit) / sqrt(1 - hatvalues(fit))
  bread <- solve(crossprod(x))
  ratios <- function(method, expected) unname(diag(vcov(lk_boot(fit, 2e4, method)) / expected))
  expect_equal(ratios("residual", bread * var(errors) * 31 / 32), rep(1, 3), tolerance = 0.03)
  hc2 <- bread %*% crossprod(x * errors) %*% bread
  expect_equal(ratios("wild", hc2), rep(1, 3), tolerance = 0.03)
})

test_that("residuals that are drawn in several batches are boot's resamples too", {
  withr::local_seed(10)
  fit <- lk_lm(y ~ 1, data.frame(y = rnorm(3000)))
  result <- lk_boot(fit, 400, "residual")
  drawn <- matrix(result$data[boot::boot.array(result, indices = TRUE)], 400)
  expect_equal(c(result$t), coef(fit)[[1L]] + rowMeans(drawn))
})

test_that("every method agrees with boot() on the references", {
  skip_if_not_installed("quantreg")
  withr::local_seed(7)
  data <- resample_data()
  full <- lk_lm(y ~ a + b + c + offset(d), data, weights = w)
  for (fit in list(full, lk_step(full, trace = 0), lk_lad(y ~ a + b, data))) {
    for (method in c("case", "residual", "wild")) {
      result <- lk_boot(fit, 6, method)
      before <- .Random.seed
      expect_gte(min(lk_compare(result)$digits), 9)
      expect_identical(.Random.seed, before)
    }
  }
  expect_error(lk_compare(lk_boot(lk_ridge(full), 5)), "no reference")
})

test_that("the intervals are those of boot.ci()", {
  withr::local_seed(8)
  result <- lk_boot(lm(mpg ~ wt + hp, mtcars), 1500)
  statistic <- function(d, i) lm.fit(cbind(1, d$wt, d$hp)[i, ], d$mpg[i])$coefficients
  for (j in 1:3) {
    influence <- boot::empinf(
      data = mtcars, statistic = statistic, stype = "i", type = "jack", index = j
    )
    theirs <- boot::boot.ci(result, 0.9, c("perc", "bca"), index = j, L = influence)
    expect_equal(c(confint(result, j, 0.9)), theirs$percent[4:5])
    expect_equal(c(confint(result, j, 0.9, type = "bca")), theirs$bca[4:5])
  }
  expect_identical(dimnames(confint(result)), dimnames(confint(lm(mpg ~ wt + hp, mtcars))))
  expect_equal(generics::tidy(result, conf.int = TRUE)$conf.low, unname(confint(result)[, 1L]))
  for (method in c("residual", "wild")) {
    result <- lk_boot(lk_lm(mpg ~ wt, mtcars), 2000, method)
    theirs <- boot::boot.ci(result, type = c("norm", "basic", "bca"), index = 2)
    expect_equal(c(confint(result, "wt", type = "bca")), theirs$bca[4:5], tolerance = 0.02)
  }
  expect_identical(confint(result, type = c("bca", "norm")), confint(result, type = "BCa"))
  expect_warning(confint(lk_boot(lk_lm(mpg ~ wt, mtcars), 20)), class = "lmkit_few_replicates")
  expect_error(confint(result, "hp"), "names or positions")
})

test_that("a replicate that loses a level is counted, and says nothing that it cannot know", {
  withr::local_seed(9)
  data <- data.frame(y = rnorm(21), x = rnorm(21), f = rep(c("a", "b", "c"), c(1, 19, 1)))
  data$twice <- 2 * data$x
  fit <- suppressMessages(lk_lm(y ~ x + twice + f, data))
  expect_message(result <- lk_boot(fit, 100), class = "lmkit_incomplete_replicates")
  copies <- boot::boot.array(result)
  lacks_first <- copies[, 1L] == 0
  lacks_any <- lacks_first | copies[, 21L] == 0
  expect_identical(
    unname(is.na(result$t)), unname(cbind(lacks_first, FALSE, TRUE, lacks_first, lacks_any))
  )
  expect_identical(result$incomplete, sum(lacks_any))
  expect_output(print(result), paste("in full:", sum(lacks_any)))
  expect_identical(unname(is.na(confint(result, level = 0.5)[, 1L])), 1:5 == 3L)
})

test_that("the replicates are the same on any number of threads", {
  full <- lk_lm(mpg ~ ., mtcars)
  for (fit in list(full, lk_step(full, trace = 0), lk_ridge(full))) {
    for (method in c("case", "residual", "wild")) {
      run <- function() suppressMessages(lk_boot(fit, 60, method)$t)
      expect_identical(with_threads(3, run()), with_threads(1, run()))
    }
  }
})

test_that("too many replicates are refused at once", {
  fit <- lk_lm(y ~ 1, data.frame(y = seq_len(5000)))
  expect_error(lk_boot(fit, 1e6), "at most 2e\\+05|at most 200000")
  expect_error(lk_boot(fit, 1e7), "between 2")
  expect_error(lk_boot(fit, 9.5), "whole number")
})
