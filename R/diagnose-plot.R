#' Draw the evidence of a diagnosis
#'
#' `plot()` of a result of [lk_diagnose()] draws one panel for each flagged check, the likeliest
#' cause first. If none is flagged, it draws those of curvature, variance, normality and influence.
#'
#' @details
#' | Check | Panel |
#' |---|---|
#' | response | The response against the fitted values |
#' | curvature, variance | The residuals, or their size, against the term concerned, with a trend |
#' | interaction | The residuals against one of the pair, with a line for each group of the other |
#' | normality | A Q-Q plot, with the line through the quartiles |
#' | outliers | The fit with and without them, or each row's distance from the fit of the others |
#' | influence | The residuals against the leverages |
#' | serial, units | The residuals in time order, or by unit |
#' | collinearity | The two columns that are most closely correlated |
#' | separation | The response against the term that separates it |
#' | overdispersion | The Pearson residuals, with the limits that should hold 95% of them |
#'
#' Of more than 3000 rows, an even sample is drawn, and the rows that the finding names.
#'
#' @param x A result of [lk_diagnose()].
#' @param which A character vector of checks, or `NULL` for the default.
#' @param ... Graphical parameters, such as `main`, `col` and `pch`.
#' @inheritParams lk_explain
#' @return `x`, invisibly.
#' @examples
#' plot(lk_diagnose(lk_lm(len ~ supp + dose, data = ToothGrowth)))
#' @export
plot.lk_diagnosis <- function(x, which = NULL, ..., language = NULL) {
  local_language(language %||% x$language)
  arguments <- check_graphical(list(...))
  which <- chosen_evidence(current_diagnosis(x), which)
  panels <- lapply(which, function(check) {
    row <- x$checks[x$checks$check == check, ]
    main <- sprintf("%s: %s", check_title(row), status_words()[[row$status]])
    function(arguments) draw_evidence(x$evidence[[check]], main, arguments)
  })
  draw_panels(panels, arguments)
  invisible(x)
}

check_title <- function(row) c(check_titles(), setNames(row$title, row$check))[[row$check]]

chosen_evidence <- function(x, which) {
  drawn <- names(Filter(Negate(is.null), x$evidence))
  if (length(drawn) == 0L) {
    stop_user(c(
      "This diagnosis holds nothing to draw.",
      i = "If an earlier lmkit made it, run {.fn lk_diagnose} again. Or use {.fn lk_plot}."
    ))
  }
  if (!is.null(which)) {
    if (length(which) == 0L) which <- NA
    return(unique(vapply(which, match_choice, "", drawn, "which", USE.NAMES = FALSE)))
  }
  flagged <- intersect(c(x$cause, x$follows, x$checks$check[x$checks$flagged]), drawn)
  usual <- intersect(c("curvature", "variance", "normality", "overdispersion", "influence"), drawn)
  Find(length, list(flagged, usual, drawn))
}

# See new_evidence().
draw_evidence <- function(evidence, main, arguments) {
  x <- evidence$x
  y <- evidence$y
  key <- evidence_key(evidence)
  ends <- if (is.matrix(evidence$line)) evidence$line %*% rbind(1, range(x))
  heights <- with_room_for_keys(finite_range(c(y, evidence$guides, ends)), list(key))
  across <- if (is.null(evidence$levels)) x else c(0.5, length(evidence$levels) + 0.5)
  open_axes(across, heights, arguments, list(
    main = main, xlab = evidence$xlab, ylab = evidence$ylab, las = 0,
    xaxt = if (is.null(evidence$levels)) "s" else "n"
  ))
  if (!is.null(evidence$levels)) graphics::axis(1L, seq_along(evidence$levels), evidence$levels)
  graphics::abline(h = evidence$guides, lty = 2, col = plot_colours[["guide"]])
  if (evidence$trend == "path") graphics::lines(x, y, col = plot_colours[["data"]])
  colours <- if (evidence$trend == "groups") key$col[evidence$groups] else plot_colours[["data"]]
  colours <- replace(rep_len(colours, length(x)), evidence$marked, plot_colours[["fit"]])
  draw_points(x, y, c(arguments, list(col = colours)), NULL)
  draw_evidence_lines(evidence, key)
  draw_top_key(key)
  marked <- evidence$marked
  scores <- replace(numeric(length(x)), marked, rev(seq_along(marked)))
  name_points(x, y, scores, function(at) names(marked)[match(at, marked)], 10L)
}

# The arguments of legend(), or NULL.
evidence_key <- function(evidence) {
  if (evidence$trend == "groups") {
    groups <- levels(evidence$groups)
    col <- plot_colours
    if (length(groups) > 2L) col <- grDevices::hcl.colors(length(groups), "Dark 3")
    legend <- paste0(evidence$legend, ": ", utils::head(groups, 8L))
    list(legend = legend, col = col, lty = rep(1, length(groups)), lwd = 2)
  } else if (is.matrix(evidence$line)) {
    list(legend = rownames(evidence$line), col = plot_colours[2:1], lty = 2:1, lwd = 2)
  }
}

draw_evidence_lines <- function(evidence, key) {
  is_known <- is.finite(evidence$x) & is.finite(evidence$y)
  x <- evidence$x[is_known]
  y <- evidence$y[is_known]
  lines <- matrix(as.double(evidence$line), ncol = 2L)
  for (k in seq_len(nrow(lines))) {
    col <- key$col[k] %||% plot_colours[["fit"]]
    heights <- lines[k, 1L] + lines[k, 2L] * range(x)
    graphics::lines(range(x), heights, col = col, lty = key$lty[k] %||% 1, lwd = 2)
  }
  trend <- if (evidence$trend == "smooth") {
    if (length(unique(x)) <= 8L) level_means(x, y) else running_mean(x, y)
  }
  if (!is.null(trend)) draw_fitted_line(trend$x, trend$y)
  if (evidence$trend == "spread") {
    means <- level_means(x, y)
    graphics::segments(means$x - 0.4, means$y, means$x + 0.4, col = plot_colours[["fit"]], lwd = 2)
  }
  groups <- if (evidence$trend == "groups") split(seq_along(x), evidence$groups[is_known])
  for (k in which(lengths(groups) > 1L)) {
    at <- groups[[k]]
    line <- if (is.null(evidence$levels)) straight_trend else level_means
    graphics::lines(line(x[at], y[at]), col = key$col[[k]], lwd = 2)
  }
}

level_means <- function(x, y) {
  sums <- rowsum(cbind(x, y, 1), x)
  list(x = sums[, 1L] / sums[, 3L], y = sums[, 2L] / sums[, 3L])
}

straight_trend <- function(x, y) {
  z <- unit_range(x, centred = TRUE)
  z <- z - mean(z)
  list(x = range(x), y = mean(y) + range(z) * sum(z * y) / sum(z^2))
}
