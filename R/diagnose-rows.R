# What the checks and the plots need to know about the rows of a fit.

# The vectors hold the observations: rows with weight 0 are left out. `residuals` are weighted and
# divided by their norm, so that no power of them overflows.
observation_measures <- function(fit) {
  norm <- fit_state(fit)$solutions[[1L]]$residual_norm
  used <- if (!is.null(fit$weights) && min(fit$weights) == 0) which(fit$weights > 0)
  observed <- function(values) if (is.null(used)) values else values[used]
  residuals <- observed(as.vector(weighted_residuals(fit) / if (norm > 0) norm else 1))
  hat <- as.vector(observed(leverage(fit)))
  standard <- residuals * sqrt(fit$df.residual / (1 - hat))
  if (max(hat) == 1) standard[hat == 1] <- NaN
  list(
    n = length(hat), used = used, observed = observed, residuals = residuals, hat = hat,
    standard = standard, cook = standard^2 * hat / (1 - hat) / fit$rank,
    names = function(positions) names(fit$residuals)[used[positions] %||% positions]
  )
}

diagnostic_rows <- function(fit) {
  state <- fit_state(fit)
  frame <- model.frame(fit)
  rows <- c(observation_measures(fit), list(
    fit = fit, state = state, frame = frame, design = fitted_design(fit),
    testable = !state$solutions[[1L]]$exact && fit$df.residual >= 2L
  ))
  # The values of all the rows, with 0 where the weight is 0
  rows$padded <- function(values) {
    if (is.null(rows$used)) values else replace(numeric(nrow(frame)), rows$used, values)
  }
  if (rows$testable) {
    rows$fitted <- unit_range(linear_predictor(rows$design, state), state$intercept)
    rows$added <- added_columns(rows)
  }
  rows
}

unit_range <- function(x, centred) {
  x <- as.vector(x)
  ends <- c(min(x), max(x))
  centre <- if (centred) sum(ends / 2) else 0
  radius <- max(abs(ends - centre))
  (x - centre) / if (radius > 64 * .Machine$double.eps * abs(centre)) radius else Inf
}

# The kept columns of the fit, followed by `terms` of one column each.
widened_design <- function(rows, terms) {
  design <- rows$design
  design$terms <- c(design$terms, terms)
  select_columns(design, c(rows$state$basis$kept, length(design$names) + seq_along(terms)))
}

# One pass serves every test that adds a column to the model. The columns are the square and the
# cube of the fitted values, the previous residual, and the square of each numeric predictor.
# `r` has what the model leaves of them, and then the residuals.
added_columns <- function(rows) {
  fit <- rows$fit
  weights <- if (!is.null(fit$weights)) as.double(fit$weights)
  unweighted <- function(values) rows$padded(values / sqrt(rows$observed(weights) %||% 1))
  squares <- predictor_squares(rows)
  previous <- unweighted(c(0, rows$residuals[seq_len(rows$n - 1L)]))
  terms <- c(list(rep(list(rows$fitted), 2L), rep(list(rows$fitted), 3L), list(previous)), squares)
  triangle <- cpp_fold(widened_design(rows, unname(terms)), unweighted(rows$residuals), weights)
  r <- cpp_unshifted(triangle)
  own <- fit$rank + seq_len(length(terms) + 1L)
  left <- r[intersect(own, seq_len(nrow(r))), own, drop = FALSE]
  noise <- 1e-8 * colSums(abs(r[, own]))
  left[, colSums(abs(left)) <= noise] <- 0
  # With three distinct fitted values, the cube adds nothing to the square.
  if (left[[1L]] != 0 && abs(left[2L, 2L]) <= noise[[2L]]) left[, 2L] <- 0
  list(r = left, squared = names(squares))
}

# Each as a product of the design. Most need no copy; one that is far from 0, or extreme in size, is
# centred and scaled first.
predictor_squares <- function(rows) {
  state <- rows$state
  labels <- attr(rows$fit$terms, "term.labels")
  terms <- setNames(rows$design$terms[seq_along(labels) + state$intercept], labels)
  is_numeric <- vapply(terms, function(parts) {
    length(parts) == 1L && !is.list(parts[[1L]]) && NCOL(parts[[1L]]) == 1L
  }, NA)
  lapply(terms[is_numeric], function(parts) {
    x <- parts[[1L]]
    sample <- as.double(.subset(x, seq.int(1, length(x), length.out = min(length(x), 50))))
    size <- max(abs(sample))
    is_tame <- size > 1e-50 && size < 1e50 && max(sample) - min(sample) > size / 20
    rep(list(if (is_tame) x else unit_range(as.double(unclass(x)), state$intercept)), 2L)
  })
}

# The share of the last column of `r` that its `columns` explain, and their rank.
explained_share <- function(r, columns) {
  design <- new_design(nrow(r), list(list(r[, columns, drop = FALSE])), FALSE, NULL)
  result <- cpp_solve_triangle(cpp_fold(design, r[, ncol(r)], NULL), FALSE)
  explained <- sum(result$solutions[[1L]]$effects^2)
  total <- explained + result$solutions[[1L]]$residual_norm^2
  c(share = if (total > 0) explained / total else 0, df = length(result$basis$kept))
}

# The variables of the formula's right side as they are in the data, such as x for poly(x, 2), with
# NULL for each one that is not known.
raw_predictors <- function(fit) {
  model <- model_of(fit)
  expressions <- variable_expressions(predictor_terms(fit$terms))
  names <- unique(unlist(lapply(expressions, variable_names)))
  variables <- model$blueprint$variables
  is_field <- !vapply(expressions, function(x) any(variable_names(x) %in% variables), NA)
  names <- c(intersect(names, variables), vapply(expressions[is_field], expression_text, ""))
  known <- c(own_variables(model), model$frame)
  lapply(setNames(nm = names), function(name) decoded_values(known[[name]]))
}
