# The argument `vcov` for a generalised linear model, whose scores are those of its last weighted
# least squares fit.

#' @export
requested_covariance.lk_glm <- function(fit, request) {
  state <- fit_state(fit)
  values <- weighted_residuals(fit, root = FALSE)
  unit <- max(max(values), -min(values))
  scores <- new_scores(fitted_design(fit), state$basis, values, fit$weights, unit)
  # sandwich and Stata correct the clusters of a glm only for their number.
  factor <- if (request$type == "CR1") 1 else linear_factor(fit, request$type)
  covariance_of_rows(fit, request, scores, fit$prior.weights, factor)
}

# As chosen_covariance(). Without clusters the tests are z or t tests, as the family's own are.
glm_covariance <- function(fit, vcov, dispersion = NULL) {
  if (!is.null(dispersion)) {
    stop_user("{.arg vcov} takes the place of the {.arg dispersion}, so give only one of them.")
  }
  covariance <- chosen_covariance(fit, vcov)
  if (is.null(covariance$clusters) && !is.null(fixed_dispersion(fit$family))) covariance$df <- Inf
  if (is.null(covariance$type)) {
    return(covariance)
  }
  # Rows that are predicted perfectly have no residuals, so an infinite estimate would seem precise.
  without_coefficients(covariance, infinite_estimates(fit))
}

infinite_estimates <- function(fit) {
  match(names(fit_state(fit)$separation$estimates), names(which(!is.na(fit$coefficients))))
}

with_glm_covariance <- function(summary, fit, covariance) {
  estimate <- fit$coefficients[!summary$aliased]
  summary$coefficients <- coefficient_table(estimate, covariance$standard_errors, covariance$df)
  if (covariance$df == Inf) colnames(summary$coefficients)[3:4] <- c("z value", "Pr(>|z|)")
  summary$cov.scaled <- covariance$matrix
  summary$cov.unscaled <- covariance$matrix / summary$dispersion
  if (!is.null(summary$correlation)) summary$correlation <- covariance_correlation(covariance)
  summary <- as_robust_summary(summary, fit, covariance)
  attr(summary, "source") <- c(
    attr(summary, "source"), unclass(fit)[c("family", "control")],
    is_separated = length(infinite_estimates(fit)) > 0L
  )
  summary
}

# The likelihood knows nothing of `vcov`, so these are the estimate plus or minus a margin.
wald_limits <- function(fit, vcov, parm, level) {
  covariance <- glm_covariance(fit, vcov)
  coefficient_limits(fit$coefficients, padded_errors(fit, covariance), covariance$df, parm, level)
}

tidy_wald <- function(fit, vcov, conf.int, conf.level, scale) {
  covariance <- glm_covariance(fit, vcov)
  table <- coefficient_table(fit$coefficients, padded_errors(fit, covariance), covariance$df)
  tidy_coefficients(table, covariance$df, conf.int, conf.level, scale)
}
