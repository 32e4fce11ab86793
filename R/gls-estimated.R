# The covariances that lk_gls() estimates. R/gls.R says what a model of the errors holds.

check_errors_estimable <- function(state) {
  if (state$factor$rows < length(state$basis$kept) + 2L || state$solutions[[1L]]$exact) {
    stop_user(c(
      "The residuals are too few, or all 0, so their covariance cannot be estimated.",
      i = "Use {.fn lk_lm}, or give the covariance."
    ))
  }
}

# The power maximises the likelihood for given fitted values, which in turn depend on the power.
# Each round takes one Newton step in the power, and refits.
power_errors <- function(model, method) {
  weights <- rep(1, length(model$y))
  errors <- diagonal_errors(model, weights)
  check_errors_estimable(errors$state)
  fitted <- linear_predictor(model$design, errors$state) + (model$offset %||% 0)
  now <- list(power = 0, sizes = log_sizes(fitted))
  pace <- 1
  last <- 0
  for (round in 1:500) {
    if (!has_sizes(fitted)) break
    step <- power_step(model, errors$state, weights, model$y - fitted, now$sizes, method)
    moves <- log_sizes(fitted) - now$sizes
    change <- -2 * (step * now$sizes + now$power * moves)
    if (max(abs(change - mean(change))) < 1e-9 * sqrt(errors$state$basis$condition)) {
      return(c(errors, structure = "power", list(parameter = c(power = now$power))))
    }
    # Changes that swing back and forth call for shorter steps.
    pace <- if (sum(change * last) < -sum(last^2) / 2) pace / 2 else min(1, pace * 1.2)
    last <- change
    now <- list(power = now$power + pace * step, sizes = now$sizes + pace * moves)
    weights <- exp(-2 * now$power * now$sizes)
    if (!all(is.finite(log(range(weights))))) break
    rank <- length(errors$state$basis$kept)
    errors <- diagonal_errors(model, weights)
    if (length(errors$state$basis$kept) != rank) break
    fitted <- linear_predictor(model$design, errors$state) + (model$offset %||% 0)
  }
  stop_user(c(
    "The estimate of the power does not settle, which happens when fitted values are near 0.",
    i = "Give the variances, or use {.code summary(lk_lm(...), vcov = \"HC3\")}."
  ))
}

has_sizes <- function(fitted) {
  sizes <- log(abs(fitted))
  all(is.finite(sizes)) && diff(range(sizes)) >= 1e-10
}

log_sizes <- function(fitted) {
  if (!has_sizes(fitted)) {
    stop_user(c(
      "A power of the fitted values needs them to differ in size, and none to be 0.",
      i = "Give the variances, or use {.code summary(lk_lm(...), vcov = \"HC3\")}."
    ))
  }
  log(abs(fitted))
}

# At the optimum, `sizes` has the same mean with the squared residuals as weights as with their
# expected values.
power_step <- function(model, state, weights, residuals, sizes, method) {
  shares <- weights * (residuals / state$solutions[[1L]]$residual_norm)^2
  expected <- if (method == "REML") {
    design <- select_columns(model$design, state$basis$kept)
    weighted.mean(sizes, 1 - weights * cpp_row_variances(design, state$basis))
  } else {
    mean(sizes)
  }
  centre <- weighted.mean(sizes, shares)
  step <- (centre - expected) / (2 * weighted.mean((sizes - centre)^2, shares))
  limit <- 0.5 / sd(sizes)
  if (is.na(step)) 0 else min(max(step, -limit), limit)
}

# The distance in time from each row to the one before it.
row_gaps <- function(frame) {
  omitted <- attr(frame, "na.action")
  diff(setdiff(seq_len(nrow(frame) + length(omitted)), omitted))
}

ar1_errors <- function(model, method) {
  check_errors_estimable(remedy_state(cpp_fold(model$design, model$target, NULL), model$design))
  gaps <- if (is.null(attr(model$frame, "na.action"))) 1L else row_gaps(model$frame)
  errors_at <- ar1_family(model, gaps)
  likelihood <- function(z) {
    errors <- errors_at(tanh(z))
    gls_likelihood(errors$state, errors$log_det, method)
  }
  # The likelihood can have several peaks, so each that a grid shows is climbed.
  grid <- c(-8, -6, -4, seq(-3, 3, 0.25), 4, 6, 8)
  heights <- vapply(grid, likelihood, 0)
  is_peak <- heights > c(-Inf, heights[-length(grid)]) & heights >= c(heights[-1L], -Inf)
  peaks <- vapply(which(is_peak), function(k) {
    around <- grid[c(max(k - 1L, 1L), min(k + 1L, length(grid)))]
    unlist(optimize(likelihood, around, maximum = TRUE, tol = 1e-9))
  }, c(maximum = 0, objective = 0))
  rho <- tanh(peaks[["maximum", which.max(peaks["objective", ])]])
  if (abs(rho) > 1 - 1e-5) {
    warn_user(c(
      "The correlation of successive errors is estimated as {round(rho)}, the edge of its range.",
      i = "The errors may wander without limit. Consider a model of the changes from row to row."
    ))
  }
  whiten <- function(values) {
    values <- unname(values)
    c(values[[1L]], (values[-1L] - rho^gaps * values[-length(values)]) / sqrt(1 - rho^(2 * gaps)))
  }
  c(errors_at(rho), list(structure = "ar1", parameter = c(rho = rho), whiten = whiten))
}

# A function of rho that needs no rows. They are folded once for each distinct gap.
ar1_family <- function(model, gaps) {
  distinct <- unique(gaps)
  folds <- lapply(distinct, function(gap) {
    cpp_fold_lagged(model$design, model$target, if (length(distinct) > 1L) as.double(gaps == gap))
  })
  own <- seq_along(folds[[1L]]$first)
  shift <- folds[[1L]]$factor$shift[own]
  pairs <- lapply(folds, function(fold) reshifted(fold$factor, c(shift, shift)))
  counts <- vapply(folds, function(fold) fold$factor$rows, 0)
  function(rho) {
    variances <- 1 - rho^(2 * distinct)
    whitened <- Map(function(r, correlation, variance) {
      (r[, own, drop = FALSE] - correlation * r[, -own, drop = FALSE]) / sqrt(variance)
    }, pairs, rho^distinct, variances)
    factor <- refold(do.call(rbind, c(list(folds[[1L]]$first - shift), whitened)), sum(counts) + 1)
    factor$shift <- shift
    list(state = remedy_state(factor, model$design), log_det = sum(counts * log(variances)))
  }
}
