# The tasks of R/procedure.R that are made from a model, and what can be asked of any task.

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

# The `kind`, or for a penalised fit "fixed" if lambda was given, and "chosen" if it was not.
procedure_name <- function(task) {
  procedure <- task$procedure
  if (!is_penalised(task)) {
    return(sub("glm_", "", procedure$kind, fixed = TRUE))
  }
  is_given <- if (procedure$kind == "ridge") {
    length(procedure$lambda) == 1L
  } else {
    is.null(procedure$group_of)
  }
  if (is_given) "fixed" else "chosen"
}

task_weights <- function(task) task$rows$weights %||% rep.int(1, length(task$rows$y))

# In least squares on some of the columns.
task_leverages <- function(task, columns = seq_along(task$names)) {
  rows <- task$rows
  design <- select_columns(rows$x, columns)
  basis <- cpp_solve_triangle(cpp_fold(design, rows$y, rows$weights), rows$intercept, NULL)$basis
  cpp_leverages(select_columns(design, columns[basis$kept]), rows$weights, basis)
}

# Of the rows that have weight, as if it were 1.
scaled_by_weight <- function(residuals, task) {
  weights <- task_weights(task)
  (residuals * sqrt(weights))[weights > 0]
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
