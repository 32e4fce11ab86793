#' @export
print.lk_boxcox <- function(x, digits = 3, ...) {
  local_language(attr(x, "language"))
  shown <- function(value) format(value, digits = digits)
  ends <- ifelse(is.na(x$interval), range(x$x), x$interval)
  is_searched <- diff(range(x$x)) > 0
  writeLines(strwrap(c(
    if (is_searched) {
      sprintf(
        tr("The best power is lambda = %s, and its %s%% interval is %s to %s."),
        shown(x$lambda), shown(100 * x$level), shown(ends[[1L]]), shown(ends[[2L]])
      )
    },
    if (is_searched && anyNA(x$interval)) tr("The interval runs off the grid: widen lambda."),
    if (is_searched) describe_round_powers(x),
    sprintf(tr("The refit, in $fit, has lambda = %s."), shown(x$lambda))
  )))
  invisible(x)
}

round_powers <- c(
  `-3` = -3, `-2` = -2, `-1` = -1, `-1/2` = -1 / 2, `-1/3` = -1 / 3, `0` = 0, `1/4` = 1 / 4,
  `1/3` = 1 / 3, `1/2` = 1 / 2, `2/3` = 2 / 3, `1` = 1, `3/2` = 3 / 2, `2` = 2, `3` = 3
)

# No transform is simplest. Otherwise the nearest round power is named, and the logarithm too.
describe_round_powers <- function(x) {
  ends <- ifelse(is.na(x$interval), range(x$x), x$interval)
  inside <- round_powers[round_powers >= ends[[1L]] & round_powers <= ends[[2L]]]
  if (1 %in% inside) {
    return(tr("The interval holds 1, so the response can stay as it is."))
  }
  nearest <- setdiff(names(which.min(abs(inside - x$lambda))), "0")
  c(
    sprintf(tr("The nearest round power in the interval is %s."), nearest),
    if (0 %in% inside) tr("The interval holds 0, which stands for the logarithm.")
  )
}

#' @export
plot.lk_boxcox <- function(x, xlab = expression(lambda), ylab = tr("log-Likelihood"), ...,
                           language = attr(x, "language")) {
  local_language(language)
  sorted <- order(x$x)
  cutoff <- x$maximum - qchisq(x$level, 1) / 2
  open_panel(x$x[sorted], x$y[sorted], list(...), list(
    xlab = xlab, ylab = ylab, type = "l", lwd = 2, col = plot_colours[["data"]],
    ylim = range(x$y, cutoff, x$maximum, finite = TRUE)
  ))
  graphics::abline(h = cutoff, v = x$interval, lty = 3, col = plot_colours[["guide"]])
  graphics::abline(v = x$lambda, col = plot_colours[["fit"]])
  graphics::text(min(x$x), cutoff, paste0(format(100 * x$level), "%"), adj = c(0, 1.3), cex = 0.8)
  label <- bquote(lambda == .(signif(x$lambda, 3)))
  graphics::mtext(label, at = x$lambda, line = 0.2, cex = graphics::par("cex"))
  invisible(x)
}

#' @export
as.data.frame.lk_boxcox <- function(x, ...) data.frame(x = x$x, y = x$y)
