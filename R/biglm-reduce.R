# One piece, reduced to what the fit needs of it.

# A list with `error`, a message, if anything fails. NULL if `may_end` and there is no piece.
reduce_piece <- function(model, read, element, may_end = FALSE) {
  tryCatch(
    {
      data <- read(element)
      if (!is.null(data) || !may_end) summarise_piece(model, data)
    },
    error = function(error) list(error = conditionMessage(error))
  )
}

summarise_piece <- function(model, data) {
  if (!is.data.frame(data)) stop_user("It is {.cls {class(data)}}, not a data frame.")
  rows <- seq_len(.row_names_info(data, 2L))
  if (length(rows) == 0L) {
    return(list(omitted = 0))
  }
  terms <- terms.formula(model$formula, data = data, simplify = "." %in% all.vars(model$formula))
  if (is_own_predictor(terms)) terms <- terms(without_own_response(terms))
  expressions <- c(as.vector(attr(terms, "variables"), "list")[-1L], model$weights)
  data <- piece_columns(expressions, data, environment(terms))
  frame <- evaluate_frame(list(weights = model$weights), terms, data)
  check_piece_terms(expressions, terms, data)

  incomplete <- scan_frame(frame)$incomplete
  kinds <- vapply(unclass(data), column_kind, "")
  part <- list(formula = terms[[3L]], kinds = kinds, omitted = length(incomplete))
  if (length(incomplete) == length(rows)) {
    # Its unused levels still have their place in the order.
    if (!anyNA(kinds)) part$examples <- piece_examples(expressions, frame, data, integer(), 1L)
    return(part)
  }
  if (length(incomplete) > 0L) rows <- rows[-incomplete]
  frame <- clean_frame(frame, "na.omit")
  c(part, fold_piece(frame), list(examples = piece_examples(expressions, frame, data, rows)))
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
      sizes <- lengths(lapply(absent, get0, env))
      absent <- absent[sizes == 0L | (sizes > 1L & is_plainly_rowwise(expression))]
    }
    if (length(absent) > 0L) stop_user("It has no column {.var {absent}}.")
  }
  plain_frame(.subset(data, is_used), .row_names_info(data, 0L))
}

check_piece_terms <- function(expressions, terms, data) {
  sample <- NULL
  for (expression in expressions) {
    if (is_plainly_rowwise(expression)) next
    sample <- sample %||% list(
      evaluate = function(part) evaluate_quietly(part, data, environment(terms)),
      rows = nrow(data), columns = as.list(data), env = environment(terms)
    )
    if (orders_levels_by_data(expression) || has_summary(expression, sample) ||
        !is_rowwise(expression, sample)) {
      stop_whole_data_term(expression)
    }
  }
}

# These give each row the right label, so no trial shows that they look at the other rows.
orders_levels_by_data <- function(expression) {
  any(all.names(expression) %in% c("reorder", "fct_reorder", "fct_reorder2", "fct_infreq"))
}

has_summary <- function(expression, sample) {
  if (!is.call(expression) || !uses_rows(expression, sample)) {
    return(FALSE)
  }
  (!is_rowwise_call(expression) && is_summary(sample$evaluate(expression), sample)) ||
    any(vapply(Filter(is.call, as.list(expression)[-1L]), has_summary, NA, sample))
}

stop_whole_data_term <- function(expression) {
  stop_user(c(
    "{.code {deparse1(expression)}} depends on all the rows, so it cannot be computed in pieces.",
    i = "Write it with fixed numbers, as in {.code I(x - 10)} or {.code poly(x, 2, raw = TRUE)}."
  ))
}

# NA for a column that is wholly missing, which readers take for logical.
column_kind <- function(x) {
  if (is.logical(x) && all(is.na(x))) {
    return(NA_character_)
  }
  if (inherits(x, "difftime")) paste("difftime", units(x)) else variable_kind(x)
}

is_categorical <- function(x) is.factor(x) || is.character(x) || is.logical(x)

# For each categorical or unusual variable: the columns that it is made of and its value, in one
# row for each level. Computed again on these rows of all the pieces, a variable shows the order of
# its levels, and whether its values depend on the other rows. `rows` are those of the frame.
piece_examples <- function(expressions, frame, data, rows, spare_row = NULL) {
  examples <- list()
  for (j in seq_along(expressions)) {
    x <- .subset2(frame, j)
    has_levels <- is_categorical(x)
    if (!has_levels && is_plainly_rowwise(expressions[[j]])) next
    first <- if (has_levels) first_rows(x, is.name(expressions[[j]])) else 1L
    first <- first[first <= length(rows)]
    columns <- .subset(data, names(data) %in% variable_names(expressions[[j]]))
    examples[[names(frame)[[j]]]] <- list(list(
      columns = frame_rows(columns, c(rows[first], spare_row)),
      values = if (has_levels) as.character(x[first]) else take_rows(unclass(x), first)
    ))
  }
  examples
}

# The first row of each value. For a plain column their order does not matter, and a fixed one lets
# pieces with the same levels share an example.
first_rows <- function(x, is_column) {
  if (is_column && is.factor(x)) {
    first <- match(seq_along(levels(x)), unclass(x))
    return(first[!is.na(first)])
  }
  first <- which(!duplicated.default(unclass(x)))
  if (is_column) first[order(x[first])] else first
}

frame_rows <- function(columns, rows) {
  plain_frame(lapply(unclass(columns), take_rows, rows), .set_row_names(length(rows)))
}
