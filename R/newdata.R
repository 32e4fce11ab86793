# New data in the form of the data that a model was fitted to.

# A list of the design and offset of the complete rows, the names of all rows, and the positions
# of the incomplete ones among them.
newdata_rows <- function(fit, newdata, na.action = na.pass) {
  newdata <- as_newdata(newdata)
  terms <- delete.response(fit$terms)
  check_newdata_is_used(fit, terms, newdata)
  frame <- evaluate_frame(list(offset = fit$call$offset), terms, newdata)
  check_newdata_frame(fit, frame, newdata)
  frame <- conform_frame(frame, fit)

  incomplete <- scan_frame(frame)$incomplete
  action <- na_action_name(na.action)
  if (length(incomplete) > 0L && !action %in% "na.pass") {
    if (action %in% "na.fail") stop_missing_value(frame, incomplete[[1L]])
    frame <- apply_own_action(frame, na.action)
    incomplete <- scan_frame(frame)$incomplete
  }
  names <- as.character(attr(frame, "row.names"))
  if (length(incomplete) > 0L) frame <- omit_rows(frame, incomplete)
  list(
    design = frame_design(frame, fit$contrasts, terms), offset = frame_offset(frame),
    names = names, incomplete = incomplete
  )
}

as_newdata <- function(newdata) {
  if (!is.list(newdata) && !is.environment(newdata) && !is.object(newdata)) {
    stop_user(c(
      "{.arg newdata} must be a data frame, not {.cls {class(newdata)}}.",
      i = "Make one with {.fn data.frame}, with a column for each predictor."
    ))
  }
  as_model_data(newdata)
}

# A variable that is missing from the new data would silently be taken from elsewhere.
check_newdata_is_used <- function(fit, terms, newdata) {
  variables <- attr(terms, "variables")
  given <- names(newdata)
  if (!has_calls(variables) && is.null(fit$call$offset) && all(all.vars(variables) %in% given)) {
    return(invisible())
  }
  expressions <- c(as.list(variables)[-1L], fit$call$offset)
  needed <- lapply(expressions, variable_names)
  used <- unlist(needed)
  absent <- used[used %in% fit_state(fit)$data_names & !used %in% given]
  is_ignored <- !vapply(needed, function(names) any(names %in% given), NA)
  for (expression in expressions[is_ignored]) {
    if (!any(all.names(expression) %in% c("$", "[[", "["))) next
    stop_user(c(
      "{.code {deparse1(expression)}} cannot be taken from {.arg newdata}.",
      i = "Fit the model with plain column names and {.arg data}, as in {.code y ~ x, data = d}."
    ))
  }
  if (length(absent) == 0L && all(is_ignored)) absent <- used
  if (length(absent) > 0L) stop_absent_column(absent[[1L]], setdiff(given, used))
}

stop_absent_column <- function(name, others) {
  near <- nearest_name(name, others)
  stop_user(c(
    "{.arg newdata} has no column {.var {name}}.",
    i = if (!is.null(near)) "It has {.var {near}}. Is that the one?",
    i = if (is.null(near)) "It needs a column for each variable of the model, with the same name."
  ))
}

check_newdata_frame <- function(fit, frame, newdata) {
  if (is.data.frame(newdata) && .row_names_info(frame, 2L) != .row_names_info(newdata, 2L)) {
    stop_absent_column(names(frame)[[1L]], names(newdata))
  }
  frozen <- attr(attr(frame, "terms"), "predvars")
  whole <- if (has_calls(frozen)) names(frame)[which(vapply(frozen, needs_whole_data, NA)) - 1L]
  if (!is.null(fit$call$offset) && !is_rowwise_offset(fit, newdata)) whole <- c(whole, "(offset)")
  for (name in whole) {
    # On the very data that was fitted, the values are right.
    if (same_values(frame[[name]], fit$model[[name]])) next
    stop_user(c(
      "{.var {name}} depends on all the rows, so it cannot be computed for new data.",
      i = "Compute it as a column of the data, and fit the model to that column."
    ))
  }
}

# The offset argument is no term, so nothing in it has been frozen.
is_rowwise_offset <- function(fit, newdata) {
  offset <- fit$call$offset
  if (is_plainly_rowwise(offset)) {
    return(TRUE)
  }
  terms <- terms(as.formula(call("~", call("I", offset)), environment(fit$terms)))
  sample <- training_data(terms, newdata)
  identical(freeze_summaries(offset, sample), offset) && is_rowwise(offset, sample)
}

# Numbers that were fitted as numbers are right as they are.
conform_frame <- function(frame, fit) {
  classes <- attr(attr(frame, "terms"), "dataClasses")
  fitted <- attr(fit$terms, "dataClasses")[names(classes)]
  columns <- unclass(frame)
  for (j in seq_along(classes)[classes != "numeric" | !fitted %in% "numeric"]) {
    columns[[j]] <- conform_variable(columns[[j]], names(classes)[[j]], fit)
  }
  `class<-`(columns, "data.frame")
}

conform_variable <- function(x, name, fit) {
  levels <- fit$xlevels[[name]]
  if (!is.null(levels)) {
    return(conform_levels(x, name, levels))
  }
  fitted <- (fit$model %||% attr(fit, "lmkit")$prototype)[[name]]
  kind <- attr(fit$terms, "dataClasses")[[name]]
  if (is.logical(x) && kind != "logical" && all(is.na(x))) {
    return(matrix(NA_real_, NROW(x), NCOL(fitted)))
  }
  if (inherits(x, "difftime") && inherits(fitted, "difftime")) units(x) <- units(fitted)
  given <- variable_kind(x)
  expected <- if (is.null(fitted)) sub("^nmatrix[.]1$", "numeric", kind) else variable_kind(fitted)
  if (given != expected && !(expected == "other" && is.object(x))) {
    stop_user(c(
      "{.var {name}} was fitted as {.cls {expected}}, but {.arg newdata} has {.cls {given}}.",
      i = "Convert it to the type that it has in the data."
    ))
  }
  x
}

variable_kind <- function(x) {
  if (is.numeric(x) && is.null(attributes(x))) {
    return("numeric")
  }
  kind <- c(class(x)[class(x) %in% c("Date", "POSIXct", "difftime")], .MFclass(x))[[1L]]
  if (kind == "nmatrix.1") "numeric" else kind
}

# Levels are matched by their labels, whatever type the new values have.
conform_levels <- function(x, name, levels) {
  codes <- if (is.factor(x)) match(levels(x), levels)[x] else match(as.character(x), levels)
  if (anyNA(codes)) {
    unknown <- unique(as.character(x[is.na(codes) & !is.na(x)]))
    if (length(unknown) > 0L) {
      stop_user(c(
        "{.var {name}} has the new level {.val {unknown}}, which the model knows nothing about.",
        i = "Its levels are {.val {levels}}."
      ))
    }
  }
  `attributes<-`(codes, list(levels = levels, class = "factor"))
}
