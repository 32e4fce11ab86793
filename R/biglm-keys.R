# The triangle of one piece. A piece cannot know the levels of the others, so each of its factors
# gets a column for every level, and each column a key. Contrasts come last.

fold_piece <- function(frame) {
  terms <- attr(frame, "terms")
  if (is.matrix(frame_response(frame))) {
    stop_user(c("A fit from pieces has one response.", i = "Fit each response by itself."))
  }
  variables <- keyed_variables(frame, terms)
  design <- keyed_design(variables, terms, .row_names_info(frame, 2L))
  weights <- .subset2(frame, "(weights)")
  # A piece may have no weight at all, which a whole fit may not.
  if (is.numeric(weights) && all(weights == 0)) {
    triangle <- list(rows = 0)
  } else {
    triangle <- frame_triangle(frame, design)
  }
  if (!all(is.finite(triangle[["r"]]))) stop_too_large()
  list(
    triangle = triangle, keys = design$names, prototype = frame_rows(frame, integer()),
    log_weights = sum(log(as.double(weights[weights > 0]))),
    counts = lapply(variables[vapply(variables, is.list, NA)], function(x) {
      list(labels = x$labels, rows = tabulate(x$codes, length(x$labels)))
    })
  )
}

keyed_variables <- function(frame, terms) {
  variables <- .subset(frame, seq_len(length(attr(terms, "variables")) - 1L))
  for (j in seq_along(variables)[-c(1L, attr(terms, "offset"))]) {
    if (is_numbers(variables[[j]])) next
    codes <- as_categories(variables[[j]], names(variables)[[j]])
    labels <- check_encoding(levels(codes))
    # Quoted, so that no two columns can have the same key.
    quoted <- paste0("\"", gsub("\"", "\"\"", labels, fixed = TRUE), "\"")
    quoted[is.na(labels)] <- "NA"
    variables[[j]] <- list(codes = codes, labels = labels, levels = quoted, contrasts = NULL)
  }
  variables
}

keyed_design <- function(variables, terms, rows) {
  pattern <- coding_pattern(terms, FALSE)
  pattern[pattern > 0L] <- 2L
  design <- terms_design(variables, terms, pattern)
  own <- Map(variable_keys, variables, names(variables))
  keys <- lapply(seq_len(ncol(pattern)), function(j) column_keys(own[pattern[, j] > 0L]))
  intercept <- attr(terms, "intercept") == 1L
  keys <- c(if (intercept) "1", as.character(unlist(keys)))
  c(new_design(rows, design$terms, intercept, keys, design$assign), is_piece = TRUE)
}

variable_keys <- function(x, name) {
  sprintf("%s %s", name, if (is.list(x)) x$levels else seq_len(NCOL(x)))
}

# The keys of a term's columns, from those of its variables, whatever order they are written in.
column_keys <- function(own) {
  if (length(own) == 1L) {
    return(own[[1L]])
  }
  sizes <- lengths(own)
  runs <- cumprod(c(1, sizes))
  crossed <- lapply(order(enc2utf8(names(own)), method = "radix"), function(k) {
    rep(own[[k]], each = runs[[k]], length.out = prod(sizes))
  })
  do.call(paste, crossed)
}
