# The triangles of the pieces: merged by their keys, and then coded as the model's columns.

# A column that a piece does not have is zero in all its rows.
merge_keyed <- function(total, part) {
  keys <- c(total$keys, part$keys[!part$keys %in% total$keys])
  if (length(keys) > max_columns) {
    widths <- vapply(total$counts, function(counts) length(counts$labels), 0)
    stop_design_size(length(keys), max(widths), names(which.max(widths)))
  }
  sides <- Filter(function(side) isTRUE(side$factor$rows > 0), list(total, part))
  width <- length(keys) + 1L
  codings <- lapply(sides, function(side) column_coding(to = c(match(side$keys, keys), width)))
  triangles <- lapply(sides, `[[`, "factor")
  list(if (length(sides) > 0L) cpp_merge_recoded(triangles, codings, width), keys)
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
  entries <- do.call(rbind, c(entries, list(c(ncol(total$factor$r), width, 1))))
  recode_triangle(total$factor, column_coding(entries[, 2L], entries[, 1L], entries[, 3L]), width)
}
