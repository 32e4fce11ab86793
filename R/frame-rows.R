# Which rows of a model frame are fitted: the complete ones, with the levels that they hold.

default_na_action <- function(data) {
  action <- attr(data, "na.action")
  if (is.null(action) || mode(action) == "numeric") getOption("na.action", "na.fail") else action
}

# A list of the `frame` with the rows that are fitted, their `positions` among all the rows or NULL
# if they are all, and for each variable the names of the rows in which it is `missing`.
choose_rows <- function(frame, subset, na.action) {
  positions <- if (!is.null(subset)) subset_positions(frame, subset)
  if (!is.null(positions)) frame <- frame[positions, , drop = FALSE]
  scan <- scan_frame(frame)
  missing <- missing_rows(frame, scan$incomplete)
  action <- na_action_name(na.action)
  all_rows <- function() positions %||% seq_len(row_count(frame))
  if (is.na(action)) {
    treated <- apply_own_action(frame, na.action)
    positions <- all_rows()[match(attr(treated, "row.names"), attr(frame, "row.names"))]
    frame <- treated
    scan <- scan_frame(frame)
  } else if (length(scan$incomplete) > 0L && action %in% c("na.omit", "na.exclude")) {
    if (length(scan$incomplete) == row_count(frame)) stop_no_complete_row(frame)
    positions <- all_rows()[-scan$incomplete]
    frame <- omit_rows(frame, scan$incomplete, sub("na.", "", action, fixed = TRUE))
    scan <- if (length(scan$infinite) > 0L) scan_frame(frame)
  }
  check_chosen_rows(frame, scan)
  list(frame = with_used_levels(frame), positions = positions, missing = missing)
}

# As choose_rows(), with a frame that shares nothing with the user's data.
own_rows <- function(frame, subset, na.action) {
  is_standard <- !is.na(na_action_name(na.action))
  whole <- if (is.null(subset) && is_standard) own_frame(frame, if_finite = TRUE)
  if (!is.null(whole)) {
    check_chosen_rows(whole, scan = NULL)
    return(list(frame = with_used_levels(whole)))
  }
  chosen <- choose_rows(frame, subset, na.action)
  # Leaving rows out has made a copy already.
  if (is.null(chosen$positions) || !is_standard) chosen$frame <- own_frame(chosen$frame)
  chosen
}

# With `if_finite`, NULL for a frame that has a missing or infinite value.
own_frame <- function(frame, if_finite = FALSE) {
  copy <- cpp_copy(`attr<-`(frame, "terms", NULL), if_finite)
  if (!is.null(copy)) `attr<-`(copy, "terms", attr(frame, "terms"))
}

check_chosen_rows <- function(frame, scan) {
  if (length(scan$incomplete) > 0L) stop_missing_value(frame, scan$incomplete[[1L]])
  if (length(scan$infinite) > 0L) {
    finite <- finite_frame(frame)
    infinite <- setdiff(scan_frame(finite)$infinite, idle_variables(attr(frame, "terms")))
    if (length(infinite) > 0L) stop_infinite_value(finite, infinite[[1L]])
  }
  if (row_count(frame) == 0L) {
    stop_user(c("There are no rows to fit.", i = "Check {.arg data} and {.arg subset}."))
  }
}

subset_positions <- function(frame, subset) {
  rows <- row_count(frame)
  if (is.numeric(subset)) check_subset_is_not_data(subset, rows)
  is_index <- is.character(subset) || (is.numeric(subset) && is_row_index(subset, rows))
  if (!is.logical(subset) && !is_index) {
    stop_user("{.arg subset} must be a logical vector, or row numbers up to {rows}.")
  }
  # A short pattern, such as c(TRUE, FALSE), is meant to be recycled.
  is_pattern <- length(subset) <= min(10, rows / 2)
  if (is.logical(subset) && !is_pattern && rows %% length(subset) != 0L) {
    check_variable_shape(subset, "subset", frame[[1L]], names(frame)[[1L]])
  }
  if (is.character(subset)) match(subset, row.names(frame)) else seq_len(rows)[subset]
}

is_row_index <- function(x, rows) {
  x <- x[!is.na(x)]
  all(x <= rows, x > -.Machine$integer.max) && !(any(x < 0) && any(x > 0))
}

missing_rows <- function(frame, incomplete) {
  if (length(incomplete) == 0L) {
    return(NULL)
  }
  names <- attr(frame, "row.names")[incomplete]
  missing <- lapply(unclass(frame), function(x) names[has_gap(take_rows(x, incomplete))])
  missing[lengths(missing) > 0L]
}

# A row with weight 0 is no observation, so it may hold infinite values. Here they become 0.
finite_frame <- function(frame) {
  weights <- .subset2(frame, "(weights)")
  if (!is.numeric(weights) || min(weights, 1) > 0) {
    return(frame)
  }
  idle <- which(weights == 0)
  for (j in scan_frame(frame_rows(frame, idle))$infinite) {
    x <- unclass(frame[[j]])
    frame[[j]] <- replace(x, is.infinite(x) & weights == 0, 0)
  }
  frame
}

with_used_levels <- function(frame) {
  for (j in cpp_special_columns(frame)) {
    x <- .subset2(frame, j)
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

apply_own_action <- function(frame, na.action) {
  action <- if (is.function(na.action)) na.action else get0(na.action, globalenv(), "function")
  result <- if (!is.null(action)) action(frame)
  if (!is.data.frame(result) || !identical(names(result), names(frame))) {
    stop_user("{.arg na.action} must return the data frame that it gets, as {.fn na.omit} does.")
  }
  result[] <- Map(keep_attributes, result, frame)
  result
}

scan_frame <- function(frame) cpp_scan_frame(frame, row_count(frame))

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
  kept <- own_copy(attributes(whole))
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
