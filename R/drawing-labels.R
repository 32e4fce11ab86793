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
  shown <- if (length(x) > max_plain_points) visible_points(x, y)$at else TRUE
  places <- place_labels(
    in_inches(x[at], y[at]), graphics::strwidth(labels, "inches", label_size),
    graphics::strheight("X", "inches", label_size), in_inches(x[shown], y[shown]),
    graphics::par("pin")
  )
  placed <- which(!is.na(places[, "x"]))
  if (length(placed) > 0L) {
    centres <- in_user_units(places[placed, c("x", "y"), drop = FALSE])
    graphics::text(centres$x, centres$y, labels[placed], cex = label_size)
    far <- which(!is.na(places[, "x_end"]))
    ends <- in_user_units(places[far, c("x_end", "y_end"), drop = FALSE])
    graphics::segments(x[at[far]], y[at[far]], ends$x, ends$y, col = plot_colours[["guide"]])
  }
}

# From the lower left corner of the panel.
in_inches <- function(x, y) {
  size <- graphics::par("pin")
  across <- graphics::grconvertX(x, to = "npc")
  cbind(across * size[[1L]], graphics::grconvertY(y, to = "npc") * size[[2L]])
}

in_user_units <- function(inches) {
  size <- graphics::par("pin")
  list(
    x = graphics::grconvertX(inches[, 1L] / size[[1L]], "npc"),
    y = graphics::grconvertY(inches[, 2L] / size[[2L]], "npc")
  )
}

# The centre of each label, and the end of its line if it needs one. `anchors` and `points` have a
# row for each point, and all sizes are in inches.
place_labels <- function(anchors, widths, height, points, panel) {
  places <- matrix(NA_real_, nrow(anchors), 4L)
  colnames(places) <- c("x", "y", "x_end", "y_end")
  points <- points[is.finite(rowSums(points)), , drop = FALSE]
  for (k in seq_len(nrow(anchors))) {
    anchor <- anchors[k, ]
    if (!isTRUE(all(anchor >= 0 & anchor <= panel))) next
    half <- c(widths[[k]], height) / 2
    near <- points[within_reach(points, anchor, 2 * half + 8 * height), , drop = FALSE]
    others <- near[!within_reach(near, anchor, c(0.5, 0.5) * height), , drop = FALSE]
    covers_label <- function(centre, half) {
      any(within_reach(places, centre, list(half[[1L]] + widths / 2, half[[2L]] + height / 2)))
    }
    is_blocked <- function(step) {
      any(within_reach(others, step, c(0.4, 0.4) * height)) || covers_label(step, c(0, 0))
    }
    is_free <- function(place) {
      centre <- place[1:2]
      room <- half + 0.55 * height
      all(centre >= half & centre <= panel - half) && !any(within_reach(near, centre, room)) &&
        !covers_label(centre, room) && is.na(Position(is_blocked, line_steps(anchor, place)))
    }
    place <- Find(is_free, label_places(anchor, half, panel))
    if (is.null(place)) next
    places[k, ] <- place
    points <- do.call(rbind, c(list(points), line_steps(anchor, place)))
  }
  places
}

# Which of the `points` are in the box that reaches so far across and up from its `centre`.
within_reach <- function(points, centre, reach) {
  is_within <- abs(points[, 1L] - centre[[1L]]) < reach[[1L]] &
    abs(points[, 2L] - centre[[2L]]) < reach[[2L]]
  is_within & !is.na(is_within)
}

# The places to try, from the nearest. Only the two right beside the point are clear without a line.
label_places <- function(anchor, half, panel) {
  height <- 2 * half[[2L]]
  beside <- lapply(c(1, -1), function(side) {
    c(anchor + c(side * (half[[1L]] + 0.6 * height), 0), NA, NA)
  })
  angles <- c(0, 8, 4, 12, 2, 6, 10, 14, seq(1, 15, 2)) / 8
  apart <- Map(function(angle, gap) {
    direction <- c(cospi(angle), sinpi(angle))
    end <- anchor + gap * direction
    centre <- end + sign(direction) * (half + 0.2 * height)
    # Above or below its line, a long name can slide into the panel.
    edge <- half[[1L]] + 0.3 * height
    if (direction[[1L]] == 0) centre[[1L]] <- min(max(centre[[1L]], edge), panel[[1L]] - edge)
    c(centre, end)
  }, angles, rep(height * c(1.4, 2.5, 4, 6), each = length(angles)))
  c(beside, apart)
}

line_steps <- function(anchor, place) {
  if (!anyNA(place)) lapply(1:10 / 10, function(share) anchor + share * (place[3:4] - anchor))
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

draw_note <- function(text) {
  middle <- in_user_units(t(graphics::par("pin") / 2))
  graphics::text(middle$x, middle$y, text, col = plot_colours[["guide"]])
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
