# Numbers, and factors whose cells all have rows.
search_data <- function(n) {
  cells <- expand.grid(a = factor(1:3), b = c("u", "v"), c = c(TRUE, FALSE))
  data <- data.frame(
    cells[sample(rep_len(1:12, n)), ], x = rnorm(n), z = rnorm(n), `Voitto (e)` = rnorm(n),
    v = runif(n, 1, 3), w = runif(n, 0.5, 2), off = rnorm(n),
    check.names = FALSE, row.names = NULL
  )
  effects <- stats::model.matrix(~ (a + b + c + x + z)^2 + log(v), data)
  sizes <- rnorm(ncol(effects), sd = 0.5) * (runif(ncol(effects)) < 0.4)
  data$y <- drop(effects %*% sizes) + rnorm(n)
  data
}

# Correlated columns x1, x2, ... and a response that depends on about half of them.
correlated_data <- function(n, p, rho = 0.7) {
  x <- matrix(rnorm(n * p), n) %*% chol(stats::toeplitz(rho^(seq_len(p) - 1)))
  colnames(x) <- paste0("x", seq_len(p))
  data.frame(y = drop(x %*% (rnorm(p, sd = 0.4) * (runif(p) < 0.5))) + rnorm(n), x)
}

# `call` is one of step(). The trace, the steps and the fit must all be the same.
expect_same_steps <- function(call, env = parent.frame()) {
  expected <- utils::capture.output(reference <- eval(call, env))
  call[[1L]] <- quote(lk_step)
  printed <- utils::capture.output(ours <- suppressMessages(eval(call, env)))
  testthat::expect_identical(printed, expected)
  testthat::expect_equal(ours$anova, reference$anova)
  testthat::expect_identical(names(ours), names(reference))
  testthat::expect_identical(deparse(ours$call), deparse(reference$call))
  parts <- c("coefficients", "residuals", "terms", "model", "xlevels", "contrasts", "keep")
  testthat::expect_equal(unclass(ours)[parts], unclass(reference)[parts])
}

# Rank and RSS, by lm(), of each set of terms that has its margins and in which every term counts.
all_submodels <- function(formula, data) {
  terms <- stats::terms(formula, data = data)
  labels <- attr(terms, "term.labels")
  pattern <- attr(terms, "factors") > 0
  contains <- crossprod(pattern) == colSums(pattern)
  fits <- lapply(seq_len(2^length(labels) - 1), function(code) {
    has <- bitwAnd(code, 2^(seq_along(labels) - 1)) > 0
    if (any(contains[!has, has])) {
      return(NULL)
    }
    fit <- stats::lm(stats::reformulate(labels[has], "y", attr(terms, "intercept") == 1), data)
    counts <- all(seq_len(sum(has)) %in% fit$assign[!is.na(stats::coef(fit))])
    if (counts && fit$df.residual > 0) c(rank = fit$rank, rss = stats::deviance(fit))
  })
  as.data.frame(do.call(rbind, fits))
}

expect_brute_force <- function(formula, data, nbest, by = "column", nvmax = Inf) {
  found <- lk_regsubsets(formula, data, nbest = nbest, nvmax = nvmax, by = by)
  all <- all_submodels(formula, data)
  all <- all[all$rank <= nvmax + found$intercept, ]
  best <- lapply(split(all$rss, all$rank), function(rss) utils::head(sort(rss), nbest))
  testthat::expect_equal(summary(found)$rss, unlist(best, use.names = FALSE))
}
