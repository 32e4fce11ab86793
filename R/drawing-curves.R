# Drawing the curves of a path.

plot_with_defaults <- function(.draw, .defaults, ...) {
  do.call(.draw, c(list(...), .defaults[!names(.defaults) %in% ...names()]), quote = TRUE)
}

# `defaults` are arguments of matplot(). The names stand at the last row of its `y`, where the
# curves are furthest apart: those of the 20 largest. `is_left` says at which side that is.
plot_named_curves <- function(defaults, is_left, ...) {
  curves <- defaults$y
  ends <- curves[nrow(curves), ]
  named <- utils::head(order(-abs(ends)), 20L)
  named <- named[order(ends[named])]
  labels <- colnames(curves)[named]
  colours <- rep_len(list(...)[["col"]] %||% grDevices::hcl.colors(8L, "Dark 3"), ncol(curves))
  is_log <- identical(defaults$log, "x")
  at <- range(if (is_log) log(defaults$x) else defaults$x)
  beyond <- function(share) {
    place <- if (is_left) at[[1L]] - share * diff(at) else at[[2L]] + share * diff(at)
    if (is_log) exp(place) else place
  }
  room <- (max(graphics::strwidth(labels, "inches", cex = 0.8)) + 0.3) / graphics::par("pin")[[1L]]
  room <- min(room, 0.5)
  limits <- range(defaults$x, beyond(room / (1 - room)))
  defaults <- c(defaults, list(lwd = 1.5, col = colours, xlim = limits))
  plot_with_defaults(graphics::matplot, defaults, ...)
  graphics::abline(h = 0, col = "grey")
  # The nearest heights that keep the names a line apart.
  steps <- 1.3 * graphics::strheight("M", cex = 0.8) * seq_along(named)
  heights <- if (length(named) > 1L) isoreg(ends[named] - steps)$yf + steps else ends[named]
  graphics::segments(beyond(0.03), heights, beyond(0), ends[named], col = colours[named], lty = 3)
  graphics::text(beyond(0.03), heights, labels,
    pos = if (is_left) 2 else 4, offset = 0.2, cex = 0.8, col = colours[named], xpd = TRUE
  )
}

log_lambda_axis <- function(lambda, sign) {
  if (max(lambda) == 0) stop_user("A {.arg lambda} of 0 has no place on a logarithmic axis.")
  if (sign < 0) {
    return(list(at = -log(lambda), title = expression(-Log(lambda))))
  }
  list(at = log(lambda), title = expression(Log(lambda)))
}
