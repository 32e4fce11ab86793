# Finding the data of a model again, and adopting a frame that was made elsewhere, as lm() makes it.

adopt_frame <- function(frame, call, contrasts, env = NULL, classes = FALSE) {
  frame <- own_frame(decoded_values(frame))
  terms <- attr(frame, "terms")
  recovered <- recover_blueprint(frame, call, env)
  attr(frame, "terms") <- recovered$terms %||% without_doubtful_variables(terms)
  blueprint <- recovered$blueprint %||% bare_blueprint(terms, call)
  if (classes) blueprint$classes <- TRUE
  new_model(frame, call, contrasts, blueprint)
}

# The `terms` and `blueprint` that describe_model() would have given the frame. NULL if the data is
# gone, or would add nothing to a bare blueprint.
recover_blueprint <- function(frame, call, env = NULL) {
  terms <- attr(frame, "terms")
  extras <- frame_extras(call)
  expressions <- c(variable_expressions(terms), extras)
  omitted <- names(attr(frame, "na.action"))
  is_plain <- !any(vapply(expressions, is.call, NA)) && is.null(c(omitted, call[["subset"]]))
  source <- if (!is_plain) find_data(frame, call, env)
  if (is.null(source)) {
    return(NULL)
  }
  whole <- source$found$frame
  sample <- frame_sample(source$found, source$data)
  recovered <- start_blueprint(terms, extras, sample, names(source$data))
  blueprint <- with_inputs(recovered$blueprint, frame, source$positions, sample, extras)
  blueprint$missing <- missing_rows(whole, which(row.names(whole) %in% omitted))
  subset <- evaluate_quietly(call[["subset"]], source$data, environment(terms))
  blueprint$subset <- if (!is.null(subset)) mode(subset)
  list(terms = recovered$terms, blueprint = blueprint)
}

# Without the data, a variable can be trusted on new rows only if its form shows that.
without_doubtful_variables <- function(terms) {
  predvars <- attr(terms, "predvars") %||% attr(terms, "variables")
  for (j in seq_along(predvars)[-seq_len(1L + attr(terms, "response"))]) {
    variable <- predvars[[j]]
    if (!is.call(variable) || is_frozen(variable) || "$" %in% all.names(variable)) next
    is_prepared <- !identical(variable, attr(terms, "variables")[[j]])
    is_safe <- if (is_prepared) has_rowwise_arguments(variable) else is_plainly_rowwise(variable)
    if (!is_safe) predvars[[j]] <- mark_whole_data(variable)
  }
  `attr<-`(terms, "predvars", predvars)
}

# The data of `call` that still gives `frame`: as `env` sees it, or else the place where the formula
# was made. A list of the `data`, the `positions` of the frame's rows, and what evaluate_frame() has
# `found` in it; or NULL.
find_data <- function(frame, call, env = NULL) {
  terms <- attr(frame, "terms")
  for (place in unique(c(env, environment(terms)))) {
    source <- quietly({
      data <- as_model_data(eval(call[["data"]], place))
      list(data = data, found = evaluate_frame(terms, data, frame_extras(call)))
    })
    if (is.null(source)) next
    source$positions <- row_positions(frame, source$found$frame)
    if (has_rows_of(frame, source$found$frame, source$positions)) {
      return(source)
    }
  }
}

# Where the names of the rows of `frame` stand in `whole`, or NULL if they are the same.
row_positions <- function(frame, whole) {
  count <- row_count(whole)
  if (has_row_numbers(frame) && has_row_numbers(whole) && row_count(frame) == count) {
    return(NULL)
  }
  rows <- attr(frame, "row.names")
  if (has_row_numbers(whole) && is.integer(rows) && min(rows) > 0L && max(rows) <= count) {
    positions <- rows
  } else {
    positions <- match(rows, attr(whole, "row.names"))
    # A row that `subset` repeats has a number after its name.
    again <- which(is.na(positions))
    if (length(again) > 0L) {
      positions[again] <- match(sub("[.][0-9]+$", "", rows[again]), row.names(whole))
    }
  }
  if (!identical(positions, seq_len(count))) positions
}

# R stores the names 1, 2, ... as NA and their count.
has_row_numbers <- function(frame) anyNA(.row_names_info(frame, 0L))

# Whether `whole` has the rows of `frame` as they were, at `positions`.
has_rows_of <- function(frame, whole, positions) {
  if (anyNA(positions)) {
    return(FALSE)
  }
  # A variable that needs all the rows may be random, as jitter(x) is.
  frozen <- as.list(attr(attr(frame, "terms"), "predvars"))[-1L]
  is_random <- vapply(frozen, needs_whole_data, NA)
  shared <- setdiff(intersect(names(frame), names(whole)), names(frame)[which(is_random)])
  is_same <- function(name) {
    values <- .subset2(whole, name)
    if (!is.null(positions)) values <- take_rows(values, positions)
    same_values(.subset2(frame, name), values)
  }
  is_copy <- cpp_are_copies(.subset(frame, shared), .subset(whole, shared), positions)
  all(vapply(shared[!is_copy], is_same, NA))
}

stop_data_changed <- function() {
  stop_user(c("The data have changed since the model was fitted.", i = "Fit the model again."))
}

# `names` are what the model lacks.
stop_data_lost <- function(call, names) {
  stop_user(c(
    "The data have changed since the model was fitted, or cannot be found.",
    x = "{.var {names}} would have to come from {.code {deparse1(call$data, nlines = 1L)}}.",
    i = "Fit the model again."
  ), class = "lmkit_data_lost")
}
