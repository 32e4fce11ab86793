# The plot of a path.

#' @rdname lk_glmnet-methods
#' @export
plot.lk_glmnet <- function(x, xvar = c("lambda", "norm", "dev"), label = NULL, sign.lambda = -1,
                           ..., language = NULL) {
  local_language(language)
  xvar <- match_choice(xvar, c("lambda", "norm", "dev"))
  has_names <- !is.null(fit_state(x)$layout$fit)
  label <- label %||% has_names
  check_flag(label)
  check_number(sign.lambda)
  used <- sort(unique(points_at(x, NULL)$columns)) + 1L
  if (length(used) == 0L) {
    warn_user("All the coefficients are zero, so there is nothing to plot.")
    return(invisible())
  }
  curves <- t(as.matrix(x$beta[used, , drop = FALSE]))
  axis <- switch(xvar,
    lambda = log_lambda_axis(x$lambda, sign.lambda),
    norm = list(at = rowSums(abs(curves)), title = tr("L1 Norm")),
    dev = list(at = x$dev.ratio, title = tr("Fraction Deviance Explained"))
  )
  shown <- which(is.finite(axis$at))
  at <- axis$at[shown]
  curves <- curves[shown, , drop = FALSE]
  is_reversed <- xvar == "lambda" && sign.lambda >= 0
  defaults <- list(
    x = at, y = curves, type = if (length(at) > 1L) "l" else "p", lty = 1, xlab = axis$title,
    ylab = tr("Coefficients")
  )
  if (label && has_names) {
    plot_named_curves(defaults, is_reversed, ...)
  } else {
    plot_with_defaults(graphics::matplot, defaults, ...)
  }
  # Each tick shows the count at the next point along the path.
  direction <- if (is_reversed) -1 else 1
  ticks <- pretty(at)
  following <- findInterval(direction * ticks, cummax(direction * at), left.open = TRUE) + 1L
  graphics::axis(3, at = ticks, labels = x$df[shown][pmin(following, length(at))], tcl = NA)
  if (label && !has_names) {
    end <- rep(if (is_reversed) min(at) else max(at), length(used))
    graphics::text(end, curves[nrow(curves), ], used, cex = 0.5, pos = if (is_reversed) 2 else 4)
  }
  invisible()
}

#' @rdname lk_glmnet-relaxed
#' @export
plot.lk_relaxed <- function(x, xvar = c("lambda", "norm", "dev"), label = NULL, sign.lambda = -1,
                            gamma = 1, ...) {
  for_each_gamma(gamma, function(value) {
    plot.lk_glmnet(blend_of(x, value, extend = FALSE), xvar, label, sign.lambda, ...)
  })
  invisible()
}
