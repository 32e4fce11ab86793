# The triangles of the pieces: merged by their keys, and then coded as the model's columns.

# A merge costs as much for one small piece as for as many rows as there are keys, so the pieces
# wait in `pending` until they have that many.
merge_keyed <- function(total, part) {
  at <- match(part$keys, total$keys)
  is_new <- is.na(at)
  at[is_new] <- length(total$keys) + seq_len(sum(is_new))
  total$keys <- c(total$keys, part$keys[is_new])
  if (length(total$keys) > max_columns) {
    widths <- vapply(total$counts, function(counts) length(counts$labels), 0)
    stop_design_size(length(total$keys), max(widths), names(which.max(widths)))
  }
  if (part$triangle$rows == 0) {
    return(total)
  }
  total$pending <- c(total$pending, list(list(triangle = part$triangle, at = at)))
  total$pending_rows <- sum(total$pending_rows, nrow(part$triangle$r))
  if (total$pending_rows > length(total$keys)) merge_pending(total) else total
}

# A column that a piece does not have is zero in all its rows.
merge_pending <- function(total) {
  merged <- total$triangle
  parts <- c(
    if (!is.null(merged)) list(list(triangle = merged, at = seq_len(ncol(merged$r) - 1L))),
    total$pending
  )
  if (length(parts) == 0L) {
    return(total)
  }
  width <- length(total$keys) + 1L
  codings <- lapply(parts, function(part) column_coding(to = c(part$at, width)))
  total$triangle <- cpp_merge_recoded(lapply(parts, `[[`, "triangle"), codings, width)
  total$pending <- total$pending_rows <- NULL
  total
}

# The triangle of the model's columns. Each is a combination of its term's keyed columns.
coded_total <- function(total, frame, design, terms) {
  keyed <- keyed_design(keyed_variables(frame, terms), terms, 0L)
  position <- match(keyed$names, total$keys)
  entries <- Map(function(parts, term) {
    codings <- lapply(parts, function(part) if (is.list(part)) part$coding else diag(NCOL(part)))
    coding <- if (length(parts) > 0L) codings[[1L]] else diag(1)
    for (right in codings[-1L]) coding <- kronecker(right, coding)
    from <- position[keyed$assign == term]
    used <- which(coding != 0 & !is.na(from), arr.ind = TRUE)
    cbind(from[used[, 1L]], which(design$assign == term)[used[, 2L]], coding[used])
  }, design$terms, unique(keyed$assign))
  width <- length(design$names) + 1L
  entries <- do.call(rbind, c(entries, list(c(ncol(total$triangle$r), width, 1))))
  recode_triangle(total$triangle, column_coding(entries[, 2L], entries[, 1L], entries[, 3L]), width)
}
