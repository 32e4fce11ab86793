# The plots of a ridge fit: its coefficients, or its error, along the path.

#' @rdname lk_ridge-methods
#' @export
plot.lk_ridge <- function(x, which = c("path", "error"), ..., language = NULL) {
  local_language(language)
  which <- match_choice(which, c("path", "error"))
  path <- list(table = x$path, slopes = x$path_coefficients)
  if (sum(x$path$lambda > 0) < 2L) {
    state <- fit_state(x)
    lambda <- distinct_decreasing(c(x$lambda, ridge_grid(x$nobs, length(x$scale))))
    path <- ridge_path(state, lambda, if (which == "error") state$rows)
  }
  shown <- path$table$lambda > 0
  table <- path$table[shown, ]
  if (which == "path") {
    plot_ridge_curves(table$lambda, t(path$slopes[, shown, drop = FALSE]), ...)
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

# The names stand to the left, where the curves are furthest apart: those of the 20 largest.
plot_ridge_curves <- function(lambda, curves, ...) {
  ends <- curves[nrow(curves), ]
  named <- utils::head(order(-abs(ends)), 20L)
  named <- named[order(ends[named])]
  labels <- colnames(curves)[named]
  colours <- rep_len(list(...)[["col"]] %||% grDevices::hcl.colors(8L, "Dark 3"), ncol(curves))
  span <- diff(log(range(lambda)))
  room <- (max(graphics::strwidth(labels, "inches", cex = 0.8)) + 0.3) / graphics::par("pin")[[1L]]
  room <- min(room, 0.5)
  plot_with_defaults(graphics::matplot, list(
    x = lambda, y = curves, type = "l", lty = 1, lwd = 1.5, col = colours, log = "x",
    xlim = range(lambda) * c(exp(-span * room / (1 - room)), 1), xlab = expression(lambda),
    ylab = tr("Standardised coefficients")
  ), ...)
  graphics::abline(h = 0, col = "grey")
  # The nearest heights that keep the names a line apart.
  steps <- 1.3 * graphics::strheight("M", cex = 0.8) * seq_along(named)
  heights <- if (length(named) > 1L) isoreg(ends[named] - steps)$yf + steps else ends[named]
  left <- min(lambda) * exp(-0.03 * span)
  graphics::segments(left, heights, min(lambda), ends[named], col = colours[named], lty = 3)
  graphics::text(left, heights, labels, pos = 2, offset = 0.2, cex = 0.8, col = colours[named],
    xpd = TRUE
  )
}
