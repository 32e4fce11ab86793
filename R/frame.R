# From a formula and data to a model frame with complete, finite rows. R's terms() gives the
# formula its meaning, and the result is the frame that model.frame() would make.

# `call` is the user's matched call, from which subset, weights and offset are taken unevaluated.
# `data` may be NULL. `env` is the caller's environment, for a formula given as text.
model_frame <- function(call, formula, data, na.action, env) {
  if (is.data.frame(formula) && is.null(data)) {
    data <- formula
    if (!is.null(attr(data, "terms"))) {
      return(clean_frame(data, na.action))
    }
  }
  formula <- as_model_formula(formula, env)
  data <- as_model_data(data)
  frame <- evaluate_frame(call, formula, data)
  variables <- attr(attr(frame, "terms"), "variables")
  if (has_calls(variables)) attr(frame, "terms") <- freeze_terms(attr(frame, "terms"), data)
  frame <- clean_frame(frame, na.action)
  # data.table changes columns in place, and a frame shares its columns with the data.
  if (inherits(data, "data.table")) rlang::duplicate(frame) else frame
}

default_na_action <- function(data) {
  action <- attr(data, "na.action")
  if (is.null(action) || mode(action) == "numeric") getOption("na.action", "na.fail") else action
}

as_model_formula <- function(formula, env) {
  if (!inherits(formula, "formula")) {
    formula <- tryCatch(as.formula(formula, env), error = function(error) NULL)
  }
  if (length(formula) != 3L) {
    stop_user(c(
      "{.arg formula} must be a formula with a response on its left.",
      i = "For example: {.code y ~ x1 + x2}."
    ))
  }
  formula
}

as_model_data <- function(data) {
  if (is.data.frame(data) || is.environment(data) || is.null(data)) {
    return(data)
  }
  if (is.function(data) || (!is.list(data) && !is.object(data))) {
    stop_user(c(
      "{.arg data} must be a data frame, not {.cls {class(data)}}.",
      i = if (is.matrix(data)) "Convert it with {.fn as.data.frame}.",
      i = if (is.function(data)) "That name belongs to a function. Has the data been read in?"
    ))
  }
  if (is.object(data)) as.data.frame(data) else data
}

# As model.frame() with `na.action = NULL`, which on small data takes longer than the whole fit.
evaluate_frame <- function(call, formula, data) {
  terms <- if (inherits(formula, "terms")) formula else terms.formula(formula, data = data)
  variables <- attr(terms, "variables")
  frozen <- attr(terms, "predvars")
  extras <- list(`(weights)` = call[["weights"]], `(offset)` = call[["offset"]], call[["subset"]])
  expressions <- c(as.vector(frozen %||% variables, "list")[-1L], extras)
  frame <- withCallingHandlers(
    lapply(expressions, eval, data, environment(terms)),
    error = function(error) explain_frame_error(error, expressions, data, environment(terms))
  )
  subset <- frame[[length(frame)]]
  predvars <- variables
  if (has_calls(variables)) {
    labels <- vapply(variables, deparse1, "")[-1L]
    for (j in if (is.null(frozen)) seq_along(labels)) {
      predvars[[j + 1L]] <- makepredictcall(frame[[j]], variables[[j + 1L]])
    }
  } else {
    labels <- all.names(variables)[-1L]
  }
  names(frame)[seq_along(labels)] <- labels
  frame <- frame[c(
    rep.int(TRUE, length(labels)), !is.null(frame[["(weights)"]]), !is.null(frame[["(offset)"]]),
    FALSE
  )]
  frame <- new_frame(frame, data, has_response = attr(terms, "response") > 0L)
  if (!is.null(subset)) frame <- subset_frame(frame, subset)
  attr(terms, "predvars") <- frozen %||% predvars
  attr(frame, "terms") <- `attr<-`(terms, "dataClasses", vapply(frame, .MFclass, ""))
  frame
}

new_frame <- function(columns, data, has_response) {
  rows <- if (length(columns) > 0L) NROW(columns[[1L]]) else .row_names_info(data, 2L)
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    if (is.atomic(x) && length(x) == rows && !is.null(x)) next
    labels <- names(columns)
    check_variable_shape(x, labels[[j]], columns[[1L]], labels[[1L]], names(data))
  }
  row_names <- if (.row_names_info(data, 2L) == rows) .row_names_info(data, 0L)
  if (has_response && !is.data.frame(data)) {
    row_names <- if (is.matrix(columns[[1L]])) rownames(columns[[1L]]) else names(columns[[1L]])
  }
  attributes(columns) <- list(
    names = as.character(names(columns)), row.names = row_names %||% .set_row_names(rows),
    class = "data.frame"
  )
  columns
}

subset_frame <- function(frame, subset) {
  if (is.logical(subset) && nrow(frame) %% max(length(subset), 1L) != 0L) {
    check_variable_shape(subset, "subset", frame[[1L]], names(frame)[[1L]])
  }
  frame[subset, , drop = FALSE]
}

clean_frame <- function(frame, na.action) {
  frame <- complete_frame(frame, na.action)
  for (j in seq_along(frame)) {
    x <- .subset2(frame, j)
    if (!is.object(x)) next
    if (inherits(x, "ts")) tsp(frame[[j]]) <- NULL
    if (inherits(x, "factor") && any(tabulate(x, length(attr(x, "levels"))) == 0L)) {
      frame[[j]] <- drop_unused_levels(x, names(frame)[[j]])
    }
  }
  frame
}

