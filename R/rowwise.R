# Whether a variable gives each row a value that does not depend on the other rows. Some show it by
# their form. The others are tried on a `sample`: list(columns, rows, env, data), with the
# named columns that have a value for each of the `rows`, and the environment of everything else.

rowwise_functions <- c(
  "(", "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "!", "&", "|",
  "I", "offset", "abs", "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10",
  "sin", "cos", "tan", "floor", "ceiling", "round", "pmin", "pmax", "ifelse", "is.na"
)

is_rowwise_call <- function(call) {
  name <- called_name(call)
  switch(name,
    poly = length(call) == 4L && is.numeric(call[[3L]]) && isTRUE(call$raw),
    any(name == rowwise_functions)
  )
}

# factor() gives each row its label, but within another call its codes may be what counts.
is_plainly_rowwise <- function(expression, is_outermost = TRUE) {
  if (!is.call(expression)) {
    return(TRUE)
  }
  is_labels <- is_outermost && length(expression) == 2L &&
    any(called_name(expression) == c("factor", "as.factor"))
  if (is_labels || is_rowwise_call(expression)) {
    return(has_rowwise_arguments(expression))
  }
  is_fixed_lookup(expression) && is_plainly_rowwise(expression[[2L]])
}

# As cut(x, c(0, 5, 10)): the categories are written out, so they do not depend on the data.
is_fixed_lookup <- function(call) {
  table <- if (is.name(call[[1L]]) && length(call) > 2L) {
    switch(as.character(call[[1L]]),
      cut = match.call(function(x, breaks, ...) NULL, call)$breaks,
      factor = match.call(function(x, levels, ...) NULL, call)$levels,
      `%in%` = call[[3L]]
    )
  }
  is.call(table) && identical(table[[1L]], quote(c)) && length(table) > 2L &&
    all(all.names(call[-2L])[-1L] %in% c("c", "-"))
}

has_rowwise_arguments <- function(call) {
  for (k in seq_along(call)[-1L]) {
    if (is.call(call[[k]]) && !is_plainly_rowwise(call[[k]], is_outermost = FALSE)) {
      return(FALSE)
    }
  }
  TRUE
}

# The names of the functions mean what they usually do, and no vector is recycled along the rows.
takes_only_numbers <- function(workspace) {
  all(vapply(workspace$values, function(x) is.atomic(x) && length(x) == 1L, NA))
}

uses_rows <- function(expression, sample) {
  any(variable_names(expression) %in% names(sample$columns)) ||
    (is.data.frame(sample$data) && reads_by_text(expression))
}

# As get(name) does, which can stand for any column of the data.
reads_by_text <- function(expression) any(c("get", "eval") %in% all.names(expression))

columns_in <- function(expression, sample) {
  columns <- sample$columns[names(sample$columns) %in% all.vars(expression)]
  if (is.data.frame(sample$data) && reads_by_text(expression)) {
    columns <- c(columns, .subset(sample$data, !names(sample$data) %in% names(columns)))
  }
  columns
}

evaluate_on <- function(expression, sample, rows = NULL) {
  columns <- columns_in(expression, sample)
  if (!is.null(rows)) columns <- lapply(columns, take_rows, rows)
  evaluate_quietly(expression, columns, sample$env)
}

is_summary <- function(value, sample) {
  !is.null(value) && is.atomic(value) && NROW(value) != sample$rows
}

# Tries the expression on some rows alone. Where that fails, new data will fail visibly too.
passes_trials <- function(expression, sample) {
  whole <- evaluate_on(expression, sample)
  for (rows in trial_rows(expression, sample, whole)) {
    part <- evaluate_on(expression, sample, rows)
    if (length(part) > 0L && !same_values(part, take_rows(whole, rows))) {
      return(FALSE)
    }
  }
  TRUE
}

# Every row is tried once among other neighbours. So are, each by itself, the rows where a summary
# shows most: capping acts at the extremes, filling in at the gaps, and lumping at the rare values.
trial_rows <- function(expression, sample, whole) {
  backward <- rev(seq_len(sample$rows))
  is_early <- 3 * backward <= sample$rows
  columns <- columns_in(expression, sample)
  singles <- unique(c(1L, unlist(lapply(c(columns, list(whole)), telling_rows), use.names = FALSE)))
  c(list(backward[!is_early]), if (any(is_early)) list(backward[is_early]), singles)
}

telling_rows <- function(x) {
  if (!is.atomic(x) || length(x) == 0L) {
    return(NULL)
  }
  values <- unclass(x)
  if (is_categorical(x)) {
    first <- match(values, values)
    values <- tabulate(first, length(first))[first]
  }
  extremes <- if (is.numeric(values)) c(which.min(values), which.max(values))
  (c(if (anyNA(x)) which.max(is.na(x)), extremes) - 1L) %% NROW(x) + 1L
}
