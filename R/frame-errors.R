# What to tell the user when the data cannot be fitted.

# Called when a variable cannot be evaluated.
explain_frame_error <- function(error, expressions, data, env) {
  fails <- function(part) !is.null(part) && is.null(evaluate_quietly(part, data, env))
  expression <- Find(fails, expressions)
  if (is.name(expression) && grepl("^[.][.][0-9]+$", expression)) {
    stop_user(c(
      "{.arg weights}, {.arg subset} and {.arg offset} cannot be passed on through {.code ...}.",
      i = "Write them in the call itself, as in {.code function(d) lk_lm(y ~ x, d, weights = w)}."
    ))
  }
  for (name in setdiff(variable_names(expression), names(data))) {
    value <- get0(name, if (is.environment(data)) data else env)
    if (is.null(value) || (is.function(value) && !is_argument_name(name, expression))) {
      stop_unknown_variable(name, names(data) %||% ls(env))
    }
  }
  if (!is.null(expression)) {
    cause <- conditionMessage(error)
    stop_user(c("{.code {deparse1(expression)}} could not be computed.", x = "{cause}"))
  }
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

stop_unknown_variable <- function(name, candidates) {
  meant <- nearest_name(name, candidates)
  stop_user(c(
    "There is no variable {.var {name}}.",
    i = if (!is.null(meant)) "Did you mean {.var {meant}}?",
    i = if (is.null(meant)) "Check the spelling, and that {.arg data} holds it."
  ))
}

check_variable_shape <- function(value, label, first, first_label, candidates = NULL) {
  if (is.null(value) || is.function(value)) stop_unknown_variable(label, candidates)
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

warn_duplicate_columns <- function(terms, data) {
  for (name in intersect(all.vars(terms), names(data)[duplicated(names(data))])) {
    if (length(unique(.subset(data, names(data) == name))) == 1L) next
    warn_user(c(
      "{.arg data} has several columns named {.var {name}}, and the first is used.",
      i = "Give each column a name of its own."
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
  ))
}

stop_response_type <- function(y, name) {
  if (is.character(y) || is.factor(y)) {
    counts <- table(y)
    check_text_is_not_numbers(names(counts), counts, name, response = TRUE)
  }
  stop_user(c(
    "The response {.var {name}} must be numeric, not {.cls {class(y)}}.",
    i = "To model a category, use {.fn glm} with {.code family = binomial}."
  ))
}

# Numbers that were read as text would become a factor with a level for each value. Codes such as
# "4", "6" and "8" pass: every reader would have made numbers of them, so the text is meant.
check_text_is_not_numbers <- function(values, counts, name, response = FALSE) {
  values <- iconv(values, to = "UTF-8", sub = "byte")
  looks_numeric <- grepl("^\\s*[-+\u2212]?[.,]?[0-9][0-9., \u00a0]*([eE][-+]?[0-9]+)?\\s*$", values)
  # With a unit, or as dates, they show by having a value of their own in most rows.
  if (length(values) > sum(counts) / 2) looks_numeric <- grepl("^\\s*[-+\u2212]?[.,]?[0-9]", values)
  if (sum(counts[looks_numeric]) <= sum(counts) / 2) {
    return(invisible())
  }
  unreadable <- is.na(suppressWarnings(as.numeric(values)))
  if (!response && !any(unreadable) && length(values) <= sum(counts) / 2) {
    return(invisible())
  }
  value <- c(values[!looks_numeric], values[unreadable], values)[[1L]]
  stop_user(c(
    "{.var {name}} looks like numbers but is text: it has the value {.val {value}}.",
    i = "Read decimal commas with {.fn read.csv2}, and name missing values in {.arg na.strings}.",
    i = if (grepl("^[0-9]+([-./])[0-9]+\\1[0-9]+", value)) "Convert dates with {.fn as.Date}.",
    i = if (!any(unreadable)) "To convert it, use {.code as.numeric(as.character({name}))}.",
    i = if (!response) "If categories are meant, write {.code factor({name})}."
  ))
}
