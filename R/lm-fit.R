#' Fit a linear model to a matrix
#'
#' `lk_lm_fit()` is [lm.fit()]: least squares without a formula.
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
  check_dots(...)
  match_choice(method, "qr")
  check_flag(singular.ok)
  if (!is.matrix(x) || !(is.numeric(x) || is.logical(x))) {
    stop_user(c(
      "{.arg x} must be a numeric matrix, not {.cls {class(x)}} of type {typeof(x)}.",
      i = "Make one with {.fn model.matrix}, or use {.fn lk_lm} with a formula."
    ))
  }
  if (nrow(x) == 0L) stop_user("There are no rows to fit.")
  check_matrix_partner(y, "y", x)
  if (!is.null(offset)) check_matrix_partner(offset, "offset", x)
  # `$qr` and `$effects` are computed later, from these.
  x <- own_copy(decoded_values(x))
  y <- own_copy(decoded_values(y))
  offset <- decoded_values(offset)
  if (is.matrix(y) && ncol(y) == 1L) y <- drop(y)
  # A missing double shows in the triangle, which spares a pass over the data.
  if (!is.double(x) && anyNA(x)) stop_not_finite(list(x = x))
  response <- frame_outcome(c(list(y = y), if (!is.null(offset)) list(`(offset)` = offset)))$y

  row_names <- if (is.matrix(y)) rownames(y) else names(y)
  fit <- withCallingHandlers(
    fit_design(matrix_design(x), response, NULL, offset, row_names, dimnames(x)),
    lmkit_not_finite = function(error) stop_not_finite(list(x = x, y = y, offset = offset))
  )
  report_fit(fit, "y", singular.ok)
  attr(fit, "lmkit") <- NULL
  fit
}

# The fields that lm.fit() and lm.wfit() return, in their order, and the attribute "lmkit" that
# R/lm-state.R describes.
fit_design <- function(design, y, weights, offset, row_names,
                       x_dimnames = list(row_names, design$names)) {
  target <- if (is.null(offset)) y else y - offset
  real_weights <- if (!is.null(weights)) as.double(weights)
  shape <- if (is.matrix(y)) {
    list(dim = dim(y), dimnames = with_row_names(y, row_names))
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
    df.residual = as.integer(state$triangle$rows) - rank,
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
