#' lmkit as an engine of parsnip
#'
#' With lmkit loaded, `parsnip::linear_reg()` and `parsnip::logistic_reg()` have the engine
#' `"lmkit"`. Without a `penalty` it is [lk_lm()] or [lk_glm()], and predicts with intervals as the
#' engines `"lm"` and `"glm"` do. With one it is [lk_glmnet()], where `mixture` is `alpha`, and
#' works as the engine `"glmnet"` does: `predict()` and `tidy()` take another `penalty`, and
#' `multi_predict()` and `tune::tune_grid()` get all penalties from one fit. Each is solved exactly,
#' and not interpolated from the path.
#'
#' `lk_parsnip_fit()` is the function that parsnip calls.
#'
#' @param formula A formula.
#' @param data A data frame.
#' @param weights A numeric vector of case weights, or `NULL`.
#' @param penalty A number: glmnet's `lambda`. `NULL` gives the fit without a penalty.
#' @param mixture A number from 0 for ridge to 1 for the lasso, which `NULL` gives too.
#' @param ... The arguments given to `set_engine()`, for the function that fits.
#' @param family A string, a family object or `NULL` for least squares. `logistic_reg()` gives
#'   `"binomial"`, unless `set_engine()` has another.
#' @return An [lk_lm()] or [lk_glm()] fit, or an [lk_glmnet()] fit that has the further class
#'   `lk_parsnip_path`, and predicts at its field `penalty` by default.
#' @seealso [lk_caret()], [lmkit-packages]
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' lasso <- parsnip::linear_reg(penalty = 0.5, mixture = 1) |>
#'   parsnip::set_engine("lmkit") |>
#'   parsnip::fit(mpg ~ ., data = mtcars)
#' predict(lasso, mtcars[1:3, ])
#' parsnip::tidy(lasso, penalty = 1)
#'
#' classes <- parsnip::logistic_reg(penalty = 0.05) |>
#'   parsnip::set_engine("lmkit") |>
#'   parsnip::fit(am ~ ., data = transform(mtcars, am = factor(am)))
#' predict(classes, mtcars[1:3, ], type = "prob")
#' @name lmkit-parsnip
#' @export
lk_parsnip_fit <- function(formula, data, weights = NULL, penalty = NULL, mixture = NULL, ...,
                           family = NULL) {
  formula <- as_model_formula(formula, parent.frame())
  if (is.null(penalty)) {
    if (!is.null(mixture)) {
      stop_user(c(
        "{.arg mixture} is given, but there is no {.arg penalty} for it to mix.",
        i = "Give a {.arg penalty}, or leave both out for the fit without one."
      ))
    }
    if (!is.null(family)) {
      check_engine_dots(lk_glm, ...)
      return(fit_by_formula(quote(lk_glm), formula, data, weights, family = family, ...))
    }
    check_engine_dots(lk_lm, ...)
    return(fit_by_formula(quote(lk_lm), formula, data, weights, ...))
  }
  check_number(penalty, min = 0)
  mixture <- mixture %||% 1
  check_number(mixture, 0, 1)
  check_engine_dots(lk_glmnet, ...)
  fit <- fit_by_formula(
    quote(lk_glmnet), formula, data, weights,
    family = family %||% "gaussian", alpha = mixture, ...
  )
  fit$penalty <- penalty
  `class<-`(fit, c("lk_parsnip_path", class(fit)))
}

#' @export
predict.lk_parsnip_path <- function(object, newx, s = object$penalty, ...) {
  method <- if (inherits(object, "lk_relaxed")) predict.lk_relaxed else predict.lk_glmnet
  method(object, newx, s, ...)
}

register_parsnip_engine <- function() {
  register_parsnip_model("linear_reg", "regression", list(), list(
    numeric = parsnip_prediction(function(result, object) as.vector(result), type = "response"),
    raw = parsnip_prediction(NULL),
    conf_int = parsnip_prediction(parsnip_limits, interval = "confidence", level = quote(level)),
    pred_int = parsnip_prediction(parsnip_limits, interval = "prediction", level = quote(level))
  ))
  register_parsnip_model("logistic_reg", "classification", list(family = "binomial"), list(
    class = parsnip_prediction(parsnip_classes, type = "response"),
    prob = parsnip_prediction(parsnip_probabilities, type = "response"),
    raw = parsnip_prediction(NULL),
    conf_int = parsnip_prediction(parsnip_probability_limits, type = "link", se.fit = TRUE)
  ))
}

