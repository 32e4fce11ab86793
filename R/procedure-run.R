# Tasks of a model, and what comes back from running one: see R/procedure.R.

model_task <- function(model, procedure, design = model$design) {
  check_has_rows(model)
  check_single_response(model)
  if (length(design$names) == 0L) {
    stop_user(c("The model has no coefficient to estimate.", i = "Add an intercept or a term."))
  }
  rows <- list(x = design, y = model$target, weights = model$weights, intercept = design$intercept)
  list(
    rows = rows, procedure = procedure, names = design$names, response = model$y,
    frame = model$frame, blueprint = model$blueprint
  )
}

# The inverse of stored_model().
restored_model <- function(stored) {
  check_has_rows(stored)
  new_model(stored$frame, stored$call, stored$contrasts, stored$blueprint)
}

# Each sample brings its own.
without_triangle <- function(space) {
  space$triangle <- list(r = matrix(0, 0L, 0L), shift = numeric(), rows = 0)
  space
}

# `record` is as from new_best_search().
best_task <- function(record) {
  space <- record$space
  model <- restored_model(record$rows)
  design <- space_design(space, model)
  design$names <- space$names
  procedure <- list(
    kind = "best", space = without_triangle(space), settings = record$settings,
    criterion = record$criterion, group_of = record[["group_of"]],
    max_rank = min(record$settings$nvmax + space$intercept, length(space$names))
  )
  c(model_task(model, procedure, design), list(labels = space$labels))
}

is_penalised <- function(task) task$procedure$kind %in% c("ridge", "path")

task_weights <- function(task) task$rows$weights %||% rep.int(1, length(task$rows$y))

# The procedure on the data as they are, with its `coefficients` as a named vector.
own_estimate <- function(task) {
  own <- cpp_run_once(task$rows, task$procedure)
  if (own$failed) stop_out_of_range()
  own$coefficients <- drop_rows(coefficient_matrix(own, task))
  own$residuals <- task$rows$y - own$predictions
  own
}

drop_rows <- function(matrix) `names<-`(c(matrix), colnames(matrix))

# A row for each replicate. A coefficient that has changed its meaning, as all those of a factor do
# when its first level is lost, is NA unless it had that meaning in the `own` estimate too.
coefficient_matrix <- function(replicates, task, own = replicates) {
  warn_inaccurate_replicates(sum(!replicates$is_accurate))
  values <- replicates$coefficients
  confounded <- replicates$confounded
  values[confounded[!confounded[, 2L] %in% own$confounded[, 2L], , drop = FALSE]] <- NA
  if (is_penalised(task)) values <- cbind(replicates$level, values)
  by_name(values, task)
}

# A term of a search has columns for each of its codings, of which a model uses one.
by_name <- function(values, task, na.rm = FALSE) {
  if (is.null(task$procedure[["space"]]) || anyDuplicated(task$names) == 0L) {
    return(`colnames<-`(values, task$names))
  }
  t(rowsum(t(values), task$names, reorder = FALSE, na.rm = na.rm))
}

# A row for each replicate and a column for each label. NULL if the procedure chooses nothing.
chosen_matrix <- function(replicates, task) {
  if (length(task$labels) == 0L) {
    return(NULL)
  }
  chosen <- matrix(FALSE, length(replicates$failed), length(task$labels))
  chosen[replicates$chosen] <- TRUE
  chosen[replicates$failed, ] <- NA
  `colnames<-`(chosen, task$labels)
}

warn_inaccurate_replicates <- function(count) {
  if (count > 0) {
    warn_user(c(
      "The solution may be inaccurate in {count} of the repeated fits.",
      i = "The columns are nearly dependent. Use a larger {.arg lambda}, or leave some of them out."
    ), class = "lmkit_inaccurate")
  }
}

# In least squares on some of the columns.
task_leverages <- function(task, columns = seq_along(task$names)) {
  rows <- task$rows
  design <- select_columns(rows$x, columns)
  basis <- cpp_solve_triangle(cpp_fold(design, rows$y, rows$weights), rows$intercept, NULL)$basis
  cpp_leverages(select_columns(design, columns[basis$kept]), rows$weights, basis)
}

max_repetitions <- 1e6
max_kept_estimates <- 1e8

check_repetitions <- function(times, task, name = deparse(substitute(times))) {
  check_path_count(times, 2, max_repetitions, name)
  if (times * length(task$names) > max_kept_estimates) {
    most <- floor(max_kept_estimates / length(task$names))
    stop_user("With {length(task$names)} coefficients, {.arg {name}} can be at most {most}.")
  }
}

# The group of each row, numbered from 1. `folds` is as in lk_cv().
read_groups <- function(folds, task) {
  rows <- length(task$rows$y)
  if (identical(folds, "loo")) folds <- seq_len(rows)
  if (is.numeric(folds) && length(folds) == 1L) {
    check_path_count(folds, 2, max_repetitions)
    folds <- rep_len(seq_len(min(folds, rows)), rows)[sample.int(rows)]
  }
  if (is.atomic(folds)) folds <- groups_of_model(folds, task)
  if (!is.atomic(folds) || length(folds) != rows || anyNA(folds)) {
    stop_user(c(
      "{.arg folds} must be a number, {.val loo}, or the fold of each of the {rows} rows.",
      i = if (is.atomic(folds) && anyNA(folds)) "It has missing values."
    ))
  }
  group_of <- match(folds, unique(folds))
  if (max(group_of) < 2L) stop_user("{.arg folds} must make at least 2 folds.")
  group_of
}

# The `kind`, or for a penalised fit "fixed" if lambda was given, and "chosen" if it was not.
procedure_name <- function(task) {
  procedure <- task$procedure
  if (!is_penalised(task)) {
    return(procedure$kind)
  }
  is_given <- if (procedure$kind == "ridge") {
    length(procedure$lambda) == 1L
  } else {
    is.null(procedure$group_of)
  }
  if (is_given) "fixed" else "chosen"
}

# Responses about `fitted` from a matrix of errors for the rows that have weight, as if it were 1.
new_responses <- function(fitted, errors, weights) {
  if (is.null(weights)) {
    return(fitted + errors)
  }
  responses <- matrix(fitted, length(fitted), NCOL(errors))
  observed <- weights > 0
  responses[observed, ] <- responses[observed, ] + errors / sqrt(weights[observed])
  responses
}

# Of the rows that have weight, as if it were 1.
scaled_by_weight <- function(residuals, task) {
  weights <- task_weights(task)
  (residuals * sqrt(weights))[weights > 0]
}

# By column, without the missing values. The squares are kept in range.
column_spreads <- function(x, centers = colMeans(x, na.rm = TRUE), lost = 1) {
  deviations <- x - rep(centers, each = nrow(x))
  units <- pmax(colMeans(abs(deviations), na.rm = TRUE), .Machine$double.xmin)
  squares <- colSums((deviations / rep(units, each = nrow(x)))^2, na.rm = TRUE)
  df <- colSums(!is.na(deviations)) - lost
  ifelse(df > 0, units * sqrt(squares / pmax(df, 1)), NA_real_)
}

column_means <- function(x) {
  means <- colMeans(x, na.rm = TRUE)
  replace(means, is.nan(means), NA)
}
