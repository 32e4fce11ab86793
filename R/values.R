# The values of the user's variables: what they mean, what type they have, and copies of them.

# data.table changes any data frame in place, so a result keeps copies of what it reads later.
own_copy <- function(x) cpp_copy(list(x))[[1L]]

# The core reads stored values. Those of bit64 mean something else as doubles, and a column from
# SPSS can have codes, such as 99, that stand for a missing value.
decoded_values <- function(x) {
  if (inherits(x, "integer64")) {
    check_installed("bit64")
    shape <- attributes(x)[intersect(c("dim", "dimnames", "names"), names(attributes(x)))]
    return(`attributes<-`(suppressWarnings(as.double(x)), shape))
  }
  if (inherits(x, "haven_labelled_spss")) {
    check_installed("haven")
    return(`class<-`(replace(unclass(x), is.na(x), NA), class(x)))
  }
  for (j in if (is.data.frame(x)) coded_columns(x)) x[[j]] <- decoded_values(x[[j]])
  x
}

coded_columns <- function(columns) {
  special <- cpp_special_columns(columns)
  if (length(special) > 0L) special[vapply(.subset(columns, special), is_coded, NA)] else special
}

integer_columns <- function(columns) {
  setdiff(cpp_special_columns(columns, integers_too = TRUE), cpp_special_columns(columns))
}

is_coded <- function(x) {
  if (is.data.frame(x)) {
    return(length(coded_columns(x)) > 0L)
  }
  inherits(x, c("integer64", "haven_labelled_spss"))
}

is_categorical <- function(x) is.factor(x) || is.character(x) || is.logical(x)

variable_kind <- function(x) {
  for (kind in c("Date", "POSIXct", "difftime")) {
    if (inherits(x, kind)) {
      return(kind)
    }
  }
  kind <- .MFclass(x)
  if (kind == "nmatrix.1") "numeric" else kind
}

# What new values must agree with: list(kind, levels, units, zone) for each of the named `variables`
# that is not a plain number. `levels` holds those of the variables that are coded by their labels.
variable_types <- function(variables, levels = lapply(Filter(is.factor, variables), base::levels)) {
  types <- .subset(variables, cpp_special_columns(variables))
  for (j in seq_along(types)) {
    x <- types[[j]]
    types[[j]] <- list(
      kind = variable_kind(x), levels = levels[[names(types)[[j]]]],
      units = if (inherits(x, "difftime")) units(x), zone = attr(x, "tzone")[1L]
    )
  }
  types
}

same_values <- function(x, y) {
  plain <- function(values) if (is.factor(values)) as.character(values) else as.vector(values)
  identical(x, y) || identical(plain(x), plain(y)) ||
    isTRUE(all.equal(plain(x), plain(y), tolerance = 1e-10, check.attributes = FALSE))
}

# For each of the vectors, a number that changes with any of its values and with their order.
checksums <- function(vectors) {
  labels <- function(x) if (is.factor(x)) as.character(x) else x
  cpp_checksums(lapply(vectors, labels), rep.int(Inf, length(vectors)))
}

is_number_column <- function(x) !is.factor(x) && typeof(x) %in% c("double", "integer", "logical")
