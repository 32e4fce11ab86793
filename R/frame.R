# From terms and data to a model frame with all its rows. R's model.frame() gives the formula its
# meaning. R/frame-rows.R chooses the rows.

as_model_data <- function(data) {
  if (!is_model_data(data)) {
    stop_user(c(
      "{.arg data} must be a data frame, not {.cls {class(data)}}.",
      i = if (is.matrix(data)) "Convert it with {.fn as.data.frame}.",
      i = if (is.language(data)) "The formula comes first, and the data second.",
      i = if (is.function(data)) "That name belongs to a function. Has the data been read in?"
    ))
  }
  is_usable <- !is.object(data) || is.data.frame(data) || is.environment(data)
  if (!is_usable) data <- as.data.frame(data)
  # A formula's names are in the session's encoding, which may lack some of the data's letters.
  names <- attr(data, "names")
  native <- if (!is.null(names)) enc2native(names)
  if (identical(native, names)) data else `attr<-`(data, "names", native)
}

is_model_data <- function(data) {
  is.null(data) || is.list(data) || is.environment(data) ||
    (is.object(data) && !is.function(data) && !is.language(data))
}

# The arguments of a call that are evaluated among the variables, as a named list.
frame_extras <- function(call) {
  extras <- list()
  extras$weights <- call[["weights"]]
  extras$etastart <- call[["etastart"]]
  extras$mustart <- call[["mustart"]]
  extras$offset <- call[["offset"]]
  extras
}

# A list of the `frame`, the `subset` and the `values` that the names in the variables and `extras`
# stand for. Those are decoded first, so that the terms compute with what they mean.
evaluate_frame <- function(terms, data, extras = NULL, subset = NULL) {
  env <- terms_environment(terms)
  code <- attr(terms, "predvars") %||% attr(terms, "variables")
  if (length(extras) > 0L || !is.null(subset)) {
    code <- as.call(c(as.list(code), extras, list(subset = subset)))
  }
  values <- look_up_variables(variable_names(code), data, env)
  coded <- coded_columns(values)
  if (length(coded) > 0L) {
    values[coded] <- Map(decoded_input, values[coded], names(values)[coded], list(as.list(code)))
    data <- with_variables(data, values[coded])
  }
  call <- quote(model.frame(terms, data, na.action = NULL))
  if (length(extras) > 0L) call[names(extras)] <- extras
  withCallingHandlers(
    {
      frame <- eval(call)
      if (!is.null(subset)) subset <- eval(subset, data, env)
    },
    error = function(error) explain_frame_error(error, as.list(code)[-1L], data, env)
  )
  list(frame = checked_variables(frame), subset = subset, values = values)
}

look_up_variables <- function(names, data, env) {
  if (is.environment(data)) env <- data
  at <- match(names, if (is.list(data)) names(data))
  values <- `names<-`(if (is.list(data)) .subset(data, at) else vector("list", length(at)), names)
  if (anyNA(at)) values[is.na(at)] <- lapply(names[is.na(at)], look_up, env)
  values
}

with_variables <- function(data, values) {
  if (is.environment(data)) {
    return(list2env(values, parent = data))
  }
  replace(if (is.null(data)) list() else unclass(data), names(values), values)
}

# A double holds 15 digits, so 64-bit integers stay as they are where bit64 can compute with them:
# as labels, and in differences of larger numbers. Other functions would read their raw bits.
decoded_input <- function(x, name, variables) {
  decoded <- decoded_values(x)
  if (!inherits(x, "integer64")) {
    return(decoded)
  }
  exact <- c("factor", "as.factor", "ordered", "as.character")
  if (any(abs(decoded) >= 1e15, na.rm = TRUE)) {
    exact <- c(exact, "I", "(", "-", "/", "min", "max", "as.numeric", "as.double")
  }
  found <- unlist(lapply(Filter(function(code) name %in% all.vars(code), variables), free_names))
  if (all(found[names(found) == "function"] %in% exact)) x else decoded
}

checked_variables <- function(frame) {
  for (j in cpp_special_columns(frame)) {
    x <- .subset2(frame, j)
    if (length(dim(x)) > 2L) check_variable_shape(x, names(frame)[[j]])
    if (is_coded(x)) frame[[j]] <- decoded_values(x)
  }
  frame
}

# The response as a double vector, or a matrix if it has several columns. With `classes` it may be a
# factor, whose first level is 0 and the others 1.
frame_response <- function(frame, classes = FALSE) {
  y <- .subset2(frame, 1L)
  if (classes && is.factor(y)) y <- unclass(y) != 1L
  if (is.factor(y) || !typeof(y) %in% c("double", "integer", "logical")) {
    stop_response_type(y, names(frame)[[1L]], classes)
  }
  if (is.matrix(y) && ncol(y) != 1L) {
    return(matrix(as.double(y), nrow(y), dimnames = with_row_names(y, NULL)))
  }
  as.double(unclass(y))
}

# The dimnames of a matrix, which may have names themselves, with other names for the rows.
with_row_names <- function(x, row_names) {
  `names<-`(list(row_names, colnames(x)), names(dimnames(x)))
}

frame_weights <- function(frame) {
  weights <- .subset2(frame, "(weights)")
  if (is.null(weights)) {
    return(NULL)
  }
  if (!is.numeric(weights) || NCOL(weights) != 1L) {
    stop_user("{.arg weights} must be a numeric vector, not {.cls {class(weights)}}.")
  }
  if (min(weights, 0) < 0) {
    row <- row.names(frame)[[which.min(weights)]]
    stop_user(c(
      "{.arg weights} must not be negative, but row {row} has {min(weights)}.",
      i = "A weight of 0 leaves a row out of the fit."
    ))
  }
  if (length(weights) > 0L && max(weights) == 0) {
    stop_user("All {.arg weights} are 0, so there are no rows to fit.")
  }
  as.vector(weights)
}

# The sum of the offset terms and the offset argument, or NULL.
frame_offset <- function(frame) {
  total <- NULL
  for (j in c(attr(attr(frame, "terms"), "offset"), match("(offset)", attr(frame, "names"), 0L))) {
    if (j == 0L) next
    offset <- .subset2(frame, j)
    if (!is.numeric(offset) && !is.logical(offset)) {
      stop_user("The offset {.code {names(frame)[[j]]}} must be numeric.")
    }
    total <- if (is.null(total)) offset else total + offset
  }
  if (is.matrix(total) && ncol(total) > 1L) total else as.vector(total)
}

# What least squares takes from a frame beside the design: `y`, `weights` as doubles, `offset`, and
# `target`, which is the response less the offset.
frame_outcome <- function(frame, classes = FALSE) {
  y <- frame_response(frame, classes)
  offset <- frame_offset(frame)
  weights <- frame_weights(frame)
  if (is.matrix(offset) && ncol(offset) != NCOL(y)) {
    stop_user("The offset must have one column, or one for each response.")
  }
  list(
    y = y, weights = if (!is.null(weights)) as.double(weights), offset = offset,
    target = if (is.null(offset)) y else y - offset
  )
}

# The triangle of [X y - offset].
frame_triangle <- function(frame, design) {
  outcome <- frame_outcome(frame)
  cpp_fold(design, outcome$target, outcome$weights)
}
