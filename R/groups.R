# Rows in groups, by the values of a variable that may have millions of them.

# A list of the `codes` of the rows, from 1 in the order of first appearance, the `count` of the
# groups and the `first` row of each. A missing value has the code NA, and is in no group.
group_codes <- function(x) {
  is_integer64 <- inherits(x, "integer64")
  if (!is_integer64) x <- decoded_values(x)
  if (is.complex(x) || is.raw(x)) x <- match(x, unique(x[!is.na(x)]))
  groups <- cpp_group_codes(x, is_integer64)
  if (is.character(x)) with_encodings_merged(groups, .subset(x, groups$first)) else groups
}

# R stores a text once for each encoding.
with_encodings_merged <- function(groups, labels) {
  if (anyDuplicated.default(labels) == 0L) {
    return(groups)
  }
  group_codes(match(labels, labels)[groups$codes])
}

# The groups of the rows that are together in both.
cross_groups <- function(a, b) cpp_cross_groups(a, b)
