# Small operations on the triangle of src/linalg/triangle.h. Its shift is the core's business.

# Column `from` of a triangle, times `multiplier`, goes into the new column `to`.
column_coding <- function(to, from = seq_along(to), multiplier = rep.int(1, length(to))) {
  list(from = from, to = to, multiplier = multiplier)
}

recode_triangle <- function(triangle, coding, width) {
  cpp_merge_recoded(list(triangle), list(coding), width)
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

# The basis's `r` as it would be with other weights.
weighted_triangle <- function(design, basis, weights) {
  cpp_weighted_triangle(select_columns(design, basis$kept), weights, basis)
}

# The covariance scale^2 (B'B)^-1 M'M (B'B)^-1, where the bread B and the meat M are each the
# basis's `r` or a weighted_triangle(). A scale of NaN leaves it undefined.
new_sandwich <- function(basis, bread = basis$r, meat = basis$r, scale = 1) {
  list(bread = bread, meat = meat, shift = basis$shift, scale = scale)
}

# As unscaled_covariance() gives it.
sandwich_covariance <- function(sandwich, state) {
  covariance <- cpp_sandwich_covariance(sandwich)
  dimnames(covariance$matrix) <- rep(list(state$names[state$basis$kept]), 2L)
  covariance
}
