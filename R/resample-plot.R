# The plots of lk_cv(), lk_boot() and lk_simulate().

#' @rdname lk_cv
#' @param x A result of `lk_cv()`. Its plot has each model's held-out error, with a bar of one
#'   paired standard error each way, and its training error.
#' @inheritParams lk_explain
#' @export
plot.lk_cv <- function(x, ..., language = NULL) {
  local_language(language)
  table <- current_format(x)$table
  errors <- held_out_error(table)
  training <- training_error(table)
  low <- errors - table$std.error
  high <- errors + table$std.error
  is_deviance <- !is.null(table[["deviance"]])
  titles <- list(xlab = if (is_deviance) tr("Mean deviance") else tr("Root mean squared error"))
  range <- c(low, high, errors, training)
  draw_labelled(table$model, range, list(...), titles, function(heights) {
    graphics::abline(h = heights, col = plot_colours[["band"]])
    graphics::abline(v = min(errors), lty = 3, col = plot_colours[["guide"]])
    graphics::segments(low, heights, high, heights, col = plot_colours[["data"]], lwd = 3)
    graphics::points(errors, heights, pch = 19, cex = 1.5, col = plot_colours[["data"]])
    graphics::points(training, heights, cex = 1.5, lwd = 2, col = plot_colours[["fit"]])
    draw_key(tr(c("held-out rows", "training rows")), c("data", "fit"), pch = c(19, 1))
  })
  invisible(table)
}

# One line just above the panel, where it can cover nothing.
draw_key <- function(labels, colours, ...) {
  graphics::legend("bottom",
    legend = labels, col = plot_colours[colours], horiz = TRUE, inset = 1, xpd = NA, bty = "n",
    text.width = graphics::strwidth(paste0(labels, "  ")), ...
  )
}

#' @rdname lk_boot
#' @param which A string: `"chosen"` plots how often each term was chosen, for at most 30 terms, and
#'   `"distribution"` the replicates of `term`. The default is the first if it applies and no `term`
#'   is given.
#' @param term A string: the name of a coefficient. The default is the first predictor.
#' @inheritParams lk_explain
#' @export
plot.lk_boot <- function(x, which = NULL, term = NULL, ..., language = NULL) {
  local_language(language)
  if ("index" %in% ...names()) stop_unknown_argument("index", "term", c(index = "term"))
  selects <- !is.null(x[["selected"]])
  which <- match_choice(which, c(if (selects && is.null(term)) "chosen", "distribution"))
  if (which == "chosen") {
    plot_chosen(x, list(...))
  } else {
    position <- term_position(term, x$t0)
    values <- known_values(x$t, position)
    infinite <- x[["infinite"]][, position] %||% c(0, 0)
    titles <- list(xlab = names(x$t0)[[position]], ylab = tr("Replicates"))
    draw_histograms(list(values), x$t0[[position]], list(...), titles)
    graphics::abline(v = replicate_quantiles(values, c(0.025, 0.975), infinite),
      lty = 2, col = plot_colours[["guide"]]
    )
    draw_key(tr(c("estimate", "middle 95%")), c("fit", "guide"), lty = 1:2, lwd = c(3, 1))
  }
  invisible(x)
}

plot_chosen <- function(x, arguments) {
  state <- fit_state(x)
  at <- utils::head(order(-x$selected), 30L)
  is_own <- chosen_matrix(state$own, state$task)[at]
  titles <- list(xlab = tr("Chosen in % of the replicates"), xaxs = "i")
  draw_labelled(names(x$selected)[at], c(0, 100), arguments, titles, function(heights) {
    graphics::rect(0, heights - 0.35, 100 * x$selected[at], heights + 0.35,
      col = plot_colours[ifelse(is_own, "data", "caution")], border = NA
    )
    draw_key(tr(c("in the chosen model", "left out")), c("data", "caution"), pch = 15, pt.cex = 1.8)
  })
}

# The first sample is drawn in bars, any second in outline, and `mark` as a line.
draw_histograms <- function(samples, mark, arguments, titles) {
  breaks <- pretty(unlist(samples), n = min(40, 2 * sqrt(length(samples[[1L]]))), min.n = 2)
  counts <- lapply(samples, function(values) {
    tabulate(findInterval(values, breaks, all.inside = TRUE), length(breaks) - 1L)
  })
  open_axes(c(breaks, mark), c(0, 1.04 * unlist(counts)), arguments, c(titles, yaxs = "i"))
  graphics::rect(breaks[-length(breaks)], 0, breaks[-1L], counts[[1L]],
    col = plot_colours[["data"]], border = "white"
  )
  for (other in counts[-1L]) {
    graphics::lines(rep(breaks, each = 2L), c(0, rep(other, each = 2L), 0),
      col = plot_colours[["caution"]], lwd = 3
    )
  }
  graphics::abline(v = mark, col = plot_colours[["fit"]], lwd = 3)
}

