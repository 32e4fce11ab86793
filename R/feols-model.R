# The rows and variables of a fit with absorbed effects.

# The values of `weights` and `subset`, the `offset` as an expression or a vector, and the `info`
# that is printed of them. `arguments` is the frame that has them, and `env` the formula's.
row_arguments <- function(call, arguments, data, env) {
  rows <- list(info = character())
  for (name in intersect(c("subset", "offset", "weights"), names(call))) {
    code <- call[[name]]
    value <- tryCatch(get(name, arguments), error = function(error) {
      # As in lm(), it may be written in the columns of the data.
      if (any(all.vars(code) %in% names(data))) new_formula(NULL, code, env) else stop(error)
    })
    if (is.function(value) && is.name(code)) value <- new_formula(NULL, code, env)
    if (inherits(value, "formula")) {
      if (length(value) != 2L) stop_user("As a formula, {.arg {name}} must have no left side.")
      code <- value[[2L]]
      value <- if (name == "offset") code else formula_value(code, data, terms_environment(value))
    } else if (!is.null(value)) {
      check_variable_shape(value, name)
    }
    rows[[name]] <- value
    if (!is.null(value)) rows$info[[name]] <- deparse(code, 500L, nlines = 1L)
  }
  rows
}

formula_value <- function(code, data, env) {
  withCallingHandlers(
    eval(code, data, env),
    error = function(error) stop_variable_failed(code, error, data, env)
  )
}

# As the description in R/model.R, but the frame also has the absorbed variables, and the design has
# no intercept if there are any. It adds the `parts` of the formula, the `groups` of the factors,
# and how many rows were `removed` for each reason.
feols_model <- function(call, parts, data, rows, drop_singletons) {
  choose <- function(frame, subset, na.action) {
    without_idle_rows(finite_rows(frame, subset), parts$factors, drop_singletons)
  }
  extras <- rows[intersect(c("weights", "offset"), names(rows))]
  found <- describe_rows(parts$all, data, "na.omit", extras, rows$subset, choose)
  frame <- found$frame
  blueprint <- found$blueprint
  has_intercept <- attr(parts$terms, "intercept") == 1L
  blueprint$indicators <- lapply(parts$indicators, new_indicator, frame, has_intercept)
  design <- slopes_design(frame, parts$terms, blueprint, length(parts$factors) > 0L)
  if (!is.language(blueprint$offset)) blueprint["offset"] <- list(NULL)
  blueprint$is_offset_vector <- !is.null(rows$offset) && !is.language(rows$offset)
  plain <- intersect(frame_labels(parts$terms), names(frame))
  multipliers <- unlist(lapply(blueprint$indicators, function(indicator) indicator$labels[-1L]))
  blueprint$types <- variable_types(frame[union(plain, multipliers)], design$xlevels)
  blueprint$codings <- own_contrasts(design)
  model <- c(frame_outcome(frame), found$chosen[c("groups", "removed")], list(
    frame = frame, design = design, blueprint = blueprint, parts = parts,
    call = own_copy(call), info = rows$info, selection = row_selection(blueprint)
  ))
  if (is.matrix(model$y)) stop_needs_fixest(tr("several models"))
  check_numbers_as_text(list(design = design, frame = frame, terms = parts$all))
  model
}

frame_labels <- function(terms) vapply(variable_expressions(terms), expression_text, "")

# `frame` has the variables of `terms` among others, and in place of an i() those that it takes.
slopes_design <- function(frame, terms, blueprint, has_effects, contrasts = NULL) {
  indicators <- blueprint$indicators
  variables <- c(lapply(indicators, indicator_variable, frame), frame)[frame_labels(terms)]
  design <- frame_design(plain_frame(variables, .row_names_info(frame, 0L)), contrasts, terms)
  if (length(indicators) > 0L) design <- with_indicator_parts(design, indicators)
  if (has_effects) {
    for (field in c("terms", "names", "assign")) design[[field]] <- design[[field]][-1L]
    design$intercept <- FALSE
  }
  design
}

# The predictors of the rows that were fitted, as they are.
feols_design <- function(fit) {
  state <- fit_state(fit)
  contrasts <- with_codings(fit[["contrasts"]], state$blueprint)
  slopes_design(fit$model, fit$terms, state$blueprint, length(state$groups) > 0L, contrasts)
}

# As fixest records it: the index that gives the fitted rows of the data.
row_selection <- function(blueprint) {
  positions <- blueprint$positions
  if (is.null(positions)) {
    list()
  } else if (is.null(blueprint$subset)) {
    list(obsRemoved = -seq_len(blueprint$rows)[-positions])
  } else {
    list(subset = positions)
  }
}

# As own_rows(), with an infinite value taken for a missing one.
finite_rows <- function(frame, subset) {
  tryCatch(own_rows(frame, subset, "na.omit"), lmkit_infinite_value = function(error) {
    for (j in scan_frame(frame)$infinite) frame[[j]][is.infinite(frame[[j]])] <- NA
    own_rows(frame, subset, "na.omit")
  })
}

# Leaves out the rows without weight and the singletons, and adds the `groups` of the rest.
without_idle_rows <- function(chosen, factors, drop_singletons) {
  frame <- chosen$frame
  weights <- frame_weights(frame)
  weightless <- if (min(weights, 1) == 0) which(weights == 0)
  groups <- factor_groups(frame, factors)
  idle <- if (drop_singletons && length(groups) > 0L) {
    cpp_idle_rows(groups, if (!is.null(weightless)) as.double(weights))
  } else {
    weightless
  }
  chosen$removed <- c(
    incomplete = length(attr(frame, "na.action")), weightless = length(weightless),
    singletons = length(idle) - length(weightless)
  )
  if (length(idle) == row_count(frame)) stop_only_singletons(names(factors))
  if (length(idle) > 0L) {
    chosen$positions <- (chosen$positions %||% seq_len(row_count(frame)))[-idle]
    chosen$frame <- with_used_levels(omit_rows(frame, idle))
    groups <- factor_groups(chosen$frame, factors)
  }
  attr(chosen$frame, "na.action") <- NULL
  c(chosen, list(groups = groups))
}

factor_groups <- function(frame, factors) {
  labels <- unique(unlist(factors))
  groups <- lapply(setNames(labels, labels), function(label) {
    x <- .subset2(frame, label)
    if (NCOL(x) != 1L) stop_user("{.var {label}} has several columns, so it cannot be absorbed.")
    group_codes(x)
  })
  lapply(factors, function(labels) Reduce(cross_groups, groups[labels]))
}

stop_only_singletons <- function(factors) {
  stop_user(c(
    "The effects of {.var {factors}} fit every row exactly, so no row is left for the slopes.",
    i = "Absorb only factors that have several rows in a level."
  ))
}

note_removed_rows <- function(removed) {
  if (any(removed > 0L)) {
    tell_user(c(
      "Rows that are left out of the fit: {sum(removed)}.",
      `*` = if (removed[[1L]] > 0L) "With a missing or infinite value: {removed[[1]]}.",
      `*` = if (removed[[2L]] > 0L) "With a weight of 0: {removed[[2]]}.",
      `*` = if (removed[[3L]] > 0L) "Alone in a level of an absorbed factor: {removed[[3]]}."
    ), class = "lmkit_removed_rows")
  }
}