register_parsnip_model <- function(model, mode, defaults, predictions) {
  set <- function(setter, ...) setter(model, mode = mode, eng = "lmkit", ...)
  set(parsnip::set_model_engine)
  set(parsnip::set_dependency, pkg = "lmkit")
  for (name in c("penalty", "mixture")) {
    parsnip::set_model_arg(
      model, "lmkit",
      parsnip = name, original = name, func = list(pkg = "dials", fun = name),
      has_submodel = name == "penalty"
    )
  }
  set(parsnip::set_fit, value = list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "lmkit", fun = "lk_parsnip_fit"), defaults = defaults
  ))
  set(parsnip::set_encoding, options = list(
    predictor_indicators = "traditional", compute_intercept = TRUE, remove_intercept = TRUE,
    allow_sparse_x = FALSE
  ))
  for (type in names(predictions)) set(parsnip::set_pred, type = type, value = predictions[[type]])
}

parsnip_prediction <- function(post, ...) {
  arguments <- list(quote(object$fit), quote(new_data), ...)
  list(pre = NULL, post = post, func = c(fun = "predict"), args = arguments)
}

parsnip_limits <- function(result, object) {
  new_tidy_table(list(.pred_lower = result[, "lwr"], .pred_upper = result[, "upr"]))
}

# The levels of the response, but for those that no row has: the first is the failure.
parsnip_levels <- function(object) {
  levels <- levels(.subset2((fit_state(object$fit)$layout$fit %||% object$fit)[["model"]], 1L))
  if (length(levels) == 2L) levels else object$lvl
}

parsnip_classes <- function(result, object) {
  factor(parsnip_levels(object)[(as.vector(result) >= 0.5) + 1L], object$lvl)
}

parsnip_probabilities <- function(result, object) {
  columns <- lapply(setNames(nm = object$lvl), function(level) 0 * as.vector(result))
  columns[parsnip_levels(object)] <- list(1 - as.vector(result), as.vector(result))
  new_tidy_table(columns)
}

# With the t distribution, as the engine "glm" has them.
parsnip_probability_limits <- function(result, object) {
  asked <- object$spec$method$pred$conf_int$extras
  margin <- stats::qt((1 + asked$level) / 2, object$fit$df.residual) * result$se.fit
  lower <- unname(object$fit$family$linkinv(result$fit - margin))
  upper <- unname(object$fit$family$linkinv(result$fit + margin))
  names <- paste0(c(".pred_lower_", ".pred_upper_"), rep(parsnip_levels(object), each = 2L))
  new_tidy_table(c(
    setNames(list(1 - upper, 1 - lower, lower, upper), names),
    if (asked$std_error) list(.std_error = unname(result$se.fit))
  ))
}

# parsnip gives its fit the engine's class after an underscore.

#' @export
predict._lk_parsnip_path <- function(object, new_data, type = NULL, opts = list(),
                                     penalty = NULL, ...) {
  if (isTRUE(type %in% c("conf_int", "pred_int"))) {
    stop_user(c(
      "A penalised fit has no intervals.",
      i = "Leave out {.arg penalty} and {.arg mixture} for the fit without a penalty."
    ))
  }
  object$fit$penalty <- check_penalty(penalty, object)
  parsnip::predict.model_fit(object, new_data, type, opts, ...)
}

#' @rawNamespace S3method(parsnip::multi_predict, "_lk_parsnip_path")
multi_predict._lk_parsnip_path <- function(object, new_data, type = NULL, penalty = NULL, ...) {
  object$fit$penalty <- penalty <- sort(penalty %||% object$fit$penalty)
  has_levels <- object$spec$mode == "classification"
  type <- match_choice(type, if (has_levels) c("class", "prob") else "numeric")
  means <- parsnip::predict.model_fit(object, new_data, "raw", list(type = "response"))
  all <- switch(type,
    numeric = list(.pred = as.vector(means)),
    class = list(.pred_class = parsnip_classes(means, object)),
    prob = setNames(as.list(parsnip_probabilities(means, object)), paste0(".pred_", object$lvl))
  )
  starts <- (seq_along(penalty) - 1L) * nrow(means)
  row <- new_tidy_table(c(list(penalty = penalty), lapply(all, `[`, starts + 1L)))
  rows <- lapply(seq_len(nrow(means)), function(i) {
    `class<-`(replace(unclass(row), names(all), lapply(all, `[`, starts + i)), class(row))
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
