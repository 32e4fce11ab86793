#' Coefficients, predictions and plots of a path
#'
#' The methods of an [lk_glmnet()] fit, as in glmnet 5.0. A value of `s` that is not on the path is
#' solved for: it is neither interpolated nor moved to the path's end. `s = 0` has no penalty.
#'
#' @param object,x An [lk_glmnet()] fit.
#' @param newx A matrix, sparse matrix or data frame of new rows, or a numeric vector for one row.
#'   Columns are matched by name where both it and the fit have names.
#' @param newdata For a fit to a formula, a data frame in place of `newx`. Without either, the rows
#'   that were fitted are predicted.
#' @param s A numeric vector of penalties, or `NULL` for those of the path.
#' @param type A string. `"link"` gives the linear predictors, `"response"` the means or the second
#'   class's probabilities, and `"class"` the likelier class. `"coefficients"` gives the
#'   coefficients, and `"nonzero"` the positions of those that are not zero.
#' @param exact A logical. It has no effect, as the result is always exact.
#' @param newoffset A numeric vector: the offset of the new rows, if the fit had one.
#' @param digits A whole number: the significant digits of `lambda`.
#' @param xvar A string: the horizontal axis shows the logarithm of `"lambda"`, the L1 `"norm"` of
#'   the coefficients, or the share of the deviance explained (`"dev"`).
#' @param label A logical: whether to number the curves, or for a fit to a formula to name the 20
#'   largest. By default only those are labelled.
#' @param sign.lambda A number: -1 for `-log(lambda)`, or 1 for `log(lambda)`.
#' @inheritParams lk_explain
#' @param return_zeros A logical: whether the table has the coefficients that are zero too.
#' @param ... For `plot()`, arguments of [matplot()]. `coef()` and `predict()` take the data that
#'   glmnet needs for `exact = TRUE`, and `gamma`, which is for [relaxed fits][lk_glmnet-relaxed],
#'   and use neither.
#' @return `coef()` gives a sparse matrix and `predict()` a matrix, with a column for each penalty.
#'   `deviance()` gives the deviances, which for the gaussian family are the residual sums of
#'   squares. `tidy()` and `glance()` give broom's tables.
#' @examples
#' x <- data.matrix(mtcars[2:7])
#' fit <- lk_glmnet(x, mtcars$mpg, nlambda = 10)
#' fit
#' coef(fit, s = 0.5)
#' predict(fit, x[1:3, ], s = c(1, 0.1))
#' plot(fit, xvar = "dev", label = TRUE)
#' @name lk_glmnet-methods
NULL

#' @rdname lk_glmnet-methods
#' @export
print.lk_glmnet <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  cat("\nCall: ", deparse(x$call), "\n\n")
  print_as_anova(list(
    Df = x$df, `%Dev` = round(100 * x$dev.ratio, 2), Lambda = signif(x$lambda, digits)
  ), seq_along(x$df))
  invisible(x)
}

print_as_anova <- function(columns, row_names, ...) {
  print(new_anova(lapply(columns, unname), row_names, heading = NULL), ...)
}

#' @rdname lk_glmnet-methods
#' @export
deviance.lk_glmnet <- function(object, ...) (1 - object$dev.ratio) * object$nulldev

#' @export
nobs.lk_glmnet <- function(object, ...) object$nobs

# What glmnet's methods take, and ours do not need.
idle_arguments <- function(exact) {
  data <- c("x", "y", "weights", "offset", "penalty.factor", "lower.limits", "upper.limits")
  c("gamma", if (isTRUE(exact)) data)
}

#' @rdname lk_glmnet-methods
#' @export
coef.lk_glmnet <- function(object, s = NULL, exact = FALSE, ...) {
  check_dots(..., .allow = idle_arguments(exact), .instead = c(lambda = "s"))
  points <- points_at(object, s)
  count <- length(points$names)
  # The intercept goes in front of each column's slopes.
  starts <- points$starts + 0:count
  first <- starts[-count - 1L] + 1L
  columns <- integer(starts[[count + 1L]])
  slopes <- numeric(length(columns))
  columns[-first] <- points$columns + 1L
  slopes[-first] <- points$slopes
  slopes[first] <- points$intercepts
  new_sparse(
    list(columns = columns, starts = starts, slopes = slopes),
    list(c("(Intercept)", fit_state(object)$layout$names), points$names)
  )
}

