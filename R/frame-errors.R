# What to tell the user when the data cannot be fitted.

# Called when the variables cannot be evaluated, or make no frame. Those of `expressions` that are
# arguments have names. An error that this cannot explain goes on as it is.
explain_frame_error <- function(error, expressions, data, env) {
  expressions <- Filter(Negate(is.null), `names<-`(expressions, rlang::names2(expressions)))
  # A column that is lacking may be found as something else, as `mpg` is in ggplot2.
  for (name in setdiff(as.character(Filter(is.name, expressions)), names(data))) {
    if (!is.atomic(look_up(name, env))) check_data_was_read_well(name, data)
  }
  values <- lapply(expressions, function(part) evaluate_quietly(call("list", part), data, env))
  failed <- Position(is.null, values)
  if (!is.na(failed)) stop_variable_failed(expressions[[failed]], error, data, env)
  labels <- ifelse(
    nzchar(names(expressions)), sprintf("(%s)", names(expressions)),
    vapply(expressions, expression_text, "")
  )
  for (j in which(names(expressions) != "subset")) {
    value <- values[[j]][[1L]]
    if (is.null(value) || is.function(value)) stop_unknown_variable(labels[[j]], data, env)
    check_variable_shape(value, labels[[j]], values[[1L]][[1L]], labels[[1L]])
  }
}

stop_variable_failed <- function(expression, error, data, env) {
  if (is.name(expression) && grepl("^[.][.][0-9]+$", expression)) {
    stop_user(c(
      "{.arg weights}, {.arg subset} and {.arg offset} cannot be passed on through {.code ...}.",
      i = "Write them in the call itself, as in {.code function(d) lk_lm(y ~ x, d, weights = w)}."
    ))
  }
  for (name in setdiff(variable_names(expression), names(data))) {
    value <- look_up(name, if (is.environment(data)) data else env)
    if (is.null(value) || (is.function(value) && !is_argument_name(name, expression))) {
      stop_unknown_variable(name, data, env)
    }
  }
  cause <- conditionMessage(error)
  stop_user(c("{.code {deparse1(expression)}} could not be computed.", x = "{cause}"))
}

# Whether a function's name is passed on, as `mean` is in ave(x, g, FUN = mean).
is_argument_name <- function(name, expression) {
  if (!is.call(expression)) {
    return(FALSE)
  }
  parts <- as.list(expression)[-1L]
  named <- vapply(parts[nzchar(names(parts) %||% "")], identical, NA, as.name(name))
  any(named) || any(vapply(parts, is_argument_name, NA, name = name))
}

stop_unknown_variable <- function(name, data, env) {
  check_data_was_read_well(name, data)
  meant <- nearest_name(name, valid_text(names(data) %||% ls(env)))
  stop_user(c(
    "There is no variable {.var {name}}.",
    i = if (!is.null(meant)) "Did you mean {.var {meant}}?",
    i = if (is.null(meant)) "Check the spelling, and that {.arg data} holds it."
  ))
}

check_variable_shape <- function(value, label, first = value, first_label = label) {
  if (!is.atomic(value) || length(dim(value)) > 2L) {
    stop_user(c(
      "{.var {label}} is of class {.cls {class(value)}}, which cannot be a variable.",
      i = "Convert it with {.fn unlist}, {.fn as.matrix} or {.fn as.POSIXct}."
    ))
  }
  if (NROW(value) != NROW(first)) {
    stop_user(c(
      "Lengths differ: {.var {first_label}} has {NROW(first)}, {.var {label}} has {NROW(value)}.",
      i = "Give each variable one value for each row, best as a column of {.arg data}."
    ))
  }
}

stop_no_complete_row <- function(frame) {
  missing <- vapply(frame, function(x) mean(is.na(x)), 0)
  name <- names(which.max(missing))
  stop_user(c(
    "Every row has a missing value, so there are no rows to fit.",
    i = "{.var {name}} is missing most often, in {round(100 * max(missing))}% of them."
  ))
}

stop_missing_value <- function(frame, row) {
  name <- names(frame)[vapply(frame[row, , drop = FALSE], anyNA, NA)][[1L]]
  stop_user(c(
    "{.var {name}} has missing values, first in row {row.names(frame)[[row]]}.",
    i = "Leave such rows out with {.code na.action = na.omit}."
  ))
}

stop_infinite_value <- function(frame, variable) {
  name <- names(frame)[[variable]]
  row <- row.names(frame)[[(which.max(is.infinite(frame[[variable]])) - 1) %% nrow(frame) + 1]]
  stop_user(c(
    "{.var {name}} has infinite values, first in row {row}.",
    i = "Look for {.code log(0)} or a division by 0, or leave such rows out with {.arg subset}."
  ), class = "lmkit_infinite_value")
}

stop_response_type <- function(y, name, classes = FALSE) {
  if (is.character(y) || is.factor(y)) {
    counts <- table(y)
    check_text_is_not_numbers(names(counts), counts, name, response = TRUE)
  }
  stop_user(c(
    "The response {.var {name}} must be numeric, not {.cls {class(y)}}.",
    i = if (!classes) "To model a category, use {.fn lk_glm} with {.code family = binomial}.",
    i = if (classes) "For classes, make it a factor. Its first level is then the failure."
  ))
}

check_matrix_partner <- function(value, name, x) {
  if (!is.numeric(value) && !is.logical(value)) {
    stop_user("{.arg {name}} must be numeric, not {.cls {class(value)}}.")
  }
  check_variable_shape(value, name, x, "x")
}

stop_not_finite <- function(values) {
  for (name in names(values)) {
    row <- (which(!is.finite(values[[name]]))[1L] - 1) %% NROW(values[[name]]) + 1
    if (is.na(row)) next
    stop_user(c(
      "{.arg {name}} has a missing or infinite value in row {row}.",
      i = "Leave such rows out."
    ))
  }
}

stop_too_large <- function() {
  stop_user(c(
    "The data are too large to compute with: a product or a sum of them is infinite.",
    i = "Measure the variables in larger units."
  ), class = "lmkit_not_finite")
}
