#' Choose the penalty by cross-validation
#'
#' `lk_cv_glmnet()` is `glmnet::cv.glmnet()` for the gaussian family. After the same [set.seed()] it
#' draws the same folds.
#'
#' @details
#' Each training set is solved exactly at the penalties of the full data's path. A column or
#' response that is constant within a training set is no error. With more rows than columns the data
#' are read once, into one triangle for each fold; only absolute errors, ungrouped errors and
#' `keep = TRUE` take a second pass.
#'
#' @param x A numeric matrix, a sparse matrix, a data frame or a formula, as in [lk_glmnet()]. For
#'   the methods, the result of `lk_cv_glmnet()`.
#' @inheritParams lk_glmnet
#' @param type.measure A string: `"mse"`, which `"default"` and `"deviance"` also mean, or `"mae"`.
#' @param nfolds A whole number from 3 to the number of rows.
#' @param foldid An integer vector: the fold of each row, in place of random ones.
#' @param grouped A logical: whether the standard error comes from the means of the folds, or from
#'   the errors of single rows.
#' @param keep A logical: whether the result holds the folds and each row's held-out predictions.
#' @param alignment,parallel,gamma,trace.it A string, a logical and numbers that have no effect: the
#'   folds share one grid, and run on lmkit's threads.
#' @param ... For `lk_cv_glmnet()`, other arguments of [lk_glmnet()], such as `alpha`. For `coef()`
#'   and `predict()`, those in [lk_glmnet-methods], and for `plot()` those of [plot()].
#' @return A list of class `c("lk_cv_glmnet", "cv.glmnet")` with glmnet's fields: `lambda`, `cvm`
#'   (the mean error), `cvsd` (its standard error), `cvup`, `cvlo`, `nzero`, `call`, `name`,
#'   `glmnet.fit`, with `keep` also `fit.preval` and `foldid`, then `lambda.min`, `lambda.1se` (the
#'   largest penalty within one standard error of the least error) and `index`.
#' @examples
#' x <- data.matrix(mtcars[2:7])
#' set.seed(1)
#' cv <- lk_cv_glmnet(x, mtcars$mpg, nfolds = 5)
#' cv
#' plot(cv)
#' coef(cv, s = "lambda.min")
#' @export
lk_cv_glmnet <- function(x, y, weights = NULL, offset = NULL, lambda = NULL,
                         type.measure = c("default", "mse", "deviance", "mae"), nfolds = 10,
                         foldid = NULL, alignment = c("lambda", "fraction"), grouped = TRUE,
                         keep = FALSE, parallel = FALSE, gamma = NULL, relax = FALSE, trace.it = 0,
                         control = list(), ..., data, subset, na.action, contrasts = NULL) {
  call <- path_call_of(match.call(), x)
  intercept <- list(...)[["intercept"]] %||% TRUE
  x <- path_predictors(call, x, y, data, na.action, contrasts, intercept, parent.frame())
  if (inherits(x, "lk_lm")) stop_user("Cross-validation needs {.arg x} and {.arg y}, not a fit.")
  measure <- match_choice(type.measure, c("default", "mse", "deviance", "mae"))
  match_choice(alignment, c("lambda", "fraction"))
  check_flags(grouped, keep)
  if (length(lambda) == 1L) stop_user("{.arg lambda} must have at least two values to choose from.")
  check_path_dots(...names() %||% character(...length()))
  if (missing(y)) y <- NULL
  task <- path_task(
    x, y, ...,
    weights = weights, offset = offset, lambda = lambda, relax = relax, control = control
  )
  if (inherits(x, "lk_model")) foldid <- groups_of_model(foldid, x)
  if (is.null(foldid)) foldid <- draw_groups(nfolds, task$nobs)
  plan <- group_plan(foldid, task$rows, grouped)
  if (prefers_triangle(task$rows, task$model$alpha, task$grid, length(plan$weights))) {
    plan$parts <- cpp_fold_groups(task$rows, plan$group_of)
  }
  plan[c("absolute", "predicts")] <- list(measure == "mae", keep || !plan$grouped)

  source <- if (length(plan$parts) > 0L) cpp_merge_triangles(plan$parts) else task$rows
  fit <- fit_path(task, source, path_call(call))
  plan$lambda <- fit$lambda
  exclude <- list(...)[["exclude"]]
  held_out <- if (is.function(exclude)) {
    validate_with_filter(task, plan, exclude)
  } else {
    validate_groups(task$rows, task$model, plan)
  }
  new_cv_glmnet(fit, plan, held_out, measure, call, if (keep) {
    predictions <- held_out$predictions + (task$offset %||% 0)
    dimnames(predictions) <- list(task$names, names(fit$a0))
    list(fit.preval = predictions, foldid = own_copy(foldid))
  })
}

check_path_dots <- function(given) {
  known <- setdiff(union(names(formals(lk_cv_glmnet)), names(formals(lk_glmnet))), "...")
  for (name in setdiff(given, known)) if (!is_forwarded()) stop_unknown_argument(name, known)
}

