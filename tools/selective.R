# Measures how often lk_selective()'s 95% intervals cover, and holds the lasso against
# selectiveInference if that is installed. Run it with lmkit installed:
#
#   Rscript tools/selective.R [intervals for each row, 2000 by default]

library(lmkit)
source("tests/testthat/helper-selective.R")
wanted <- as.numeric(c(commandArgs(TRUE), 2000)[[1]])

# The first predictors have `effects`, in units of sigma / sqrt(n).
new_design <- function(n, p, rho = 0, effects = numeric(), factors = 0) {
  x <- matrix(rnorm(n * p), n) %*% chol(toeplitz(rho^(seq_len(p) - 1)))
  data <- data.frame(x)
  for (j in seq_len(factors)) data[[j]] <- cut(rank(x[, j]), 3, c("a", "b", "c"))
  list(data = data, mean = drop(x[, seq_along(effects), drop = FALSE] %*% effects) / sqrt(n))
}

designs <- alist(
  "30 x 6, noise" = new_design(30, 6),
  "50 x 12, signal, correlated" = new_design(50, 12, 0.7, c(5, -3, 0, 2)),
  "60 x 6, signal, factors" = new_design(60, 6, 0.3, c(4, 0, 0, 2), factors = 3),
  "100 x 20, noise" = new_design(100, 20),
  "1000 x 10, signal, correlated" = new_design(1000, 10, 0.5, c(8, 3, -2))
)

searches <- list(
  backward = function(d) lk_step(lk_lm(y ~ ., d), trace = 0),
  forward = function(d) lk_step(lk_lm(y ~ 1, d), lk_lm(y ~ ., d), direction = "forward", trace = 0),
  `both, BIC` = function(d) lk_step(lk_lm(y ~ 1, d), lk_lm(y ~ ., d), criterion = "bic", trace = 0),
  `best subset` = function(d) lk_best(lk_regsubsets(y ~ ., d, by = "term")),
  lasso = function(d) lk_glmnet(y ~ ., d, lambda = 1.2 / sqrt(nrow(d)))
)

# The truth is the projection of the mean on the chosen columns.
coverage <- function(design, search) {
  x <- model.matrix(~., design$data)
  found <- list()
  while (sum(vapply(found, nrow, 0)) < wanted) {
    d <- cbind(y = design$mean + rnorm(nrow(x)), design$data)
    table <- as.data.frame(lk_selective(search(d)))
    truth <- qr.coef(qr(x[, c("(Intercept)", table$term)]), design$mean)[-1]
    has_zero <- table$conf.low <= 0 & 0 <= table$conf.high
    found[[length(found) + 1]] <- cbind(
      selective = table$conf.low <= truth & truth <= table$conf.high,
      naive = table$naive.conf.low <= truth & truth <= table$naive.conf.high,
      infinite = table$conf.high - table$conf.low == Inf,
      at_odds_with_p = has_zero != (table$p.value > 0.05)
    )
  }
  round(100 * colMeans(do.call(rbind, found)), 1)
}

cases <- expand.grid(search = names(searches), design = names(designs), stringsAsFactors = FALSE)
shares <- t(vapply(seq_len(nrow(cases)), function(i) {
  set.seed(i)
  coverage(eval(designs[[cases$design[[i]]]]), searches[[cases$search[[i]]]])
}, numeric(4)))
print(cbind(cases[2:1], shares), row.names = FALSE, width = 120)

# selectiveInference conditions on the signs too, which leaves the stretch around the estimate.
lasso_gaps <- function(n, p) {
  design <- new_design(n, p, 0.5, c(6, -4, 3))
  x <- scale(design$data)
  y <- design$mean + rnorm(n)
  lambda <- 1.5 / sqrt(n)
  fit <- lk_glmnet(x, y, lambda = lambda, standardize = FALSE)
  ours <- lk_selective(fit, sigma = 1)
  theirs <- selectiveInference::fixedLassoInf(x, y, coef(fit)[-1], n * lambda, sigma = 1)
  signs <- sign(coef(fit)[-1][theirs$vars])
  own <- own_stretches(ours) / ours$std.error
  z <- ours$table$estimate / ours$std.error
  p_values <- vapply(seq_along(z), function(j) {
    parts <- lmkit:::split_stretches(own[j, , drop = FALSE], z[[j]])
    plogis(signs[[j]] * lmkit:::log_odds_above(0, parts, Inf))
  }, 0)
  ends <- t(apply(signs * cbind(theirs$vlo, theirs$vup), 1, sort)) / ours$std.error
  c(
    coefficients = length(z), estimate = max(abs(ours$table$estimate - theirs$coef0)),
    ends = max(abs(own - ends)[abs(ends) < 1000]), p = max(abs(p_values - theirs$pv))
  )
}

if (requireNamespace("selectiveInference", quietly = TRUE)) {
  set.seed(1)
  gaps <- mapply(lasso_gaps, n = rep(c(50, 200, 40), 20), p = rep(c(10, 30, 80), 20))
  cat("\nLargest gaps to selectiveInference over", sum(gaps[1, ]), "coefficients:\n")
  print(apply(gaps[-1, ], 1, max))
}
