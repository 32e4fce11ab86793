# Which rows of a model frame are fitted: the complete ones, with the levels that they hold.

default_na_action <- function(data) {
  action <- attr(data, "na.action")
  if (is.null(action) || mode(action) == "numeric") getOption("na.action", "na.fail") else action
}

clean_frame <- function(frame, na.action) {
  frame <- complete_frame(frame, na.action)
  for (j in seq_along(frame)) {
    x <- .subset2(frame, j)
    if (!is.object(x)) next
    if (inherits(x, "ts")) tsp(frame[[j]]) <- NULL
    if (!inherits(x, "factor")) next
    counts <- tabulate(x, length(attr(x, "levels")))
    if (sum(counts) < length(x)) {
      stop_user(c(
        "The factor {.var {names(frame)[[j]]}} has codes that are none of its levels.",
        i = "Make it again with {.fn factor}."
      ))
    }
    if (any(counts == 0L)) frame[[j]] <- drop_unused_levels(x, counts > 0L, names(frame)[[j]])
  }
  frame
}

complete_frame <- function(frame, na.action) {
  scan <- scan_frame(frame)
  action <- na_action_name(na.action)
  if (is.na(action)) {
    frame <- apply_own_action(frame, na.action)
    scan <- scan_frame(frame)
  } else if (length(scan$incomplete) > 0L && action %in% c("na.omit", "na.exclude")) {
    if (length(scan$incomplete) == nrow(frame)) stop_no_complete_row(frame)
    frame <- omit_rows(frame, scan$incomplete, sub("na.", "", action, fixed = TRUE))
    scan <- if (length(scan$infinite) > 0L) scan_frame(frame)
  }
  if (length(scan$incomplete) > 0L) stop_missing_value(frame, scan$incomplete[[1L]])
  if (length(scan$infinite) > 0L) stop_infinite_value(frame, scan$infinite[[1L]])
  if (.row_names_info(frame, 2L) == 0L) {
    stop_user(c("There are no rows to fit.", i = "Check {.arg data} and {.arg subset}."))
  }
  frame
}

apply_own_action <- function(frame, na.action) {
  action <- if (is.function(na.action)) na.action else get0(na.action, globalenv(), "function")
  result <- if (!is.null(action)) action(frame)
  if (!is.data.frame(result) || !identical(names(result), names(frame))) {
    stop_user("{.arg na.action} must return the data frame that it gets, as {.fn na.omit} does.")
  }
  result[] <- Map(keep_attributes, result, frame)
  result
}

scan_frame <- function(frame) cpp_scan_frame(frame, .row_names_info(frame, 2L))

# The name of one of R's four actions, or NA for the user's own.
na_action_name <- function(na.action) {
  standard <- c("na.omit", "na.exclude", "na.fail", "na.pass")
  if (is.function(na.action)) {
    for (name in standard) {
      if (identical(na.action, get(name))) {
        return(name)
      }
    }
    return(NA_character_)
  }
  if (!is.null(na.action) && !(is.character(na.action) && length(na.action) == 1L)) {
    stop_user("{.arg na.action} must be a function, such as {.code na.omit}, or its name.")
  }
  standard[match(na.action %||% "na.pass", standard)]
}

# Drops `rows`, which are in increasing order, and records them as na.omit() or na.exclude() does.
omit_rows <- function(frame, rows, kind = "omit") {
  row_names <- attr(frame, "row.names")
  columns <- unclass(frame)
  is_plain <- vapply(columns, function(x) {
    typeof(x) %in% c("double", "integer", "logical") && is.null(dim(x)) && is.null(names(x))
  }, NA)
  shorter <- vector("list", length(columns))
  shorter[is_plain] <- cpp_drop_rows(columns[is_plain], length(row_names), rows)
  for (j in seq_along(columns)) {
    x <- columns[[j]]
    if (!is_plain[[j]]) shorter[[j]] <- take_rows(x, -rows)
    if (!is.null(attributes(x))) shorter[[j]] <- keep_attributes(shorter[[j]], x)
  }
  kept <- attributes(frame)
  kept$row.names <- if (is.integer(row_names)) {
    cpp_drop_rows(list(row_names), length(row_names), rows)[[1L]]
  } else {
    row_names[-rows]
  }
  kept$na.action <- structure(rows, names = as.character(row_names[rows]), class = kind)
  attributes(shorter) <- kept
  shorter
}

keep_attributes <- function(part, whole) {
  kept <- attributes(whole)
  kept[c("names", "dim", "dimnames", "tsp")] <- NULL
  if (inherits(whole, "ts")) kept$class <- NULL
  attributes(part)[names(kept)] <- kept
  part
}

drop_unused_levels <- function(x, is_used, name) {
  if (!is.null(attr(x, "contrasts"))) {
    warn_user("The contrasts of {.var {name}} are dropped, as some of its levels do not occur.")
  }
  structure(cumsum(is_used)[x], names = names(x), levels = levels(x)[is_used], class = class(x))
}
