#' Ridge, lasso and elastic net paths
#'
#' `lk_glmnet()` is `glmnet::glmnet()` for the gaussian family, with the same arguments, grid and
#' result. Where glmnet stops iterating near the solution, it returns the solution itself.
#'
#' @details
#' The weights are scaled to sum to 1, and standard deviations have the divisor \eqn{n}. With
#' \eqn{z} the standardised predictors, \eqn{s_y} the standard deviation of `y` and \eqn{v} the
#' penalty factors, scaled to average 1, the coefficients \eqn{c} minimise
#' \deqn{\frac12 \sum_i w_i (y_i - \bar y - z_i'c)^2 +
#'   \lambda \sum_j v_j \left(\alpha |c_j| + \frac{1 - \alpha}{2 s_y} c_j^2\right).}{
#'   sum(w * (y - mean(y) - z c)^2) / 2 +
#'   lambda * sum(v * (alpha * |c| + (1 - alpha) * c^2 / (2 * s_y))).}
#' As in glmnet, the ridge penalty is divided by \eqn{s_y}. For the \eqn{\lambda} of the textbook
#' formula, see [lk_ridge()].
#'
#' The solver is chosen by an estimate of its cost. Ridge is solved directly, or on large or sparse
#' data by one run of conjugate gradients for all of `lambda`. The lasso and the elastic net find
#' the coefficients that are not zero, and then solve for those exactly; where these are very many,
#' coordinate descent is used for as long as it is faster. With many columns, a few values of
#' `lambda` or a small `dfmax` take much less time than the whole path. See
#' `vignette("how-it-works")`.
#'
#' At every `lambda` the optimality conditions hold to 1e-9 of the largest gradient at zero, or else
#' there is a warning. It takes nearly dependent columns and next to no penalty: the standardised
#' coefficients then run into the millions, and their rounding alone can break the conditions.
#'
#' The result keeps a copy of the data, to solve for other values of `lambda`. Dense data may have
#' more than 10,000 rows or more than 10,000 columns, but not both.
#'
#' @param x A numeric matrix, a sparse matrix of the Matrix package, or a data frame, in which
#'   factors and text become dummies. Or a formula, which is read as by [lk_lm()]: `weights` and
#'   `offset` are then looked up in `data`, and the columns are those of [model.matrix()] less the
#'   intercept. Or a fit from [lk_biglm()] or [lk_lm()], which brings its own response, weights and
#'   offset, and whose rows are not read again.
#' @param y A numeric vector or a matrix of one column: the response. After a formula, the data.
#' @param data,subset,na.action,contrasts With a formula, as in [lk_lm()].
#' @param family The string `"gaussian"`, or the family `gaussian()`. As in glmnet, the two differ:
#'   with the family, the ridge penalty is not divided by \eqn{s_y}.
#' @param weights A numeric vector of weights, none negative, or `NULL`.
#' @param offset A numeric vector that is taken from `y` before the fit, or `NULL`.
#' @param alpha A number from 0 (ridge) to 1 (lasso).
#' @param nlambda A whole number, at most 100,000: the points on the grid. The path ends early once
#'   it explains nearly all of the deviance or stops gaining: see `control`.
#' @param lambda.min.ratio A number below 1: the last `lambda` as a share of the first. The default
#'   is 0.01 with more columns than rows, and otherwise 1e-4.
#' @param lambda A numeric vector of penalties to use in place of the grid, or `NULL`.
#' @param standardize A logical: whether the penalty applies to standardised coefficients. The
#'   result is on the original scale either way.
#' @param intercept A logical: whether to fit an intercept, which is not penalised.
#' @param dfmax A whole number or `NULL`: the grid ends once more coefficients than this are not 0.
#' @param pmax A whole number or `NULL`: the path ends, with a warning, before more coefficients
#'   than this have ever been other than 0. The default is `2 * dfmax + 20`.
#' @param exclude An integer vector: columns of `x` to leave out. Or a function of `x`, `y` and
#'   `weights` that returns one.
#' @param penalty.factor A numeric vector with a value for each column of `x`, or for each
#'   coefficient. 0 leaves it unpenalised, and `Inf` leaves it out.
#' @param lower.limits,upper.limits Numbers, or vectors like `penalty.factor`: limits for the
#'   coefficients, which must allow 0.
#' @param relax A logical: only `FALSE`.
#' @param control A named list of the settings of `glmnet::glmnet.control()`, which gives their
#'   defaults where glmnet is loaded. After `mnlam` points (5), the grid ends once the share of the
#'   deviance that is explained passes `devmax` (0.999), or grows by less than `fdev` (1e-5) of
#'   itself. `eps` (1e-6) is the least `lambda.min.ratio`, and `dfmax` and `pmax` may be given here
#'   too. The rest tune glmnet's solver, and have no effect.
#' @param thresh,maxit,trace.it,type.gaussian Numbers and a string that tune glmnet's solver. They
#'   have no effect.
#' @param type.logistic,standardize.response,type.multinomial,cox.ties Strings and a logical for
#'   glmnet's other families. They have no effect.
#' @param ... Must be empty.
#' @return A list of class `c("lk_glmnet", "elnet", "glmnet")` with glmnet's fields: `a0`, `beta`
#'   (a sparse matrix with a column for each `lambda`), `df`, `dim`, `lambda`, `dev.ratio`,
#'   `nulldev`, `npasses` (`NA`, as the solver is another), `jerr`, `offset`, `call` and `nobs`.
#' @seealso [lk_glmnet-methods], [lk_cv_glmnet()], [lk_ridge()], [lk_compare()].
#' @examples
#' x <- data.matrix(mtcars[2:7])
#' ridge <- lk_glmnet(x, mtcars$mpg, alpha = 0)
#' plot(ridge, label = TRUE)
#'
#' lasso <- lk_glmnet(x, mtcars$mpg)
#' coef(lasso, s = c(1, 0))
#'
#' named <- lk_glmnet(mpg ~ wt + hp + factor(cyl), data = mtcars)
#' plot(named)
#' predict(named, mtcars[1:3, ], s = 0.5)
#' @export
lk_glmnet <- function(x, y, family = "gaussian", weights = NULL, offset = NULL, alpha = 1,
                      nlambda = 100, lambda.min.ratio = NULL, lambda = NULL, standardize = TRUE,
                      intercept = TRUE, thresh = 1e-07, dfmax = NULL, pmax = NULL, exclude = NULL,
                      penalty.factor = 1, lower.limits = -Inf, upper.limits = Inf, maxit = 1e+05,
                      type.gaussian = NULL, type.logistic = NULL, standardize.response = FALSE,
                      type.multinomial = NULL, relax = FALSE, trace.it = 0, cox.ties = NULL,
                      control = list(), ..., data, subset, na.action, contrasts = NULL) {
  check_dots(...)
  call <- path_call_of(match.call(), x)
  x <- path_predictors(call, x, y, data, na.action, contrasts, intercept, parent.frame())
  if (missing(y)) y <- NULL
  task <- path_task(
    x, y, family, weights, offset, alpha, nlambda, lambda.min.ratio, lambda, standardize,
    intercept, dfmax, pmax, exclude, penalty.factor, lower.limits, upper.limits, relax, control
  )
  source <- task$source %||% path_source(task$rows, task$model$alpha, task$grid)
  fit_path(task, source, call)
}

