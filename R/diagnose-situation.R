# What the data say about the rows, beyond the model: their order in time, and the units that they
# repeat. A situation has
#   time       numbers that put the rows in order, or NULL; `time_label` is the variable, if stated
#   units      for each variable that may name the units, the codes of the rows

time_words <- c(
  "t", "time", "timestamp", "date", "datetime", "year", "yr", "quarter", "month", "week", "day",
  "hour", "period", "aika", "pvm", "vuosi", "kuukausi", "kk", "viikko", "paiva", "p\u00e4iv\u00e4"
)

unit_words <- c(
  "id", "subject", "subj", "patient", "person", "participant", "individual", "animal", "family",
  "household", "firm", "company", "school", "class", "site", "block", "batch", "cluster", "unit",
  "state", "country", "tunnus", "henkilo", "koulu", "kunta", "yritys"
)

# Whether the last word of each name, as in patient_id or patientID, is one of `words`.
ends_in_word <- function(names, words) {
  last <- sub(".*[._ ]|.*[a-z](?=[A-Z])", "", valid_text(as.character(names)), perl = TRUE)
  tolower(last) %in% words
}

names_units <- function(names, grouping) ends_in_word(names, unit_words) | names %in% grouping

is_time_column <- function(columns) {
  is_date <- vapply(columns, inherits, NA, c("Date", "POSIXt", "yearmon", "yearqtr"))
  is_date | ends_in_word(names(columns), time_words)
}

# `time` and `units` are the arguments of lk_diagnose().
read_situation <- function(model, time, units, env) {
  data <- if (is.null(time) || is.null(units)) seen_data(model, env)
  grouping <- grouping_names(data)
  columns <- candidate_columns(model, data, grouping, env)
  situation <- if (is.null(time)) {
    list(time = evident_time(model, data, columns))
  } else {
    stated_time(time, model)
  }
  situation$units <- if (is.null(units)) {
    evident_units(model, columns, grouping, is_series = !is.null(situation$time))
  } else if (!isFALSE(units)) {
    values <- stated_variables(units, "units", model)
    lapply(values, function(x) group_codes(x)$codes)
  }
  situation
}

seen_data <- function(model, env) {
  for (place in c(env, terms_environment(model$terms))) {
    data <- evaluate_quietly(model$call[["data"]], NULL, place)
    if (is.list(data) || is.matrix(data)) {
      return(data)
    }
  }
}

# Grouped data, such as ChickWeight, name their units in a formula.
grouping_names <- function(data) {
  formula <- attr(data, "formula")
  if (inherits(data, "groupedData") && rlang::is_call(formula[[3L]], "|")) {
    all.vars(formula[[3L]][[3L]])
  }
}

# The columns that could tell the time or the units, for the fitted rows. Those that the model does
# not hold are taken only from data that are still as they were fitted.
candidate_columns <- function(model, data, grouping, env) {
  candidates <- function(columns) {
    columns <- Filter(function(x) is.atomic(x) && is.null(dim(x)), as.list(columns))
    is_text <- vapply(columns, function(x) is.factor(x) || is.character(x), NA)
    columns[is_text | is_time_column(columns) | names_units(names(columns), grouping)]
  }
  own <- candidates(own_variables(model))
  further <- if (is.data.frame(data)) setdiff(names(candidates(data)), names(own))
  source <- if (length(further) > 0L) find_data(model$frame, model$call, env)
  others <- candidates(.subset(source$data, intersect(further, names(source$data))))
  columns <- c(own, lapply(others, function(x) x[source$positions %||% TRUE]))
  columns <- columns[order(match(names(columns), names(data)))]
  Filter(Negate(anyNA), columns[!names(columns) %in% all.vars(model$terms[[2L]])])
}

# The rows are in time order if the response is a series, if their names are years, or if one
# column of times, or several as in month and day, never stand still or turn back.
evident_time <- function(model, data, columns) {
  n <- row_count(model$frame)
  names <- all.vars(model$terms[[2L]])
  response <- lapply(names, function(name) {
    if (name %in% names(data)) data[[name]] else look_up(name, terms_environment(model$terms))
  })
  is_series <- any(vapply(c(list(data), response), inherits, NA, c("ts", "zoo")))
  times <- Filter(is_numbers, columns[is_time_column(columns)])
  times <- lapply(times, function(x) as.double(unclass(x)))
  is_ordered <- is_series || has_years_as_names(model$frame) ||
    any(vapply(times, function(x) is_increasing(list(x)) || is_increasing(list(-x)), NA)) ||
    (length(times) > 1L && (is_increasing(times) || is_increasing(rev(times))))
  if (is_ordered) seq_len(n)
}

# As words in a dictionary do.
is_increasing <- function(columns) {
  steps <- Reduce(function(first, later) ifelse(first == 0, later, first), lapply(columns, diff))
  isTRUE(all(steps > 0))
}

has_years_as_names <- function(frame) {
  names <- .row_names_info(frame, 0L)
  if (!is.character(names) || !grepl("^(1[6-9]|20)[0-9]{2}([.][0-9]+)?$", names[[1L]])) {
    return(FALSE)
  }
  is_increasing(list(suppressWarnings(as.double(names))))
}

# A category with no name for a unit counts as one if it has this many values.
many_units <- 10L

evident_units <- function(model, columns, grouping, is_series) {
  is_named <- names_units(names(columns), grouping)
  has_dummies <- names(columns) %in% unlist(lapply(names(model$design$xlevels), function(label) {
    all.vars(variable_expressions(model$terms)[[match(label, names(model$frame))]])
  }))
  is_possible <- !has_dummies & !is_time_column(columns) & (is_named | !is_series)
  groups <- lapply(columns[is_possible], group_codes)
  counts <- vapply(groups, `[[`, 0L, "count")
  is_repeated <- counts >= ifelse(is_named[is_possible], 3L, many_units) &
    counts <= row_count(model$frame) / 1.5
  lapply(groups[is_repeated], `[[`, "codes")
}

stated_time <- function(time, model) {
  if (rlang::is_bool(time)) {
    return(list(time = if (time) seq_len(row_count(model$frame))))
  }
  values <- stated_variables(time, "time", model)
  if (length(values) > 1L || is.character(values[[1L]]) || anyDuplicated(values[[1L]]) > 0L) {
    stop_user(c(
      "{.arg time} must name one variable of numbers or dates, with no time twice.",
      i = "For several series, name their units instead: {.code units = ~ id}."
    ))
  }
  list(time = as.double(xtfrm(decoded_values(values[[1L]]))), time_label = names(values))
}

stated_variables <- function(formula, argument, model) {
  is_valid <- rlang::is_formula(formula, lhs = FALSE) && length(all.vars(formula)) > 0L
  if (!is_valid) {
    stop_user("{.arg {argument}} must be a formula that names a variable, such as {.code ~ x}.")
  }
  request <- c(request_terms(formula[[2L]]), env = environment(formula) %||% globalenv())
  values <- request_values_of(request, model)
  gaps <- names(Filter(anyNA, values))
  if (length(gaps) > 0L) {
    stop_user(c(
      "{.var {gaps}} in {.arg {argument}} has missing values.",
      i = "Fill them in, or fit the model without those rows."
    ))
  }
  values
}