#' @rdname lk_simulate
#' @param x A result of `lk_simulate()`.
#' @param which A string. `"intervals"` plots the first 100 intervals of `term` and marks those that
#'   miss, `"estimates"` its distribution, and `"pair"` two coefficients against each other. The
#'   default is the first that applies.
#' @param term A string: the name of a coefficient, by default the first predictor. For `"pair"` two
#'   names, by default those of the predictors whose estimates are most correlated.
#' @inheritParams lk_explain
#' @export
plot.lk_simulation <- function(x, which = NULL, term = NULL, ..., language = NULL) {
  local_language(language)
  x <- current_format(x)
  which <- match_choice(which, c(if (!is.null(x[["conf.low"]])) "intervals", "estimates", "pair"))
  switch(which,
    intervals = plot_covering(x, term_position(term, x$truth), list(...)),
    estimates = plot_estimates(x, term_position(term, x$truth), list(...)),
    pair = plot_estimate_pair(x, pair_positions(term, x), list(...))
  )
  invisible(x)
}

plot_covering <- function(x, position, arguments) {
  known_values(x$conf.low, position)
  hits <- covers(x)[, position]
  at <- utils::head(which(!is.na(hits)), 100L)
  low <- x$conf.low[at, position]
  high <- x$conf.high[at, position]
  open_axes(seq_along(at), c(low, high, x$truth[[position]]), arguments, list(
    xlab = tr("Experiment"), ylab = names(x$truth)[[position]],
    main = sprintf(tr("%d of %d intervals cover the truth"), sum(hits[at]), length(at))
  ))
  colours <- plot_colours[ifelse(hits[at], "data", "fit")]
  graphics::segments(seq_along(at), low, y1 = high, col = colours, lwd = ifelse(hits[at], 1.5, 3))
  graphics::points(seq_along(at), x$estimates[at, position], pch = 19, cex = 0.5, col = colours)
  graphics::abline(h = x$truth[[position]], lwd = 2)
}

plot_estimates <- function(x, position, arguments) {
  compared <- Filter(length, list(x$estimates, x[["least_squares"]]))
  titles <- list(xlab = names(x$truth)[[position]], ylab = tr("Experiments"))
  draw_histograms(lapply(compared, known_values, position), x$truth[[position]], arguments, titles)
  shown <- c(TRUE, TRUE, length(compared) > 1L)
  labels <- tr(c("truth", "estimates", "least squares"))
  draw_key(labels[shown], c("fit", "data", "caution")[shown], lwd = c(3, 8, 3)[shown], seg.len = 1)
}

pair_positions <- function(term, x) {
  if (is.null(term)) {
    varying <- which(column_spreads(x$estimates) > 0)
    if (length(varying) > 2L) varying <- varying[names(varying) != "(Intercept)"]
    term <- utils::head(varying, max_shown_coefficients)
    if (length(term) > 2L) {
      closeness <- abs(suppressWarnings(cor(x$estimates[, term], use = "pairwise.complete.obs")))
      term <- term[sort(arrayInd(which.max(closeness * upper.tri(closeness)), dim(closeness)))]
    }
  }
  if (length(term) != 2L) stop_user("This plot needs two coefficients as {.arg term}.")
  coefficient_positions(term, names(x$truth), "term")
}

plot_estimate_pair <- function(x, positions, arguments) {
  at <- seq_len(min(nrow(x$estimates), max_plain_points))
  own <- x$estimates[at, positions]
  plain <- x[["least_squares"]][at, positions]
  all <- rbind(own, plain, x$truth[positions])
  open_axes(all[, 1L], all[, 2L], arguments, setNames(as.list(colnames(own)), c("xlab", "ylab")))
  graphics::abline(h = 0, v = 0, lty = 3, col = plot_colours[["guide"]])
  dots <- function(values, colour) {
    graphics::points(values, pch = 16, cex = 0.6, col = plot_colours[[colour]])
  }
  if (!is.null(plain)) dots(plain, "caution")
  dots(own, "data")
  truth <- rbind(x$truth[positions])
  graphics::points(truth, pch = 21, cex = 2, col = "white", bg = plot_colours[["fit"]])
  shown <- c(TRUE, TRUE, !is.null(plain))
  labels <- tr(c("truth", "estimates", "least squares"))
  draw_key(labels[shown], c("fit", "data", "caution")[shown], pch = 16, pt.cex = c(2, 1, 1)[shown])
}
