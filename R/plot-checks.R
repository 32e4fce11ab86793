# The plots that check a model. See plot_makers().

residuals_panel <- function(fit, rows, options) {
  trend <- running_mean(rows$fitted, rows$plain)
  label <- residual_label(fit)
  function(arguments) {
    open_axes(rows$fitted, rows$plain, arguments, list(
      main = tr("Residuals against fitted values"), xlab = fitted_label(fit), ylab = label, las = 0
    ))
    graphics::abline(h = 0, lty = 2, col = plot_colours[["guide"]])
    draw_points(rows$fitted, rows$plain, arguments, fit, rows$used)
    draw_fitted_line(trend$x, trend$y)
    name_points(rows$fitted, rows$plain, abs(rows$plain), rows$names, options$id.n)
  }
}

# With few rows a smoother would only follow the noise.
running_mean <- function(x, y) {
  if (length(x) < 15L || min(x) == max(x)) {
    return(list(x = numeric(), y = numeric()))
  }
  if (length(x) <= max_plain_points) {
    return(lowess(x, y, iter = 0L))
  }
  sample <- x[seq.int(1, length(x), length.out = max_plain_points)]
  shares <- c(0.005, 0.02, 1:19 / 20, 0.98, 0.995)
  sums <- rowsum(cbind(x, y, 1), findInterval(x, quantile(sample, shares, names = FALSE)))
  list(x = sums[, 1L] / sums[, 3L], y = sums[, 2L] / sums[, 3L])
}

# As qqline() draws it. The line y = x would miss the bulk of a sample with heavy tails.
quartile_line <- function(values) {
  quartiles <- quantile(values, c(0.25, 0.75), names = FALSE)
  list(quartiles = quartiles, centre = mean(quartiles), slope = diff(quartiles) / (2 * qnorm(0.75)))
}

qq_panel <- function(fit, rows, options) {
  sorted <- order(rows$standard, na.last = NA)
  n <- length(sorted)
  values <- rows$standard[sorted]
  quantiles <- qnorm(ppoints(n))
  # The k-th smallest of n uniform values has a beta distribution.
  ranks <- unique(c(1, round(pnorm(seq(-6, 6, 0.05)) * n), n))
  ranks <- ranks[ranks >= 1 & ranks <= n]
  line <- quartile_line(values)
  limit <- function(share) line$centre + line$slope * qnorm(qbeta(share, ranks, n + 1 - ranks))
  lower <- limit((1 - options$level) / 2)
  upper <- limit((1 + options$level) / 2)
  function(arguments) {
    open_axes(quantiles, c(finite_range(values), lower, upper), arguments, list(
      main = tr("Normal Q-Q"), xlab = tr("Normal quantile"), ylab = tr("Standardised residual")
    ))
    draw_band(quantiles[ranks], lower, upper)
    if (n > 0L) graphics::abline(line$centre, line$slope, col = plot_colours[["fit"]], lwd = 1.5)
    draw_points(quantiles, values, arguments, fit, rows$used[sorted] %||% sorted)
    name_points(quantiles, values, abs(values), function(at) rows$names(sorted[at]), options$id.n)
  }
}

influence_panel <- function(fit, rows, options) {
  # A row with leverage 1 has no residual, and more influence than any other.
  alone <- which(rows$hat == 1)
  standard <- replace(rows$standard, alone, 0)
  function(arguments) {
    heights <- c(1.08 * finite_range(standard), -2, 2)
    open_axes(c(0, 1.05 * max(rows$hat)), heights, arguments, list(
      main = tr("Influence"), xlab = tr("Leverage"), ylab = tr("Standardised residual")
    ))
    graphics::abline(h = 0, lty = 2, col = plot_colours[["guide"]])
    draw_cook_contours(fit$rank)
    draw_points(rows$hat, standard, arguments, fit, rows$used)
    name_points(rows$hat, standard, replace(rows$cook, alone, Inf), rows$names, options$id.n)
  }
}

draw_cook_contours <- function(rank) {
  limits <- graphics::par("usr")
  hat <- seq(0, min(max(limits[[2L]], 0), 1), length.out = 200L)[-1L]
  heights <- sqrt(outer(rank * (1 - hat) / hat, c(0.5, 1)))
  for (k in 1:2) {
    graphics::lines(c(hat, NA, hat), c(heights[, k], NA, -heights[, k]),
      lty = c(2, 1)[[k]], col = plot_colours[[c("caution", "fit")[[k]]]]
    )
  }
  if (heights[nrow(heights), 1L] < max(abs(limits[3:4]))) {
    graphics::mtext(with_decimal_mark(tr("Cook's distance: dashed 0.5, solid 1")),
      adj = 1, cex = 0.7 * graphics::par("cex"), col = plot_colours[["guide"]]
    )
  }
}

vif_panel <- function(fit, rows, options) {
  vif <- lk_vif(fit)
  values <- vif_per_column(vif)
  end <- max(14, 1.1 * values[is.finite(values)])
  # On a linear axis a huge value would squeeze the bands out of sight.
  is_log <- end > 30
  if (is_log) end <- 2 * end
  edges <- c(as.numeric(is_log), vif_limits, end)
  defaults <- list(
    main = tr("Variance inflation"), xlab = if (is.null(dim(vif))) "VIF" else "GVIF^(1/Df)",
    log = if (is_log) "x" else "", xaxs = "i", yaxs = "i", ylim = c(0.4, 1.1 * length(values) + 0.7)
  )
  function(arguments) {
    draw_labelled(names(values), edges, arguments, defaults, function(heights) {
      limits <- graphics::par("usr")[3:4]
      tints <- c("#FFFFFF", "#FCF0D4", "#F6D9C2")
      graphics::rect(edges[1:3], limits[[1L]], edges[2:4], limits[[2L]], col = tints, border = NA)
      middles <- if (is_log) sqrt(edges[1:3] * edges[2:4]) else (edges[1:3] + edges[2:4]) / 2
      names <- vif_bands(edges[1:3])
      room <- diff(graphics::grconvertX(edges, to = "inches"))
      fits <- graphics::strwidth(names, "inches", 0.75) < room
      graphics::text(middles, limits[[2L]], ifelse(fits, names, ""), pos = 1, cex = 0.75)
      colour <- arguments[["col"]] %||% plot_colours[["data"]]
      graphics::rect(edges[[1L]], heights - 0.25, pmin(values, end), heights + 0.25,
        col = colour, border = NA
      )
      graphics::text(end, heights, ifelse(is.finite(values), "", "Inf"), pos = 2, col = "white")
      graphics::box()
    })
  }
}
