# The measures of cross-validation, their means and standard errors, and the choice by them.

# In the order of Measure in src/path/scoring.h.
path_measures <- c("mse", "mae", "deviance", "class", "auc")

# The `name`, glmnet's `title` for it, and what src/r_path.cpp reads.
path_measure <- function(type.measure, family) {
  name <- match_choice(type.measure, c("default", "mse", "deviance", "class", "auc", "mae"))
  if (name == "default") name <- if (is.null(family)) "mse" else "deviance"
  if (name %in% c("class", "auc") && !has_classes(family)) {
    stop_user(c(
      "{.arg type.measure} can be {.val {name}} only with the binomial family.",
      i = "Use one of {.val {path_measures[1:3]}}, or give {.code family = \"binomial\"}."
    ))
  }
  kind <- path_class(family)
  deviances <- c(
    elnet = "Mean-squared Error", lognet = "Binomial Deviance", fishnet = "Poisson Deviance",
    glmnetfit = "GLM Deviance"
  )
  titles <- c(
    mse = "Mean-Squared Error", mae = "Mean Absolute Error", deviance = deviances[[kind]],
    class = "Misclassification Error", auc = "AUC"
  )
  list(
    name = name, title = titles[name],
    code = match(if (kind == "elnet" && name == "deviance") "mse" else name, path_measures),
    least_probability = if (kind == "lognet") 1e-5 else 0,
    # glmnet adds up the errors of both classes' probabilities.
    multiple = if (kind == "lognet" && name %in% c("mse", "mae")) 2 else 1
  )
}

# `title` is as from path_measure().
measure_title <- function(title) {
  switch(title,
    "Mean Absolute Error" = tr("Mean Absolute Error"),
    "Binomial Deviance" = tr("Binomial Deviance"),
    "Poisson Deviance" = tr("Poisson Deviance"),
    "GLM Deviance" = tr("GLM Deviance"),
    "Misclassification Error" = tr("Misclassification Error"),
    "AUC" = "AUC",
    tr("Mean-Squared Error")
  )
}

# The AUC is that of each group, whatever `grouped` says.
with_measure <- function(plan, measure, rows, grouped) {
  count <- length(rows$y) / length(plan$weights)
  if (measure$name == "auc" && count < 10) {
    warn_user(c(
      "With fewer than 10 rows in a fold, the deviance is used in place of the AUC.",
      i = "For the AUC, use fewer folds."
    ))
    measure <- path_measure("deviance", rows$family)
  }
  if (grouped && count < 3) {
    warn_user("With fewer than 3 rows in a fold, {.code grouped = FALSE} is used.")
  }
  c(plan, list(measure = measure, grouped = measure$name == "auc" || (grouped && count >= 3)))
}

# The mean error and its standard error, over the groups or the rows that have weight.
error_summary <- function(held_out, rows, plan) {
  if (plan$grouped) {
    weights <- plan$weights
    errors <- held_out$errors / weights
  } else {
    weights <- rows$weights %||% rep(1, length(rows$y))
    errors <- cpp_score_path(core_rows(rows), held_out$predictions, plan, FALSE) / weights
  }
  if (plan$measure$name == "auc") weights <- auc_weights(errors, rows, plan)
  errors <- plan$measure$multiple * errors[weights > 0, , drop = FALSE]
  shares <- weights[weights > 0] / sum(weights)
  mean <- colSums(shares * errors)
  variance <- colSums(shares * (errors - rep(mean, each = length(shares)))^2)
  # Under a link, a held-out mean can overflow or leave the family's range at some points only.
  is_lost <- !is.finite(variance)
  if (if (is.null(rows[["family"]])) any(is_lost) else all(is_lost)) stop_out_of_range()
  se <- sqrt(variance / (length(shares) - 1))
  list(mean = replace(mean, is_lost, Inf), se = replace(se, is_lost, NA))
}

# A group that lacks a class has no AUC.
auc_weights <- function(areas, rows, plan) {
  weights <- c(rowsum(given_weights(rows), plan$group_of)) * !is.na(areas[, 1L])
  if (sum(weights > 0) < 2L) {
    stop_user(c(
      "Fewer than two folds have both classes, so the AUC has no standard error.",
      i = "Give a {.arg foldid} that spreads each class over the folds."
    ))
  }
  weights
}

# The positions of the best error, and of the first within one standard error of it.
chosen_points <- function(mean, se, measure) {
  if (measure$name == "auc") mean <- -mean
  # Rounding in the sums must not choose between equal rates of error.
  slack <- if (measure$name %in% c("class", "auc")) 1e-14 else 0
  best <- which(mean <= min(mean) + slack)[[1L]]
  c(best, which(mean <= mean[[best]] + se[[best]] + slack)[[1L]])
}
