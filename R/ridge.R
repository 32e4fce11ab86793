#' Ridge regression with a formula
#'
#' `lk_ridge()` is the ridge regression of the textbook: \eqn{(X'X + \lambda I)^{-1} X'y}, for
#' predictors that are standardised as by [scale()], with an intercept that is not penalised. It
#' works with perfectly collinear predictors, and with more predictors than rows.
#'
#' @details
#' Without `lambda`, or with several, the one with the least error of prediction is chosen. The
#' leave-one-out error is exact: it is what refitting without each row in turn would give, on the
#' predictors as they were standardised from all the rows. GCV replaces each row's leverage by the
#' mean leverage, which counts the intercept.
#'
#' The same fit is [lk_glmnet()] with `alpha = 0` and `lambda * s_y / (n - 1)` as its `lambda`,
#' where `s_y` is the standard deviation of the response with the divisor `n`. The effective degrees
#' of freedom are the trace of the hat matrix without the intercept: from 0 to the rank of `X`.
#'
#' Weights are scaled to average 1, and the means and standard deviations use them.
#'
#' @inheritParams lk_lm
#' @param formula A formula with an intercept. Or a fit from [lk_biglm()] or [lk_lm()], whose
#'   model is then used. An `lk_biglm` fit has no rows, so its `lambda` is chosen by GCV.
#' @param lambda A number that is not negative, a numeric vector to choose from, or `NULL` for a
#'   grid of 100.
#' @param criterion A string: `"loo"` for the leave-one-out error, or `"gcv"` for generalised
#'   cross-validation.
#' @param ... Must be empty.
#' @return A list of class `lk_ridge`.
#'   * `coefficients` are on the original scale, and `standardised` on that of `scale()`.
#'   * `lambda` and `glmnet_lambda` are the penalty on both scales, and `df` the effective degrees
#'     of freedom.
#'   * `rss` and `tss` are the residual and total sums of squares, and `loo` and `gcv` the two mean
#'     squared errors of prediction. `criterion` names the one that chose `lambda`, or is `NA`.
#'   * `path` is a data frame with `lambda`, `glmnet_lambda`, `df`, `rss`, `loo` and `gcv` for each
#'     penalty that was tried, and `path_coefficients` has a column of standardised slopes for each.
#'   * `center` and `scale` are those of the predictors, and `nobs`, `call`, `terms`, `model`,
#'     `contrasts`, `xlevels` and `na.action` are as for [lm()].
#' @seealso [lk_ridge-methods], [lk_glmnet()], [lk_compare()].
#' @examples
#' fit <- lk_ridge(mpg ~ ., mtcars, lambda = 7)
#' fit
#' summary(fit)
#'
#' chosen <- lk_ridge(mpg ~ ., mtcars)
#' chosen$lambda
#' plot(chosen)
#' @export
lk_ridge <- function(formula, data, lambda = NULL, criterion = c("loo", "gcv"), subset, weights,
                     na.action, contrasts = NULL, ...) {
  check_dots(...)
  call <- match.call()
  if (!is.null(lambda)) check_lambda(lambda)
  if (missing(formula)) formula <- NULL
  if (inherits(formula, "lk_lm")) {
    for (name in intersect(names(call), c("data", "subset", "weights", "na.action", "contrasts"))) {
      stop_user("{.arg {name}} cannot be given with a fit, which has its own.")
    }
    if (inherits(formula, "lk_biglm") && missing(criterion)) criterion <- "gcv"
    task <- fitted_ridge_task(formula)
  } else {
    if (missing(data)) data <- NULL
    if (missing(na.action)) na.action <- default_na_action(data)
    frame <- model_frame(call, formula, data, na.action, parent.frame())
    task <- frame_ridge_task(frame, contrasts, names(data))
  }
  criterion <- match_choice(criterion, c("loo", "gcv"))
  if (criterion == "loo" && is.null(task$rows)) stop_no_rows()
  new_ridge(task, lambda, criterion, call)
}

# The rows, source and layout of R/glmnet-data.R, and the `fields` that describe the model.
frame_ridge_task <- function(frame, contrasts, data_names) {
  terms <- attr(frame, "terms")
  note_idle_powers(terms)
  design <- frame_design(frame, contrasts)
  layout <- slope_layout(design)
  rows <- formula_rows(frame, design)
  used <- all.vars(attr(terms, "variables"))
  fields <- list(
    terms = terms, model = frame, contrasts = design$contrasts, xlevels = design$xlevels,
    na.action = attr(frame, "na.action")
  )
  list(
    rows = rows, source = path_source(rows), layout = layout, fields = fields,
    data_names = used[used %in% data_names]
  )
}

