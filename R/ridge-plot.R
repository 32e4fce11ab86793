# The plots of a ridge fit: its coefficients, or its error, along the path.

#' @rdname lk_ridge-methods
#' @export
plot.lk_ridge <- function(x, which = c("path", "error"), ..., language = NULL) {
  local_language(language)
  which <- match_choice(which, c("path", "error"))
  path <- list(table = x$path, slopes = x$path_coefficients)
  if (sum(x$path$lambda > 0) < 2L) {
    state <- fit_state(x)
    lambda <- distinct_decreasing(c(x$lambda, cpp_ridge_grid(x$nobs, length(x$scale))))
    path <- ridge_path(state, lambda, if (which == "error") state$rows)
  }
  shown <- path$table$lambda > 0
  table <- path$table[shown, ]
  if (which == "path") {
    plot_named_curves(list(
      x = table$lambda, y = t(path$slopes[, shown, drop = FALSE]), type = "l", lty = 1, log = "x",
      xlab = expression(lambda), ylab = tr("Standardised coefficients")
    ), is_left = TRUE, ...)
  } else {
    is_gcv <- identical(x$criterion, "gcv") || all(is.na(table$loo))
    plot_with_defaults(graphics::matplot, list(
      x = table$lambda, y = if (is_gcv) table$gcv else table$loo, type = "l", log = "x",
      xlab = expression(lambda), ylab = if (is_gcv) tr("GCV error") else tr("Leave-one-out error")
    ), ...)
  }
  if (x$lambda > 0) graphics::abline(v = x$lambda, lty = 3)
  invisible()
}
