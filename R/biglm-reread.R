# Finding the pieces of a fit again, for a second pass over them.

# The total has an origin for each call that added pieces. Paths and the like are kept. Tables may
# be large, so of those only the `code` that gave them is.
new_origin <- function(data, code, read) {
  if (is.function(data) || inherits(data, c("DBIResult", "RecordBatchReader"))) {
    return(list(is_stream = TRUE))
  }
  if (is.atomic(data)) {
    return(list(data = own_copy(data), read = read))
  }
  list(code = if (is.language(code)) code, shape = origin_shape(data), read = read)
}

origin_shape <- function(data) c(class(data)[[1L]], if (!is.object(data)) length(data))

# The origins of a fit, each with its `data`. `env` is seen beside the formula's environment.
found_origins <- function(fit, env) {
  origins <- fit_state(fit)$total$origins %||% list(list())
  if (any(vapply(origins, function(origin) isTRUE(origin$is_stream), NA))) {
    stop_user(c(
      "These standard errors need a second pass, and a function or a stream can be read only once.",
      i = "Fit from paths and {.arg read}, a list, an Arrow dataset or a {.fn dplyr::tbl}."
    ), class = "lmkit_no_rows")
  }
  lapply(origins, function(origin) {
    origin$data <- origin[["data"]] %||% find_pieces(origin, c(environment(fit$terms), env))
    origin
  })
}

find_pieces <- function(origin, places) {
  for (place in unique(places)) {
    data <- evaluate_quietly(origin$code, NULL, place)
    if (identical(origin_shape(data), origin$shape)) {
      return(data)
    }
  }
  code <- deparse1(origin$code %||% quote(data), nlines = 1L)
  stop_user(c(
    "These standard errors need a second pass, and {.code {code}} no longer gives the pieces.",
    i = "Fit the model again."
  ), class = "lmkit_data_lost")
}

stop_pieces_changed <- function(cause) {
  stop_user(c(
    "The pieces have changed since the model was fitted, or cannot be read again.",
    x = "{cause}", i = "Fit the model again."
  ), class = "lmkit_pieces_changed")
}

# Only the rows that were fitted leave residuals of the fit's length that are orthogonal to its
# columns. That holds in any order and any batches, and costs the first pass nothing.
check_pieces_unchanged <- function(sums, fit) {
  counts <- format(c(sums$rows, nobs(fit)), scientific = FALSE, trim = TRUE)
  if (sums$rows != nobs(fit)) {
    stop_pieces_changed(format_text("They had {counts[[2L]]} rows to fit, and now {counts[[1L]]}."))
  }
  state <- fit_state(fit)
  solution <- state$solutions[[1L]]
  lengths <- c(solution$residual_norm, solution$effects) / residual_unit(state)
  along_columns <- backsolve(state$basis$r, sums$score, transpose = TRUE)
  gaps <- c(sqrt(sums$squares) - lengths[[1L]], along_columns)
  rounding <- .Machine$double.eps * (state$basis$condition + sqrt(fit$pieces)) * sum(abs(lengths))
  if (!isTRUE(all(abs(gaps) <= 1000 * rounding))) {
    stop_pieces_changed(tr("They have as many rows as before, but other values."))
  }
}

residual_unit <- function(state) {
  norm <- state$solutions[[1L]]$residual_norm
  if (norm > 0) norm else 1
}
