#' @rdname lk_cv_glmnet
#' @param digits A whole number: the significant digits to print.
#' @export
print.lk_cv_glmnet <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  cat("\nCall: ", deparse(x$call), "\n\n")
  cat("Measure:", x$name, "\n\n")
  k <- c(x$index)
  print_as_anova(list(
    Lambda = x$lambda[k], Index = k, Measure = x$cvm[k], SE = x$cvsd[k], Nonzero = x$nzero[k]
  ), c("min", "1se"), digits = digits)
  invisible(x)
}

#' @rdname lk_cv_glmnet
#' @param object The result of `lk_cv_glmnet()`.
#' @param s A string, `"lambda.1se"` or `"lambda.min"`, or a numeric vector of penalties.
#' @export
coef.lk_cv_glmnet <- function(object, s = c("lambda.1se", "lambda.min"), ...) {
  coef(object$glmnet.fit, s = chosen_lambda(object, s), ...)
}

#' @rdname lk_cv_glmnet
#' @param newx A matrix, sparse matrix or data frame of new rows. After a fit to a formula it may be
#'   left out, or given as `newdata`.
#' @export
predict.lk_cv_glmnet <- function(object, newx, s = c("lambda.1se", "lambda.min"), ...) {
  predict(object$glmnet.fit, newx, s = chosen_lambda(object, s), ...)
}

chosen_lambda <- function(cv, s) {
  if (is.numeric(s)) s else unlist(cv[match_choice(s, c("lambda.1se", "lambda.min"))])
}

#' @rdname lk_cv_glmnet
#' @inheritParams lk_explain
#' @param sign.lambda A number: -1 for `-log(lambda)`, or 1 for `log(lambda)`.
#' @export
plot.lk_cv_glmnet <- function(x, sign.lambda = -1, ..., language = NULL) {
  local_language(language)
  check_number(sign.lambda)
  axis <- log_lambda_axis(x$lambda, sign.lambda)
  at <- axis$at
  plot_with_defaults(plot, list(
    x = at, y = x$cvm, type = "n", ylim = range(x$cvlo, x$cvup, finite = TRUE),
    xlab = axis$title, ylab = measure_title(x$name)
  ), ...)
  cap <- 0.01 * diff(range(at, finite = TRUE))
  graphics::segments(at, x$cvup, at, x$cvlo, col = "darkgrey")
  ends <- c(x$cvup, x$cvlo)
  graphics::segments(at - cap, ends, at + cap, ends, col = "darkgrey")
  graphics::points(at, x$cvm, pch = 20, col = "red")
  graphics::axis(3, at = at, labels = x$nzero, tick = FALSE, line = 0)
  graphics::abline(v = at[x$index], lty = 3)
  invisible()
}

#' @export
nobs.lk_cv_glmnet <- function(object, ...) object$glmnet.fit$nobs

#' @rdname lk_cv_glmnet
#' @export
tidy.lk_cv_glmnet <- function(x, ...) {
  new_tidy_table(list(
    lambda = x$lambda, estimate = x$cvm, std.error = x$cvsd, conf.low = x$cvlo, conf.high = x$cvup,
    nzero = x$nzero
  ))
}

#' @rdname lk_cv_glmnet
#' @export
glance.lk_cv_glmnet <- function(x, ...) {
  new_tidy_table(list(lambda.min = x$lambda.min, lambda.1se = x$lambda.1se, nobs = nobs(x)))
}
