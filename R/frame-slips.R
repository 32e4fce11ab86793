# Slips that base R fits without a word. Only what is almost surely a slip is refused.

# `call` is the call as it was typed. In y ~ a, b, data = d the comma makes `b` the next argument.
check_comma <- function(call, data) {
  names <- names(call)
  if (!any(names == "data")) {
    return(invisible())
  }
  for (k in seq_along(names)[!nzchar(names)][-1L]) {
    if (!is.call(call[[k - 1L]]) || called_name(call[[k - 1L]]) != "~") next
    if (!is_predictor(call[[k]], data)) next
    term <- deparse1(call[[k]])
    stop_user(c(
      "{.var {term}} follows a comma, so it is not part of the formula.",
      i = "Join the predictors with a plus: {.code {deparse1(call[[k - 1L]])} + {term}}.",
      i = "If it is meant for another argument, give that by name."
    ))
  }
}

# Columns, or terms of them, that are no condition on the rows.
is_predictor <- function(expression, data) {
  names <- all.vars(expression)
  (is.name(expression) || rlang::is_call(expression, c("+", "*", "I", "factor"))) &&
    length(names) > 0L && all(names %in% names(data)) && !is.logical(data[[names[[1L]]]])
}

# In y ~ x | id and y ~ x + (1 | id), lm() reads the bar as "or", which is TRUE in every row.
check_bars <- function(formula, data) {
  is_logical <- function(code) {
    value <- evaluate_quietly(code, data, terms_environment(formula))
    is.null(value) || is.logical(value) || (is.numeric(value) && all(value %in% c(0, 1, NA)))
  }
  visit <- function(part, is_operand) {
    if (rlang::is_call(part, "|") || is_formula_operation(part)) {
      lapply(as.list(part)[-1L], visit, is_operand || rlang::is_call(part, "|"))
    } else if (is_operand && is.language(part) && !is_logical(part)) {
      stop_user(c(
        "In this formula {.code |} means \"or\", but {.var {deparse1(part)}} is not logical.",
        i = "To absorb the effects of factors, use {.code lk_feols(y ~ x | id + year, data)}.",
        i = "If \"or\" is meant, put it within {.fn I}."
      ), class = "lmkit_bar")
    }
  }
  if ("|" %in% all.names(formula)) visit(formula[[3L]], FALSE)
}

