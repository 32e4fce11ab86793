# A variable must mean for new data what it meant in the fit. So a summary of the rows, as in
# I(x - mean(x)), is written into it as a number, and what it takes from the workspace is bound to
# it. R does the first for poly(), scale() and splines, but only where they are the outermost call.
# R/rowwise.R describes the `sample`.

# A list of the frozen `expression`, the `packages` of the functions that it calls, and a `probe` if
# it calls the user's own. `prepared` says that R has made the outermost call safe for new data.
freeze_variable <- function(expression, sample, prepared = FALSE) {
  if (!uses_rows(expression, sample)) {
    # With `$`, it can come from a list that is given as new data.
    is_field <- "$" %in% all.names(expression)
    return(list(expression = if (is_field) expression else mark_whole_data(expression)))
  }
  workspace <- take_from_workspace(expression, sample$env, names(sample$columns))
  is_plain <- takes_only_numbers(workspace) &&
    if (prepared) has_rowwise_arguments(expression) else is_plainly_rowwise(expression)
  frozen <- if (is_plain) expression else without_summaries(expression, sample, prepared)
  bound <- bind_workspace(frozen %||% expression, workspace)
  has_code <- !all(vapply(workspace$values, is.atomic, NA))
  list(
    expression = if (is.null(frozen)) mark_whole_data(bound) else bound,
    packages = workspace$packages,
    probe = if (has_code && !is.null(frozen)) new_probe(bound, sample)
  )
}

# The response is never predicted, so only its constants are kept.
freeze_response <- function(expression, sample) {
  if (!uses_rows(expression, sample)) {
    return(list(expression = expression))
  }
  workspace <- take_from_workspace(expression, sample$env, names(sample$columns))
  list(expression = bind_workspace(expression, workspace), packages = workspace$packages)
}

bind_workspace <- function(expression, workspace) {
  values <- workspace$values
  if (length(values) > 0L) values <- values[names(values) %in% free_names(expression)]
  bind_values(expression, values)
}

# NULL if no frozen summary makes the variable rowwise, as none does rank(x).
without_summaries <- function(expression, sample, prepared) {
  if (prepared) {
    frozen <- freeze_arguments(expression, sample)
    # poly() cannot use its own coefficients on the one-column matrix that scale() gives.
    if ("alpha" %in% names(frozen$coefs) && !is_plainly_rowwise(frozen[[2L]])) {
      frozen[[2L]] <- call("drop", frozen[[2L]])
    }
    parts <- Filter(function(part) is.call(part) && uses_rows(part, sample), as.list(frozen)[-1L])
  } else {
    frozen <- freeze_summaries(expression, sample)
    parts <- list(frozen)
  }
  if (all(vapply(parts, passes_trials, NA, sample))) frozen
}

freeze_summaries <- function(expression, sample) {
  if (!is.call(expression) || is_deferred(expression) || !uses_rows(expression, sample)) {
    return(expression)
  }
  if (is_rowwise_call(expression)) {
    return(freeze_arguments(expression, sample))
  }
  value <- evaluate_on(expression, sample)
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

# Code in which a name may mean something else than it does outside.
is_deferred <- function(call) rlang::is_call(call, c("function", "{", "with", "local"))

freeze_arguments <- function(call, sample) {
  for (k in which(vapply(as.list(call), is.call, NA))) {
    if (k > 1L) call[[k]] <- freeze_summaries(call[[k]], sample)
  }
  call
}

# The mark is a constant in braces, so the variable still evaluates without lmkit.
mark_whole_data <- function(expression) call("{", "whole data", expression)

needs_whole_data <- function(expression) {
  is.call(expression) && identical(expression[[1L]], quote(`{`)) &&
    identical(expression[[2L]], "whole data")
}

# A function can have state that no copy reaches, such as an option or a file. A few rows with
# their values show later whether it still computes the same.
new_probe <- function(expression, sample) {
  rows <- unique(round(seq.int(1, sample$rows, length.out = 12)))
  columns <- lapply(columns_in(expression, sample), take_rows, rows)
  value <- evaluate_quietly(expression, columns, sample$env)
  if (!is.null(value)) list(columns = columns, value = value)
}
