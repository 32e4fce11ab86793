#' Fit a linear model to a matrix
#'
#' `lk_lm_fit()` is [lm.fit()]: least squares without a formula. The matrix is read in place.
#'
#' @param x A numeric matrix with a row for each observation. For an intercept, make its first
#'   column all ones.
#' @param y A numeric vector, or a matrix with a column for each response.
#' @param offset A numeric vector that is taken from `y` before the fit, or `NULL`.
#' @param method A string: only `"qr"`.
#' @param tol A number. It has no effect: see [lk_lm()] for the rank rule.
#' @param singular.ok A logical. If `FALSE`, an aliased column is an error.
#' @param ... Must be empty.
#' @return A list with the fields of [lm.fit()]'s result.
#' @examples
#' x <- cbind(1, as.matrix(sale[c("advertisement", "price")]))
#' lk_lm_fit(x, sale$profit)$coefficients
#' @export
lk_lm_fit <- function(x, y, offset = NULL, method = "qr", tol = 1e-07, singular.ok = TRUE, ...) {
  if (nargs() > 2L) {
    check_dots(...)
    match_choice(method, "qr")
    check_flag(singular.ok)
  }
  if (!is.matrix(x) || !(is.numeric(x) || is.logical(x))) {
    stop_user(c(
      "{.arg x} must be a numeric matrix, not {.cls {class(x)}} of type {typeof(x)}.",
      i = "Make one with {.fn model.matrix}, or use {.fn lk_lm} with a formula."
    ))
  }
  if (nrow(x) == 0L) stop_user("There are no rows to fit.")
  if (is.matrix(y) && ncol(y) == 1L) y <- drop(y)
  if (is.object(y)) y <- decoded_values(y)
  check_matrix_partner(y, "y", x)
  if (is.object(offset)) offset <- decoded_values(offset)
  if (!is.null(offset)) check_matrix_partner(offset, "offset", x)
  # A missing double shows in the factor, which spares a pass over the data.
  if (!is.double(x) && anyNA(x)) stop_not_finite(list(x = x))
  response <- frame_response(list(y = y))

  row_names <- if (is.matrix(y)) rownames(y) else names(y)
  fit <- withCallingHandlers(
    fit_design(matrix_design(x), response, NULL, offset, row_names, dimnames(x)),
    lmkit_not_finite = function(error) stop_not_finite(list(x = x, y = y, offset = offset))
  )
  report_fit(fit, "y", singular.ok)
  attr(fit, "lmkit") <- NULL
  fit
}

check_matrix_partner <- function(value, name, x) {
  if (!is.numeric(value) && !is.logical(value)) {
    stop_user("{.arg {name}} must be numeric, not {.cls {class(value)}}.")
  }
  check_variable_shape(value, name, x, "x")
}

stop_not_finite <- function(values) {
  for (name in names(values)) {
    row <- (which(!is.finite(values[[name]]))[1L] - 1) %% NROW(values[[name]]) + 1
    if (is.na(row)) next
    stop_user(c(
      "{.arg {name}} has a missing or infinite value in row {row}.",
      i = "Leave such rows out."
    ))
  }
}

stop_too_large <- function() {
  stop_user(c(
    "The data are too large to compute with: a product or a sum of them is infinite.",
    i = "Measure the variables in larger units."
  ), class = "lmkit_not_finite")
}

# The fields that lm.fit() and lm.wfit() return, in their order, and the attribute "lmkit" that
# R/lm-state.R describes.
fit_design <- function(design, y, weights, offset, row_names,
                       x_dimnames = list(row_names, design$names)) {
  if (is.matrix(offset) && ncol(offset) > 1L && ncol(offset) != NCOL(y)) {
    stop_user("The offset must have one column, or one for each response.")
  }
  target <- if (is.null(offset)) y else y - offset
  real_weights <- if (!is.null(weights)) as.double(weights)
  shape <- if (is.matrix(y)) {
    list(dim = dim(y), dimnames = list(row_names, colnames(y)))
  } else {
    list(names = row_names)
  }
  result <- cpp_least_squares(design, target, real_weights, shape)
  if (is.null(result)) stop_too_large()
  state <- new_state(result, design)
  rank <- length(state$basis$kept)
  lazy <- lazy_qr(design, target, real_weights, state, x_dimnames)
  fit <- list(
    coefficients = state_coefficients(state, y),
    residuals = result$residuals,
    effects = lazy$effects,
    rank = rank,
    fitted.values = if (is.null(offset)) result$fitted else result$fitted + offset,
    assign = design$assign,
    qr = lazy$qr,
    df.residual = as.integer(state$factor$rows) - rank,
    weights = weights
  )
  fit <- fit[fit_fields(is_empty = length(design$names) == 0L, is_weighted = !is.null(weights))]
  attr(fit, "lmkit") <- state
  fit
}

fit_fields <- function(is_empty, is_weighted) {
  first <- c("coefficients", "residuals")
  if (is_empty) {
    c(first, "fitted.values", "weights", "rank", "df.residual")
  } else if (is_weighted) {
    c(first, "fitted.values", "effects", "weights", "rank", "assign", "qr", "df.residual")
  } else {
    c(first, "effects", "rank", "fitted.values", "assign", "qr", "df.residual")
  }
}
