test_that("the stretches of a stepwise search are where step() gives the same model", {
  withr::local_seed(1)
  scope <- ~ x1 + x2 + x3 + x4 + x5
  searches <- list(
    function(step, d) step(lm(y ~ ., d), trace = 0),
    function(step, d) step(lm(y ~ 1, d), scope, direction = "forward", trace = 0),
    function(step, d) step(lm(y ~ x1, d), scope, k = 1, scale = 0.8, trace = 0)
  )
  for (search in searches) {
    d <- transform(correlated_data(30, 5), y = y + x2)
    expect_search_stretches(d, function(d) search(lk_step, d), function(d) search(step, d))
  }
})

test_that("so they are for any criterion, terms, weights, limit on the steps and width", {
  withr::local_seed(2)
  searches <- list(
    function(d) lk_step(lk_lm(y ~ a * x + b * z + v, d), criterion = "adjr2", trace = 0),
    function(d) lk_step(lk_lm(y ~ z, d), ~ (x + a + b + z)^2, criterion = "bic", trace = 0),
    function(d) lk_step(lk_lm(y ~ 0 + x, d), list(lower = ~x, upper = ~ b + a * x + z), trace = 0),
    function(d) lk_step(lk_lm(y ~ offset(off), d), ~ x + z + v + a, steps = 2, trace = 0),
    function(d) lk_step(lk_lm(y ~ x + z + I(x + z) + v + b, d), trace = 0)
  )
  for (search in searches[-4]) {
    expect_search_stretches(transform(search_data(60), y = y + x), search)
  }
  d <- transform(search_data(60), y = y + x)
  with_offset <- lk_selective(searches[[4]](transform(d, y = y + off)))
  expect_equal(with_offset, lk_selective(searches[[4]](transform(d, off = 0))))
  d$w[1:3] <- 0
  weighted <- function(d) lk_step(lk_lm(y ~ a + x + z + v, d, weights = w), trace = 0)
  expect_search_stretches(d, weighted, weighted = TRUE)
  forward <- function(d) lk_step(lk_lm(y ~ 1, d), reformulate(names(d)[-1]), steps = 3, trace = 0)
  expect_search_stretches(correlated_data(12, 20), forward, sigma = 1)
})

test_that("the stretches of a subset search are where it gives the same model", {
  withr::local_seed(3)
  for (method in c("exhaustive", "forward", "backward")) {
    for (criterion in c("aic", "bic", "cp", "adjr2")) {
      d <- transform(correlated_data(40, 7), y = y + x2)
      expect_search_stretches(d, function(d) {
        lk_best(lk_regsubsets(y ~ ., d, method = method), criterion)
      })
    }
    expect_search_stretches(d, function(d) {
      lk_best(lk_regsubsets(y ~ ., d, method = method, nvmax = 3, force.in = 1, force.out = 7))
    })
  }
  # So many rivals that the line is searched in windows.
  expect_search_stretches(correlated_data(60, 24), function(d) lk_best(lk_regsubsets(y ~ ., d)))
  by_term <- function(d) lk_best(lk_regsubsets(y ~ a * x + b + z, d, by = "term"))
  expect_search_stretches(transform(search_data(60), y = y + x), by_term)
  wide <- function(d) lk_best(lk_regsubsets(y ~ ., d, nvmax = 2))
  expect_search_stretches(transform(correlated_data(10, 12), y = y + 2 * x1), wide, sigma = 1)
})

test_that("the stretches of the lasso are where it keeps the same columns", {
  withr::local_seed(4)
  settings <- list(
    list(), list(standardize = FALSE), list(intercept = FALSE), list(weights = runif(30, 1, 3)),
    list(penalty.factor = c(0, 2, Inf, rep(1, 5)))
  )
  for (setting in settings) {
    d <- correlated_data(30, 8)
    x <- as.matrix(d[-1]) * rep(1:8, each = 30) + 1
    lasso <- function(y) do.call(lk_glmnet, c(list(x, y, lambda = 0.1), setting))
    choose <- function(y) colnames(x)[lasso(y)$beta[, 1] != 0]
    columns <- cbind(if (is.null(setting$intercept)) 1, x[, choose(d$y), drop = FALSE])
    result <- lk_selective(lasso(d$y))
    expect_stretches(result, columns, d$y, choose, setting$weights %||% rep(1, 30))
  }
})

