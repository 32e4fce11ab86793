# New data in the form of the data that a model was fitted to. A formula finds its variables in
# them, and a table its columns; from there on the path is the same.

# A list of the `design` and `offset` of the complete rows, the `names` of all rows, and the
# positions of the `incomplete` ones among them. `fit` has `terms`, `contrasts` and a blueprint.
newdata_rows <- function(fit, newdata, na.action = na.pass) {
  blueprint <- fit_blueprint(fit)
  frame <- newdata_frame(fit, blueprint, as_newdata(newdata))
  rows <- complete_rows(conform_variables(frame, blueprint$types, "newdata"), na.action)
  contrasts <- with_codings(.subset2(fit, "contrasts"), blueprint)
  contrasts <- contrasts[names(contrasts) %in% names(frame)]
  c(rows, list(design = frame_design(rows$frame, contrasts), offset = frame_offset(rows$frame)))
}

# As newdata_rows(), for the `layout` of R/model-table.R. The design has the model's `columns`,
# which include those that are `needed`: of a wide data frame, a lasso needs few. A missing number
# is left to the arithmetic, in which a coefficient of 0 passes over it.
newx_rows <- function(layout, x, needed) {
  if (is.numeric(x) && is.null(dim(x))) x <- if (length(layout$names) == 1L) matrix(x) else t(x)
  x <- as_predictor_table(x, "newx")
  if (!is.data.frame(x) || is.null(layout$codings)) {
    is_named <- !is.null(layout$given) || !is.null(layout$fit)
    assign <- seq_along(layout$names)
    layout <- list(names = layout$names, given = if (is_named) layout$names, assign = assign)
  }
  rows <- list(names = rownames(x), columns = seq_along(layout$names))
  x <- match_columns(x, layout$given, max(layout$assign))
  if (!is.data.frame(x)) {
    if (is.matrix(x) && !is.double(x)) storage.mode(x) <- "double"
    return(c(rows, list(design = table_design(x, layout))))
  }
  if (length(layout$types) > 0L || is.null(names(x))) names(x) <- table_labels(x, layout$given)
  x <- conform_variables(x, layout$types, "newx", as_doubles = TRUE)
  is_read <- replace(logical(length(x)), layout$assign[needed], TRUE)
  rows$columns <- which(is_read[layout$assign])
  part <- list(codings = layout$codings[is_read], given = names(x)[is_read])
  x <- plain_frame(.subset(x, is_read), .row_names_info(x, 0L))
  rows$incomplete <- scan_frame(x[which(lengths(part$codings) > 0L)])$incomplete
  if (length(rows$incomplete) > 0L) x <- omit_rows(x, rows$incomplete)
  c(rows, list(design = table_design(x, part)))
}

as_newdata <- function(newdata) {
  if (!is.list(newdata) && !is.environment(newdata) && !is.object(newdata)) {
    stop_user(c(
      "{.arg newdata} must be a data frame, not {.cls {class(newdata)}}.",
      i = "Make one with {.fn data.frame}, with a column for each predictor."
    ))
  }
  if (is.environment(newdata)) as.list(newdata) else as_model_data(newdata)
}

newdata_frame <- function(fit, blueprint, newdata) {
  terms <- predictor_terms(.subset2(fit, "terms"))
  extras <- if (!is.null(blueprint$offset)) list(offset = newdata_offset(blueprint, terms, newdata))
  expressions <- c(as.vector(attr(terms, "predvars"), "list")[-1L], extras)
  data <- newdata_inputs(fit, blueprint, expressions, newdata)
  if (length(blueprint$packages) > 0L) {
    environment(terms) <- workspace_environment(blueprint, new.env(parent = environment(terms)))
    old <- options(blueprint$options)
    on.exit(options(old))
  }
  frame <- evaluate_frame(terms, data, extras)$frame
  if (is.data.frame(newdata) && row_count(frame) != row_count(newdata)) {
    stop_absent_column(names(frame)[[1L]], newdata)
  }
  for (j in which(vapply(expressions, is.call, NA))) {
    check_variable_keeps_meaning(names(frame)[[j]], expressions[[j]], frame, fit, blueprint)
  }
  frame
}

# An offset that could not be tried on the data is tried on the new rows, taken twice so that a
# summary of them shows.
newdata_offset <- function(blueprint, terms, newdata) {
  offset <- blueprint$offset
  if (!isTRUE(blueprint$is_bare) || !needs_whole_data(offset) || !is.data.frame(newdata)) {
    return(offset)
  }
  twice <- frame_rows(newdata, rep(seq_len(row_count(newdata)), 2L))
  sample <- list(columns = c(twice), rows = row_count(twice), env = terms_environment(terms))
  is_rowwise <- identical(without_summaries(offset[[3L]], sample, prepared = FALSE), offset[[3L]])
  if (is_rowwise) offset[[3L]] else offset
}

