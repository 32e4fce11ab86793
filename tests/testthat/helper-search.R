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
