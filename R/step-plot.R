#' Plot a stepwise search
#'
#' With `which = "search"`, draws the criterion at each step of [lk_step()], with the term that
#' entered or left. Grey points are the candidates that were passed over. Any other `which` gives
#' the diagnostic plots of the chosen model, as for any fit.
#'
#' @param x A result of [lk_step()].
#' @param which The string `"search"`, or the numbers of the diagnostic plots: see [plot.lm()].
#' @param ... Graphical parameters such as `main` and `ylim`, or the other arguments of the
#'   diagnostic plots.
#' @inheritParams lk_explain
#' @return For the search, the data frame `x$anova`, invisibly.
#' @examples
#' chosen <- lk_step(lk_lm(mpg ~ ., data = mtcars), trace = 0)
#' plot(chosen, which = "search")
#' @export
plot.lk_step <- function(x, which, ..., language = NULL) {
  local_language(language)
  if (missing(which) || !is.character(which)) {
    class(x) <- setdiff(class(x), "lk_step")
    return(if (missing(which)) plot(x, ...) else plot(x, which = which, ...))
  }
  match_choice(which, "search")
  plot_steps(step_search(x), ...)
  invisible(x$anova)
}

plot_steps <- function(search, ..., xlab = "", ylab = score_label(search), ylim = NULL,
                       main = tr("Stepwise search"), col = "black", pch = 19) {
  scores <- search$path$score
  steps <- seq_along(scores)
  labels <- c(tr("Start"), search$path$label[-1L])
  others <- search$candidates[search$candidates$action != 0L, ]
  finite <- scores[is.finite(scores)]
  ylim <- ylim %||% if (length(finite) > 0L) grDevices::extendrange(finite, f = 0.15) else c(-1, 1)
  old <- graphics::par(mar = replace(graphics::par("mar"), 1L, label_margin(labels)))
  on.exit(graphics::par(old))
  graphics::plot(
    c(0.7, length(steps) + 0.3), ylim,
    type = "n", xaxt = "n", xlab = xlab, ylab = ylab, ylim = ylim, main = main, ...
  )
  graphics::axis(1, steps, labels, las = 2)
  graphics::points(others$step + 1L, others$score, col = "grey70")
  # An exact fit has a score of minus infinity, and is drawn at the bottom.
  is_exact <- scores == -Inf
  scores[is_exact] <- ylim[[1L]]
  graphics::lines(steps, scores, type = "o", col = col, pch = ifelse(is_exact, 6, pch))
}