# The checked arguments of lk_glmnet(): `layout`, `model`, `grid`, and `rows` or `source`.
path_task <- function(x, y, family = "gaussian", weights = NULL, offset = NULL, alpha = 1,
                      nlambda = 100, lambda.min.ratio = NULL, lambda = NULL, standardize = TRUE,
                      intercept = TRUE, dfmax = NULL, pmax = NULL, exclude = NULL,
                      penalty.factor = 1, lower.limits = -Inf, upper.limits = Inf, relax = FALSE,
                      control = list(), ...) {
  check_gaussian(family, relax)
  check_flags(standardize, intercept)
  control <- path_control(control, dfmax, pmax)
  task <- path_data(x, y, weights, offset, intercept, is.function(exclude))
  task$is_filtered <- is.function(exclude)
  if (task$is_filtered) {
    weights <- task$rows$weights %||% rep(1, task$nobs)
    exclude <- exclude(x = task$table, y = task$y, weights = weights)
  }
  task$open_model <- path_model(
    task$layout, alpha, standardize, task$intercept, penalty.factor, lower.limits, upper.limits
  )
  task$open_model$ridge_over_sd <- is.character(family)
  task$exclude <- exclude
  task$model <- exclude_from_model(task$open_model, exclude, task$layout)
  ratio <- lambda.min.ratio %||% if (task$nobs < length(task$layout$names)) 0.01 else 1e-4
  task$grid <- path_grid(task$open_model, lambda, nlambda, ratio, control)
  task
}

