# Fits with a matrix response. What is computed for one response at a time goes through lk_lm's
# methods; the multivariate tests are inherited.

# The fit of response `k` alone, without `$effects`, which our methods do not read.
single_response <- function(fit, k) {
  state <- fit_state(fit)
  state$solutions <- state$solutions[k]
  state$field_checksums <- NULL
  fit$coefficients <- setNames(fit$coefficients[, k], rownames(fit$coefficients))
  fit$residuals <- fit$residuals[, k]
  fit$fitted.values <- fit$fitted.values[, k]
  fit$effects <- NULL
  structure(fit, lmkit = state, class = c("lk_lm", "lm"))
}

response_names <- function(fit) {
  left <- fit$terms[[2L]]
  numbered <- paste0("Y", seq_len(ncol(fit$coefficients)))
  names <- colnames(fit$coefficients) %||%
    if (rlang::is_call(left, "cbind", n = length(numbered))) as.character(left)[-1L] else numbered
  ifelse(nzchar(names), names, numbered)
}

#' @export
summary.lk_mlm <- function(object, ...) {
  if (leaves_to_lm(object)) {
    return(NextMethod())
  }
  names <- response_names(object)
  object$call$formula <- formula(object)
  summaries <- lapply(seq_along(names), function(k) {
    fit <- single_response(object, k)
    fit$call$formula[[2L]] <- fit$terms[[2L]] <- as.name(names[[k]])
    summary(fit, ...)
  })
  structure(summaries, names = paste("Response", names), class = "listof")
}

# The methods for mlm would ignore `vcov`.
#' @export
vcov.lk_mlm <- function(object, ..., vcov = NULL) {
  check_no_joint_vcov(vcov)
  NextMethod()
}

#' @export
confint.lk_mlm <- function(object, parm, level = 0.95, ..., vcov = NULL) {
  check_no_joint_vcov(vcov)
  NextMethod()
}

check_no_joint_vcov <- function(vcov) {
  if (!is.null(vcov)) {
    stop_user(c(
      "For a matrix response, only {.fn summary} takes {.arg vcov}.",
      i = "Fit each response by itself."
    ))
  }
}

#' @export
predict.lk_mlm <- function(object, newdata, se.fit = FALSE, na.action = na.pass, ...) {
  if (leaves_to_lm(object)) {
    return(NextMethod())
  }
  check_dots(...)
  if (missing(newdata) || is.null(newdata)) {
    return(fitted(object))
  }
  if (!isFALSE(se.fit)) {
    stop_user(c(
      "Predictions of a matrix response have no standard errors.",
      i = "Fit each response by itself."
    ))
  }
  rows <- newdata_rows(object, newdata, na.action)
  parts <- predict_response(object, rows, wants_se = FALSE)
  dimnames(parts$fit) <- list(rows$names, colnames(object$coefficients))
  mark_inestimable(parts, object, rows, "NAwarn", 1e-6)$fit
}
