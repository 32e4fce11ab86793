#' Summaries, tests and influence measures of a fit
#'
#' An [lk_lm()] fit works with every generic that stats has for `lm`. The methods here have the
#' arguments and the results of base R's, and work from the triangular factor. The rest are
#' inherited.
#'
#' @param object,model An [lk_lm()] fit.
#' @param correlation,symbolic.cor Logicals: whether to give the correlations of the coefficients,
#'   and to print them as symbols.
#' @param complete A logical: whether aliased coefficients get rows of `NA`.
#' @param parm Names or positions of coefficients. The default is all.
#' @param level A number between 0 and 1: the confidence level.
#' @param ... For `anova()`, more fits to compare, and its arguments `test` and `scale`. Otherwise
#'   it must be empty.
#' @return What the method for `lm` returns: see [summary.lm()], [vcov()], [confint()],
#'   [anova.lm()], [add1()] and [influence.measures()].
#' @examples
#' fit <- lk_lm(mpg ~ wt + factor(cyl), data = mtcars)
#' anova(fit)
#' anova(lk_lm(mpg ~ wt, data = mtcars), fit)
#' drop1(fit, test = "F")
#' add1(fit, ~ . + hp + qsec)
#' head(cooks.distance(fit))
#' @name lk_lm-methods
NULL

#' @rdname lk_lm-methods
#' @export
summary.lk_lm <- function(object, correlation = FALSE, symbolic.cor = FALSE, ...) {
  if (nargs() > 1L) {
    check_dots(...)
    check_flags(correlation, symbolic.cor)
  }
  fit <- unclass(object)
  state <- fit_state(fit)
  if (fit$rank == 0L && !is.null(fit$residuals)) {
    return(summary.lm(object, correlation))
  }
  weights <- fit$weights
  sigma <- residual_sd(fit)
  covariance <- unscaled_covariance(state)
  result <- c(
    fit[c("call", "terms", if (!is.null(weights)) "weights")],
    list(
      residuals = if (is.null(weights)) fit$residuals else sqrt(weights) * fit$residuals,
      coefficients = coefficient_table(
        fit$coefficients[state$basis$kept], sigma * covariance$roots, fit$df.residual
      ),
      aliased = is.na(fit$coefficients),
      sigma = sigma,
      df = c(fit$rank, fit$df.residual, length(fit$coefficients))
    ),
    explained_variation(state, fit$df.residual),
    list(cov.unscaled = covariance$matrix)
  )
  if (correlation) {
    result$correlation <- cov2cor(result$cov.unscaled)
    result$symbolic.cor <- symbolic.cor
  }
  result$na.action <- fit$na.action
  class(result) <- "summary.lm"
  result
}

residual_sd <- function(fit) fit_state(fit)$solutions[[1L]]$residual_norm / sqrt(fit$df.residual)

# `matrix` is (X'WX)^-1 of the kept columns. `roots` are the roots of its diagonal, which are in
# the range of doubles even where the diagonal is not.
unscaled_covariance <- function(state) {
  covariance <- cpp_unscaled_covariance(state$basis)
  names <- state$names[state$basis$kept]
  if (length(names) > 0L) dimnames(covariance$matrix) <- list(names, names)
  covariance
}

coefficient_table <- function(estimate, se, df) {
  t <- estimate / se
  table <- c(estimate, se, t, 2 * pt(-abs(t), df))
  dim(table) <- c(length(estimate), 4L)
  dimnames(table) <- list(names(estimate), c("Estimate", "Std. Error", "t value", "Pr(>|t|)"))
  table
}

# From norms, not their squares, which can leave the range of doubles.
explained_variation <- function(state, df) {
  solution <- state$solutions[[1L]]
  effects <- if (state$intercept) solution$effects[-1L] else solution$effects
  slopes <- length(effects)
  if (slopes == 0L) {
    return(list(adj.r.squared = 0, r.squared = 0))
  }
  unit <- max(abs(effects), solution$residual_norm)
  model <- sum((effects / unit)^2)
  residual <- (solution$residual_norm / unit)^2
  list(
    r.squared = model / (model + residual),
    adj.r.squared = 1 - residual / df / ((model + residual) / (df + slopes)),
    fstatistic = c(value = model / slopes / (residual / df), numdf = slopes, dendf = df)
  )
}

#' @rdname lk_lm-methods
#' @export
vcov.lk_lm <- function(object, complete = TRUE, ...) {
  # emmeans passes on what it was given.
  if (!isNamespace(topenv(parent.frame()))) check_dots(...)
  check_flag(complete)
  covariance <- residual_sd(object)^2 * unscaled_covariance(fit_state(object))$matrix
  .vcov.aliased(is.na(object$coefficients), covariance, complete)
}

#' @rdname lk_lm-methods
#' @export
confint.lk_lm <- function(object, parm, level = 0.95, ...) {
  check_dots(...)
  check_level(level)
  known <- names(object$coefficients)
  if (missing(parm)) parm <- known %||% character()
  unknown <- if (is.character(parm)) setdiff(parm, known) else parm[parm > length(known)]
  if (length(unknown) > 0L) {
    stop_user(c("There is no coefficient {.val {unknown}}.", i = "There are {.val {known}}."))
  }
  confint.lm(object, parm, level)
}