complete_frame <- function(frame, na.action) {
  scan <- scan_frame(frame)
  action <- na_action_name(na.action)
  if (is.na(action)) {
    whole <- frame
    frame <- match.fun(na.action)(frame)
    if (identical(names(frame), names(whole))) frame[] <- Map(keep_attributes, frame, whole)
    scan <- scan_frame(frame)
  } else if (length(scan$incomplete) > 0L && action %in% c("na.omit", "na.exclude")) {
    if (length(scan$incomplete) == nrow(frame)) stop_no_complete_row(frame)
    frame <- omit_rows(frame, scan$incomplete, sub("na.", "", action, fixed = TRUE))
    scan <- if (length(scan$infinite) > 0L) scan_frame(frame)
  }
  if (length(scan$incomplete) > 0L) stop_missing_value(frame, scan$incomplete[[1L]])
  if (length(scan$infinite) > 0L) stop_infinite_value(frame, scan$infinite[[1L]])
  if (.row_names_info(frame, 2L) == 0L) {
    stop_user(c("There are no rows to fit.", i = "Check {.arg data} and {.arg subset}."))
  }
  frame
}

scan_frame <- function(frame) cpp_scan_frame(frame, .row_names_info(frame, 2L))

# The name of one of R's four actions, or NA for the user's own.
na_action_name <- function(na.action) {
  standard <- c("na.omit", "na.exclude", "na.fail", "na.pass")
  if (is.function(na.action)) {
    return(standard[vapply(standard, function(name) identical(na.action, get(name)), NA)][1L])
  }
  if (!is.null(na.action) && !(is.character(na.action) && length(na.action) == 1L)) {
    stop_user("{.arg na.action} must be a function, such as {.code na.omit}, or its name.")
  }
  standard[match(na.action %||% "na.pass", standard)]
}

# Drops `rows`, which are in increasing order, and records them as na.omit() or na.exclude() does.
omit_rows <- function(frame, rows, kind = "omit") {
  row_names <- attr(frame, "row.names")
  columns <- unclass(frame)
  is_plain <- vapply(columns, function(x) {
    typeof(x) %in% c("double", "integer", "logical") && is.null(dim(x)) && is.null(names(x))
  }, NA)
  shorter <- vector("list", length(columns))
  shorter[is_plain] <- cpp_drop_rows(columns[is_plain], length(row_names), rows)
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    if (!is_plain[[j]]) shorter[[j]] <- take_rows(x, -rows)
    if (!is.null(attributes(x))) shorter[[j]] <- keep_attributes(shorter[[j]], x)
  }
  kept <- attributes(frame)
  kept$row.names <- if (is.integer(row_names)) {
    cpp_drop_rows(list(row_names), length(row_names), rows)[[1L]]
  } else {
    row_names[-rows]
  }
  kept$na.action <- structure(rows, names = as.character(row_names[rows]), class = kind)
  attributes(shorter) <- kept
  shorter
}

keep_attributes <- function(part, whole) {
  kept <- attributes(whole)
  kept[c("names", "dim", "dimnames", "tsp")] <- NULL
  if (inherits(whole, "ts")) kept$class <- NULL
  attributes(part)[names(kept)] <- kept
  part
}

drop_unused_levels <- function(x, name) {
  if (!is.null(attr(x, "contrasts"))) {
    warn_user("The contrasts of {.var {name}} are dropped, as some of its levels do not occur.")
  }
  is_used <- tabulate(x, nlevels(x)) > 0L
  structure(cumsum(is_used)[x], names = names(x), levels = levels(x)[is_used], class = class(x))
}

# The response as a double vector, or a matrix if it has several columns.
frame_response <- function(frame) {
  y <- .subset2(frame, 1L)
  if (is.factor(y) || !typeof(y) %in% c("double", "integer", "logical")) {
    stop_response_type(y, names(frame)[[1L]])
  }
  if (is.matrix(y) && ncol(y) != 1L) {
    return(matrix(as.double(y), nrow(y), dimnames = list(NULL, colnames(y))))
  }
  as.double(unclass(y))
}

frame_weights <- function(frame) {
  weights <- .subset2(frame, "(weights)")
  if (is.null(weights)) {
    return(NULL)
  }
  if (!is.numeric(weights) || NCOL(weights) != 1L) {
    stop_user("{.arg weights} must be a numeric vector, not {.cls {class(weights)}}.")
  }
  if (min(weights) < 0) {
    row <- row.names(frame)[[which.min(weights)]]
    stop_user(c(
      "{.arg weights} must not be negative, but row {row} has {min(weights)}.",
      i = "A weight of 0 leaves a row out of the fit."
    ))
  }
  if (max(weights) == 0) stop_user("All {.arg weights} are 0, so there are no rows to fit.")
  as.vector(weights)
}

# The sum of the offset terms and the offset argument, or NULL.
frame_offset <- function(frame) {
  positions <- c(attr(attr(frame, "terms"), "offset"), match("(offset)", names(frame), 0L))
  total <- NULL
  for (j in positions[positions > 0L]) {
    offset <- .subset2(frame, j)
    if (!is.numeric(offset) && !is.logical(offset)) {
      stop_user("The offset {.code {names(frame)[[j]]}} must be numeric.")
    }
    total <- if (is.null(total)) offset else total + offset
  }
  if (is.matrix(total) && ncol(total) > 1L) total else as.vector(total)
}