# The columns of `newdata` that the frozen `expressions` use, and for a row variable that came from
# the workspace the values that were fitted. Nothing else may come from elsewhere.
newdata_inputs <- function(fit, blueprint, expressions, newdata) {
  needed <- lapply(expressions, unbound_names)
  constants <- setdiff(names(blueprint$packages), blueprint$variables)
  used <- setdiff(unlist(needed, use.names = FALSE), constants)
  given <- used[used %in% names(newdata)]
  is_read <- names(newdata) %in% given
  if (any(vapply(expressions, reads_by_text, NA))) is_read <- !names(newdata) %in% constants
  data <- .subset(newdata, is_read)
  for (name in intersect(given, names(blueprint$input_types))) {
    data[[name]] <- conform_input(data[[name]], name, blueprint$input_types[[name]])
  }
  if (length(given) < length(used)) {
    known <- c(given, if (length(given) > 0L) setdiff(blueprint$variables, blueprint$columns))
    check_fields_are_given(expressions[!vapply(needed, function(x) any(x %in% known), NA)])
    absent <- setdiff(used, given)
    if (length(given) > 0L) absent <- intersect(absent, blueprint$variables)
    fitted <- blueprint$workspace %||% c(fit[["model"]], blueprint$inputs)
    for (name in absent) {
      is_usable <- !name %in% blueprint$columns && length(given) > 0L &&
        !is.null(fitted[[name]]) && NROW(fitted[[name]]) == NROW(data[[given[[1L]]]])
      if (!is_usable) stop_absent_column(name, newdata, used)
      data[[name]] <- fitted[[name]]
    }
  }
  if (is.data.frame(newdata)) plain_frame(data, .row_names_info(newdata, 0L)) else data
}

unbound_names <- function(expression) {
  if (is.name(expression)) {
    return(as.character(expression))
  }
  if (needs_whole_data(expression)) expression <- expression[[3L]]
  if (!is_bound(expression)) {
    return(variable_names(expression))
  }
  setdiff(variable_names(expression[[3L]]), names(expression[[2L]]))
}

# `expressions` use no column of the new data.
check_fields_are_given <- function(expressions) {
  for (expression in expressions) {
    if (needs_whole_data(expression)) expression <- expression[[3L]]
    if (is_bound(expression) || !any(all.names(expression) %in% c("$", "[[", "["))) next
    stop_user(c(
      "{.code {deparse1(expression)}} cannot be taken from {.arg newdata}.",
      i = "Fit the model with plain column names and {.arg data}, as in {.code y ~ x, data = d}."
    ))
  }
}

stop_absent_column <- function(name, newdata, used = NULL) {
  check_data_was_read_well(name, newdata)
  near <- nearest_name(name, valid_text(setdiff(as.character(names(newdata)), used)))
  stop_user(c(
    "{.arg newdata} has no column {.var {name}}.",
    i = if (!is.null(near)) "It has {.var {near}}. Is that the one?",
    i = if (is.null(near)) "It needs a column for each variable of the model, with the same name."
  ))
}

check_variable_keeps_meaning <- function(name, expression, frame, fit, blueprint) {
  probe <- blueprint$probes[[name]]
  env <- environment(attr(frame, "terms"))
  again <- if (!is.null(probe)) evaluate_quietly(expression, probe$columns, env)
  if (!same_values(again, probe$value)) {
    stop_user(c(
      "{.var {name}} no longer gives the values that were fitted.",
      i = "Compute it as a column of the data, and fit the model to that column."
    ))
  }
  if (!needs_whole_data(expression)) {
    return(invisible())
  }
  # On the very data that was fitted, the values are right.
  values <- frame[[name]]
  has_all_rows <- !is.null(blueprint$positions) && NROW(values) == blueprint$rows
  if (has_all_rows) values <- take_rows(values, blueprint$positions)
  if (!same_values(values, fit[["model"]][[name]])) {
    stop_user(c(
      "{.var {name}} depends on all the rows, so it cannot be computed for new data.",
      i = "Compute it as a column of the data, and fit the model to that column."
    ))
  }
}

# The `frame` of the complete rows, the `names` of all, and the positions of the `incomplete` ones.
complete_rows <- function(frame, na.action) {
  incomplete <- scan_frame(frame)$incomplete
  action <- na_action_name(na.action)
  if (length(incomplete) > 0L && !action %in% "na.pass") {
    if (action %in% "na.fail") stop_missing_value(frame, incomplete[[1L]])
    frame <- apply_own_action(frame, na.action)
    incomplete <- scan_frame(frame)$incomplete
  }
  list(
    frame = if (length(incomplete) > 0L) omit_rows(frame, incomplete) else frame,
    names = as.character(attr(frame, "row.names")), incomplete = incomplete
  )
}

# Puts the incomplete rows back, as NA, and names the rows.
with_all_rows <- function(values, rows) {
  if (length(rows$incomplete) > 0L) {
    position <- rep(NA_integer_, length(rows$names))
    position[-rows$incomplete] <- seq_len(NROW(values))
    values <- take_rows(values, position)
  }
  if (is.matrix(values)) rownames(values) <- rows$names else names(values) <- rows$names
  values
}

# Columns are matched by name where both sides have names.
match_columns <- function(x, names, count) {
  given <- colnames(x)
  if (is.null(names) || is.null(given) || identical(names, given)) {
    if (ncol(x) != count) stop_user("{.arg newx} must have {count} column{?s}, not {ncol(x)}.")
    return(x)
  }
  at <- match(names, given)
  if (anyNA(at)) {
    stop_user(c(
      "{.arg newx} has no column {.var {names[is.na(at)][[1L]]}}.",
      i = "Columns are matched by name. To match them by position, remove the names."
    ))
  }
  if (max(tabulate(at)) > 1L || any(given[-at] %in% names)) {
    stop_user("The column names are not unique, so {.arg newx} must have them in the same order.")
  }
  if (!is.data.frame(x)) {
    return(x[, at, drop = FALSE])
  }
  plain_frame(.subset(x, at), .row_names_info(x, 0L))
}
