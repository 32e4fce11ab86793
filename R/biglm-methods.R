# What a fit from pieces does not inherit from lk_lm: the things that lm reads from the rows.

#' @export
print.lk_biglm <- function(x, ...) {
  utils::getS3method("print", "lm")(x, ...)
  writeLines(describe_pieces(x))
  invisible(x)
}

describe_pieces <- function(fit) {
  counts <- format(c(nobs(fit), fit$pieces, fit$omitted), scientific = FALSE, trim = TRUE)
  template <- tr("Observations: %s. Pieces: %s. Incomplete rows left out: %s.")
  sprintf(template, counts[[1L]], counts[[2L]], counts[[3L]])
}

#' @export
summary.lk_biglm <- function(object, ...) {
  result <- NextMethod()
  result$residuals <- NULL
  result$pieces <- describe_pieces(object)
  class(result) <- c("summary.lk_biglm", class(result))
  result
}

#' @export
print.summary.lk_biglm <- function(x, ...) {
  shown <- x
  shown$residuals <- 0
  class(shown) <- class(x)[-1L]
  lines <- utils::capture.output(print(shown, ...))
  first <- match("Residuals:", lines)
  writeLines(c(lines[-(first:(first + match("", lines[-seq_len(first)])))], x$pieces))
  invisible(x)
}

#' @export
nobs.lk_biglm <- function(object, ...) object$df.residual + object$rank

#' @export
deviance.lk_biglm <- function(object, ...) state_sums(fit_state(object))$residual

#' @export
logLik.lk_biglm <- function(object, ...) {
  check_dots(...)
  n <- nobs(object)
  misfit <- n * (log(2 * pi * deviance(object) / n) + 1) - fit_state(object)$total$log_weights
  structure(-misfit / 2, nall = n, nobs = n, df = object$rank + 1, class = "logLik")
}

#' @export
extractAIC.lk_biglm <- function(fit, scale = 0, k = 2, ...) {
  c(fit$rank, information_misfit(deviance(fit), nobs(fit), scale) + k * fit$rank)
}

#' @export
formula.lk_biglm <- function(x, ...) formula(x$terms)

#' @export
anova.lk_biglm <- function(object, ..., type = 1) {
  anova_of(list(object, ...), anova_type(type), check_comparable_totals)
}

# Without the rows, the same observations show in their number and the length of the response.
check_comparable_totals <- function(fits, pair) {
  facts <- lapply(fits[pair], function(fit) {
    if (has_rows(fit)) stop_no_rows()
    triangle <- fit_state(fit)$triangle
    y <- cpp_unshifted(triangle)[, ncol(triangle$r)]
    list(rows = triangle$rows, length = sqrt(sum(y^2)))
  })
  first <- facts[[1L]]
  second <- facts[[2L]]
  if (first$rows != second$rows || !same_values(first$length, second$length)) stop_other_rows(pair)
  check_nested_terms(fits, pair)
}

#' @export
residuals.lk_biglm <- function(object, ...) stop_no_rows()

#' @export
fitted.lk_biglm <- function(object, ...) stop_no_rows()

#' @export
model.frame.lk_biglm <- function(formula, ...) stop_no_rows()

#' @export
model.matrix.lk_biglm <- function(object, ...) stop_no_rows()

#' @export
plot.lk_biglm <- function(x, ...) stop_no_rows()

#' @export
augment.lk_biglm <- function(x, ...) stop_no_rows()

#' @export
add1.lk_biglm <- function(object, scope, ...) stop_no_rows()

#' @export
predict.lk_biglm <- function(object, newdata, ...) {
  if (missing(newdata) || is.null(newdata)) stop_no_rows()
  NextMethod()
}
