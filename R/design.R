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
  check_design_size(ncol(x), "x")
  has_intercept <- ncol(x) > 0L && cpp_starts_with_ones(x)
  names <- colnames(x) %||% paste0("x", seq_len(ncol(x)))
  new_design(
    nrow(x), list(list(x)), has_intercept, names, attr(x, "assign"), attr(x, "contrasts")
  )
}

# The first columns of `frame` are the variables of `terms`, in order, with no missing value.
frame_design <- function(frame, contrasts = NULL, terms = attr(frame, "terms")) {
  if (is.null(contrasts) && has_only_numbers(terms)) {
    return(numbers_design(frame, terms))
  }
  variables <- .subset(frame, seq_len(length(attr(terms, "variables")) - 1L))
  if (attr(terms, "response") > 0L) variables[[1L]] <- numeric()
  factors <- design_factors(variables, terms, contrasts)
  variables[names(factors)] <- factors
  intercept <- attr(terms, "intercept") == 1L
  pattern <- coding_pattern(terms, names(variables) %in% names(factors))
  parts <- term_parts(variables, pattern)
  names <- attr(parts, "columns")
  xlevels <- `names<-`(list(), character())
  contrasts <- if (length(factors) > 0L) list()
  for (name in names(factors)) {
    contrasts[[name]] <- factors[[name]]$contrasts
    if (!factors[[name]]$is_logical) xlevels[[name]] <- factors[[name]]$levels
  }
  new_design(
    rows = .row_names_info(frame, 2L),
    terms = c(if (intercept) list(list()), parts),
    intercept = intercept,
    names = as.character(c(if (intercept) "(Intercept)", unlist(names))),
    assign = c(if (intercept) 0L, rep.int(seq_along(names), lengths(names))),
    contrasts = contrasts,
    xlevels = if (length(variables) > attr(terms, "response")) xlevels
  )
}

has_only_numbers <- function(terms) {
  classes <- attr(terms, "dataClasses")
  order <- attr(terms, "order")
  length(classes) > 0L && length(order) > 0L && all(classes == "numeric", order == 1L)
}

# The commonest case, in which each term is one column of the frame.
numbers_design <- function(frame, terms) {
  labels <- attr(terms, "term.labels")
  positions <- match(labels, dimnames(attr(terms, "factors"))[[1L]])
  check_design_size(rep.int(1, length(labels)), labels)
  intercept <- attr(terms, "intercept") == 1L
  new_design(
    .row_names_info(frame, 2L),
    c(if (intercept) list(list()), lapply(`names<-`(.subset(frame, positions), NULL), list)),
    intercept, c(if (intercept) "(Intercept)", labels), c(if (intercept) 0L, seq_along(labels)),
    xlevels = `names<-`(list(), character())
  )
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

# The variables of each term, with the names of the term's columns as the attribute "columns".
term_parts <- function(variables, pattern) {
  labels <- dimnames(pattern)[[1L]]
  parts <- columns <- members <- vector("list", dim(pattern)[[2L]])
  widths <- rep.int(1, length(parts))
  for (term in seq_along(parts)) {
    members[[term]] <- seq_along(labels)[pattern[, term] > 0L]
    for (j in members[[term]]) {
      widths[[term]] <- widths[[term]] * part_width(variables[[j]], pattern[j, term] == 2L)
    }
  }
  check_design_size(widths, dimnames(pattern)[[2L]])
  for (term in seq_along(parts)) {
    names <- NULL
    for (j in members[[term]]) {
      part <- variables[[j]]
      if (is.list(part)) part <- coded_factor(part, pattern[j, term] == 2L)
      parts[[term]] <- c(parts[[term]], list(part))
      own <- part_names(part, labels[[j]])
      names <- if (is.null(names)) own else paste(names, rep(own, each = length(names)), sep = ":")
    }
    columns[[term]] <- names
  }
  `attr<-`(parts, "columns", columns)
}

part_width <- function(part, in_full) {
  if (!is.list(part)) {
    return(if (is.matrix(part)) ncol(part) else 1L)
  }
  contrasts <- part$contrasts
  if (is.matrix(contrasts) && !in_full) ncol(contrasts) else length(part$levels) - !in_full
}

part_names <- function(part, label) {
  columns <- if (is.list(part)) part$coding else if (is.matrix(part) && ncol(part) != 1L) part
  if (is.null(columns)) {
    return(label)
  }
  paste0(label, dimnames(columns)[[2L]] %||% seq_len(ncol(columns)), recycle0 = TRUE)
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
    i = "If a variable only identifies the rows, leave it out of the model."
  ))
}
