# emmeans makes its grid from the data. A fit from pieces gives it rows that lead to the same grid.

#' @exportS3Method emmeans::recover_data
recover_data.lk_biglm <- function(object, data = NULL, ...) {
  terms <- stats::delete.response(object$terms)
  if (!is.null(data)) {
    frame <- if (!is.null(attr(terms, "offset"))) model.frame(terms, data)
    return(emmeans::recover_data(object$call, terms, NULL, data = data, frame = frame, ...))
  }
  data <- typical_rows(intersect(all.vars(terms), fit_blueprint(object)$variables), object)
  if (is.null(data) || grid_needs_rows() || !is.null(attr(terms, "offset"))) {
    return(tr("This grid needs the rows, which lk_biglm() does not keep. Give some as `data`."))
  }
  data <- emmeans::recover_data(object$call, terms, NULL, data = data, ...)
  structure(data, misc = list(postGridHook = without_cell_weights))
}

# Only the arguments of the calling ref_grid() show what it will ask of the data.
grid_needs_rows <- function() {
  defaults <- list(cov.reduce = mean, cov.keep = "2", wt.nuis = "equal", counterfactuals = NULL)
  for (name in names(defaults)) {
    value <- quietly(dynGet(name))
    if (!is.null(value) && !identical(value, defaults[[name]])) {
      return(TRUE)
    }
  }
  FALSE
}

without_cell_weights <- function(grid, ...) {
  grid@grid$.wgt. <- NULL
  grid
}

#' @exportS3Method emmeans::emm_basis
emm_basis.lk_biglm <- function(object, trms, xlev, grid, misc = NULL, ...) {
  state <- fit_state(object)
  pivot <- c(state$basis$kept, state$basis$aliased)
  object$qr <- qr(cpp_unshifted(state$triangle)[, pivot, drop = FALSE], tol = 0)
  object$qr[c("pivot", "rank")] <- list(pivot, object$rank)
  colnames(object$qr$qr) <- state$names[pivot]
  basis <- lm_method("emmeans", "emm_basis")(object, trms, xlev, grid, ...)
  basis$misc$postGridHook <- misc$postGridHook
  basis
}

# Rows with the levels and the means of the columns `names`, or NULL if the fit does not know those.
# The levels are crossed, so that no factor seems nested in another.
typical_rows <- function(names, fit) {
  columns <- lapply(setNames(names, names), typical_values, fit)
  levels <- Filter(length, lapply(columns, `[[`, "levels"))
  if (any(lengths(columns) == 0L) || prod(lengths(levels)) > max_typical_cells) {
    return(NULL)
  }
  numbers <- Filter(length, lapply(columns, `[[`, "numbers"))
  rows <- expand.grid(c(levels, list(.copy = 1:6)), stringsAsFactors = FALSE)
  rows[names(numbers)] <- lapply(numbers, function(x) rep_len(x, 6L)[rows$.copy])
  rows
}

max_typical_cells <- 1e5

# The `levels` of a column, or `numbers`: its only two values, or three about its mean.
typical_values <- function(name, fit) {
  state <- fit_state(fit)
  uses <- Filter(function(code) name %in% all.vars(code), variable_expressions(fit$terms))
  prototypes <- .subset(state$prototype, vapply(uses, expression_text, ""))
  has_levels <- vapply(prototypes, is.factor, NA)
  labels <- names(which(has_levels & vapply(uses, keeps_labels, NA)))
  values <- state$total$margins[[name]]$values
  if (length(labels) > 0L) {
    examples <- bind_examples(state$total$examples[[labels[[1L]]]])
    list(levels = unique(decoded_values(examples[[name]])))
  } else if (is.logical(prototypes[[name]])) {
    list(levels = c(FALSE, TRUE))
  } else if (!any(has_levels) && length(values) > 2L) {
    list(numbers = column_mean(name, state$total) + c(-1, 0, 1) * diff(range(values)) / 2)
  } else if (!any(has_levels) && length(values) > 0L) {
    list(numbers = values)
  }
}

keeps_labels <- function(code) {
  is.name(if (rlang::is_call(code, c("factor", "as.factor", "ordered"))) code[[2L]] else code)
}
