# One piece, reduced to what the fit needs of it.

# A list with `error`, a message, if anything fails. NULL if `may_end` and there is no piece.
reduce_piece <- function(plan, read, element, may_end = FALSE) {
  tryCatch(
    {
      data <- read(element)
      if (!is.null(data) || !may_end) summarise_piece(plan, data)
    },
    error = function(error) list(error = conditionMessage(error))
  )
}

summarise_piece <- function(plan, data) {
  if (!is.data.frame(data)) stop_user("It is {.cls {class(data)}}, not a data frame.")
  if (row_count(data) == 0L) {
    return(list(omitted = 0))
  }
  data <- as_model_data(data)
  part <- if (isTRUE(plan$is_open)) list(columns = names(data))
  # What the plan has to say of the formula is said once, when the total settles it.
  plan <- suppressWarnings(plan_for_columns(plan, names(data)))
  old <- options(plan$options)
  on.exit(options(old))
  terms <- plan_terms(plan)
  extras <- frame_extras(plan)
  expressions <- c(variable_expressions(terms), unname(extras))
  data <- piece_columns(c(expressions, plan$subset), data, environment(terms))
  found <- evaluate_frame(terms, as_doubles(data, expressions), extras, plan$subset)
  sample <- frame_sample(found, data)
  check_series(found$frame, sample)
  check_piece_terms(c(expressions, plan$subset), sample)
  for (j in coded_columns(data)) data[[j]] <- found$values[[names(data)[[j]]]]
  part$kinds <- vapply(unclass(data), column_kind, "")
  c(part, summarise_frame(found, expressions, data, sample, has_gaps = anyNA(part$kinds)))
}

# `found` is from evaluate_frame(). `has_gaps` says that a column is wholly missing.
summarise_frame <- function(found, expressions, data, sample, has_gaps) {
  frame <- found$frame
  if (!is.null(found$subset) && !is.logical(found$subset)) {
    stop_user("For data in pieces, {.arg subset} must be a condition on the columns.")
  }
  rows <- which(rep_len(found$subset %||% TRUE, row_count(frame)))
  if (!is.null(found$subset)) frame <- frame[rows, , drop = FALSE]
  incomplete <- scan_frame(frame)$incomplete
  part <- list(
    omitted = length(incomplete) + sum(is.na(found$subset)),
    lost = count_lost_rows(found$frame, missing_rows(frame, incomplete), sample)
  )
  if (length(incomplete) == length(rows)) {
    # Its unused levels still have their place in the order.
    if (!has_gaps) part$examples <- piece_examples(expressions, frame, data, integer(), 1L)
    return(part)
  }
  if (length(incomplete) > 0L) rows <- rows[-incomplete]
  # Contrasts come last, from the examples, so a level that this piece lacks does them no harm.
  for (j in cpp_special_columns(frame)) attr(frame[[j]], "contrasts") <- NULL
  frame <- finite_frame(choose_rows(frame, NULL, "na.omit")$frame)
  c(part, fold_piece(frame), list(examples = piece_examples(expressions, frame, data, rows)))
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

# NA for a column that is wholly missing, which readers take for logical.
column_kind <- function(x) {
  if (is.logical(x) && all(is.na(x))) {
    return(NA_character_)
  }
  if (inherits(x, "difftime")) paste("difftime", units(x)) else variable_kind(x)
}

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
