# From a formula and data to a model frame with complete, finite rows. R's terms() gives the
# formula its meaning, and the result is the frame that model.frame() would make.

# `call` is the user's matched call, from which subset, weights and offset are taken unevaluated.
# `data` may be NULL. `env` is the caller's environment, for a formula given as text.
model_frame <- function(call, formula, data, na.action, env) {
  data <- as_model_data(data)
  if (is.data.frame(formula) && is.null(data)) {
    data <- formula
    if (!is.null(attr(data, "terms"))) {
      return(clean_frame(data, na.action))
    }
  }
  formula <- as_model_formula(formula, env)
  frame <- evaluate_frame(call, formula, data)
  if (is_own_predictor(attr(frame, "terms"))) {
    frame <- evaluate_frame(call, without_own_response(attr(frame, "terms")), data)
  }
  if (anyDuplicated.default(names(data)) > 0L) warn_duplicate_columns(attr(frame, "terms"), data)
  variables <- attr(attr(frame, "terms"), "variables")
  if (has_calls(variables)) attr(frame, "terms") <- freeze_terms(attr(frame, "terms"), data)
  frame <- clean_frame(frame, na.action)
  # data.table changes columns in place, and a frame shares its columns with the data.
  if (inherits(data, "data.table")) rlang::duplicate(frame) else frame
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
  if (inherits(data, "data.frame") || is.environment(data) || is.null(data)) {
    return(data)
  }
  if (is.function(data) || is.language(data) || (!is.list(data) && !is.object(data))) {
    stop_user(c(
      "{.arg data} must be a data frame, not {.cls {class(data)}}.",
      i = if (is.matrix(data)) "Convert it with {.fn as.data.frame}.",
      i = if (is.language(data)) "The formula comes first, and the data second.",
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
    eval(as.call(c(list, expressions)), data, environment(terms)),
    error = function(error) explain_frame_error(error, expressions, data, environment(terms))
  )
  subset <- frame[[length(frame)]]
  predvars <- variables
  if (has_calls(variables)) {
    labels <- vapply(as.vector(variables, "list")[-1L], expression_text, "")
    for (j in if (is.null(frozen)) seq_along(labels)) {
      if (is.null(attributes(frame[[j]]))) next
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
  attr(frame, "terms") <- `attr<-`(terms, "dataClasses", data_classes(frame))
  frame
}

# As .MFclass() of each variable, which tries the commonest class last.
data_classes <- function(frame) {
  labels <- attr(frame, "names")
  classes <- rep.int("numeric", length(labels))
  for (j in seq_along(classes)) {
    x <- .subset2(frame, j)
    if (!is.numeric(x) || !is.null(attributes(x))) classes[[j]] <- .MFclass(x)
  }
  `names<-`(classes, labels)
}

new_frame <- function(columns, data, has_response) {
  rows <- if (length(columns) > 0L) NROW(columns[[1L]]) else .row_names_info(data, 2L)
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    if (is.object(x)) columns[[j]] <- x <- decoded_values(x)
    if (is.atomic(x) && length(x) == rows && !is.null(x)) next
    labels <- names(columns)
    check_variable_shape(x, labels[[j]], columns[[1L]], labels[[1L]], names(data))
  }
  row_names <- if (.row_names_info(data, 2L) == rows) .row_names_info(data, 0L)
  if (has_response && !is.data.frame(data)) {
    row_names <- if (is.matrix(columns[[1L]])) rownames(columns[[1L]]) else names(columns[[1L]])
  }
  plain_frame(columns, row_names %||% .set_row_names(rows))
}

plain_frame <- function(columns, row_names) {
  attributes(columns) <- list(
    names = as.character(names(columns)), row.names = row_names, class = "data.frame"
  )
  columns
}

# The core reads stored values. Those of bit64 mean something else as doubles, and a column from
# SPSS can have codes, such as 99, that stand for a missing value.
decoded_values <- function(x) {
  if (inherits(x, "integer64")) {
    check_installed("bit64")
    return(as.double(x))
  }
  if (inherits(x, "haven_labelled_spss")) {
    check_installed("haven")
    return(`class<-`(replace(unclass(x), is.na(x), NA), class(x)))
  }
  x
}

is_row_index <- function(x, rows) {
  x <- x[!is.na(x)]
  all(x <= rows, x > -.Machine$integer.max) && !(any(x < 0) && any(x > 0))
}

subset_frame <- function(frame, subset) {
  rows <- nrow(frame)
  if (!is.atomic(subset) || (is.numeric(subset) && !is_row_index(subset, rows))) {
    stop_user("{.arg subset} must be a logical vector, or row numbers up to {rows}.")
  }
  if (is.logical(subset) && rows %% max(length(subset), 1L) != 0L) {
    check_variable_shape(subset, "subset", frame[[1L]], names(frame)[[1L]])
  }
  frame[subset, , drop = FALSE]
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
