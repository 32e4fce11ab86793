# Text in a panel, placed so that it covers neither points nor other text.

label_size <- 0.75

# Names the points with the highest scores. Each name takes the nearest free place, with a line to
# its point if that is far. One that has no free place is left out.
name_points <- function(x, y, scores, names_of, count) {
  at <- highest_scores(scores, count)
  if (length(at) == 0L) {
    return(invisible())
  }
  labels <- names_of(at)
  shown <- c(at, if (length(x) > max_plain_points) visible_points(x, y)$at else seq_along(x))
  panel <- graphics::par("pin")
  points <- cbind(
    graphics::grconvertX(x[shown], to = "npc") * panel[[1L]],
    graphics::grconvertY(y[shown], to = "npc") * panel[[2L]]
  )
  widths <- graphics::strwidth(labels, "inches", label_size)
  places <- place_labels(points, widths, graphics::strheight("X", "inches", label_size), panel)
  across <- graphics::grconvertX(places[, c(1L, 3L)] / panel[[1L]], "npc")
  up <- graphics::grconvertY(places[, c(2L, 4L)] / panel[[2L]], "npc")
  centres <- seq_along(at)
  graphics::text(across[centres], up[centres], labels, cex = label_size)
  if (!all(is.na(places[, 3L]))) {
    graphics::segments(x[at], y[at], across[-centres], up[-centres], col = plot_colours[["guide"]])
  }
}

# The places to try, from the nearest: a direction, and a gap in heights of the text. Only the two
# right beside the point are clear without a line.
label_places <- local({
  angles <- c(0, 1, rep(c(0, 8, 4, 12, 2, 6, 10, 14, seq(1, 15, 2)) / 8, 4L))
  gap <- c(0.4, 0.4, rep(c(1.4, 2.5, 4, 6), each = 16L))
  list(x = cospi(angles), y = sinpi(angles), gap = gap, has_line = gap > 1)
})

# A row for each label: the x and y of its centre, and of the end of its line if it needs one. The
# labels belong to the first rows of `points`. All is in inches, from the corner of the `panel`.
place_labels <- function(points, widths, height, panel) {
  places <- matrix(NA_real_, length(widths), 4L)
  # What is taken, as boxes: the x and y of the centre, half the width and half the height
  boxes <- cbind(points, 0, 0)[is.finite(points[, 1L] + points[, 2L]), , drop = FALSE]
  for (k in seq_along(widths)) {
    anchor <- points[k, ]
    half <- c(widths[[k]], height) / 2
    if (!isTRUE(all(anchor >= 0 & anchor <= panel))) next
    near <- boxes[overlap(boxes, anchor, 2 * half + 8 * height), , drop = FALSE]
    place <- places[k, ] <- free_place(anchor, half, near, panel)
    if (is.na(place[[1L]])) next
    line <- if (!is.na(place[[3L]])) cbind(line_steps(anchor, place[3:4]), 0, 0)
    boxes <- rbind(boxes, c(place[1:2], half), line)
  }
  places
}

overlap <- function(boxes, centre, half) {
  abs(boxes[, 1L] - centre[[1L]]) < boxes[, 3L] + half[[1L]] &
    abs(boxes[, 2L] - centre[[2L]]) < boxes[, 4L] + half[[2L]]
}

free_place <- function(anchor, half, boxes, panel) {
  height <- 2 * half[[2L]]
  end_x <- anchor[[1L]] + height * label_places$gap * label_places$x
  end_y <- anchor[[2L]] + height * label_places$gap * label_places$y
  x <- end_x + sign(label_places$x) * (half[[1L]] + 0.2 * height)
  y <- end_y + sign(label_places$y) * 0.7 * height
  # Above or below its line, a long name can slide into the panel.
  edge <- half[[1L]] + 0.3 * height
  x[label_places$x == 0] <- min(max(anchor[[1L]], edge), panel[[1L]] - edge)
  is_inside <- abs(x - panel[[1L]] / 2) <= panel[[1L]] / 2 - half[[1L]] &
    abs(y - panel[[2L]] / 2) <= panel[[2L]] / 2 - half[[2L]]
  for (i in which(is_inside)) {
    if (any(overlap(boxes, c(x[[i]], y[[i]]), half + 0.55 * height))) next
    if (!label_places$has_line[[i]]) {
      return(c(x[[i]], y[[i]], NA, NA))
    }
    end <- c(end_x[[i]], end_y[[i]])
    if (is_clear_line(anchor, end, boxes, 0.4 * height)) {
      return(c(x[[i]], y[[i]], end))
    }
  }
  rep(NA_real_, 4L)
}

# A line that passed over another point would seem to name that. Those under its start are excused.
is_clear_line <- function(start, end, boxes, clearance) {
  others <- boxes[!overlap(boxes, start, c(1.25, 1.25) * clearance), , drop = FALSE]
  steps <- line_steps(start, end)
  for (i in seq_len(nrow(steps))) {
    if (any(overlap(others, steps[i, ], c(clearance, clearance)))) {
      return(FALSE)
    }
  }
  TRUE
}

line_steps <- function(start, end) t(start + tcrossprod(end - start, 1:10 / 10))

# The positions of the `count` highest scores above 0, without sorting them all.
highest_scores <- function(scores, count) {
  at <- integer()
  while (length(at) + 1 <= count && max(scores, 0, na.rm = TRUE) > 0) {
    at <- c(at, which.max(scores))
    scores[[at[[length(at)]]]] <- 0
  }
  at
}

draw_note <- function(text) {
  middle <- c(graphics::grconvertX(0.5, "npc"), graphics::grconvertY(0.5, "npc"))
  graphics::text(middle[[1L]], middle[[2L]], text, col = plot_colours[["guide"]])
}

# A key is a list of arguments for legend(). It stands along the top of its panel, above the data.

key_size <- 0.8

key_columns <- function(key) {
  letter <- graphics::par("cin")[[1L]] * graphics::par("cex") * key_size
  width <- max(graphics::strwidth(key$legend, "inches", key_size)) + 3.8 * letter
  count <- length(key$legend)
  most <- max((graphics::par("pin")[[1L]] - letter) %/% width, 1)
  ceiling(count / ceiling(count / most))
}

# The range `heights`, raised at the top by what the tallest of the `keys` takes.
with_room_for_keys <- function(heights, keys) {
  lines <- vapply(keys, function(key) {
    if (is.null(key)) 0 else ceiling(length(key$legend) / key_columns(key)) + 0.5
  }, 0)
  share <- min(max(lines) * key_size * graphics::par("csi") / graphics::par("pin")[[2L]], 0.6)
  heights + c(0, diff(heights) * share / (1 - share))
}

draw_top_key <- function(key) {
  if (!is.null(key)) {
    layout <- list("top", ncol = key_columns(key), bty = "n", cex = key_size, seg.len = 1.4)
    key$legend <- paste0(key$legend, "  ")
    do.call(graphics::legend, c(layout, key, x.intersp = 0.6))
  }
}
