# New values in the types that were fitted: see variable_types().

# `argument` names the new data in messages. With `as_doubles`, a logical is a number, and numbers
# become doubles, which can be missing.
conform_variables <- function(frame, types, argument, as_doubles = FALSE) {
  at <- match(names(frame), names(types))
  open <- which(replace(!is.na(at), cpp_special_columns(frame, integers_too = as_doubles), TRUE))
  if (length(open) == 0L) {
    return(frame)
  }
  columns <- unclass(frame)
  for (j in open) {
    x <- columns[[j]]
    type <- if (!is.na(at[[j]])) types[[at[[j]]]]
    if (as_doubles && is.null(type$levels) && is_number_column(x)) storage.mode(x) <- "double"
    columns[[j]] <- conform_variable(x, names(frame)[[j]], type, argument)
  }
  `class<-`(columns, "data.frame")
}

conform_variable <- function(x, name, type, argument) {
  if (!is.null(type$levels)) {
    return(conform_levels(x, name, type$levels))
  }
  expected <- type$kind %||% "numeric"
  if (is.logical(x) && expected != "logical" && all(is.na(x))) {
    width <- if (startsWith(expected, "nmatrix.")) as.integer(substring(expected, 9L)) else 1L
    return(matrix(NA_real_, NROW(x), width))
  }
  if (inherits(x, "difftime") && !is.null(type$units)) units(x) <- type$units
  given <- variable_kind(x)
  if (given != expected && !(expected == "other" && is.object(x))) {
    stop_user(c(
      "{.var {name}} was fitted as {.cls {expected}}, but {.arg {argument}} has {.cls {given}}.",
      i = "Convert it to the type that it has in the data."
    ))
  }
  x
}

# Levels are matched by their labels, whatever type the new values have.
conform_levels <- function(x, name, levels) {
  codes <- level_codes(x, levels)
  if (anyNA(codes)) {
    unknown <- unique(as.character(x[is.na(codes) & !is.na(x)]))
    if (length(unknown) > 0L) {
      stop_user(c(
        "{.var {name}} has the new level {.val {unknown}}, which the model knows nothing about.",
        i = "Its levels are {.val {levels}}."
      ))
    }
  }
  `attributes<-`(codes, list(levels = levels, class = "factor"))
}

level_codes <- function(x, levels) {
  labels <- if (is.factor(x)) levels(x) else as.character(x)
  codes <- match(labels, levels)
  # R writes 100000 as 1e+05 if it is a double, and not if it is an integer.
  unknown <- which(is.na(codes))
  if (length(unknown) > 0L) {
    numbers <- function(text) {
      is_written <- grepl("^-?([1-9][0-9]*|[1-9](\\.[0-9]+)?e\\+[0-9]+)$", text, useBytes = TRUE)
      as.numeric(replace(text, !is_written | nchar(text, "bytes") > 15L, NA))
    }
    codes[unknown] <- match(numbers(labels[unknown]), numbers(levels), incomparables = NA)
  }
  if (is.factor(x)) codes[x] else codes
}

# A row variable within a call, such as `g` in as.numeric(g). The call decides what a new level
# means, but the old ones keep their codes.
conform_input <- function(x, name, type) {
  expected <- type$kind %||% "numeric"
  is_text <- is.factor(x) || is.character(x)
  if (!is.null(type$levels)) {
    labels <- type$levels[level_codes(x, type$levels)]
    labels[is.na(labels)] <- as.character(x)[is.na(labels)]
    levels <- union(type$levels, labels[!is.na(labels)])
    return(factor(labels, levels, ordered = expected == "ordered"))
  }
  switch(expected,
    character = if (is_text) as.character(x) else x,
    numeric = if (is_text) text_as_numbers(x, name) else x,
    # Dates count days, and times count seconds.
    Date = if (inherits(x, "POSIXct")) as.Date(format(x, "%Y-%m-%d")) else x,
    POSIXct = if (inherits(x, "Date")) as.POSIXct(format(x), type$zone %||% "") else x,
    difftime = if (inherits(x, "difftime")) `units<-`(x, type$units) else x,
    x
  )
}

text_as_numbers <- function(x, name) {
  numbers <- suppressWarnings(as.numeric(as.character(x)))
  if (any(is.na(numbers) & !is.na(x))) conform_variable(x, name, NULL, "newdata")
  numbers
}