test_that("the lasso's own stretch is that of the polyhedral lemma", {
  withr::local_seed(5)
  for (p in c(6, 15, 60)) {
    d <- correlated_data(40, p)
    x <- scale(d[-1], scale = FALSE)
    fit <- lk_glmnet(x, d$y, standardize = FALSE)
    expected <- lasso_polyhedron(x, d$y - mean(d$y), coef(fit, s = 0.15)[-1], 40 * 0.15)
    result <- lk_selective(fit, lambda = 0.15, sigma = 1)
    expected[abs(expected) > 1000 * result$std.error] <- NA
    known <- !is.na(expected)
    expect_equal(own_stretches(result)[known], expected[known])
    sparse <- lk_glmnet(Matrix::Matrix(x[, ], sparse = TRUE), d$y, standardize = FALSE)
    expect_equal(lk_selective(sparse, s = 0.15, sigma = 1), result)
  }
})

test_that("p-values and limits are those of the truncated density", {
  chosen <- lk_step(lk_lm(mpg ~ ., mtcars), trace = 0)
  for (sigma in list(NULL, 2.5)) {
    result <- lk_selective(chosen, 0.9, sigma = sigma)
    table <- as.data.frame(result)
    share_above <- function(centre, j) {
      density <- function(b) dt((b - centre) / result$std.error[[j]], result$df)
      mass <- function(ends) integrate(density, ends[[1]], ends[[2]], rel.tol = 1e-10)$value
      stretches <- result$stretches[[j]]
      above <- pmax(stretches, table$estimate[[j]])
      sum(apply(above, 1, mass)) / sum(apply(stretches, 1, mass))
    }
    for (j in 1:3) {
      expect_equal(table$p.value[[j]], 1 - abs(1 - 2 * share_above(0, j)), tolerance = 1e-6)
      expect_equal(share_above(table$conf.low[[j]], j), 0.05, tolerance = 1e-6)
      expect_equal(share_above(table$conf.high[[j]], j), 0.95, tolerance = 1e-6)
    }
  }
})

test_that("far tails keep their digits, and t never leaves the interval empty", {
  # Far out, the normal's tail is exponential, with a known correction.
  parts <- split_stretches(cbind(100, Inf), 100.05)
  expected <- 2 * exp((100^2 - 100.05^2) / 2) * 100 / 100.05
  expect_equal(truncated_p_value(parts, Inf), expected, tolerance = 1e-6)
  edge <- split_stretches(cbind(2, Inf), 2.001)
  expect_equal(truncated_interval(edge, Inf, 0.95), log(c(0.025, 0.975)) / 0.001, tolerance = 2e-3)
  expect_identical(truncated_interval(edge, 20, 0.95), truncated_interval(edge, Inf, 0.95))
})

test_that("the naive values and the F test are lm's, and without a search nothing changes", {
  full <- lm(mpg ~ ., mtcars, weights = gear)
  chosen <- lk_step(full, trace = 0)
  result <- lk_selective(chosen)
  reference <- lm(formula(chosen), mtcars, weights = gear)
  expected <- cbind(coef(summary(reference))[, c(1, 4)], confint(reference))[-1, ]
  table <- as.data.frame(result)
  expect_identical(table$term, rownames(expected))
  expect_equal(as.matrix(table[c(2, 6:8)]), expected, ignore_attr = TRUE)
  expect_equal(unlist(result$scope.test[1:3]), summary(full)$fstatistic, ignore_attr = TRUE)
  expect_equal(result$sigma, sigma(full))
  plain <- as.data.frame(lk_selective(reference))
  expect_equal(as.matrix(plain[2:5]), expected, ignore_attr = TRUE)
  expect_equal(confint(lk_selective(reference), "wt", 0.8), confint(reference, "wt", 0.8))
})

