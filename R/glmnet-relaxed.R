#' The relaxed lasso
#'
#' With `relax = TRUE`, [lk_glmnet()] fits the columns that each `lambda` chooses once more, without
#' a penalty. `gamma` blends the two fits: 1 is the penalised one, and 0 the one without a penalty.
#' [lk_cv_glmnet()] then chooses `lambda` and `gamma` together.
#'
#' @details
#' A point has no relaxed fit if it has more than `maxp` columns, or from the first point on whose
#' columns separate the two classes completely. As in glmnet, the last relaxed fit of the path then
#' stands in for it. The limits of the coefficients hold for the relaxed fits too.
#'
#' At an `s` that is not on the path, the columns are those that this penalty chooses.
#'
#' @param object,x The result of [lk_glmnet()] or [lk_cv_glmnet()] with `relax = TRUE`.
#' @param gamma A number from 0 to 1. Several give a list of results, or one plot each. After
#'   cross-validation it can also be `"gamma.1se"` or `"gamma.min"`, and by default it is the one
#'   that goes with `s`.
#' @param s A numeric vector of penalties, or `NULL` for those of the path. After cross-validation
#'   it can also be `"lambda.1se"` or `"lambda.min"`.
#' @inheritParams lk_glmnet-methods
#' @param se.bands A logical: whether to shade one standard error about each curve.
#' @param ... Further arguments of the method in [lk_glmnet-methods], or for the plot of a
#'   cross-validation those of [plot()].
#' @return As in [lk_glmnet-methods]. The fit has the further class `lk_relaxed`, and its field
#'   `relaxed` is the path of the fits without a penalty.
#'
#'   The result of cross-validation has the further class `lk_cv_relaxed`. Its usual fields are
#'   those of `gamma = 1`. Its field `relaxed` has a `statlist` of the errors for each `gamma`, and
#'   the best pair: `lambda.min`, `gamma.min` and `nzero.min`, the same for `1se`, and their
#'   `index`. `tidy()` has a row for each pair.
#' @examples
#' x <- data.matrix(mtcars[2:7])
#' fit <- lk_glmnet(x, mtcars$mpg, relax = TRUE)
#' coef(fit, s = 2, gamma = 0)
#' coef(lk_lm(mpg ~ cyl + wt, data = mtcars))
#'
#' set.seed(1)
#' cv <- lk_cv_glmnet(x, mtcars$mpg, relax = TRUE, nfolds = 5)
#' cv
#' plot(cv)
#' @name lk_glmnet-relaxed
NULL

for_each_gamma <- function(gamma, action) {
  check_gamma(gamma)
  if (length(gamma) == 1L) action(gamma) else setNames(lapply(gamma, action), gamma_names(gamma))
}

gamma_names <- function(gamma) paste0("g:", gamma)

#' @rdname lk_glmnet-relaxed
#' @export
coef.lk_relaxed <- function(object, s = NULL, gamma = 1, ...) {
  for_each_gamma(gamma, function(value) coef.lk_glmnet(blend_of(object, value), s, ...))
}

#' @rdname lk_glmnet-relaxed
#' @export
predict.lk_relaxed <- function(object, newx, s = NULL, gamma = 1, ...) {
  if (missing(newx)) newx <- NULL
  for_each_gamma(gamma, function(value) predict.lk_glmnet(blend_of(object, value), newx, s, ...))
}

#' @rdname lk_glmnet-relaxed
#' @export
print.lk_relaxed <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  cat("\nCall: ", deparse(x$call), "\n")
  cat("Relaxed\n\n")
  relaxed <- x$relaxed$dev.ratio[match(x$lambda, x$relaxed$lambda)]
  print_as_anova(list(
    Df = x$df, `%Dev` = round(100 * x$dev.ratio, 2), `%Dev R` = round(100 * relaxed, 2),
    Lambda = signif(x$lambda, digits)
  ), seq_along(x$df))
  invisible(x)
}

#' @rdname lk_glmnet-relaxed
#' @export
tidy.lk_relaxed <- function(x, return_zeros = FALSE, gamma = 1, ...) {
  check_number(gamma, 0, 1)
  tidy.lk_glmnet(blend_of(x, gamma, extend = FALSE), return_zeros)
}
