# Five predictors that depend on the effects of factors f1, f2, ... with so many `levels`.
panel_frame <- function(n, levels) {
  factors <- lapply(levels, function(count) sample(rep_len(seq_len(count), n)))
  with_effects(normal_frame(n, 5), factors)
}

with_effects <- function(d, factors) {
  for (f in factors) {
    effect <- stats::rnorm(max(f))[f]
    d[c("y", "x1", "x2")] <- list(d$y + 2 * effect, d$x1 + effect, d$x2 - effect / 2)
  }
  cbind(d, stats::setNames(factors, paste0("f", seq_along(factors))))
}

# Workers over ten years. In a year 2% of them move, to one of the 100 nearest firms.
worker_frame <- function(n) {
  firms <- n / 100
  steps <- matrix((stats::runif(n) < 0.02) * sample(c(-50:-1, 1:50), n, TRUE), 10)
  steps[1, ] <- sample(firms, n / 10, TRUE)
  firm <- c(apply(steps, 2, cumsum)) %% firms + 1
  with_effects(normal_frame(n, 5), list(rep(seq_len(n / 10), each = 10), as.integer(firm)))
}

absorbing <- function(count) {
  stats::as.formula(paste("y ~ x1 + x2 + x3 + x4 + x5 |", paste0("f", 1:count, collapse = " + ")))
}

by_fixest <- function(formula, d, ...) {
  fixest::feols(formula, d, ~f1, ..., nthreads = 2, notes = FALSE)
}

estimates <- function(fit) c(fit$coeftable[, 1:2])

panel_case <- function(n, levels, target = NA) {
  sizes <- format(c(n, levels), big.mark = ",", scientific = FALSE, trim = TRUE)
  bench_case(
    sprintf("lk_feols, %s rows; levels %s", sizes[[1L]], paste(sizes[-1L], collapse = " + ")),
    list(d = panel_frame(n, levels), formula = absorbing(length(levels))),
    lk_feols(formula, d, ~f1),
    peer("feols", by_fixest(formula, d), target, "fixest"),
    value = estimates, tolerance = 1e-7
  )
}

list(
  panel_case(1e6, 1e5, 3),
  panel_case(1e6, c(1e5, 50), 2),
  panel_case(1e6, c(1e5, 1e4, 50), 2),
  # For nine digits feols() takes minutes on the larger data. By default it has five.
  bench_case(
    "lk_feols, 1,000,000 rows; workers who seldom change firms",
    list(d = worker_frame(1e6), formula = absorbing(2)), lk_feols(formula, d, ~f1),
    peer("feols", by_fixest(formula, d), 2, "fixest"),
    value = estimates, tolerance = 1e-4
  ),
  bench_case(
    "lk_feols, 100,000 rows; the same, at equal accuracy",
    list(d = worker_frame(1e5), formula = absorbing(2)), lk_feols(formula, d, ~f1),
    peer("feols, fixef.tol = 1e-9", by_fixest(formula, d, fixef.tol = 1e-9), 2, "fixest"),
    value = estimates
  ),
  panel_case(1e4, 1e3),
  panel_case(1e4, c(1e3, 100, 50)),
  panel_case(1e7, 1e6),
  panel_case(1e7, c(1e6, 1e5, 50)),
  bench_case(
    "lk_feols, 50,000 rows; levels 100 + 50 + 10, two-way clusters",
    list(d = panel_frame(5e4, c(100, 50, 10)), formula = absorbing(3)),
    lk_feols(formula, d, ~ f1 + f2, notes = FALSE),
    peer("feols", fixest::feols(formula, d, ~ f1 + f2, nthreads = 2), NA, "fixest")
  )
)
