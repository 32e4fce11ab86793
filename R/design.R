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
  parts <- columns <- vector("list", dim(pattern)[[2L]])
  # The pattern's entries that are not 0, a term at a time
  entries <- seq_along(pattern)[pattern > 0L]
  in_full <- pattern[entries] == 2L
  variable <- (entries - 1L) %% length(labels) + 1L
  term <- (entries - 1L) %/% length(labels) + 1L
  widths <- rep.int(1, length(parts))
  for (k in seq_along(entries)) {
    j <- term[[k]]
    widths[[j]] <- widths[[j]] * part_width(variables[[variable[[k]]]], in_full[[k]])
  }
  check_design_size(widths, dimnames(pattern)[[2L]])
  for (k in seq_along(entries)) {
    part <- variables[[variable[[k]]]]
    if (is.list(part)) part <- coded_factor(part, in_full[[k]])
    names <- part_names(part, labels[[variable[[k]]]])
    j <- term[[k]]
    if (!is.null(parts[[j]])) {
      names <- paste(columns[[j]], rep(names, each = length(columns[[j]])), sep = ":")
    }
    parts[[j]] <- c(parts[[j]], list(part))
    columns[[j]] <- names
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
