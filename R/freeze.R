# A term such as I(x - mean(x)) depends on all the rows. For new data it must be computed with the
# training data's mean, so such summaries are written into the terms' "predvars" as numbers. R
# does this for poly(), scale() and splines, but only where they are the outermost call.

rowwise_functions <- c(
  "(", "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "!", "&", "|",
  "I", "offset", "abs", "sign", "sqrt", "exp", "expm1", "log", "log1p", "log2", "log10",
  "sin", "cos", "tan", "floor", "ceiling", "round", "pmin", "pmax", "ifelse", "is.na"
)

is_rowwise_call <- function(call) {
  name <- if (is.name(call[[1L]])) as.character(call[[1L]]) else ""
  switch(name,
    factor = ,
    as.factor = length(call) == 2L,
    poly = length(call) == 4L && is.numeric(call[[3L]]) && isTRUE(call$raw),
    any(name == rowwise_functions)
  )
}

is_plainly_rowwise <- function(expression) {
  if (!is.call(expression)) {
    return(TRUE)
  }
  if (is_rowwise_call(expression)) {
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
    if (is.call(call[[k]]) && !is_plainly_rowwise(call[[k]])) {
      return(FALSE)
    }
  }
  TRUE
}

# A variable that no frozen summary can make rowwise, such as rank(x), gets a mark.
freeze_terms <- function(terms, data) {
  frozen <- attr(terms, "predvars")
  sample <- NULL
  for (j in seq_along(frozen)[-seq_len(attr(terms, "response") + 1L)]) {
    if (!is.call(frozen[[j]])) next
    prepared <- !identical(frozen[[j]], attr(terms, "variables")[[j]])
    frozen[[j]] <- freeze_constants(frozen[[j]], data, environment(terms))
    if (is_plainly_rowwise(frozen[[j]])) next
    is_safe <- prepared || identical(frozen[[j]][[1L]], quote(`$`))
    if (is_safe && has_rowwise_arguments(frozen[[j]])) next
    sample <- sample %||% training_data(terms, data)
    frozen[[j]] <- freeze_variable(frozen[[j]], sample, prepared)
  }
  `attr<-`(terms, "predvars", frozen)
}

# The `k` of poly(x, k) has often moved on, in a loop, by the time of a prediction.
freeze_constants <- function(expression, data, env) {
  names <- all.vars(expression)
  outside <- names[!names %in% c(names(data), "pi")]
  if (length(outside) == 0L || any(all.names(expression) %in% c("$", "@", "function"))) {
    return(expression)
  }
  values <- mget(outside, env, inherits = TRUE, ifnotfound = list(NULL))
  constants <- Filter(function(value) is.atomic(value) && length(value) == 1L, values)
  if (length(constants) == length(names)) {
    return(expression)
  }
  do.call(substitute, list(expression, constants))
}

training_data <- function(terms, data) {
  variables <- attr(terms, "variables")
  evaluate <- function(expression) evaluate_quietly(expression, data, environment(terms))
  rows <- NROW(evaluate(variables[[2L]]))
  values <- lapply(lapply(setNames(nm = variable_names(variables)), as.name), evaluate)
  columns <- values[vapply(values, NROW, 0) == rows]
  list(evaluate = evaluate, rows = rows, columns = columns, env = environment(terms))
}

# `prepared` says that R has already made the outermost call safe for new data.
freeze_variable <- function(expression, sample, prepared = FALSE) {
  if (prepared) {
    frozen <- freeze_arguments(expression, sample)
    # poly() cannot use its own coefficients on the one-column matrix that scale() gives.
    if ("alpha" %in% names(frozen$coefs) && !is_plainly_rowwise(frozen[[2L]])) {
      frozen[[2L]] <- call("drop", frozen[[2L]])
    }
    parts <- Filter(function(part) uses_rows(part, sample), as.list(frozen)[-1L])
  } else {
    frozen <- freeze_summaries(expression, sample)
    parts <- list(frozen)
  }
  if (all(vapply(parts, is_rowwise, NA, sample))) frozen else call("{", "whole data", expression)
}

# The mark is a constant in braces, so the variable still evaluates without lmkit.
needs_whole_data <- function(expression) {
  is.call(expression) && identical(expression[[1L]], quote(`{`)) &&
    identical(expression[[2L]], "whole data")
}

uses_rows <- function(expression, sample) any(variable_names(expression) %in% names(sample$columns))

is_summary <- function(value, sample) {
  !is.null(value) && is.atomic(value) && NROW(value) != sample$rows
}

freeze_summaries <- function(expression, sample) {
  if (!is.call(expression) || !uses_rows(expression, sample)) {
    return(expression)
  }
  if (is_rowwise_call(expression)) {
    return(freeze_arguments(expression, sample))
  }
  value <- sample$evaluate(expression)
  if (is.null(value) || is.language(value)) {
    return(expression)
  }
  if (is_summary(value, sample)) {
    return(value)
  }
  # makepredictcall() knows scale() but not base::scale().
  bare <- expression
  if (rlang::is_call(bare[[1L]], "::")) bare[[1L]] <- bare[[1L]][[3L]]
  prepared <- makepredictcall(value, bare)
  prepared[[1L]] <- expression[[1L]]
  freeze_arguments(prepared, sample)
}

freeze_arguments <- function(call, sample) {
  for (k in which(vapply(as.list(call), is.call, NA))) {
    if (k > 1L) call[[k]] <- freeze_summaries(call[[k]], sample)
  }
  call
}

# Tries the expression on a few rows alone. Where that fails, new data will fail visibly too.
is_rowwise <- function(expression, sample) {
  if (is_plainly_rowwise(expression)) {
    return(TRUE)
  }
  whole <- sample$evaluate(expression)
  spread <- unique(round(seq.int(sample$rows, 1, length.out = 24)))
  # Trimming and capping show only at the extremes.
  numbers <- Filter(is.numeric, sample$columns[names(sample$columns) %in% all.vars(expression)])
  extremes <- unlist(lapply(numbers, function(x) (c(which.min(x), which.max(x)) - 1L) %% NROW(x)))
  for (rows in c(list(spread[-1L], spread[[1L]]), unique(c(1L, extremes + 1L)))) {
    part <- evaluate_quietly(expression, lapply(sample$columns, take_rows, rows), sample$env)
    if (length(part) > 0L && !same_values(part, take_rows(whole, rows))) {
      return(FALSE)
    }
  }
  TRUE
}

take_rows <- function(x, rows) if (length(dim(x)) == 2L) x[rows, , drop = FALSE] else x[rows]

same_values <- function(x, y) {
  plain <- function(values) if (is.factor(values)) as.character(values) else as.vector(values)
  identical(x, y) || identical(plain(x), plain(y)) ||
    isTRUE(all.equal(plain(x), plain(y), tolerance = 1e-10, check.attributes = FALSE))
}
