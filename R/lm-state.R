# What a fit keeps beyond lm()'s fields: the attribute "lmkit", plain R data of the factor's size.
#
#   version    see R/versions.R
#   names      the model's columns
#   intercept  whether the first of them is one
#   factor     list(r, shift, rows) of [X y - offset]; see fold_responses() in src/linalg/factor.h
#   basis      list(kept, aliased, r, shift, dependencies, condition); see src/linalg/rank.h
#   solutions  for each response, list(coefficients, remainders, effects, residual_norm, exact)
#              of the kept columns; see src/ols/least_squares.h
#   data_names the variables that came from `data`, which new data must hold too

new_state <- function(result, design) {
  list(
    version = format_version, names = design$names, intercept = design$intercept,
    factor = result$factor, basis = result$basis, solutions = result$solutions
  )
}

fit_state <- function(fit) current_format(attr(fit, "lmkit"))

# With NA for the aliased columns; a matrix if the response `y` is one.
state_coefficients <- function(state, y = NULL) {
  coefficients <- rep.int(NA_real_, length(state$names) * length(state$solutions))
  dim(coefficients) <- c(length(state$names), length(state$solutions))
  coefficients[state$basis$kept, ] <- cpp_solution_values(state$solutions, "coefficients")
  names <- if (length(state$names) > 0L) state$names
  if (!is.matrix(y)) {
    return(`names<-`(c(coefficients), names))
  }
  `dimnames<-`(coefficients, list(names, colnames(y)))
}

# The weighted sums of squares: `model` is about the mean if there is an intercept.
state_sums <- function(state) {
  solution <- state$solutions[[1L]]
  effects <- if (state$intercept) solution$effects[-1L] else solution$effects
  list(model = sum(effects^2), residual = solution$residual_norm^2)
}

# The rank and residual sum of squares of the response on some of a factor's columns.
submodel_fit <- function(factor, columns, intercept) {
  part <- cpp_select_factor(factor, c(columns, ncol(factor$r)))
  result <- cpp_solve_factor(part, intercept)
  c(rank = length(result$basis$kept), rss = result$solutions[[1L]]$residual_norm^2)
}

stored_frame <- function(fit) .subset2(fit, "model") %||% model.frame(fit)

# The design of the rows that were fitted.
fitted_design <- function(fit, frame = stored_frame(fit)) {
  design <- frame_design(frame, .subset2(fit, "contrasts"))
  check_fitted(unclass(fit), design)
  design
}

# A frame shares its columns with the user's data, or with `model = FALSE` is evaluated anew, so
# its design is checked against the fitted values. The same pass can give each row's variance.
check_fitted <- function(fit, design, with_variances = FALSE) {
  state <- fit_state(fit)
  fitted <- if (is.null(fit$offset)) fit$fitted.values else fit$fitted.values - fit$offset
  variances <- if (identical(design$names, state$names) && design$rows == length(fitted)) {
    kept <- select_columns(design, state$basis$kept)
    cpp_check_fitted(kept, state, fitted, fit$offset, with_variances)
  }
  if (is.null(variances)) stop_data_changed()
  variances
}

stop_data_changed <- function() {
  stop_user(c("The data have changed since the model was fitted.", i = "Fit the model again."))
}

# Other kinds of fit, such as glm, inherit from lm too.
is_least_squares <- function(fit) inherits(fit, "lk_lm") || class(fit)[[1L]] %in% c("lm", "aov")

# An lk_lm fit of the same model and rows as any single-response lm.
as_lk_lm <- function(fit, name = deparse(substitute(fit))) {
  if (inherits(fit, "lk_lm")) {
    return(fit)
  }
  if (!is_least_squares(fit)) {
    stop_user(c(
      "{.arg {name}} must be a least squares fit with one response, not {.cls {class(fit)}}.",
      i = "Fit it with {.fn lk_lm} or {.fn lm}."
    ))
  }
  frame <- model.frame(fit)
  y <- fit$fitted.values + fit$residuals
  if (!same_values(frame_response(frame), y)) stop_data_changed()
  fit_frame(frame, fit$call, fit$contrasts)
}

#' Turn a fit into a plain `lm`
#'
#' An [lk_lm()] fit inherits from `lm`, which is enough for most packages. A few test the class or
#' the call exactly: `sandwich::vcovCL()`, `car::residualPlots()`, `car::Predict()`,
#' `lmtest::waldtest()` and stargazer, for example. `lk_as_lm()` is for them. Without it,
#' `vcovCL()` gives no error, but its default type is `"HC0"` and not `"HC1"` as for `lm`.
#'
#' @param fit An [lk_lm()] fit. A plain `lm` is returned as it is.
#' @param ... Must be empty.
#' @return A list of class `lm` with the same numbers, whose call names `lm`. Base R's methods
#'   apply to it, without the corrections in [lmkit-differences].
#' @examples
#' class(lk_as_lm(lk_lm(profit ~ price, data = sale)))
#' @export
lk_as_lm <- function(fit, ...) {
  check_dots(...)
  if (inherits(fit, "lk_biglm")) stop_no_rows()
  if (!inherits(fit, "lm")) {
    stop_user("{.arg fit} must be a fit from {.fn lk_lm}, not {.cls {class(fit)}}.")
  }
  if (inherits(fit, c("lk_lm", "lk_mlm"))) {
    attributes(fit) <- list(names = names(fit), class = intersect(c("mlm", "lm"), class(fit)))
    fit$call[[1L]] <- quote(lm)
  }
  fit
}