test_that("intervals cover where the naive ones do not, and a strong effect keeps its own", {
  withr::local_seed(6)
  covers <- do.call(rbind, replicate(250, simplify = FALSE, {
    d <- data.frame(y = rnorm(40), matrix(rnorm(40 * 8), 40))
    table <- as.data.frame(lk_selective(lk_step(lk_lm(y ~ ., d), trace = 0)))
    with(table, cbind(conf.low < 0 & conf.high > 0, naive.conf.low < 0 & naive.conf.high > 0))
  }))
  expect_lt(abs(mean(covers[, 1]) - 0.95), 0.025)
  expect_lt(mean(covers[, 2]), 0.75)
  d <- transform(correlated_data(500, 6, 0), y = 2 * x1 + rnorm(500))
  strong <- as.data.frame(lk_selective(lk_step(lk_lm(y ~ ., d), trace = 0)))[1, ]
  expect_equal(unlist(strong[4:5]), unlist(strong[7:8]), tolerance = 1e-3, ignore_attr = TRUE)
})

test_that("units, threads and pieces change nothing", {
  withr::local_seed(7)
  d <- correlated_data(90, 25)
  select <- function(fit) lk_selective(lk_step(fit, trace = 0))
  result <- select(lk_lm(y ~ ., d))
  expect_identical(withr::with_options(list(lmkit.threads = 1), select(lk_lm(y ~ ., d))), result)
  expect_equal(select(lk_biglm(y ~ ., split(d, 1:3))), result)
  moved <- select(lk_lm(y ~ ., transform(d, y = 1e-90 * y, x1 = x1 + 1e6, x2 = 1e80 * x2)))
  expect_equal(moved$table$p.value, result$table$p.value, tolerance = 1e-6)
})

test_that("a tie is reported", {
  d <- data.frame(a = c(1, -1, 0, 0, 0, 0), b = c(0, 0, 1, -1, 0, 0), y = c(3, -3, 3, -3, 1, -1))
  chosen <- lk_step(lk_lm(y ~ 1, d), ~ a + b, steps = 1, trace = 0)
  expect_warning(result <- lk_selective(chosen), class = "lmkit_selection_tie")
  expect_identical(result$table$p.value, NA_real_)
  expect_match(format(lk_explain(result)), "tie", all = FALSE)
})

test_that("what cannot be allowed for is refused", {
  withr::local_seed(8)
  x <- as.matrix(mtcars[-1])
  y <- mtcars$mpg
  subsets <- lk_regsubsets(x, y, method = "seqrep")
  expect_error(lk_selective(subsets), "Choose one")
  expect_error(lk_selective(lk_best(subsets)), "greedy")
  expect_error(lk_selective(step(lm(mpg ~ wt + drat, mtcars), trace = 0)), "no record")
  expect_error(lk_selective(lk_cv_glmnet(x, y)), "fixed beforehand")
  expect_error(lk_selective(lk_glmnet(x, y)), "at one")
  expect_error(lk_selective(lk_glmnet(x, y, alpha = 0.5), lambda = 1), "Only the lasso")
  expect_error(lk_selective(lk_glmnet(x, y, lower.limits = 0), lambda = 1), "Only the lasso")
  expect_error(lk_selective(lk_glmnet(x[1:9, ], y[1:9]), lambda = 1), class = "lmkit_needs_sigma")
  expect_error(lk_selective(lk_lm(y ~ x), lambda = 1), "only for a lasso")
  expect_error(lk_selective(lk_lm(y ~ x), sigma = 0), "proportion")
  expect_error(lk_selective(lk_lm(y ~ x), sigma = 1e8), "proportion")
  expect_error(lk_selective(lk_lad(y ~ x)), "least squares")
  saved <- readRDS(test_path("fixtures", "results-0.1.1.rds"))
  expect_warning(lk_selective(saved$best), class = "lmkit_unknown_search")
  expect_equal(lk_selective(saved$step), lk_selective(example_results()$step))
})

test_that("the result is printed, explained, tidied and drawn", {
  withr::local_pdf(NULL)
  result <- lk_selective(lk_step(lk_lm(mpg ~ ., mtcars), trace = 0))
  expect_snapshot({
    result
    lk_explain(result, term = "qsec")
  })
  expect_output(print(result, language = "fi"), "Naiivi")
  expect_equal(as.data.frame(generics::tidy(result)), as.data.frame(result))
  expect_identical(generics::glance(result)$df, 10L)
  expect_identical(plot(result), result)
  empty <- lk_selective(lk_glmnet(mpg ~ ., mtcars), lambda = 100)
  expect_identical(dim(as.data.frame(empty)), c(0L, 8L))
  expect_output(print(empty), "no coefficient")
  expect_error(lk_explain(empty), "no coefficient")
})
