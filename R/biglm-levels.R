# The levels of the whole, from the examples of the pieces: see piece_examples().

# The model frame of the whole, without its rows. Its factors have the levels by which the columns
# are keyed, and the attribute "labels" where the pieces bound together would have others.
whole_prototype <- function(total) {
  terms <- plan_terms(total$model)
  expressions <- c(variable_expressions(terms), total$model$weights)
  prototype <- total$prototype
  idle <- names(prototype)[idle_variables(terms)]
  for (name in names(total$examples)) {
    expression <- expressions[[match(name, names(prototype))]]
    rows <- bind_examples(total$examples[[name]])
    whole <- evaluate_examples(expression, rows, total$examples[[name]], environment(terms))
    counts <- total$counts[[name]]
    if (is.null(counts) || is.logical(whole)) next
    if (is.name(expression) && !is.ordered(whole) && !name %in% idle) {
      check_text_is_not_numbers(counts$labels, counts$rows, name, is_factor = is.factor(whole))
    }
    whole <- as.factor(whole)
    is_used <- levels(whole) %in% counts$labels
    x <- if (all(is_used)) whole[0L] else drop_unused_levels(whole[0L], is_used, name)
    labels <- integer_labels(expression, rows, environment(terms))
    prototype[[name]] <- `attr<-`(x, "labels", labels[match(levels(x), whole)])
  }
  prototype
}

bind_examples <- function(examples) {
  tables <- lapply(examples, `[[`, "columns")
  # A reader gives 64-bit integers only in the pieces that need them.
  for (name in unique(unlist(lapply(tables, function(x) names(x)[coded_columns(x)])))) {
    if (!any(vapply(tables, function(x) inherits(x[[name]], "integer64"), NA))) next
    for (k in seq_along(tables)) tables[[k]][[name]] <- bit64::as.integer64(tables[[k]][[name]])
  }
  rows <- if (length(tables) == 1L) tables[[1L]] else do.call(rbind, unname(tables))
  # rbind() drops a factor's own contrasts, which hold as long as its levels do.
  for (name in names(Filter(is.factor, tables[[1L]]))) {
    first <- tables[[1L]][[name]]
    if (identical(levels(first), levels(rows[[name]]))) {
      attr(rows[[name]], "contrasts") <- attr(first, "contrasts")
    }
  }
  rows
}

evaluate_examples <- function(expression, rows, examples, env) {
  if (is.name(expression)) {
    return(.subset2(rows, 1L))
  }
  whole <- evaluate_quietly(expression, as_doubles(rows, list(expression)), env)
  starts <- cumsum(c(0L, vapply(examples, function(example) nrow(example$columns), 0L)))
  for (k in seq_along(examples)) {
    values <- examples[[k]]$values
    again <- take_rows(whole, starts[[k]] + seq_len(NROW(values)))
    if (is.character(values)) again <- as.character(again)
    if (NROW(values) > 0L && !same_values(again, values)) stop_whole_data_term(expression)
  }
  whole
}

# The labels of `rows` with their integers as integers, or NULL if that tells no values apart.
integer_labels <- function(expression, rows, env) {
  if (is.name(expression) || length(integer_columns(rows)) == 0L) {
    return(NULL)
  }
  labels <- as.character(evaluate_quietly(expression, rows, env))
  keys <- as.character(evaluate_quietly(expression, as_doubles(rows, list(expression)), env))
  if (identical(match(labels, labels), match(keys, keys)) && !anyNA(labels[!is.na(keys)])) labels
}

with_labels <- function(x) {
  labels <- if (is.factor(x)) attr(x, "labels", exact = TRUE)
  if (is.null(labels)) x else structure(x, levels = labels, labels = NULL)
}
