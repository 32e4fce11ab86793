# New predictors in the form of those that a path was fitted to; see R/glmnet-data.R.

# Columns are matched by name where both sides have names.
conform_table <- function(x, layout) {
  if (is.numeric(x) && is.null(dim(x))) x <- if (length(layout$names) == 1L) matrix(x) else t(x)
  x <- as_predictor_table(x, "newx")
  if (!is.data.frame(x) || is.null(layout$codings)) {
    is_named <- !is.null(layout$given) || !is.null(layout$fit)
    layout <- list(names = layout$names, given = if (is_named) layout$names)
  }
  x <- match_columns(x, layout$given, length(layout$kinds %||% layout$names))
  if (is.data.frame(x)) {
    check_predictor_kinds(x, layout)
    x <- as.data.frame(x)
    is_coded <- seq_along(x) %in% which(lengths(layout$codings) > 0L)
    check_complete_columns(x[is_coded], "newx")
    x[!is_coded] <- lapply(x[!is_coded], function(v) `storage.mode<-`(unclass(v), "double"))
  } else if (is.matrix(x)) {
    storage.mode(x) <- "double"
  }
  table_design(x, layout)
}

match_columns <- function(x, names, count) {
  given <- colnames(x)
  if (is.null(names) || is.null(given) || identical(names, given)) {
    if (ncol(x) != count) stop_user("{.arg newx} must have {count} column{?s}, not {ncol(x)}.")
    return(x)
  }
  if (anyDuplicated(names) > 0L || anyDuplicated(given[given %in% names]) > 0L) {
    stop_user("The column names are not unique, so {.arg newx} must have them in the same order.")
  }
  absent <- setdiff(names, given)
  if (length(absent) > 0L) {
    stop_user(c(
      "{.arg newx} has no column {.var {absent[[1L]]}}.",
      i = "Columns are matched by name. To match them by position, remove the names."
    ))
  }
  if (is.data.frame(x)) x <- as.data.frame(x)
  x[, match(names, given), drop = FALSE]
}

check_predictor_kinds <- function(x, layout) {
  expected <- layout$kinds %||% rep("numeric", length(x))
  given <- vapply(x, predictor_kind, "")
  differs <- given != expected
  differs[lengths(layout$codings) > 0L] <- FALSE
  for (j in which(differs)) {
    stop_user(c(
      "{.var {names(x)[[j]]}} was fitted as {.cls {expected[[j]]}}, but {.arg newx} has
       {.cls {given[[j]]}}.",
      i = "Give {.arg newx} the form that {.arg x} had."
    ))
  }
}
