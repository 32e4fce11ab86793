# The data of a penalised fit, in the forms that src/r_path.cpp reads.
#
#   rows    list(x, y, weights). `x` is a design without an intercept, or a dgCMatrix, and `y` has
#           had the offset taken away.
#   source  what a path is solved from: the factor of [1 X y], or else the rows.
#   layout  how `x` became columns: `names`, `assign` (the column of `x` behind each), `given` (the
#           names that `x` had) and, for a data frame, `codings` and `kinds` (one for each column).
#           For a fit from lk_lm() or lk_biglm(), `fit` stands in for these three.

# `x` is a table from as_predictor_table().
path_rows <- function(x, layout, y, weights, offset) {
  if (nrow(x) < 2L || length(layout$names) == 0L) {
    stop_user("{.arg x} must have at least two rows and one column, not {nrow(x)} and {ncol(x)}.")
  }
  # A missing double shows in the result, which spares a pass over the data.
  if (is.matrix(x) && !is.double(x)) check_complete_columns(x, "x")
  if (!isS4(x)) check_design_size(min(nrow(x), length(layout$names)), "x")
  y <- row_numbers(y, "y", nrow(x))
  if (!is.null(offset)) y <- y - row_numbers(offset, "offset", nrow(x))
  if (!is.null(weights)) {
    weights <- frame_weights(list2DF(list(`(weights)` = row_numbers(weights, "weights", nrow(x)))))
    if (sum(weights) == Inf) stop_user("{.arg weights} are too large to add up. Scale them down.")
    if (min(weights) == 0) check_complete_columns(x, "x")
  }
  list(x = table_design(x, layout), y = y, weights = weights)
}

row_numbers <- function(values, name, rows) {
  if (is.data.frame(values) && length(values) == 1L) values <- values[[1L]]
  if (is.object(values)) values <- decoded_values(values)
  if (!is_number_column(values) || NCOL(values) != 1L) {
    stop_user("{.arg {name}} must be a numeric vector, not {.cls {class(values)}}.")
  }
  if (length(values) != rows) {
    stop_user("{.arg {name}} has {length(values)} value{?s}, but there are {rows} rows.")
  }
  values <- as.double(unclass(values))
  if (!is.finite(sum(values))) stop_not_finite(`names<-`(list(values), name))
  values
}

stop_out_of_range <- function(x = NULL) {
  if (!is.null(x)) check_complete_columns(x, "x")
  stop_user(c(
    "The data are too large or too small to compute with.",
    i = "Measure the variables in other units."
  ))
}

# Whether the rows are best folded into a triangle, by default for ridge. src/path/choice.h decides.
prefers_factor <- function(rows, alpha = 0, grid = given_grid(0), groups = 0L) {
  cpp_prefers_triangle(rows, alpha, grid, groups)
}

path_source <- function(rows, ...) if (prefers_factor(rows, ...)) cpp_fold_rows(rows) else rows

# `model` has the `names` of a formula's columns, and says whether the first is an `intercept`.
slope_layout <- function(model) {
  if (!model$intercept || length(model$names) < 2L) {
    stop_user("The model must have an intercept and at least one predictor.")
  }
  list(names = model$names[-1L], assign = seq_along(model$names[-1L]))
}

# The layout and factor of a least squares fit, which need none of its rows.
fitted_path_data <- function(fit) {
  state <- fit_state(fit)
  list(layout = c(slope_layout(state), list(fit = fit)), source = state$factor)
}

# `design` has an intercept.
formula_rows <- function(frame, design) {
  y <- frame_response(frame)
  if (is.matrix(y)) stop_user("There must be one response, not {ncol(y)}.")
  weights <- frame_weights(frame)
  list(
    x = select_columns(design, seq_along(design$names)[-1L]),
    y = y - (frame_offset(frame) %||% 0), weights = if (!is.null(weights)) as.double(weights)
  )
}

fitted_path_rows <- function(fit) {
  frame <- model.frame(fit)
  formula_rows(frame, fitted_design(fit, frame))
}

source_rows <- function(source) {
  source[["rows"]] %||% if (is.null(source$weights)) length(source$y) else sum(source$weights > 0)
}
