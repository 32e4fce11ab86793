# The tasks of R/procedure.R for a generalised linear model. Their `kind` is "glm" or "glm_step",
# `rows$y` is the response itself, and a prediction is the linear predictor without the offset.
# They also have the `family`.

new_glm_task <- function(model, problem, procedure, family) {
  model$y <- model$target <- problem$core$y
  model["weights"] <- list(problem$core$weights)
  c(model_task(model, c(procedure, problem["core"]), problem$design), list(family = family))
}

is_glm_task <- function(task) !is.null(task[["family"]])

stop_needs_errors <- function() {
  stop_user(c(
    "This adds errors to the fitted values, which a generalised linear model does not allow.",
    i = "Resample its rows with {.code lk_boot(fit)}, or draw responses with {.fn simulate}."
  ))
}

# The fields `separated` and `infinite` of lk_boot().
count_separated <- function(replicates, task) {
  count <- length(separated_replicates(replicates))
  total <- length(replicates$failed)
  if (count > 0L) {
    tell_user(c(
      "{count} of the {total} replicates have separation, which makes an estimate infinite.",
      i = "The standard errors leave those out, and are too small. {.fn confint} counts them."
    ), class = "lmkit_separated_samples")
  }
  by_column <- function(cells) tabulate(cells[, 2L], length(task$names))
  infinite <- rbind(below = by_column(replicates$falling), above = by_column(replicates$rising))
  list(separated = count, infinite = by_name(infinite, task))
}

separated_replicates <- function(replicates) {
  unique(c(replicates$rising[, 1L], replicates$falling[, 1L]))
}
