# What the checks and the plots need to know about the rows of a fit.

# The vectors hold the observations: rows with weight 0 are left out. `residuals` are weighted and
# divided by their norm, so that no power of them overflows.
observation_measures <- function(fit) {
  norm <- fit_state(fit)$solutions[[1L]]$residual_norm
  used <- if (!is.null(fit$weights) && min(fit$weights) == 0) which(fit$weights > 0)
  observed <- function(values) if (is.null(used)) values else values[used]
  residuals <- observed(as.vector(weighted_residuals(fit) / if (norm > 0) norm else 1))
  hat <- as.vector(observed(leverage(fit)))
  c(standardised(residuals, hat, fit$df.residual, fit$rank), list(
    n = length(hat), used = used, observed = observed, residuals = residuals,
    names = function(positions) names(fit$residuals)[used[positions] %||% positions]
  ))
}

standardised <- function(residuals, hat, df, rank) {
  standard <- residuals * sqrt(df / (1 - hat))
  if (max(hat) == 1) standard[hat == 1] <- NaN
  list(hat = hat, standard = standard, cook = standard^2 * hat / (1 - hat) / rank)
}

unit_range <- function(x, centred) {
  x <- as.vector(x)
  ends <- c(min(x), max(x))
  centre <- if (centred) sum(ends / 2) else 0
  radius <- max(abs(ends - centre))
  (x - centre) / if (radius > 64 * .Machine$double.eps * abs(centre)) radius else Inf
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