#' @rdname lk_glmnet-methods
#' @export
predict.lk_glmnet <- function(object, newx, s = NULL,
                              type = c("link", "response", "coefficients", "nonzero", "class"),
                              exact = FALSE, newoffset = NULL, ..., newdata = NULL) {
  slips <- c(lambda = "s", offset = "newoffset")
  check_dots(..., .allow = idle_arguments(exact), .instead = slips)
  type <- match_choice(type, c("link", "response", "coefficients", "nonzero", "class"))
  family <- path_family_of(object)
  if (type == "class" && !has_classes(family)) {
    stop_user("Only a fit of the binomial family predicts a class.")
  }
  if (type == "coefficients") {
    return(coef.lk_glmnet(object, s))
  }
  points <- points_at(object, s)
  if (type == "nonzero") {
    return(`names<-`(lapply(seq_along(points$names), function(k) {
      entries <- point_entries(points, k)
      if (length(entries) > 0L) points$columns[entries] + 1L
    }), points$names))
  }
  is_formula <- !is.null(fit_state(object)$layout$fit)
  if (missing(newx)) newx <- NULL
  if (!is.null(newdata) && (!is_formula || !is.null(newx))) {
    stop_user("{.arg newdata} is for a fit to a formula. Give the new rows once, as {.arg newx}.")
  }
  if (!is.null(newdata)) newx <- as_newdata(newdata)
  eta <- `colnames<-`(predict_points(object, newx, points, newoffset), points$names)
  switch(type, response = path_means(eta, family), class = path_classes(eta, object), eta)
}

predict_points <- function(fit, newx, points, newoffset) {
  layout <- fit_state(fit)$layout
  if (!is.null(layout$fit) && is.null(newoffset) && (is.list(newx) || is.null(newx))) {
    return(predict_formula_points(layout$fit, newx, points))
  }
  if (is.null(newx)) stop_user("{.arg newx} is missing. Give the rows to predict.")
  rows <- newx_rows(layout, newx, needed = points$columns + 1L)
  if (is.data.frame(newx)) points$columns <- match(points$columns + 1L, rows$columns) - 1L
  predictions <- with_all_rows(cpp_predict_path(rows$design, points), rows)
  predictions + prediction_offset(fit, newoffset, nrow(predictions))
}

prediction_offset <- function(fit, newoffset, rows) {
  if (fit$offset && is.null(newoffset)) {
    stop_user("The fit has an offset, so {.arg newoffset} must give that of the new rows.")
  }
  if (!fit$offset && !is.null(newoffset)) {
    stop_user("{.arg newoffset} is given, but the fit has no offset.")
  }
  if (length(newoffset) == 1L) newoffset <- rep(newoffset, rows)
  if (fit$offset) row_numbers(newoffset, "newoffset", rows) else 0
}

# Without `newdata`, for the rows that were fitted.
predict_formula_points <- function(fit, newdata, points) {
  rows <- if (is.null(newdata)) fitted_rows(fit) else newdata_rows(fit, newdata)
  design <- select_columns(rows$design, slope_columns(rows$design))
  predictions <- with_all_rows(cpp_predict_path(design, points) + (rows$offset %||% 0), rows)
  if (is.null(newdata)) napredict(fit[["na.action"]], predictions) else predictions
}

# With a name for each point.
points_at <- function(fit, s) {
  points <- stored_points(fit)
  if (is.null(s)) {
    return(points)
  }
  check_lambda(s)
  if (!all(s %in% fit$lambda)) points <- solve_off_path(fit_state(fit), points, s)
  chosen <- select_points(points, match(s, points$lambda))
  c(chosen, list(names = names(s) %||% paste0("s=", format(s))))
}

# The solver starts from the last of the path's `points` that lies above every `s`.
solve_off_path <- function(state, points, s) {
  grid <- given_grid(distinct_decreasing(s))
  cols <- length(state$layout$names)
  blend <- state[["blend"]]
  k <- sum(points$lambda >= max(s))
  if (!is.null(blend)) {
    grid$relax <- state$grid$relax
  } else if (k > 0L) {
    start <- select_points(points, k)
    slopes <- replace(numeric(cols), start$columns + 1L, start$slopes)
    grid$start <- list(lambda = start$lambda, slopes = slopes, intercept = start$intercepts)
  }
  source <- state$source
  if (is.null(source[["r"]])) source <- path_source(source, state$model$alpha, grid)
  solved <- solve_points(source, state$model, grid)
  if (is.null(blend)) solved else blend_off_path(solved, blend, cols)
}

#' @rdname lk_glmnet-methods
#' @export
tidy.lk_glmnet <- function(x, return_zeros = FALSE, ...) {
  check_flag(return_zeros)
  table <- coef.lk_glmnet(x)
  if (return_zeros) {
    estimate <- as.vector(as.matrix(table))
    term <- rep.int(seq_len(nrow(table)), ncol(table))
    step <- rep(seq_len(ncol(table)), each = nrow(table))
  } else {
    estimate <- table@x
    term <- table@i + 1L
    step <- rep.int(seq_len(ncol(table)), diff(table@p))
  }
  kept <- order(term)
  kept <- kept[return_zeros | estimate[kept] != 0]
  step <- step[kept]
  new_tidy_table(list(
    term = rownames(table)[term[kept]], step = as.double(step), estimate = estimate[kept],
    lambda = x$lambda[step], dev.ratio = x$dev.ratio[step]
  ))
}

#' @rdname lk_glmnet-methods
#' @export
glance.lk_glmnet <- function(x, ...) new_tidy_table(x[c("nulldev", "npasses", "nobs")])

# glmnet's own functions ask for it.
#' @export
family.lk_glmnet <- function(object, ...) path_family_of(object) %||% "gaussian"

#' @export
family.lk_cv_glmnet <- function(object, ...) family.lk_glmnet(object$glmnet.fit)
