# The plots that show a model. See plot_makers().

coefficients_panel <- function(fit, rows, options) {
  shown <- !is.na(fit$coefficients) & (fit$assign > 0L | fit$rank == 1L)
  if (!any(shown)) stop_user("The model has no coefficient to draw.")
  estimate <- fit$coefficients[shown]
  limits <- confint(fit, level = options$level)[shown, , drop = FALSE]
  defaults <- list(
    main = tr("Coefficients"),
    xlab = sprintf(tr("Estimate and %s%% interval"), format(100 * options$level))
  )
  function(arguments) {
    draw_labelled(names(estimate), c(0, estimate, limits), arguments, defaults, function(heights) {
      colour <- arguments[["col"]] %||% plot_colours[["data"]]
      graphics::abline(v = 0, lty = 2, col = plot_colours[["guide"]])
      graphics::segments(limits[, 1L], heights, limits[, 2L], col = colour, lwd = 2)
      graphics::points(estimate, heights,
        col = colour, pch = arguments[["pch"]] %||% 16, cex = arguments[["cex"]] %||% 1.2
      )
    })
  }
}

# The fit with each predictor such as d$x turned into a name, so that it can take new values.
with_named_predictors <- function(fit) {
  rename <- function(part) {
    if (rlang::is_call(part, c("$", "[[", "["))) {
      return(as.name(deparse1(part)))
    }
    if (is.call(part)) as.call(lapply(part, rename)) else part
  }
  for (name in intersect(c("variables", "predvars"), names(attributes(fit$terms)))) {
    attr(fit$terms, name) <- rename(attr(fit$terms, name))
  }
  fit
}

plotted_predictors <- function(fit, count) {
  predictors <- raw_predictors(fit)
  if (any(vapply(predictors, is.null, NA))) {
    stop_user(c(
      "The data of the fit cannot be found as they were, and the plot needs them.",
      i = "Fit the model again, with plain column names and {.arg data}."
    ))
  }
  if (sum(vapply(predictors, NCOL, 0)) != count || length(predictors) != count) {
    stop_user(c(
      "The plot {.val fit} is for one predictor, and {.val plane} is for two.",
      i = "This model has {sum(vapply(predictors, NCOL, 0))}. Try {.code which = \"coefficients\"}."
    ))
  }
  predictors
}

# A number that the formula turns into a factor has only its own values.
acts_as_factor <- function(fit, name, x) {
  if (is.factor(x) || !typeof(x) %in% c("double", "integer")) {
    return(TRUE)
  }
  any(vapply(setdiff(names(fit$xlevels), names(fit$model)[[1L]]), function(label) {
    name %in% all.vars(attr(fit$terms, "variables")[[1L + match(label, names(fit$model))]])
  }, NA))
}

# Of the same class as x, so that dates stay dates.
even_steps <- function(x, count) {
  steps <- seq(min(unclass(x)), max(unclass(x)), length.out = count)
  if (is.numeric(x)) steps else `attributes<-`(steps, attributes(unname(x)))
}

fit_panel <- function(fit, rows, options) {
  fit <- with_named_predictors(fit)
  predictors <- plotted_predictors(fit, 1L)
  x <- predictors[[1L]]
  y <- frame_response(model.frame(fit))
  has_levels <- acts_as_factor(fit, names(predictors), x)
  grid <- if (has_levels) sort(unique(x)) else even_steps(x, 200L)
  newdata <- list2DF(setNames(list(grid), names(predictors)))
  curve <- suppressWarnings(predict(fit, newdata, interval = "confidence", level = options$level))
  defaults <- list(
    main = sprintf(tr("Fit and %s%% confidence band"), format(100 * options$level)),
    xlab = names(predictors), ylab = names(model.frame(fit))[[1L]], las = 0,
    xaxt = if (has_levels || is.object(x)) "n" else "s"
  )
  at <- if (has_levels) seq_along(grid) else as.numeric(grid)
  # The golden ratio spreads the rows of a level evenly, without random numbers.
  spread <- function() 0.3 * ((seq_along(x) * 0.618034) %% 1 - 0.5)
  positions <- if (has_levels) match(x, grid) + spread() else as.numeric(x)
  function(arguments) {
    margin <- if (has_levels) c(0.5, length(grid) + 0.5)
    open_axes(c(at, margin), c(finite_range(y), curve), arguments, defaults)
    if (has_levels) {
      graphics::axis(1L, at, as.character(grid))
      graphics::rect(at - 0.3, curve[, "lwr"], at + 0.3, curve[, "upr"],
        col = plot_colours[["band"]], border = NA
      )
    } else {
      if (is.object(x)) graphics::Axis(grid, side = 1L)
      draw_band(at, curve[, "lwr"], curve[, "upr"])
    }
    draw_points(positions, y, arguments, fit)
    if (has_levels) {
      draw_fitted_line(c(rbind(at - 0.3, at + 0.3, NA)), rep(curve[, "fit"], each = 3L))
    } else {
      draw_fitted_line(at, curve[, "fit"])
    }
  }
}

