# The running total of the pieces.

# `kinds` are the types of the columns, `keys` name the factor's columns but for the response,
# `counts` has the rows of each level, and `examples` is as in piece_examples().
new_piece_total <- function(model) {
  list(
    model = model, pieces = 0, omitted = 0, log_weights = 0, factor = NULL, keys = NULL,
    kinds = NULL, prototype = NULL, counts = list(), examples = list()
  )
}

add_piece <- function(total, part, label) {
  if (!is.null(part$error)) stop_piece(label, part$error)
  total$pieces <- total$pieces + 1
  total$omitted <- total$omitted + part$omitted
  if (is.null(part$kinds)) {
    return(total)
  }
  if (is.null(total$kinds)) {
    total$model$formula[[3L]] <- part$formula
    total[c("kinds", "first_label")] <- list(part$kinds, label)
  }
  total$kinds <- merge_kinds(total, part$kinds, label)
  for (name in names(part$examples)) {
    example <- part$examples[[name]]
    earlier <- total$examples[[name]]
    if (!identical(example, earlier[length(earlier)])) total$examples[[name]] <- c(earlier, example)
  }
  if (is.null(part$factor)) {
    return(total)
  }
  for (name in names(part$counts)) {
    total$counts[[name]] <- merge_counts(total$counts[[name]], part$counts[[name]])
  }
  total$log_weights <- total$log_weights + part$log_weights
  total$prototype <- total$prototype %||% part$prototype
  total[c("factor", "keys")] <- merge_keyed(total, part)
  total
}

merge_kinds <- function(total, kinds, label) {
  known <- total$kinds
  if (identical(kinds, known)) {
    return(known)
  }
  absent <- list(setdiff(names(known), names(kinds)), setdiff(names(kinds), names(known)))
  for (k in which(lengths(absent) > 0L)) {
    names <- absent[[k]]
    stop_piece(c(label, total$first_label)[[k]], format_text("It has no column {.var {names}}."))
  }
  kinds <- kinds[names(known)]
  for (name in names(which(kinds != known))) {
    stop_piece(label, format_text(
      "{.var {name}} is {.cls {kinds[[name]]}} here, but {.cls {known[[name]]}} in earlier pieces."
    ))
  }
  ifelse(is.na(known), kinds, known)
}

merge_counts <- function(counts, more) {
  labels <- c(counts$labels, more$labels[!more$labels %in% counts$labels])
  rows <- c(counts$rows, numeric(length(labels) - length(counts$labels)))
  at <- match(more$labels, labels)
  rows[at] <- rows[at] + more$rows
  list(labels = labels, rows = rows)
}

# The model frame of the whole, without its rows.
whole_prototype <- function(total) {
  terms <- terms(total$model$formula)
  expressions <- c(as.list(attr(terms, "variables"))[-1L], total$model$weights)
  prototype <- total$prototype
  for (name in names(total$examples)) {
    expression <- expressions[[match(name, names(prototype))]]
    whole <- evaluate_examples(expression, total$examples[[name]], environment(terms))
    counts <- total$counts[[name]]
    if (is.null(counts) || is.logical(whole)) next
    if (is.character(whole) && is.name(expression)) {
      check_text_is_not_numbers(counts$labels, counts$rows, name)
    }
    whole <- as.factor(whole)
    prototype[[name]] <- structure(
      integer(),
      levels = intersect(levels(whole), counts$labels), class = class(whole),
      contrasts = if (nlevels(whole) == length(counts$labels)) attr(whole, "contrasts")
    )
  }
  prototype
}

evaluate_examples <- function(expression, examples, env) {
  columns <- lapply(examples, `[[`, "columns")
  rows <- if (length(columns) == 1L) columns[[1L]] else do.call(rbind, columns)
  if (is.name(expression)) {
    return(.subset2(rows, 1L))
  }
  whole <- evaluate_quietly(expression, rows, env)
  starts <- cumsum(c(0L, vapply(columns, nrow, 0L)))
  for (k in seq_along(examples)) {
    values <- examples[[k]]$values
    again <- take_rows(whole, starts[[k]] + seq_len(NROW(values)))
    if (is.character(values)) again <- as.character(again)
    if (NROW(values) > 0L && !same_values(again, values)) stop_whole_data_term(expression)
  }
  whole
}
