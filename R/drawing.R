# What the plots are made of.

# From the palette of Okabe and Ito
plot_colours <- c(
  data = "#0072B2", fit = "#D55E00", caution = "#E69F00", band = "#E3E3E3", guide = "#666666"
)

point_arguments <- c("col", "bg", "pch", "cex")

# The user's `arguments` win over the `defaults`.
open_panel <- function(x, y, arguments, defaults) {
  arguments <- c(arguments, defaults, list(type = "n", las = 1, font.main = 1, cex.main = 1.1))
  arguments <- arguments[!duplicated(names(arguments))]
  do.call(function(...) graphics::plot.default(x, y, ...), arguments, quote = TRUE)
}

# A panel whose axes cover x and y, with nothing in it yet.
open_axes <- function(x, y, arguments, defaults) {
  is_own <- !names(arguments) %in% c(point_arguments, "zlab", "zlim", persp_arguments)
  open_panel(finite_range(x), finite_range(y), arguments[is_own], defaults)
}

finite_range <- function(x) {
  ends <- c(min(x, Inf, na.rm = TRUE), max(x, -Inf, na.rm = TRUE))
  if (all(is.finite(ends))) ends else if (any(is.finite(x))) range(x, finite = TRUE) else c(0, 1)
}

max_plain_points <- 5000

# One point from each occupied cell of a grid over the panel, and how many share its cell. A cell is
# smaller than a plotting symbol, so the points that are left out would not have shown.
visible_points <- function(x, y, cells = 160L) {
  cell_of <- function(values, limits, is_log) {
    if (is_log) values <- suppressWarnings(log10(values))
    position <- (values - limits[[1L]]) * (cells / diff(limits))
    position[position < 0 | position >= cells] <- NA
    as.integer(position)
  }
  limits <- graphics::par("usr")
  cell <- cell_of(x, limits[1:2], graphics::par("xlog")) * cells +
    cell_of(y, limits[3:4], graphics::par("ylog")) + 1L
  counts <- tabulate(cell, cells * cells)
  inside <- if (anyNA(cell)) which(!is.na(cell)) else seq_along(cell)
  last <- integer(cells * cells)
  last[cell[inside]] <- inside
  list(at = last[counts > 0L], counts = counts[counts > 0L])
}

# `rows` gives the row of the model frame for each point, by which a style for each row is matched.
draw_points <- function(x, y, arguments, fit, rows = NULL) {
  style <- list(col = plot_colours[["data"]], pch = 19, cex = if (length(x) > 500) 0.45 else 0.7)
  at <- seq_along(x)
  if (length(x) > max_plain_points) {
    visible <- visible_points(x, y)
    sorted <- order(visible$counts)
    at <- visible$at[sorted]
    shades <- grDevices::colorRampPalette(c("#3D9BD1", "#00263C"))(32L)
    style[c("pch", "cex")] <- list(16, max(0.6, 0.16 * max(graphics::par("pin"))))
    style$col <- shades[1 + 31 * log(visible$counts[sorted]) / log(max(visible$counts, 2))]
  }
  size <- length(fit$residuals)
  for (name in point_arguments[point_arguments %in% names(arguments)]) {
    values <- arguments[[name]]
    omitted <- fit$na.action
    if (length(omitted) > 0L && length(values) == size + length(omitted)) values <- values[-omitted]
    style[[name]] <- values[((rows[at] %||% at) - 1L) %% length(values) + 1L]
  }
  do.call(function(...) graphics::points(x[at], y[at], ...), style)
}

# Names the points with the highest scores, but for any whose name would cover another's.
name_points <- function(x, y, scores, names_of, count) {
  at <- highest_scores(scores, count)
  labels <- names_of(at)
  # As shares of the panel
  across <- graphics::grconvertX(x[at], to = "npc")
  up <- graphics::grconvertY(y[at], to = "npc")
  panel <- graphics::par("pin")
  widths <- graphics::strwidth(labels, "inches", 0.75) / panel[[1L]]
  height <- graphics::strheight("X", "inches", 0.95) / panel[[2L]]
  sides <- ifelse(across > 0.5, -1, 1)
  centres <- across + sides * widths / 2
  shown <- integer()
  for (k in which(across >= 0 & across <= 1 & up >= 0 & up <= 1)) {
    covers <- abs(centres[shown] - centres[[k]]) < (widths[shown] + widths[[k]]) / 2 &
      abs(up[shown] - up[[k]]) < height
    if (!any(covers)) shown <- c(shown, k)
  }
  if (length(shown) > 0L) {
    graphics::text(x[at[shown]], y[at[shown]], labels[shown],
      pos = 3 + sides[shown], offset = 0.35, cex = 0.75, xpd = NA
    )
  }
}

# The positions of the `count` highest scores above 0, without sorting them all.
highest_scores <- function(scores, count) {
  at <- integer()
  while (length(at) + 1 <= count && max(scores, 0, na.rm = TRUE) > 0) {
    at <- c(at, which.max(scores))
    scores[[at[[length(at)]]]] <- 0
  }
  at
}

draw_band <- function(x, lower, upper) {
  known <- is.finite(lower) & is.finite(upper)
  graphics::polygon(
    c(x[known], rev(x[known])), c(lower[known], rev(upper[known])),
    col = plot_colours[["band"]], border = NA
  )
}

draw_fitted_line <- function(x, y) graphics::lines(x, y, col = plot_colours[["fit"]], lwd = 2)

# A panel with one named line for each label, from the top. `draw` gets their heights.
draw_labelled <- function(labels, range, arguments, defaults, draw) {
  is_long <- nchar(labels) > 24L
  labels[is_long] <- paste0(substr(labels[is_long], 1L, 21L), "...")
  size <- min(graphics::par("cex.axis"), graphics::par("pin")[[2L]] / graphics::par("csi") /
    length(labels))
  size <- max(size, 0.5)
  margins <- graphics::par("mar")
  on.exit(graphics::par(mar = margins))
  width <- min(max(graphics::strwidth(labels, "inches", size)), 0.45 * graphics::par("fin")[[1L]])
  graphics::par(mar = replace(margins, 2L, width / graphics::par("csi") + 1.6))
  heights <- rev(seq_along(labels))
  open_axes(range, c(0.5, length(labels) + 0.5), arguments, c(defaults, ylab = "", yaxt = "n"))
  graphics::axis(2L, heights, labels, las = 1, tick = FALSE, cex.axis = size, gap.axis = 0)
  draw(heights)
}

# The lines of margin that upright labels need, up to two fifths of the figure.
label_margin <- function(labels) {
  inches <- min(max(graphics::strwidth(labels, "inches")), 0.4 * graphics::par("fin")[[2L]])
  inches / graphics::par("csi") + 2.1
}

persp_arguments <- c("theta", "phi", "r", "d", "expand", "ticktype", "nticks", "box")
