# Least squares on the columns that are left when the effects of some factors are taken out.

# `groups` has the group_codes() of each factor, and may be empty. A list of:
#
#   names, basis   as in R/lm-state.R, for what is left of the columns
#   absorbed       what is taken from each column of [X y]: see absorb_effects() in r_convert.cpp
#   coefficients   of the kept columns
#   residuals, norms, iterations
#   error          the largest share of a column that exact effects might still take out
within_fit <- function(design, target, weights, groups, iterations = 10000L) {
  if (length(groups) == 0L) {
    return(pooled_fit(design, target, weights))
  }
  columns <- with_target(design, target)
  within <- cpp_absorb(columns, groups, weights, iterations)
  if (!all(is.finite(within$triangle$r))) stop_too_large()
  # The triangle's first column stands for all the dummies.
  result <- cpp_solve_triangle(within$triangle, TRUE)
  basis <- without_first_column(result$basis)
  solution <- result$solutions[[1L]]
  slopes <- solution$coefficients[-1L]
  columns$absorbed <- list(
    shift = within$shift, codes = lapply(groups, `[[`, "codes"), effects = within$effects
  )
  used <- c(basis$kept, length(within$shift))
  norms <- c(
    residual = solution$residual_norm,
    within = vector_norm(c(solution$effects[-1L], solution$residual_norm))
  )
  sizes <- c(abs(diag(basis$r)), norms[["residual"]])
  list(
    names = design$names, basis = basis, absorbed = columns$absorbed, coefficients = slopes,
    residuals = if (norms[["residual"]] == 0) {
      numeric(design$rows)
    } else {
      combine_columns(select_columns(columns, used), c(-slopes, 1))
    },
    norms = norms, iterations = within$iterations,
    error = max(0, (within$errors[used] / sizes)[sizes > 0])
  )
}

pooled_fit <- function(design, target, weights) {
  result <- cpp_least_squares(design, target, weights, list())
  if (is.null(result)) stop_too_large()
  solution <- result$solutions[[1L]]
  list(
    names = design$names, basis = result$basis, absorbed = NULL,
    coefficients = solution$coefficients, residuals = result$residuals,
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

combine_columns <- function(design, multipliers) {
  cpp_predict(design, multipliers, 0 * multipliers, numeric(length(multipliers)))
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
