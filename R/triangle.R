# Small operations on the triangular factor of src/linalg/triangle.h.

# The factor of `rows` rows of data that have the same cross-products as the small matrix `x`.
refold <- function(x, rows = nrow(x)) {
  last <- ncol(x)
  design <- new_design(nrow(x), list(list(x[, -last, drop = FALSE])), FALSE, NULL)
  factor <- cpp_fold(design, x[, last], NULL)
  factor$rows <- rows
  factor
}

# Column `from` of a triangle, times `multiplier`, goes into the new column `to`.
column_coding <- function(to, from = seq_along(to), multiplier = rep.int(1, length(to))) {
  list(from = from, to = to, multiplier = multiplier)
}

recode_triangle <- function(triangle, coding, width) {
  cpp_merge_recoded(list(triangle), list(coding), width)
}

# The triangle of the design's columns less `shift`, with the given weights.
columns_triangle <- function(design, weights, shift) {
  factor <- cpp_fold(design, matrix(0, design$rows, 0L), weights)
  reshifted(factor, shift)
}

# The triangle of the same data with another shift.
reshifted <- function(factor, shift) {
  r <- factor$r
  r[1L, ] <- r[1L, ] + r[[1L]] * (factor$shift - shift)
  r
}

# Scales the columns to length 1: in two steps, so that no square overflows.
unit_columns <- function(x) {
  x <- x / rep(colSums(abs(x)), each = nrow(x))
  x / rep(sqrt(colSums(x^2)), each = nrow(x))
}

# x'(X'WX)^-1 x for each row x of the design: its leverage, but for its weight.
row_variances <- function(design, basis) {
  cpp_row_variances(select_columns(design, basis$kept), basis)
}