# Row numbers are whole, and a resample does not keep to the first few as a column of codes does.
check_subset_is_not_data <- function(subset, rows) {
  values <- subset[!is.na(subset)]
  is_flags <- length(values) > 2L && all(values %in% 0:1)
  is_codes <- length(subset) == rows && rows >= 20L && all(values >= 0 & values <= rows / 4)
  if (is_flags || is_codes || (any(values != round(values)) && is.unsorted(values))) {
    stop_user(c(
      "{.arg subset} has numbers that are no row numbers.",
      i = if (is_flags) "To choose the rows marked 1, write {.code subset = x == 1}.",
      i = "To add a predictor, join it to the formula with a plus, not with a comma."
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

# A frame matches its variables by position, whatever times they have. `frame` has all its rows.
check_series <- function(frame, sample) {
  times <- lapply(unclass(frame), attr, "tsp")
  if (is.null(unlist(times, FALSE, FALSE))) {
    return(invisible())
  }
  expressions <- variable_expressions(attr(frame, "terms"))
  for (j in if (length(unique(times)) > 1L) which(lengths(times[seq_along(expressions)]) > 0L)) {
    if (is_idle_lag(expressions[[j]], frame[[j]], sample)) stop_idle_lag(names(frame)[[j]])
  }
  starts <- unlist(lapply(times, `[`, 1L))
  apart <- names(starts)[abs(starts - starts[1L]) > getOption("ts.eps")]
  if (length(apart) > 0L) {
    tell_user(c(
      "The series {.var {c(names(starts)[[1L]], apart)}} cover different times.",
      i = "They are matched by position. To match them by time, use {.fn ts.intersect}."
    ), class = "lmkit_series")
  }
}

# Whether lag() has moved the times of a variable, and none of its values.
is_idle_lag <- function(expression, value, sample) {
  without_lag <- function(part) {
    if (rlang::is_call(part, "lag")) part <- part[[2L]]
    if (is.call(part)) as.call(lapply(as.list(part), without_lag)) else part
  }
  plain <- if ("lag" %in% all.names(expression)) evaluate_on(without_lag(expression), sample)
  !is.null(plain) && same_values(value, plain) && tsp(hasTsp(plain))[[1L]] != tsp(value)[[1L]]
}

stop_idle_lag <- function(label) {
  stop_user(c(
    "{.code {label}} lags nothing: it shifts the times, and the rows are matched by position.",
    i = "Align the series first: {.code d <- ts.intersect(y, before = stats::lag(x, -1))}.",
    i = "Then fit {.code y ~ before} with {.code data = d}.",
    i = "For a column of a data frame, write {.code c(NA, head(x, -1))}."
  ))
}

# For each variable, in how many rows its calculation has left a gap where the data have none.
# `missing` is from choose_rows(), and `frame` has all the rows.
count_lost_rows <- function(frame, missing, sample) {
  expressions <- variable_expressions(attr(frame, "terms"))
  names(expressions) <- names(frame)[seq_along(expressions)]
  lost <- vapply(intersect(names(missing), names(expressions)), function(label) {
    expression <- expressions[[label]]
    if (makes_gaps_on_purpose(expression) || !uses_rows(expression, sample)) {
      return(0)
    }
    rows <- which(attr(frame, "row.names") %in% missing[[label]])
    inputs <- columns_in(expression, sample)
    sum(!Reduce(`|`, lapply(inputs, function(x) has_gap(take_rows(x, rows)))))
  }, 0)
  lost[lost > 0]
}

note_lost_rows <- function(lost, rows) {
  for (label in names(lost)) {
    tell_user(c(
      "{.code {label}} is undefined in {lost[[label]]} of the {rows} rows.",
      i = "These rows are left out of the fit, although the data have values in them."
    ), class = "lmkit_lost_rows")
  }
}

makes_gaps_on_purpose <- function(expression) {
  !is.call(expression) || any(all.names(expression) %in% c("lag", "lead", "shift", "na_if")) ||
    grepl("\\bNA(_[a-z]+_)?\\b", deparse1(expression))
}

# Called for a variable that `data` lacks, which a file that was read wrongly explains.
check_data_was_read_well <- function(name, data) {
  if (!is.data.frame(data) || length(data) == 0L) {
    return(invisible())
  }
  top <- utils::head(data, 10L)
  cells <- lapply(Filter(is_categorical, as.list(top)), function(x) valid_text(as.character(x)))
  has_name <- function(text) any(make.names(trimws(text)) == make.names(name))
  row <- min(unlist(lapply(cells, function(x) which(vapply(x, has_name, NA)))), Inf)
  if (is.finite(row)) {
    stop_user(c(
      "There is no variable {.var {name}}, but that name stands in row {row} of the data.",
      i = "Read the file again, with {.arg skip} to pass a title or with {.code header = TRUE}."
    ))
  }
  lines <- c(unlist(cells), if (.row_names_info(data) > 0L) valid_text(row.names(top)))
  for (separator in c(";", "\t", "|", ",")) {
    is_used <- sum(grepl(separator, lines, fixed = TRUE)) >= max(nrow(top) - 2L, 1L)
    header <- chartr(separator, ".", valid_text(c(names(data), lines)))
    is_in_header <- grepl(paste0(".", name, "."), paste0(".", header, "."), fixed = TRUE)
    if (is_used && any(is_in_header)) stop_wrong_separator(name, separator)
  }
}

stop_wrong_separator <- function(name, separator) {
  stop_user(c(
    "There is no variable {.var {name}}: the columns of the file have not been separated.",
    i = if (separator == ";") {
      "Its separator is the semicolon, {.val ;}. Read it with {.fn read.csv2}."
    } else {
      "Read it again with its own separator: {.code sep = {deparse(separator)}}."
    }
  ))
}