fit_path <- function(task, source, call) {
  points <- solve_points(source, task$model, task$grid, task$table)
  check_path_points(points, task$grid)
  count <- length(points$lambda)
  steps <- paste0("s", seq_len(count) - 1L)
  fit <- list(
    a0 = `names<-`(points$intercepts, steps),
    beta = new_sparse(points, list(task$layout$names, steps)),
    df = points$starts[-1L] - points$starts[-count - 1L],
    dim = c(length(task$layout$names), count),
    lambda = points$lambda,
    dev.ratio = points$explained,
    nulldev = points$y_scale^2 * points$total_weight,
    npasses = NA_integer_,
    jerr = if (points$is_cut_short) -10001L - count else 0L,
    offset = task$has_offset,
    call = call,
    nobs = task$nobs
  )
  attr(fit, "lmkit") <- list(
    version = format_version, source = source, rows = task$rows, layout = task$layout,
    model = task$model, grid = task$grid, solvers = points$solvers,
    is_filtered = isTRUE(task$is_filtered)
  )
  class(fit) <- c("lk_glmnet", "elnet", "glmnet")
  fit
}

solve_points <- function(source, model, grid, table = NULL) {
  points <- cpp_path(source, model, grid) %||% stop_out_of_range(table)
  warn_unconverged(points$unconverged)
  if (!points$is_unique) warn_not_unique()
  points
}

warn_unconverged <- function(count) {
  if (count == 0) {
    return(invisible())
  }
  warn_user(c(
    "The solution may be inaccurate at {count} value{?s} of {.arg lambda}.",
    i = "The columns are nearly dependent. Use a larger {.arg lambda}, or leave some of them out."
  ), class = "lmkit_inaccurate")
}

warn_not_unique <- function() {
  warn_user(c(
    "The columns are dependent, so least squares has many solutions.",
    i = "The one given for {.code lambda = 0} is that which ridge tends to."
  ), class = "lmkit_not_unique")
}

stop_constant_response <- function() {
  stop_user("The response is constant, so there is nothing to explain.")
}

check_path_points <- function(points, grid) {
  count <- length(points$lambda)
  if (points$y_scale == 0) stop_constant_response()
  if (count == 0L && points$is_cut_short) {
    stop_user(c(
      "More than {grid$pmax} coefficients are not zero at the very first {.arg lambda}.",
      i = "Raise {.arg pmax} or {.arg dfmax}. Ridge sets no coefficient to zero."
    ))
  }
  if (count == 0L) {
    stop_user(c(
      "No penalised column is related to the response, so there is no grid of {.arg lambda}.",
      i = "Check for constant and excluded columns, or give {.arg lambda} yourself."
    ))
  }
  if (points$is_cut_short) {
    warn_user("The path ends after {count} point{?s}, as the next passes {.arg pmax}, {grid$pmax}.")
  }
}

new_sparse <- function(points, dimnames) {
  loadNamespace("Matrix")
  methods::new("dgCMatrix",
    i = points$columns, p = points$starts, x = points$slopes, Dim = lengths(dimnames),
    Dimnames = dimnames
  )
}
