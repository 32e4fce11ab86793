# Fitting on behalf of parsnip and caret, which hand over values where users write expressions.

# These arguments come through another package, but the user wrote them for `fit`.
check_engine_dots <- function(fit, ...) {
  known <- setdiff(names(formals(fit)), "...")
  for (name in setdiff(...names(), known)) stop_unknown_argument(name, known)
}

# A model looks for its weights where its formula was made. `fitter` is a function's name.
fit_by_formula <- function(fitter, formula, data, weights, ...) {
  environment(formula) <- list2env(list(.weights = weights), parent = environment(formula))
  weighting <- if (!is.null(weights)) list(weights = as.name(".weights"))
  eval(as.call(c(fitter, formula, alist(data = data), weighting, list(...))))
}
