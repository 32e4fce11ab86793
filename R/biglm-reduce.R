# One piece, reduced to what the fit needs of it. A piece cannot know the levels of the others, so
# each of its factors gets a column for every level, and each column a key. Contrasts come last.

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
  if (nrow(data) == 0L) {
    return(list(omitted = 0))
  }
  terms <- terms(model$formula, data = data, simplify = "." %in% all.vars(model$formula))
  if (is_own_predictor(terms)) terms <- terms(without_own_response(terms))
  expressions <- c(as.list(attr(terms, "variables"))[-1L], model$weights)
  check_piece_columns(expressions, data, environment(terms))
  data <- as.data.frame(data)[intersect(names(data), unlist(lapply(expressions, variable_names)))]
  frame <- evaluate_frame(list(weights = model$weights), terms, data)
  check_piece_terms(expressions, terms, data)

  incomplete <- scan_frame(frame)$incomplete
  kinds <- vapply(data, column_kind, "")
  part <- list(formula = terms[[3L]], kinds = kinds, omitted = length(incomplete))
  if (length(incomplete) == nrow(data)) {
    # Its unused levels still have their place in the order.
    if (!anyNA(kinds)) part$examples <- piece_examples(expressions, frame, data, integer(), 1L)
    return(part)
  }
  rows <- seq_len(nrow(data))
  if (length(incomplete) > 0L) rows <- rows[-incomplete]
  frame <- clean_frame(frame, "na.omit")
  c(part, fold_piece(frame), list(examples = piece_examples(expressions, frame, data, rows)))
}

# A variable must not be taken from the workspace, where it would be the same for every piece.
check_piece_columns <- function(expressions, data, env) {
  for (expression in expressions) {
    names <- variable_names(expression)
    absent <- setdiff(names, names(data))
    if (length(absent) < length(names)) {
      # Beside a column there may be constants, and for a function such as cut() whole vectors.
      sizes <- lengths(lapply(absent, get0, env))
      absent <- absent[sizes == 0L | (sizes > 1L & is_plainly_rowwise(expression))]
    } else if (length(names) == 0L) {
      absent <- deparse1(expression)
    }
    if (length(absent) > 0L) stop_user("It has no column {.var {absent}}.")
  }
}

check_piece_terms <- function(expressions, terms, data) {
  sample <- NULL
  for (expression in Filter(Negate(is_plainly_rowwise), expressions)) {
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
  paste(c(variable_kind(x), if (inherits(x, "difftime")) units(x)), collapse = " ")
}

is_categorical <- function(x) is.factor(x) || is.character(x) || is.logical(x)

fold_piece <- function(frame) {
  terms <- attr(frame, "terms")
  if (is.matrix(frame_response(frame))) {
    stop_user(c("A fit from pieces has one response.", i = "Fit each response by itself."))
  }
  variables <- keyed_variables(frame, terms)
  design <- keyed_design(variables, terms, nrow(frame))
  weights <- .subset2(frame, "(weights)")
  # A piece may have no weight at all, which a whole fit may not.
  if (is.numeric(weights) && all(weights == 0)) {
    columns <- length(design$names) + 1L
    factor <- list(r = matrix(0, 1L, columns), shift = numeric(columns), rows = 0)
  } else {
    factor <- frame_factor(frame, design)
  }
  if (!all(is.finite(factor$r))) stop_too_large()
  prototype <- frame[0L, , drop = FALSE]
  attributes(prototype) <- attributes(prototype)[c("names", "row.names", "class")]
  list(
    factor = factor, keys = design$names, prototype = prototype,
    log_weights = sum(log(as.double(weights[weights > 0]))),
    counts = lapply(Filter(is.list, variables), function(x) {
      list(labels = x$labels, rows = tabulate(x$codes, length(x$labels)))
    })
  )
}

keyed_variables <- function(frame, terms) {
  variables <- .subset(frame, seq_len(length(attr(terms, "variables")) - 1L))
  for (j in setdiff(seq_along(variables), c(1L, attr(terms, "offset")))) {
    if (is.numeric(unclass(variables[[j]])) && !is.factor(variables[[j]])) next
    codes <- as_categories(variables[[j]], names(variables)[[j]], NULL)
    labels <- levels(codes)
    # Quoted, so that no two columns can have the same key.
    quoted <- ifelse(is.na(labels), "NA", paste0("\"", gsub("\"", "\"\"", labels), "\""))
    variables[[j]] <- list(codes = codes, labels = labels, levels = quoted)
  }
  variables
}

keyed_design <- function(variables, terms, rows) {
  pattern <- coding_pattern(terms, FALSE)
  pattern[pattern > 0L] <- 2L
  parts <- term_parts(variables, pattern)
  keys <- lapply(seq_along(parts), function(j) column_keys(variables[pattern[, j] > 0L]))
  intercept <- attr(terms, "intercept") == 1L
  new_design(
    rows, c(if (intercept) list(list()), parts), intercept,
    c(if (intercept) "1", as.character(unlist(keys))),
    c(if (intercept) 0L, rep.int(seq_along(keys), lengths(keys)))
  )
}

# The keys of a term's columns do not depend on the order in which its variables are written.
column_keys <- function(variables) {
  own <- Map(function(x, name) {
    paste(name, if (is.list(x)) x$levels else seq_len(NCOL(x)), recycle0 = TRUE)
  }, variables, names(variables))
  if (length(own) == 1L) {
    return(own[[1L]])
  }
  crossed <- expand.grid(own, stringsAsFactors = FALSE)
  do.call(paste, unname(crossed[order(enc2utf8(names(own)), method = "radix")]))
}

# For each categorical or unusual variable: the columns that it is made of and its value, in one
# row for each level. Computed again on these rows of all the pieces, a variable shows the order of
# its levels, and whether its values depend on the other rows. `rows` are those of the frame.
piece_examples <- function(expressions, frame, data, rows, spare_row = NULL) {
  names(expressions) <- names(frame)
  is_wanted <- vapply(frame, is_categorical, NA) | !vapply(expressions, is_plainly_rowwise, NA)
  Map(function(expression, x) {
    first <- if (is_categorical(x)) which(!duplicated(x)) else 1L
    first <- first[first <= length(rows)]
    columns <- data[c(rows[first], spare_row), names(data) %in% variable_names(expression), FALSE]
    values <- if (is_categorical(x)) as.character(x[first]) else take_rows(unclass(x), first)
    list(list(columns = `row.names<-`(columns, NULL), values = values))
  }, expressions[is_wanted], frame[is_wanted])
}
