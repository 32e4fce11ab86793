# The plots of residuals that have a panel for each predictor. See plot_makers().

# What the other columns leave of the response, against what they leave of one. Row i of
# X (X'WX)^-1 is proportional to the latter, so nothing is fitted again.
added_panels <- function(fit, rows, options) {
  basis <- fit_state(fit)$basis
  names <- names(fit$coefficients)[basis$kept]
  term <- c("", attr(fit$terms, "term.labels"))[terms_of_columns(fit)[basis$kept] + 1L]
  check_has_terms(fit)
  # A term stands for all its columns.
  asked <- unlist(lapply(options$terms, function(name) {
    own <- names[bare_names(term) == bare_names(name)]
    if (length(own) > 0L) own else name
  }))
  chosen <- match(chosen_predictors(names[nzchar(term)], asked), names)
  design <- select_columns(fitted_design(fit), basis$kept)
  shares <- cpp_row_coefficients(design, basis, rep(1, design$rows))
  variances <- cpp_unscaled_covariance(basis)$standard_errors^2
  lapply(chosen, function(j) {
    function(arguments) {
      slope <- fit$coefficients[[basis$kept[[j]]]]
      x <- rows$observed(shares[, j]) / variances[[j]]
      y <- slope * x + rows$observed(as.vector(fit$residuals))
      given_others <- function(name) sprintf(tr("%s | others"), shortened(bare_names(name)))
      open_axes(x, y, arguments, list(
        main = panel_title(tr("Added variable: %s"), names[[j]]), xlab = given_others(names[[j]]),
        ylab = given_others(linear_label(fit)), las = 0
      ))
      draw_points(x, y, arguments, fit, rows$used)
      draw_fitted_line(range(x), slope * range(x))
      # The rows that move this slope most, as by dfbeta()
      pull <- abs(x * rows$observed(as.vector(fit$residuals) * (fit$weights %||% 1)))
      scores <- replace(pull / (1 - rows$hat), rows$hat == 1, 0)
      name_points(x, y, scores, rows$names, options$id.n)
    }
  })
}

# The residuals added to the part of the fit that one predictor makes.
partial_panels <- function(fit, rows, options) {
  fit <- with_named_predictors(fit)
  parts <- additive_parts(fit, options$terms)
  design <- fitted_design(fit)
  lapply(parts, function(part) {
    function(arguments) {
      component <- term_component(fit, design, part$terms)
      across <- component_axis(fit, design, part, component)
      axis <- predictor_axis(rows$observed(across$x), across$has_levels)
      component <- rows$observed(component)
      residuals <- rows$observed(as.vector(fit$residuals))
      y <- component + residuals
      open_predictor_axes(axis, c(finite_range(y), range(component)), arguments, list(
        main = panel_title(tr("Partial residuals: %s"), part$name), xlab = across$label,
        ylab = tr("Component + residual")
      ))
      draw_points(axis$positions, y, arguments, fit, rows$used)
      if (is.null(axis$levels)) {
        trend <- running_mean(axis$positions, y)
        graphics::lines(trend$x, trend$y, lty = 2, lwd = 2, col = plot_colours[["caution"]])
        at <- order(axis$positions)[unique(round(seq(1, length(y), length.out = 2000L)))]
        draw_fitted_line(axis$positions[at], component[at])
      } else {
        draw_level_lines(component[match(seq_along(axis$levels), axis$codes)])
      }
      name_points(axis$positions, y, abs(residuals), rows$names, options$id.n)
    }
  })
}

