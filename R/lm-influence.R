# Leverage and the measures built on it. Rows with zero weight are left out, and rows that
# na.exclude() set aside are put back.

#' @rdname lk_lm-methods
#' @param infl A list as from [lm.influence()]. By default it is computed from the factor.
#' @export
hatvalues.lk_lm <- function(model, infl = NULL, ...) {
  check_dots(...)
  if (!is.null(infl) && !(is.list(infl) && is.numeric(infl$hat))) {
    stop_user("{.arg infl} must be a result of {.fn influence}.")
  }
  infl$hat %||% per_observation(model, leverage(model), fill = 0)
}

#' @rdname lk_lm-methods
#' @param sd A number: the residual standard deviation.
#' @param type A string: `"sd.1"` for standardised residuals, `"predictive"` for leave-one-out ones.
#' @export
rstandard.lk_lm <- function(model, infl = NULL, sd = NULL, type = c("sd.1", "predictive"), ...) {
  check_dots(...)
  room <- 1 - hatvalues(model, infl)
  check_given_values(length(room), sd = sd)
  is_standard <- match_choice(type, c("sd.1", "predictive")) == "sd.1"
  scale <- if (is_standard) (sd %||% residual_sd(model)) * sqrt(room) else room
  undefined_as_nan((infl$wt.res %||% observed_residuals(model)) / scale)
}

#' @rdname lk_lm-methods
#' @param res,hat Numeric vectors: the weighted residuals and the leverages.
#' @export
rstudent.lk_lm <- function(model, infl = NULL, res = NULL, ...) {
  check_dots(...)
  room <- 1 - hatvalues(model, infl)
  check_given_values(length(room), res = res)
  residuals <- infl$wt.res %||% observed_residuals(model)
  # The residual standard deviation without each row
  rss <- state_sums(fit_state(model))$residual
  sigma <- infl$sigma %||% sqrt(pmax.int(rss - residuals^2 / room, 0) / (model$df.residual - 1))
  if (model$df.residual <= 1L) sigma[] <- NaN
  undefined_as_nan((res %||% residuals) / (sigma * sqrt(room)))
}

#' @rdname lk_lm-methods
#' @export
cooks.distance.lk_lm <- function(model, infl = NULL, res = NULL, sd = NULL, hat = NULL, ...) {
  check_dots(...)
  hat <- hat %||% hatvalues(model, infl)
  residuals <- observed_residuals(model)
  check_given_values(length(residuals), res = res, sd = sd, hat = hat)
  res <- res %||% residuals
  scale <- (sd %||% residual_sd(model)) * sqrt(model$rank)
  # In this order R computes the whole expression in one vector.
  undefined_as_nan(hat * (res / ((1 - hat) * scale))^2)
}

check_given_values <- function(rows, ...) {
  values <- list(...)
  for (name in names(values)) {
    x <- values[[name]]
    if (is.null(x) || (is.numeric(x) && is.null(dim(x)) && length(x) %in% c(1L, rows))) next
    stop_user("{.arg {name}} must be one number, or one for each observation.")
  }
}

# The diagonal of the hat matrix, for every row of the model frame.
leverage <- function(fit) {
  basis <- fit_state(fit)$basis
  hat <- cpp_row_variances(select_columns(fitted_design(fit), basis$kept), basis)
  if (!is.null(fit$weights)) hat <- hat * fit$weights
  nearly_one <- 1 - 64 * .Machine$double.eps * basis$condition
  if (max(hat) > nearly_one) hat[hat > nearly_one] <- 1
  names(hat) <- names(fit$residuals)
  hat
}

observed_residuals <- function(fit) {
  weights <- fit$weights
  per_observation(fit, if (is.null(weights)) fit$residuals else fit$residuals * sqrt(weights))
}

per_observation <- function(fit, values, fill = NA) {
  if (inherits(fit$na.action, "exclude")) {
    values <- naresid(fit$na.action, values)
    values[fit$na.action] <- fill
  }
  if (fit_state(fit)$factor$rows == length(fit$residuals)) {
    return(values)
  }
  values[!naresid(fit$na.action, fit$weights) %in% 0]
}

# A row with leverage 1 has no residual to standardise.
undefined_as_nan <- function(values) {
  if (!is.finite(sum(values))) values[is.infinite(values)] <- NaN
  values
}
