# The variables of one piece, which must not depend on the other pieces.

# What evaluate_frame() has `found`, the `expressions` of its variables, and the `data` they use.
evaluate_piece <- function(plan, data) {
  terms <- plan_terms(plan)
  extras <- frame_extras(plan)
  expressions <- c(variable_expressions(terms), unname(extras))
  data <- piece_columns(c(expressions, plan$subset), data, environment(terms))
  found <- evaluate_frame(terms, as_doubles(data, expressions), extras, plan$subset)
  list(found = found, expressions = expressions, data = data)
}

# A reader may give integers in one piece and doubles in the next. Within a call both must act
# alike: factor() writes 100000 as 1e+05 only for a double, and only integers overflow.
as_doubles <- function(data, expressions) {
  within_calls <- all.vars(as.call(c(quote(list), Filter(is.call, expressions))))
  for (j in intersect(integer_columns(data), which(names(data) %in% within_calls))) {
    data[[j]] <- as.double(data[[j]])
  }
  data
}

# The columns that `expressions` use. A variable must not be taken from the workspace, where it
# would be the same for every piece.
piece_columns <- function(expressions, data, env) {
  is_used <- logical(length(data))
  for (expression in expressions) {
    names <- variable_names(expression)
    at <- match(names, names(data), 0L)
    is_used[at] <- TRUE
    absent <- if (length(names) == 0L) deparse1(expression) else names[at == 0L]
    if (length(absent) > 0L && any(at > 0L)) {
      # Beside a column there may be constants, and for a function such as cut() whole vectors.
      sizes <- lengths(lapply(absent, look_up, env))
      absent <- absent[sizes == 0L | (sizes > 1L & is_plainly_rowwise(expression))]
    }
    if (length(absent) > 0L) {
      check_data_was_read_well(absent[[1L]], data)
      stop_user("It has no column {.var {absent}}.")
    }
  }
  plain_frame(.subset(data, is_used), .row_names_info(data, 0L))
}

check_piece_terms <- function(expressions, sample) {
  for (expression in Filter(Negate(is_plainly_rowwise), expressions)) {
    if (orders_levels_by_data(expression) || has_summary(expression, sample) ||
          !passes_trials(expression, sample)) {
      stop_whole_data_term(expression)
    }
  }
}

# These give each row the right label, so no trial shows that they look at the other rows.
orders_levels_by_data <- function(expression) {
  any(all.names(expression) %in% c("reorder", "fct_reorder", "fct_reorder2", "fct_infreq"))
}

has_summary <- function(expression, sample) {
  if (!is.call(expression) || is_deferred(expression) || !uses_rows(expression, sample)) {
    return(FALSE)
  }
  (!is_rowwise_call(expression) && is_summary(evaluate_on(expression, sample), sample)) ||
    any(vapply(Filter(is.call, as.list(expression)[-1L]), has_summary, NA, sample))
}

stop_whole_data_term <- function(expression) {
  stop_user(c(
    "{.code {deparse1(expression)}} depends on all the rows, so it cannot be computed in pieces.",
    i = "Write it with fixed numbers, as in {.code I(x - 10)} or {.code poly(x, 2, raw = TRUE)}."
  ))
}
