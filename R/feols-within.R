# Least squares on the columns that are left when the effects of some factors are taken out.

# `groups` has the group_codes() of each factor, and may be empty. A list of:
#
#   names, basis   as in R/lm-state.R, for what is left of the columns
#   absorbed       what is taken from each column of [X y]: see absorb_effects() in r_convert.cpp
#   coefficients   of the kept columns
#   residuals, fitted, norms, iterations
#   error          see magnified_error()
within_fit <- function(design, target, weights, groups, iterations = 10000L) {
  if (length(groups) == 0L) {
    return(pooled_fit(design, target, weights))
  }
  absorb <- function(tolerance) {
    within <- cpp_absorb(with_target(design, target), groups, weights, iterations, tolerance)
    if (!all(is.finite(within$triangle$r))) stop_too_large()
    # The triangle's first column stands for all the dummies.
    within <- c(within, cpp_solve_triangle(within$triangle, TRUE)[c("basis", "solutions")])
    c(within, list(error = magnified_error(within)))
  }
  within <- absorb(1e-11)
  solution <- within$solutions[[1L]]
  # Nearly dependent columns, and a nearly exact fit, need all that the arithmetic can give.
  if (within$iterations %in% seq_len(iterations - 1L) && (within$error > 1e-9 || solution$exact)) {
    within <- absorb(0)
    solution <- within$solutions[[1L]]
  }
  codes <- lapply(groups, `[[`, "codes")
  c(within_residuals(design, target, within, codes), list(
    names = design$names, basis = without_first_column(within$basis),
    absorbed = list(shift = within$shift, codes = codes, effects = within$effects),
    coefficients = solution$coefficients[-1L], iterations = within$iterations, error = within$error,
    norms = c(
      residual = solution$residual_norm,
      within = vector_norm(c(solution$effects[-1L], solution$residual_norm))
    )
  ))
}

# The errors of the columns, as a share of what the others leave of each and of the residuals.
magnified_error <- function(within) {
  if (all(within$errors == 0)) {
    return(0)
  }
  solution <- within$solutions[[1L]]
  errors <- within$errors[c(within$basis$kept[-1L] - 1L, length(within$errors))]
  inverse_norms <- cpp_unscaled_covariance(within$basis)$standard_errors[-1L]
  in_residuals <- vector_norm(errors * c(solution$coefficients[-1L], 1))
  max(
    errors * c(inverse_norms, 0),
    if (solution$residual_norm > 0) in_residuals / solution$residual_norm
  )
}

# The effects of all the columns are combined first, so that a row looks each level up once.
within_residuals <- function(design, target, within, codes) {
  basis <- within$basis
  solution <- within$solutions[[1L]]
  if (solution$residual_norm == 0) {
    return(list(residuals = numeric(design$rows), fitted = target))
  }
  multipliers <- c(numeric(length(design$names)), 1)
  multipliers[basis$kept[-1L] - 1L] <- -solution$coefficients[-1L]
  effects <- lapply(within$effects, `%*%`, multipliers)
  # The stand-in column enters as a constant, but only to undo the shift.
  top <- within$triangle$r[1L, ]
  effects[[1L]] <- effects[[1L]] - sum(top[-1L] / top[[1L]] * multipliers)
  factors <- unname(Map(function(codes, effects) list(list(codes, effects)), codes, effects))
  design$terms <- c(list(list()), design$terms, factors)
  ones <- rep.int(1, length(factors))
  cpp_residuals(
    select_columns(design, c(basis$kept, length(multipliers) + seq_along(factors))), target,
    Map(c, solution[c("coefficients", "low_order")], list(ones, 0 * ones)),
    c(basis$shift, 0 * ones)
  )
}

pooled_fit <- function(design, target, weights) {
  result <- cpp_least_squares(design, target, weights, list())
  if (is.null(result)) stop_too_large()
  solution <- result$solutions[[1L]]
  list(
    names = design$names, basis = result$basis, absorbed = NULL,
    coefficients = solution$coefficients, residuals = result$residuals, fitted = result$fitted,
    norms = c(residual = solution$residual_norm, within = NA), error = 0
  )
}

with_target <- function(design, y) {
  design$terms <- c(design$terms, list(list(y)))
  design
}

without_first_column <- function(basis) {
  for (field in c("aliased", "rescued")) basis[[field]] <- basis[[field]] - 1L
  basis$kept <- basis$kept[-1L] - 1L
  basis$r <- basis$r[-1L, -1L, drop = FALSE]
  basis$dependencies <- basis$dependencies[-1L, , drop = FALSE]
  basis$shift <- numeric(length(basis$kept))
  basis
}

vector_norm <- function(x) norm(as.matrix(x), "F")

# The root of the weighted sum of squares about the mean.
centred_norm <- function(y, weights) {
  r <- cpp_fold(new_design(length(y), list(list()), TRUE, "(Intercept)"), y, weights)$r
  vector_norm(r[-1L, 2L])
}

# The fit's predictors less their effects.
within_design <- function(fit, design = feols_design(fit)) {
  design$absorbed <- fit_state(fit)$absorbed
  design
}

demeaned_response <- function(fit) {
  columns <- with_target(within_design(fit), frame_outcome(fit$model)$target)
  drop(cpp_design_matrix(select_columns(columns, length(columns$names) + 1L)))
}

max_dummies <- 2000L

# The same model with only the factors at `absorbed` taken out, and dummies for the others before
# the predictors: its `design` and `basis`. `type` names the standard errors that need it.
partly_absorbed <- function(fit, absorbed, type) {
  state <- fit_state(fit)
  design <- within_design(fit)
  if (length(absorbed) == length(state$groups)) {
    return(list(design = design, basis = state$basis))
  }
  groups <- state$groups[absorbed]
  others <- state$groups[setdiff(seq_along(state$groups), absorbed)]
  check_dummies(cluster_counts(others), cluster_counts(groups), type)
  design$absorbed <- NULL
  dummies <- lapply(unname(others), function(factor) list(list(factor$codes, diag(factor$count))))
  design$terms <- c(dummies, design$terms)
  design$names <- c(rep(names(others), cluster_counts(others)), design$names)
  within <- within_fit(design, fit$residuals, fit[["weights"]], groups)
  design$absorbed <- within$absorbed
  list(design = design, basis = within$basis)
}

check_dummies <- function(levels, absorbed_levels, type) {
  if (sum(levels) > max_dummies || sum(levels) * sum(as.double(absorbed_levels)) > 1e8) {
    stop_user(c(
      "{type} needs a dummy for each level of {.var {names(levels)}}, and these are too many.",
      i = "Use {.code vcov = \"hetero\"}, or clusters as in {.code vcov = ~ id}."
    ))
  }
}

# Those of the fit with all the dummies.
feols_leverages <- function(fit, type = "hatvalues()") {
  groups <- fit_state(fit)$groups
  largest <- which.max(cluster_counts(groups))
  part <- partly_absorbed(fit, largest, type)
  weights <- fit[["weights"]]
  hat <- cpp_leverages(select_columns(part$design, part$basis$kept), weights, part$basis)
  if (length(groups) == 0L) {
    return(hat)
  }
  codes <- groups[[largest]]$codes
  weights <- weights %||% rep.int(1, fit$nobs)
  hat + weights / c(rowsum(weights, codes))[codes]
}
