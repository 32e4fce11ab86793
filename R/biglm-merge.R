# The triangles of the pieces: merged by their keys, and then coded as the model's columns.

# A column that a piece does not have is zero in all its rows.
merge_keyed <- function(total, part) {
  if (is.null(total$factor)) {
    return(part[c("factor", "keys")])
  }
  keys <- c(total$keys, part$keys[!part$keys %in% total$keys])
  if (length(keys) > max_columns) {
    widths <- vapply(total$counts, function(counts) length(counts$labels), 0)
    stop_design_size(length(keys), max(widths), names(which.max(widths)))
  }
  widen <- function(side) {
    if (identical(side$keys, keys)) {
      return(side$factor)
    }
    at <- c(match(side$keys, keys), length(keys) + 1L)
    wide <- list(r = matrix(0, nrow(side$factor$r), max(at)), shift = numeric(max(at)))
    wide$r[, at] <- side$factor$r
    wide$shift[at] <- side$factor$shift
    c(wide, side$factor["rows"])
  }
  list(cpp_merge_factors(list(widen(total), widen(part))), keys)
}

# The factor of the model's columns. Each is a combination of its term's keyed columns.
coded_total <- function(total, frame, design, terms) {
  keyed <- keyed_design(keyed_variables(frame, terms), terms, 0L)
  source <- rbind(total$factor$shift, total$factor$r)
  position <- match(keyed$names, total$keys)
  blocks <- Map(function(parts, term) {
    codings <- lapply(parts, function(part) if (is.list(part)) part$coding else diag(NCOL(part)))
    coding <- if (length(parts) > 0L) codings[[1L]] else diag(1)
    for (right in codings[-1L]) coding <- kronecker(right, coding)
    at <- position[keyed$assign == term]
    source[, at[!is.na(at)], drop = FALSE] %*% coding[!is.na(at), , drop = FALSE]
  }, design$terms, unique(keyed$assign))
  coded <- do.call(cbind, c(blocks, list(source[, ncol(source)])))
  factor <- list(r = coded[-1L, , drop = FALSE], shift = coded[1L, ], rows = total$factor$rows)
  cpp_merge_factors(list(factor))
}
