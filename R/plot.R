#' Plot a model and its checks
#'
#' `lk_plot()` draws the plots by which a linear model is checked and shown, in base graphics and
#' with colours that colour-blind readers can tell apart.
#'
#' @details
#' | `which` | Shows |
#' |---|---|
#' | `"residuals"` | Residuals against fitted values, with their running mean |
#' | `"qq"` | Standardised residuals against normal quantiles, with a pointwise band |
#' | `"influence"` | Standardised residuals against leverage, with Cook's distances 0.5 and 1 |
#' | `"vif"` | The values of [lk_vif()] and their bands |
#' | `"coefficients"` | The coefficients but the intercept, with confidence intervals |
#' | `"fit"` | For one predictor: the data, the fitted line or curve and its confidence band |
#' | `"plane"` | For two numeric predictors: the fitted surface, the data and their residuals |
#'
#' Above 5000 rows, points that would cover each other are drawn once, and darker. A point that
#' stands apart is always drawn. Above 500 rows, the plane shows only the 50 largest residuals.
#'
#' Several plots share one page. A single plot takes the next place in the current layout, and can
#' be added to. Graphical parameters are left as they were.
#'
#' @param fit An [lk_lm()] or [lm()] fit. Fits from [lk_lad()] and [lk_gls()] have all the plots but
#'   `"influence"` and `"vif"`.
#' @param which A character vector of the plots to draw. The default is the first three, and
#'   `"vif"` if the model has several terms.
#' @param level A number between 0 and 1: the level of the bands and intervals.
#' @param id.n A number: how many of the most extreme rows to name.
#' @param ... Graphical arguments, such as `main`, `xlab`, `ylim`, `pch` and `cex`. `col`, `bg`,
#'   `pch` and `cex` may have a value for each row. `"plane"` takes those of [persp()], such as
#'   `theta` and `phi`.
#' @inheritParams lk_explain
#' @return `fit`, invisibly.
#' @seealso [lk_diagnose()]
#' @examples
#' fit <- lk_lm(profit ~ advertisement + price, data = sale)
#' lk_plot(fit)
#' lk_plot(fit, "plane", theta = 50)
#' lk_plot(lk_lm(dist ~ poly(speed, 2), data = cars), "fit", main = "Stopping distance")
#' @export
lk_plot <- function(fit, which = NULL, level = 0.95, id.n = 3, ..., language = NULL) {
  local_language(language)
  check_level(level)
  check_number(id.n, min = 0)
  arguments <- check_graphical(list(...))
  model <- if (inherits(fit, "lk_remedy")) fit else as_lk_lm(fit, env = parent.frame())
  which <- chosen_plots(model, which)
  # All that can fail comes before the page is touched.
  rows <- if (any(which %in% c("residuals", "qq", "influence"))) plotted_rows(model)
  options <- list(level = level, id.n = id.n)
  panels <- lapply(plot_makers()[which], function(make) make(model, rows, options))
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush(), add = TRUE)
  if (length(panels) > 1L) {
    old <- graphics::par(c("mfrow", "cex", "mex", "mar", "mgp", "xlog", "ylog", coordinate_pars))
    on.exit(graphics::par(old), add = TRUE)
    columns <- ceiling(sqrt(length(panels)))
    graphics::par(
      mfrow = c(ceiling(length(panels) / columns), columns), mar = c(3.4, 3.4, 2.4, 1.4),
      mgp = c(2.1, 0.7, 0)
    )
  }
  for (draw in panels) draw(arguments)
  invisible(fit)
}

coordinate_pars <- c("usr", "xaxp", "yaxp")

# Each takes the fit, plotted_rows() and the options, and returns a function that draws.
plot_makers <- function() {
  list(
    residuals = residuals_panel, qq = qq_panel, influence = influence_panel, vif = vif_panel,
    coefficients = coefficients_panel, fit = fit_panel, plane = plane_panel
  )
}

chosen_plots <- function(fit, which) {
  is_remedy <- inherits(fit, "lk_remedy")
  choices <- setdiff(names(plot_makers()), if (is_remedy) c("influence", "vif"))
  if (is.null(which)) {
    has_several <- length(attr(fit$terms, "term.labels")) > 1L
    return(intersect(c("residuals", "qq", "influence", if (has_several) "vif"), choices))
  }
  if (length(which) == 0L) which <- NA
  unique(vapply(which, match_choice, "", choices, "which", USE.NAMES = FALSE))
}

graphical_arguments <- c(
  "main", "sub", "xlab", "ylab", "zlab", "xlim", "ylim", "zlim", "log", "asp", "axes",
  "frame.plot", "adj", "ann", "bty", "family", "fg", "lab", "las", "lty", "lwd", "mgp", "tck",
  "tcl", "xpd", outer(c("x", "y"), c("axp", "axs", "axt"), paste0),
  outer(c("cex", "col", "font"), c("", ".axis", ".lab", ".main", ".sub"), paste0)
)

check_graphical <- function(arguments) {
  known <- c(graphical_arguments, point_arguments, persp_arguments)
  for (name in if (length(arguments) > 0L) setdiff(rlang::names2(arguments), known)) {
    stop_unknown_argument(name, c("which", "level", "id.n", known), c(conf.level = "level"))
  }
  arguments
}

plotted_rows <- function(fit) {
  if (inherits(fit, "lk_lm")) {
    rows <- observation_measures(fit)
    rows$plain <- rows$residuals * fit_state(fit)$solutions[[1L]]$residual_norm
  } else {
    used <- which(rep_len(fit$weights %||% 1, length(fit$residuals)) > 0)
    plain <- as.vector(fit$normalized %||% (fit$residuals * (fit$weights %||% 1)))[used]
    # A LAD fit's own spread is the median residual, apart from those that are 0 by construction.
    spread <- if (inherits(fit, "lk_lad")) mad(plain[plain != 0], center = 0) else 1
    rows <- list(
      used = used, observed = function(values) values[used], plain = plain,
      standard = plain / spread, names = function(positions) names(fit$residuals)[used[positions]]
    )
  }
  rows$fitted <- as.vector(rows$observed(fit$fitted.values))
  rows
}

#' @export
plot.lk_remedy <- function(x, ...) lk_plot(x, ...)
