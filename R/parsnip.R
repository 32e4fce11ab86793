#' lmkit as an engine of parsnip
#'
#' With lmkit loaded, `parsnip::linear_reg()` has the engine `"lmkit"`. Without a `penalty` it is
#' [lk_lm()], and predicts with intervals as the engine `"lm"` does. With one it is [lk_glmnet()],
#' where `mixture` is `alpha`, and works as the engine `"glmnet"` does: `predict()` and `tidy()`
#' take another `penalty`, and `multi_predict()` and `tune::tune_grid()` get all penalties from
#' one fit. Each is solved exactly, and not interpolated from the path.
#'
#' `lk_parsnip_fit()` is the function that parsnip calls.
#'
#' @param formula A formula.
#' @param data A data frame.
#' @param weights A numeric vector of case weights, or `NULL`.
#' @param penalty A number: glmnet's `lambda`. `NULL` gives least squares.
#' @param mixture A number from 0 for ridge to 1 for the lasso, which `NULL` gives too.
#' @param ... The arguments given to `set_engine()`, for [lk_lm()] or [lk_glmnet()].
#' @return An [lk_lm()] fit, or an [lk_glmnet()] fit that has the further class
#'   `lk_parsnip_path`, and predicts at its field `penalty` by default.
#' @seealso [lk_caret()], [lmkit-packages]
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' lasso <- parsnip::linear_reg(penalty = 0.5, mixture = 1) |>
#'   parsnip::set_engine("lmkit") |>
#'   parsnip::fit(mpg ~ ., data = mtcars)
#' predict(lasso, mtcars[1:3, ])
#' parsnip::tidy(lasso, penalty = 1)
#' @name lmkit-parsnip
#' @export
lk_parsnip_fit <- function(formula, data, weights = NULL, penalty = NULL, mixture = NULL, ...) {
  formula <- as_model_formula(formula, parent.frame())
  if (is.null(penalty)) {
    if (!is.null(mixture)) {
      stop_user(c(
        "{.arg mixture} is given, but there is no {.arg penalty} for it to mix.",
        i = "Give a {.arg penalty}, or leave both out for least squares."
      ))
    }
    check_engine_dots(lk_lm, ...)
    return(fit_by_formula(quote(lk_lm), formula, data, weights, ...))
  }
  check_number(penalty, min = 0)
  mixture <- mixture %||% 1
  check_number(mixture, 0, 1)
  check_engine_dots(lk_glmnet, ...)
  fit <- fit_by_formula(quote(lk_glmnet), formula, data, weights, alpha = mixture, ...)
  fit$penalty <- penalty
  `class<-`(fit, c("lk_parsnip_path", class(fit)))
}

#' @export
predict.lk_parsnip_path <- function(object, newx, s = object$penalty, ...) {
  predict.lk_glmnet(object, newx, s, ...)
}

register_parsnip_engine <- function() {
  set <- function(setter, ...) setter("linear_reg", mode = "regression", eng = "lmkit", ...)
  set(parsnip::set_model_engine)
  set(parsnip::set_dependency, pkg = "lmkit")
  for (name in c("penalty", "mixture")) {
    parsnip::set_model_arg(
      "linear_reg", "lmkit",
      parsnip = name, original = name, func = list(pkg = "dials", fun = name),
      has_submodel = name == "penalty"
    )
  }
  set(parsnip::set_fit, value = list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "lmkit", fun = "lk_parsnip_fit"), defaults = list()
  ))
  set(parsnip::set_encoding, options = list(
    predictor_indicators = "traditional", compute_intercept = TRUE, remove_intercept = TRUE,
    allow_sparse_x = FALSE
  ))
  predictions <- list(
    numeric = parsnip_prediction(function(result, object) unname(drop(result))),
    raw = parsnip_prediction(NULL),
    conf_int = parsnip_prediction(parsnip_limits, interval = "confidence", level = quote(level)),
    pred_int = parsnip_prediction(parsnip_limits, interval = "prediction", level = quote(level))
  )
  for (type in names(predictions)) set(parsnip::set_pred, type = type, value = predictions[[type]])
}

parsnip_prediction <- function(post, ...) {
  arguments <- list(quote(object$fit), quote(new_data), ...)
  list(pre = NULL, post = post, func = c(fun = "predict"), args = arguments)
}

parsnip_limits <- function(result, object) {
  new_tidy_table(list(.pred_lower = result[, "lwr"], .pred_upper = result[, "upr"]))
}

# parsnip gives its fit the engine's class after an underscore.

#' @export
predict._lk_parsnip_path <- function(object, new_data, type = NULL, opts = list(),
                                     penalty = NULL, ...) {
  if (isTRUE(type %in% c("conf_int", "pred_int"))) {
    stop_user(c(
      "A penalised fit has no intervals.",
      i = "Leave out {.arg penalty} and {.arg mixture} for least squares."
    ))
  }
  object$fit$penalty <- check_penalty(penalty, object)
  parsnip::predict.model_fit(object, new_data, type, opts, ...)
}

#' @rawNamespace S3method(parsnip::multi_predict, "_lk_parsnip_path")
multi_predict._lk_parsnip_path <- function(object, new_data, type = NULL, penalty = NULL, ...) {
  object$fit$penalty <- penalty <- sort(penalty %||% object$fit$penalty)
  predictions <- unname(parsnip::predict.model_fit(object, new_data, type = "raw"))
  row <- new_tidy_table(list(penalty = penalty, .pred = penalty))
  rows <- lapply(seq_len(nrow(predictions)), function(i) {
    `class<-`(replace(unclass(row), ".pred", list(predictions[i, ])), class(row))
  })
  new_tidy_table(list(.pred = rows))
}

#' @export
tidy._lk_parsnip_path <- function(x, penalty = NULL, ...) {
  penalty <- check_penalty(penalty, x)
  estimates <- as.matrix(coef(x$fit, s = penalty))
  new_tidy_table(list(
    term = rownames(estimates), estimate = estimates[, 1L], penalty = rep(penalty, nrow(estimates))
  ))
}

check_penalty <- function(penalty, model) {
  penalty <- penalty %||% model$fit$penalty
  check_number(penalty, min = 0)
  penalty
}
