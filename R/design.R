# The model matrix as a description: which variables, coded how, multiply into each column. The
# core makes the columns a block of rows at a time; see as_design() in src/r_convert.cpp.

max_columns <- 10000

# `terms` has, for each term, a list of its variables: numeric vectors or matrices, or
# list(codes, coding) for a factor. `names` and `assign` describe the columns, as in model.matrix().
new_design <- function(rows, terms, intercept, names, assign = NULL, contrasts = NULL,
                       xlevels = NULL) {
  list(
    rows = rows, terms = terms, intercept = intercept, names = names, assign = assign,
    contrasts = contrasts, xlevels = xlevels
  )
}

# Keeps some columns. `names` and `assign` go on describing them all.
select_columns <- function(design, columns) {
  design$columns <- columns
  design
}

design_matrix <- function(design, row_names = NULL) {
  x <- cpp_design_matrix(design)
  dimnames(x) <- list(row_names, design$names[design$columns %||% TRUE])
  x
}

matrix_design <- function(x) {
  size <- dim(x)
  check_design_size(size[[2L]], "x")
  has_intercept <- size[[2L]] > 0L && cpp_starts_with_ones(x)
  names <- dimnames(x)[[2L]] %||% paste0("x", seq_len(size[[2L]]))
  new_design(
    size[[1L]], list(list(x)), has_intercept, names, attr(x, "assign"), attr(x, "contrasts")
  )
}

# The first columns of `frame` are the variables of `terms`, in order, with no missing value.
frame_design <- function(frame, contrasts = NULL, terms = attr(frame, "terms")) {
  variables <- .subset(frame, seq_len(length(attr(terms, "variables")) - 1L))
  factors <- design_factors(variables, terms, contrasts)
  labels <- names(factors)
  variables[labels] <- factors
  design <- terms_design(variables, terms, coding_pattern(terms, names(variables) %in% labels))
  xlevels <- `names<-`(list(), character())
  contrasts <- if (length(factors) > 0L) list()
  for (name in labels) {
    contrasts[[name]] <- factors[[name]]$contrasts
    if (!factors[[name]]$is_logical) xlevels[[name]] <- factors[[name]]$levels
  }
  new_design(
    .row_names_info(frame, 2L), design$terms, attr(terms, "intercept") == 1L, design$names,
    design$assign, contrasts, if (length(variables) > attr(terms, "response")) xlevels
  )
}

# The fields `terms`, `names` and `assign` of a design.
terms_design <- function(variables, terms, pattern) {
  design <- cpp_design_terms(variables, pattern, attr(terms, "intercept") == 1L, max_columns)
  if (!is.null(design$widths)) check_design_size(design$widths, colnames(pattern))
  design
}

# Variables by terms: 1 where a factor enters through its contrasts, 2 where with all its levels.
coding_pattern <- function(terms, is_factor) {
  pattern <- attr(terms, "factors")
  if (length(pattern) == 0L) {
    return(matrix(0L, 0L, 0L))
  }
  if (attr(terms, "intercept") == 0L) {
    first <- which(pattern > 0L & is_factor)[1L]
    if (!is.na(first)) pattern[[first]] <- 2L
  }
  pattern
}

check_design_size <- function(widths, labels) {
  if (sum(widths) > max_columns) {
    stop_design_size(sum(widths), max(widths), labels[[which.max(widths)]])
  }
}

stop_design_size <- function(columns, widest, label) {
  stop_user(c(
    "The model has {columns} columns, and the limit is {max_columns}.",
    i = if (widest > 1) "{.var {label}} alone makes {widest} of them.",
    i = if (widest > max_columns / 10) {
      "To allow for its levels without their coefficients, absorb it with {.fn lk_feols}."
    },
    i = "If a variable only identifies the rows, leave it out of the model."
  ))
}