path_call <- function(call) {
  call <- call[!names(call) %in% setdiff(names(formals(lk_cv_glmnet)), names(formals(lk_glmnet)))]
  call[[1L]] <- quote(lk_glmnet)
  call
}

# Folds for all the rows of the data follow them through `subset` and `na.action`.
groups_of_model <- function(foldid, model) {
  positions <- model$blueprint$positions
  if (is.null(positions) || length(foldid) != model$blueprint$rows) foldid else foldid[positions]
}

draw_groups <- function(nfolds, rows) {
  if (rows < 3L) stop_user("Cross-validation needs at least 3 rows.")
  check_number(nfolds, 3)
  rep_len(seq_len(min(nfolds, rows)), rows)[sample.int(rows)]
}

group_plan <- function(foldid, rows, grouped) {
  count <- length(rows$y)
  if (is.factor(foldid)) foldid <- as.integer(foldid)
  if (!is.integer(foldid) || length(foldid) != count || anyNA(foldid)) {
    foldid <- row_numbers(foldid, "foldid", count)
  }
  group_of <- match(foldid, sort(unique(foldid)))
  weights <- if (is.null(rows$weights)) tabulate(group_of) else c(rowsum(rows$weights, group_of))
  if (sum(weights > 0) < 3L) {
    stop_user("{.arg foldid} must make at least 3 folds with rows to fit, not {sum(weights > 0)}.")
  }
  if (grouped && count < 3 * length(weights)) {
    warn_user("With fewer than 3 rows in a fold, {.code grouped = FALSE} is used.")
    grouped <- FALSE
  }
  list(group_of = group_of, weights = weights, grouped = grouped, parts = list())
}

validate_groups <- function(rows, model, plan) {
  held_out <- cpp_cross_validate(rows, model, plan) %||% stop_out_of_range()
  warn_unconverged(held_out$unconverged)
  held_out
}

# A function that excludes columns must see only the training rows, or the errors are too small.
validate_with_filter <- function(task, plan, exclude) {
  rows <- task$rows
  weights <- rows$weights %||% rep(1, task$nobs)
  predictions <- matrix(0, task$nobs, length(plan$lambda))
  for (group in seq_along(plan$weights)) {
    train <- plan$group_of != group
    left_out <- exclude(
      x = task$table[train, , drop = FALSE], y = task$y[train], weights = weights[train]
    )
    rows$weights <- weights * train
    source <- if (length(plan$parts) > 0L) cpp_merge_triangles(plan$parts[-group]) else rows
    model <- exclude_from_model(task$open_model, left_out, task$layout)
    points <- solve_points(source, model, given_grid(plan$lambda))
    test <- table_design(task$table[!train, , drop = FALSE], task$layout)
    predictions[!train, ] <- cpp_predict_path(test, points)
  }
  errors <- rowsum(weights * row_errors(predictions, rows$y, plan), plan$group_of)
  list(errors = unname(errors), predictions = predictions)
}

row_errors <- function(predictions, y, plan) {
  if (plan$absolute) abs(predictions - y) else (predictions - y)^2
}

# The mean error and its standard error, over the groups or the rows that have weight.
error_summary <- function(held_out, rows, plan) {
  if (plan$grouped) {
    weights <- plan$weights
    errors <- held_out$errors / weights
  } else {
    weights <- rows$weights %||% rep(1, length(rows$y))
    errors <- row_errors(held_out$predictions, rows$y, plan)
  }
  errors <- errors[weights > 0, , drop = FALSE]
  shares <- weights[weights > 0] / sum(weights)
  mean <- colSums(shares * errors)
  variance <- colSums(shares * (errors - rep(mean, each = length(shares)))^2)
  if (!all(is.finite(variance))) stop_out_of_range()
  list(mean = mean, se = sqrt(variance / (length(shares) - 1)))
}

new_cv_glmnet <- function(fit, plan, held_out, measure, call, kept) {
  errors <- error_summary(held_out, fit_state(fit)$rows, plan)
  # As in glmnet, only errors of single rows carry the names of the points.
  if (!plan$grouped) errors <- lapply(errors, setNames, names(fit$a0))
  best <- which.min(errors$mean)
  simplest <- which(errors$mean <= errors$mean[[best]] + errors$se[[best]])[[1L]]
  names <- c(
    mse = "Mean-Squared Error", deviance = "Mean-squared Error", mae = "Mean Absolute Error"
  )
  result <- c(
    list(
      lambda = fit$lambda, cvm = errors$mean, cvsd = errors$se, cvup = errors$mean + errors$se,
      cvlo = errors$mean - errors$se, nzero = `names<-`(fit$df, names(fit$a0)), call = call,
      name = names[if (measure == "default") "mse" else measure], glmnet.fit = fit
    ),
    kept,
    list(
      lambda.min = fit$lambda[[best]], lambda.1se = fit$lambda[[simplest]],
      index = matrix(c(best, simplest), dimnames = list(c("min", "1se"), "Lambda"))
    )
  )
  attr(result, "lmkit") <- list(
    version = format_version, group_of = plan$group_of, grouped = plan$grouped
  )
  class(result) <- c("lk_cv_glmnet", "cv.glmnet")
  result
}
