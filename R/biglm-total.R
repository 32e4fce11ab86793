# The running total of the pieces.

# `model` is the plan of R/biglm-plan.R, and `lost` is as from count_lost_rows().
# `kinds` are the types of the columns, `keys` name the triangle's columns but for the response,
# `counts` has the rows of each level, and `examples` is as in piece_examples(). `origins` are
# as from new_origin(), and `margins` as from piece_margins().
new_piece_total <- function(plan) {
  list(
    model = plan, pieces = 0, omitted = 0, log_weights = 0, triangle = NULL, keys = NULL,
    kinds = NULL, prototype = NULL, counts = list(), examples = list(), margins = list()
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
    total$model <- with_workspace(plan_for_columns(total$model, part$columns), part$columns)
    total[c("kinds", "first_label")] <- list(part$kinds, label)
  }
  total$kinds <- merge_kinds(total, part$kinds, label)
  for (name in names(part$lost)) total$lost[[name]] <- sum(total$lost[[name]], part$lost[[name]])
  for (name in names(part$examples)) {
    example <- part$examples[[name]]
    earlier <- total$examples[[name]]
    if (!identical(example, earlier[length(earlier)])) total$examples[[name]] <- c(earlier, example)
  }
  if (is.null(part$triangle)) {
    return(total)
  }
  for (name in names(part$counts)) {
    total$counts[[name]] <- merge_counts(total$counts[[name]], part$counts[[name]])
  }
  total$margins <- merge_margins(total$margins, part$margins)
  total$log_weights <- total$log_weights + part$log_weights
  total$prototype <- total$prototype %||% part$prototype
  merge_keyed(total, part)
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
  check_same_kinds(kinds, known, label, stop_piece)
  ifelse(is.na(known), kinds, known)
}

check_same_kinds <- function(kinds, known, label, stop_at) {
  for (name in names(which(kinds != known))) {
    stop_at(label, format_text(
      "{.var {name}} is {.cls {kinds[[name]]}} here, but {.cls {known[[name]]}} in earlier pieces."
    ))
  }
}

merge_counts <- function(counts, more) {
  labels <- c(counts$labels, more$labels[!more$labels %in% counts$labels])
  rows <- c(counts$rows, numeric(length(labels) - length(counts$labels)))
  at <- match(more$labels, labels)
  rows[at] <- rows[at] + more$rows
  list(labels = labels, rows = rows)
}

stop_piece <- function(label, cause) {
  cause <- valid_text(cause)
  stop_user(c(
    "Piece {label} stopped the fit.",
    x = "{cause}",
    i = if (grepl("relevel(", cause, fixed = TRUE) || grepl("labels = ", cause, fixed = TRUE)) {
      "A piece may lack a level. Give them all, in order: {.code factor(g, levels = )}."
    }
  ), class = "lmkit_piece_error")
}

piece_label <- function(data, position) {
  name <- names(data)[position]
  if (!isTRUE(nzchar(name))) {
    element <- if (!is.function(data)) data[[position]]
    name <- if (is.atomic(element) && length(element) == 1L) as.character(element)
  }
  if (is.null(name)) as.character(position) else sprintf("%d (%s)", position, valid_text(name))
}
