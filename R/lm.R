#' Fit a linear model
#'
#' `lk_lm()` is [lm()] with the same arguments and the same result, computed in one pass over the
#' rows. Use `summary()`, `predict()`, `anova()`, `plot()` and the other generics as usual.
#'
#' @details
#' The model matrix is never formed. Blocks of rows are folded into the triangular factor of a QR
#' decomposition, and the coefficients are refined in twice the working precision where that gains
#' digits.
#'
#' Columns are taken from left to right. One that the earlier columns give, but for rounding error,
#' is *aliased*: its coefficient is `NA`, and a message says what it depends on. If the response
#' itself is such a combination, the fit is *exact*, and its residuals are 0.
#'
#' The parts of `lm()`'s result that are as large as the data, `$qr` and `$effects`, are computed
#' when they are first read. That takes about as long as in `lm()`, and as there it cannot be
#' interrupted. Saving a fit reads them, and the saved fit works without lmkit.
#'
#' A model may have up to 10,000 columns.
#'
#' @param formula A formula, or text that reads as one. See [formula()].
#' @param data A data frame, list or environment. Variables that it lacks are taken from the
#'   formula's environment.
#' @param subset A logical or index vector: the rows to use.
#' @param weights A numeric vector of weights, none negative. A row with weight 0 is not an
#'   observation.
#' @param na.action A function or its name: what to do with incomplete rows. The default is
#'   `getOption("na.action")`, usually [na.omit()].
#' @param method A string: `"qr"` to fit, or `"model.frame"` to return the model frame.
#' @param model,x,y,qr Logicals: whether the result holds the model frame, the model matrix, the
#'   response and the QR decomposition.
#' @param singular.ok A logical. If `FALSE`, an aliased column is an error.
#' @param contrasts A named list of contrasts for factors, as in [model.matrix()].
#' @param offset A numeric vector: a part of the fitted values that is known in advance.
#' @param ... Only `tol`, which has no effect: the rank rule has no tolerance to tune.
#' @return A list of class `c("lk_lm", "lm")` with the fields of [lm()]'s result. With a matrix
#'   response the class is `c("lk_mlm", "mlm", "lm")`.
#' @seealso [lk_lm-methods], [predict.lk_lm()], [lk_compare()], [lmkit-differences], and
#'   [lk_as_lm()] for packages that want a plain `lm`.
#' @examples
#' fit <- lk_lm(profit ~ advertisement + price, data = sale)
#' summary(fit)
#' confint(fit)
#' predict(fit, data.frame(advertisement = 6, price = 3), interval = "confidence")
#' @export
lk_lm <- function(formula, data, subset, weights, na.action, method = "qr", model = TRUE,
                  x = FALSE, y = FALSE, qr = TRUE, singular.ok = TRUE, contrasts = NULL, offset,
                  ...) {
  check_dots(..., .allow = "tol")
  call <- match.call()
  if (length(call) > 3L) {
    method <- match_choice(method, c("qr", "model.frame"))
    check_flags(model, x, y, qr, singular.ok)
  }
  if (missing(data)) data <- NULL
  if (missing(formula)) formula <- if (is.data.frame(data)) stats::formula(data)
  if (missing(na.action)) na.action <- default_na_action(data)

  frame <- model_frame(call, formula, data, na.action, parent.frame())
  if (identical(method, "model.frame")) {
    return(frame)
  }
  note_idle_powers(attr(frame, "terms"))
  keep <- c(model = model, x = x, y = y, qr = qr)
  fit <- fit_frame(frame, call, contrasts, names(data), keep)
  report_fit(fit, names(frame)[[1L]], singular.ok)
  fit
}

# The silent fit of a clean model frame. `data_names` are the variables that came from `data`.
fit_frame <- function(frame, call, contrasts = NULL, data_names = NULL,
                      keep = c(model = TRUE, x = FALSE, y = FALSE, qr = TRUE)) {
  terms <- attr(frame, "terms")
  y <- frame_response(frame)
  offset <- frame_offset(frame)
  design <- frame_design(frame, contrasts)
  row_names <- as.character(attr(frame, "row.names"))

  fit <- fit_design(design, y, frame_weights(frame), offset, row_names)
  fit$na.action <- attr(frame, "na.action")
  fit$offset <- offset
  fit$contrasts <- design$contrasts
  fit$xlevels <- design$xlevels
  fit$call <- call
  fit$terms <- terms
  if (keep[["model"]]) fit$model <- frame
  if (keep[["x"]] && length(design$names) > 0L) {
    x <- design_matrix(design, row_names)
    fit$x <- structure(x, assign = design$assign, contrasts = design$contrasts)
  }
  if (keep[["y"]]) fit$y <- if (is.matrix(y)) `rownames<-`(y, row_names) else setNames(y, row_names)
  if (!keep[["qr"]]) fit$qr <- NULL
  used <- c(all.vars(attr(terms, "variables")), if (!is.null(offset)) all.vars(call$offset))
  attr(fit, "lmkit")$data_names <- used[used %in% data_names]
  class(fit) <- if (is.matrix(y)) c("lk_mlm", "mlm", "lm") else c("lk_lm", "lm")
  fit
}
