# What a fit from pieces knows of each predictor by itself, from which emmeans makes its grid.

# For the columns of numbers in `rows`: at most three distinct `values`, and the `sum` and `count`
# where the triangle will not have the mean.
piece_margins <- function(data, rows, terms, is_weighted) {
  names <- all.vars(terms[[3L]])
  in_triangle <- if (!is_weighted && attr(terms, "intercept") == 1L) attr(terms, "term.labels")
  start <- rows[seq_len(min(length(rows), 8L))]
  columns <- .subset(data, names(data) %in% names)
  Map(function(x, needs_sum) {
    if (is.factor(x) || !is.null(dim(x)) || !typeof(x) %in% c("double", "integer")) {
      return(NULL)
    }
    values <- unique.default(.subset(x, start))
    if (length(values) < 3L) values <- .subset(x, rows[group_codes(.subset(x, rows))$first])
    margin <- list(values = as.double(values[seq_len(min(length(values), 3L))]))
    c(margin, if (needs_sum) list(sum = sum(as.double(.subset(x, rows))), count = length(rows)))
  }, columns, !names(columns) %in% in_triangle)
}

merge_margins <- function(margins, more) {
  for (name in names(more)[lengths(more) > 0L]) {
    known <- margins[[name]]
    part <- more[[name]]
    if (length(known$values) < 3L) known$values <- unique(c(known$values, part$values))
    if (!is.null(part$sum)) {
      known[c("sum", "count")] <- list(sum(known$sum, part$sum), sum(known$count, part$count))
    }
    margins[[name]] <- known
  }
  margins
}

column_mean <- function(name, total) {
  margin <- total$margins[[name]]
  if (!is.null(margin$sum)) {
    return(margin$sum / margin$count)
  }
  first <- cpp_unshifted(total$triangle)[1L, ]
  first[[match(variable_keys(0, name), total$keys)]] / first[[1L]]
}
