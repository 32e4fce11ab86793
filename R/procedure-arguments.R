# The arguments that say how a task of R/procedure.R is repeated.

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
