# Fits of some of the columns of a design, for the tests of terms and the profiles.

# The `design` of a model, and the `core` that fits any of its columns as `fit` was fitted.
glm_problem <- function(fit, model = model_of(fit)) {
  list(design = model$design, core = glm_core(model, fit$family, as_glm_control(fit$control)))
}

on_columns <- function(design, columns) {
  design$intercept <- design$intercept && 1L %in% columns
  select_columns(design, columns)
}

# The `rank` and `deviance` of the columns `current`, and then of each set in the list `others`.
submodel_fits <- function(problem, current, others) {
  fits <- cpp_glm_submodels(problem$design, problem$core, current, others)
  warn_unfinished(fits$unfinished)
  fits
}

warn_unfinished <- function(count) {
  if (count > 0) {
    warn_user(c(
      "Of the models that were tried, {count} did not converge, so their deviances are too high.",
      i = "Fit the model with a larger {.arg maxit}."
    ), class = "lmkit_not_converged")
  }
}

# The working `residuals` and `weights` of the model of some columns.
submodel_rows <- function(problem, columns) {
  cpp_glm(on_columns(problem$design, columns), problem$core, NULL, TRUE, NULL)$rows
}

# Rao's statistic: the weighted sum of squares of a smaller model's working residuals that the
# columns of a larger one explain. `centred` says that the smaller has the intercept.
score_statistic <- function(smaller, design, columns, centred = design$intercept) {
  if (is.null(smaller)) {
    return(NA_real_)
  }
  design <- on_columns(design, columns)
  residuals <- replace(smaller$residuals, smaller$weights == 0, 0)
  triangle <- cpp_fold(design, residuals, smaller$weights)
  fit <- cpp_solve_triangle(triangle, design$intercept)
  explained <- state_sums(list(solutions = fit$solutions, intercept = design$intercept))$model
  has_level <- design$intercept && !centred
  explained + if (has_level) sum(smaller$weights * residuals)^2 / sum(smaller$weights) else 0
}