plane_panel <- function(fit, rows, options) {
  fit <- with_named_predictors(fit)
  predictors <- plotted_predictors(fit, 2L)
  for (name in names(predictors)) {
    x <- predictors[[name]]
    if (acts_as_factor(fit, name, x) || min(x) == max(x)) {
      stop_user("The plane needs two numeric predictors that vary, and {.var {name}} is not one.")
    }
  }
  steps <- lapply(predictors, even_steps, 13L)
  surface <- matrix(predict(fit, expand.grid(steps)), 13L)
  y <- frame_response(model.frame(fit))
  heights <- range(finite_range(y), surface, finite = TRUE)
  defaults <- list(
    main = tr("Fitted surface and residuals"), xlab = names(steps)[[1L]], ylab = names(steps)[[2L]],
    zlab = names(model.frame(fit))[[1L]], zlim = heights + c(-1, 1) * (diff(heights) == 0),
    theta = open_view(surface), phi = 18, expand = 0.75, ticktype = "detailed", nticks = 4,
    border = "#B5B5B5", col = NA, cex.axis = 0.7, font.main = 1, cex.main = 1.1, d = 2
  )
  function(arguments) {
    old <- graphics::par(mar = c(1.8, 3, 2.2, 1))
    on.exit(graphics::par(old))
    settings <- c(arguments[setdiff(names(arguments), point_arguments)], defaults)
    view <- do.call(function(...) {
      graphics::persp(as.numeric(steps[[1L]]), as.numeric(steps[[2L]]), surface, ...)
    }, settings[!duplicated(names(settings))], quote = TRUE)
    project <- function(z, at = TRUE) {
      grDevices::trans3d(unclass(predictors[[1L]])[at], unclass(predictors[[2L]])[at], z[at], view)
    }
    sizes <- abs(as.vector(fit$residuals))
    longest <- if (length(y) <= 500L) seq_along(y) else order(sizes, decreasing = TRUE)[1:50]
    from <- project(as.vector(fit$fitted.values), longest)
    points <- project(y)
    graphics::segments(from$x, from$y, points$x[longest], points$y[longest],
      col = plot_colours[["fit"]]
    )
    draw_points(points$x, points$y, arguments, fit)
    # A dense cloud would hide the surface.
    if (length(y) > 500L) draw_mesh(lapply(steps, as.numeric), surface, view)
  }
}

draw_mesh <- function(steps, surface, view) {
  for (k in seq(1L, nrow(surface), 3L)) {
    along <- grDevices::trans3d(steps[[1L]], steps[[2L]][[k]], surface[, k], view)
    across <- grDevices::trans3d(steps[[1L]][[k]], steps[[2L]], surface[k, ], view)
    for (line in list(along, across)) graphics::lines(line, col = plot_colours[["caution"]])
  }
}

# The angle from which the surface rises away from the viewer, and so is not seen edge on.
open_view <- function(surface) {
  last <- nrow(surface)
  rises <- c(mean(surface[last, ] - surface[1L, ]), mean(surface[, last] - surface[, 1L])) >= 0
  c(215, 125, -55, 35)[[1L + isTRUE(rises[[1L]]) + 2L * isTRUE(rises[[2L]])]]
}