# For each predictor that is in no interaction: its `name`, its `values` and its `terms`.
additive_parts <- function(fit, asked) {
  predictors <- plotted_predictors(fit)
  labels <- attr(fit$terms, "term.labels")
  owner <- labels
  is_of_one <- lengths(predictors$of_terms) == 1L
  owner[is_of_one] <- as.character(predictors$of_terms[is_of_one])
  interacting <- unique(unlist(predictors$of_terms[attr(fit$terms, "order") > 1L]))
  is_additive <- !vapply(predictors$of_terms, function(names) any(names %in% interacting), NA)
  estimated <- terms_of_columns(fit)[!is.na(fit$coefficients)]
  is_additive <- is_additive & seq_along(labels) %in% estimated
  if (!any(is_additive) || any(asked %in% interacting)) {
    stop_user(c(
      "A predictor in an interaction has no part of the fit to itself, so no partial residuals.",
      i = "For this model, try {.code which = \"effects\"}."
    ))
  }
  if (is.null(asked) && length(interacting) > 0L) {
    tell_user("There are no partial residuals for {.var {interacting}}, because of interactions.")
  }
  is_label <- asked %in% labels
  asked[is_label] <- owner[match(asked[is_label], labels)]
  lapply(chosen_predictors(unique(owner[is_additive]), asked), function(name) {
    list(name = name, values = predictors$values[[name]], terms = which(owner == name))
  })
}

# The sum of some terms in each row, centred as by predict(type = "terms").
term_component <- function(fit, design, terms) {
  columns <- which(terms_of_columns(fit) %in% terms & !is.na(fit$coefficients))
  zeros <- numeric(length(columns))
  sums <- cpp_predict(select_columns(design, columns), fit$coefficients[columns], zeros, zeros)
  if (design$intercept) sums - mean(sums) else sums
}

# A single column goes across as it is, so that the fit is a line. A curve needs the predictor.
component_axis <- function(fit, design, part, component) {
  columns <- which(terms_of_columns(fit) %in% part$terms)
  is_vector <- !is.null(part$values) && NCOL(part$values) == 1L
  has_levels <- is_vector && acts_as_factor(fit, part$name, part$values)
  is_column <- length(columns) == 1L && !(is_vector && !is.numeric(part$values))
  if (is_column && !has_levels) {
    x <- drop(cpp_design_matrix(select_columns(design, columns)))
    list(x = x, has_levels = FALSE, label = bare_names(design$names[[columns]]))
  } else if (is_vector) {
    list(x = part$values, has_levels = has_levels, label = bare_names(part$name))
  } else {
    list(x = component, has_levels = FALSE, label = tr("Component"))
  }
}

draw_level_lines <- function(heights) {
  at <- seq_along(heights)
  graphics::segments(at - 0.3, heights, at + 0.3, heights, col = plot_colours[["fit"]], lwd = 2)
}

predictors_panels <- function(fit, rows, options) {
  fit <- with_named_predictors(fit)
  predictors <- plotted_predictors(fit)
  values <- do.call(c, lapply(predictors$names, named_columns, predictors$values))
  lapply(chosen_predictors(names(values), options$terms), function(name) {
    function(arguments) {
      x <- values[[name]]
      axis <- predictor_axis(rows$observed(x), acts_as_factor(fit, name, x))
      open_predictor_axes(axis, rows$plain, arguments, list(
        main = panel_title(tr("Residuals: %s"), name), xlab = bare_names(name),
        ylab = residual_label(fit)
      ))
      graphics::abline(h = 0, lty = 2, col = plot_colours[["guide"]])
      draw_points(axis$positions, rows$plain, arguments, fit, rows$used)
      if (is.null(axis$levels)) {
        trend <- running_mean(axis$positions, rows$plain)
        draw_fitted_line(trend$x, trend$y)
      } else {
        draw_level_lines(tapply(rows$plain, axis$codes, mean))
      }
      name_points(axis$positions, rows$plain, abs(rows$plain), rows$names, options$id.n)
    }
  })
}

named_columns <- function(name, values) {
  x <- values[[name]]
  if (NCOL(x) == 1L) {
    return(setNames(list(x), name))
  }
  columns <- seq_len(ncol(x))
  setNames(lapply(columns, function(j) x[, j]), paste0(name, colnames(x) %||% columns))
}
