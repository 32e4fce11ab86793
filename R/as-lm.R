#' Turn a fit into a plain `lm`
#'
#' An [lk_lm()] fit inherits from `lm`, which is enough for most packages. A few functions, such as
#' stargazer's, take nothing but `lm` itself. [lmkit-packages] lists them.
#'
#' @param fit An [lk_lm()] fit, or an [lk_glm()] fit, which becomes a plain `glm`. A plain `lm` is
#'   returned as it is.
#' @param ... Must be empty.
#' @return A list of class `lm` with the same numbers, whose call names `lm`. Base R's methods
#'   apply to it, without the corrections in [lmkit-differences].
#' @examples
#' class(lk_as_lm(lk_lm(profit ~ price, data = sale)))
#' @export
lk_as_lm <- function(fit, ...) {
  check_dots(...)
  check_has_rows(fit)
  if (!inherits(fit, "lm")) {
    stop_user("{.arg fit} must be a fit from {.fn lk_lm}, not {.cls {class(fit)}}.")
  }
  if (inherits(fit, "lk_glm")) {
    attributes(fit) <- list(names = names(fit), class = c("glm", "lm"))
    fit$call[[1L]] <- quote(glm)
  }
  if (inherits(fit, c("lk_lm", "lk_mlm"))) {
    series <- c("residuals", "fitted.values")
    fit[series] <- lapply(fit[series], as_series, fit)
    attributes(fit) <- list(names = names(fit), class = intersect(c("mlm", "lm"), class(fit)))
    fit$call[[1L]] <- quote(lm)
  }
  fit
}