fitted_ridge_task <- function(fit) {
  task <- fitted_path_data(fit)
  if (!is.null(fit$call$offset)) {
    stop_user("Write the offset in the formula, as in {.code y ~ x + offset(z)}.")
  }
  task$layout$fit <- NULL
  if (!inherits(fit, "lk_biglm")) {
    task$rows <- fitted_path_rows(fit)
    if (!prefers_factor(task$rows)) task$source <- task$rows
  }
  described <- c("terms", "model", "contrasts", "xlevels", "na.action")
  task$fields <- fit[intersect(described, names(fit))]
  state <- fit_state(fit)
  c(task, list(data_names = state$data_names, prototype = state$prototype))
}

# From a penalty that leaves almost nothing to one that changes almost nothing.
ridge_grid <- function(rows, columns) 10^seq(log10(100 * max(rows, columns)), -4, length.out = 100)

# The summaries and standardised slopes at each of a decreasing `lambda`. The leave-one-out errors
# need `rows`.
ridge_path <- function(state, lambda, rows = NULL) {
  n <- source_rows(state$source)
  if (n < 2) stop_user("Ridge regression needs at least 2 rows.")
  solved <- cpp_ridge(state$source, state$model, pmin.int(lambda / (n - 1), 1e150), rows)
  if (is.null(solved)) stop_out_of_range()
  if (solved$y_scale == 0) stop_constant_response()
  tss <- n * solved$y_scale^2
  if (tss < 1e-280 || tss > 1e280) stop_out_of_range()
  rss <- tss * solved$residual_squares
  loo <- solved$left_out * solved$y_scale^2
  gcv <- rss / n / (1 - (solved$df + 1) / n)^2
  # With next to no penalty, the leverages of dependent columns are rounding error.
  loo[!is.finite(loo) | (lambda < 1e-16 * n & !solved$is_unique)] <- NA
  gcv[solved$df + 1 >= n] <- NA
  widen <- sqrt(n / (n - 1))
  names <- state$layout$names
  list(
    table = plain_table(list(
      lambda = lambda, glmnet_lambda = lambda * solved$y_scale / (n - 1), df = solved$df,
      rss = rss, loo = loo, gcv = gcv
    )),
    slopes = `rownames<-`(solved$coefficients * (solved$y_scale * widen), names),
    center = `names<-`(solved$means, names), scale = `names<-`(solved$scales * widen, names),
    y_mean = solved$y_mean, tss = tss, nobs = n, is_unique = solved$is_unique,
    is_accurate = solved$is_accurate
  )
}

original_scale <- function(slopes, path) {
  slopes <- replace(slopes / path$scale, path$scale == 0, 0)
  c(`(Intercept)` = path$y_mean - sum(slopes * path$center), slopes)
}

new_ridge <- function(task, lambda, criterion, call) {
  state <- task[match(c("source", "rows", "layout", "data_names", "prototype"), names(task), 0L)]
  state$version <- format_version
  state$model <- exclude_from_model(path_model(task$layout), NULL, task$layout)
  lambda <- lambda %||% ridge_grid(source_rows(task$source), length(task$layout$names))
  path <- ridge_path(state, distinct_decreasing(lambda), task$rows)
  if (all(path$scale == 0)) stop_user("Every predictor is constant, so there is nothing to fit.")
  is_chosen <- ncol(path$slopes) > 1L
  best <- if (is_chosen) which.min(.subset2(path$table, criterion)) else 1L
  if (length(best) == 0L) stop_user("Every {.arg lambda} is too small to give an error to compare.")
  point <- lapply(unclass(path$table), `[[`, best)
  warn_unconverged(sum(!path$is_accurate))
  if (point$lambda == 0 && !path$is_unique) warn_not_unique()
  slopes <- setNames(path$slopes[, best], task$layout$names)
  fit <- c(
    list(
      coefficients = original_scale(slopes, path),
      standardised = c(`(Intercept)` = path$y_mean, slopes)
    ),
    point,
    list(
      tss = path$tss, criterion = if (is_chosen) criterion else NA_character_, path = path$table,
      path_coefficients = path$slopes, center = path$center, scale = path$scale, nobs = path$nobs,
      call = call
    ),
    task$fields
  )
  attr(fit, "lmkit") <- state
  class(fit) <- "lk_ridge"
  fit
}
