#' Coefficients, predictions, summary and plot of a ridge fit
#'
#' `summary()` sets the coefficients beside those of least squares. `plot()` draws the standardised
#' coefficients along the path, names the curves, and marks the fit's `lambda`.
#'
#' @param object,x An [lk_ridge()] fit.
#' @param scale A string: `"original"` for the predictors' own units, or `"standardised"` for
#'   predictors as [scale()] gives them.
#' @param newdata A data frame of new rows, or `NULL` for the rows that were fitted.
#' @param digits A whole number: the significant digits to print.
#' @inheritParams lk_explain
#' @param which A string: `"path"` for the coefficients, or `"error"` for the error of prediction.
#' @param ... For `plot()`, arguments of [matplot()]. Otherwise it must be empty.
#' @return `coef()`, `predict()`, `fitted()` and `residuals()` give named numeric vectors.
#'   `sigma()` gives `sqrt(rss / (nobs - 1 - df))`, with the effective degrees of freedom `df`.
#'   `summary()` gives a list with the matrices `coefficients` and `measures`, in which least
#'   squares is `NA` if it has no single solution. `tidy()` has a row for each coefficient, and
#'   `glance()` one row.
#' @examples
#' fit <- lk_ridge(mpg ~ ., mtcars, lambda = 7)
#' coef(fit, scale = "standardised")
#' predict(fit, mtcars[1:3, ])
#' plot(fit)
#' generics::glance(fit)
#' @name lk_ridge-methods
NULL

#' @rdname lk_ridge-methods
#' @export
coef.lk_ridge <- function(object, scale = c("original", "standardised"), ...) {
  check_dots(...)
  if (identical(scale, "standardized")) scale <- "standardised"
  scale <- match_choice(scale, c("original", "standardised"))
  if (scale == "original") object$coefficients else object$standardised
}

#' @rdname lk_ridge-methods
#' @export
predict.lk_ridge <- function(object, newdata = NULL, ...) {
  check_dots(..., .instead = c(newx = "newdata"))
  slopes <- unname(object$coefficients[-1L])
  point <- list(
    intercepts = object$coefficients[[1L]], starts = c(0L, length(slopes)),
    columns = seq_along(slopes) - 1L, slopes = slopes
  )
  if (is.null(newdata) && is.null(fit_state(object)$rows)) stop_no_rows()
  predictions <- predict_formula_points(object, newdata, point)
  setNames(c(predictions), rownames(predictions))
}

#' @export
fitted.lk_ridge <- function(object, ...) predict.lk_ridge(object, NULL, ...)

#' @export
residuals.lk_ridge <- function(object, ...) {
  fitted <- predict.lk_ridge(object, NULL, ...)
  naresid(object$na.action, frame_response(stored_frame(object))) - fitted
}

#' @export
nobs.lk_ridge <- function(object, ...) object$nobs

#' @export
deviance.lk_ridge <- function(object, ...) object$rss

#' @export
sigma.lk_ridge <- function(object, ...) {
  left <- object$nobs - 1 - object$df
  if (left > 0) sqrt(object$rss / left) else NaN
}

#' @rdname lk_ridge-methods
#' @export
print.lk_ridge <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  print_ridge_header(x, digits)
  writeLines(tr("Coefficients:"))
  print(format(x$coefficients, digits = digits), print.gap = 2L, quote = FALSE)
  writeLines("")
  invisible(x)
}

print_ridge_header <- function(x, digits) {
  show <- function(value) format(value, digits = digits)
  is_chosen <- !is.na(x$criterion)
  writeLines(c(
    "", tr("Call:"), deparse(x$call), "",
    sprintf(tr("Lambda: %s (on glmnet's scale: %s)"), show(x$lambda), show(x$glmnet_lambda)),
    if (is_chosen) {
      sprintf(switch(x$criterion,
        loo = tr("It has the least leave-one-out error of the %d values tried."),
        gcv = tr("It has the least GCV error of the %d values tried.")
      ), nrow(x$path))
    },
    if (is_chosen && x$lambda > 0 && x$lambda %in% range(x$path$lambda)) {
      tr("It is at one end of them, so a value beyond may be better still.")
    },
    sprintf(tr("Effective degrees of freedom: %s of %d"), show(x$df), length(x$scale)), ""
  ))
}

#' @rdname lk_ridge-methods
#' @export
summary.lk_ridge <- function(object, ...) {
  check_dots(...)
  state <- fit_state(object)
  measures <- function(point) {
    c(
      df = point$df, rss = point$rss, r.squared = 1 - point$rss / object$tss, loo = point$loo,
      gcv = point$gcv
    )
  }
  ridge <- list(
    original = object$coefficients, standardised = object$standardised, measures = measures(object)
  )
  plain <- lapply(ridge, `*`, NA)
  path <- if (sum(object$scale > 0) < object$nobs) ridge_path(state, 0, state$rows)
  if (isTRUE(path$is_unique)) {
    slopes <- path$slopes[, 1L]
    plain <- list(
      original = original_scale(slopes, path), standardised = c(path$y_mean, slopes),
      measures = measures(path$table)
    )
  }
  summary <- object[c("call", "lambda", "glmnet_lambda", "df", "criterion", "path", "scale")]
  summary$coefficients <- cbind(
    ridge = ridge$original, least_squares = plain$original, ridge_standardised = ridge$standardised,
    least_squares_standardised = plain$standardised
  )
  summary$measures <- cbind(ridge = ridge$measures, least_squares = plain$measures)
  structure(summary, class = "summary.lk_ridge")
}

#' @export
print.summary.lk_ridge <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  print_ridge_header(x, digits)
  methods <- c(tr("Ridge"), tr("Least squares"))
  writeLines(tr("Coefficients:"))
  titles <- c(methods, tr("Ridge, std."), tr("Least squares, std."))
  print(`colnames<-`(x$coefficients, titles), digits = digits)
  writeLines("")
  labels <- c(
    tr("Degrees of freedom"), tr("Residual sum of squares"), tr("R-squared"),
    tr("Leave-one-out error"), tr("GCV error")
  )
  measures <- t(apply(x$measures, 1L, format, digits = digits))
  print(`dimnames<-`(measures, list(labels, methods)), quote = FALSE, right = TRUE)
  if (is.na(x$measures[["rss", "least_squares"]])) {
    writeLines(c("", tr("The predictors are dependent, so least squares has no single solution.")))
  }
  invisible(x)
}

#' @rdname lk_ridge-methods
#' @export
tidy.lk_ridge <- function(x, ...) {
  new_tidy_table(list(
    term = names(x$coefficients), estimate = x$coefficients, standardised = x$standardised
  ))
}

#' @rdname lk_ridge-methods
#' @export
glance.lk_ridge <- function(x, ...) {
  new_tidy_table(c(
    x[c("lambda", "glmnet_lambda", "df")],
    list(r.squared = 1 - x$rss / x$tss, deviance = x$rss), x[c("loo", "gcv", "nobs")]
  ))
}
