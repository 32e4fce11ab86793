# caret names the arguments of these functions.
# nolint start: object_name_linter.

#' lmkit's models for caret
#'
#' Gives what `caret::train()` takes as its `method`. Each resample is fitted once for each `alpha`,
#' and all values of `lambda` come from that fit.
#'
#' @param method A string: the method of caret to stand in for. `"glmnet"` is [lk_glmnet()], tuned
#'   over `alpha` and `lambda`, for numbers or a factor with two levels. `"lm"` is [lk_lm()], with
#'   `intercept`. Further arguments of `train()` go to that function.
#' @param ... Must be empty.
#' @return A list of class `lk_caret`, in caret's form for a custom model.
#' @seealso [lmkit-parsnip], [lmkit-packages]
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' folds <- caret::trainControl("cv", number = 4)
#' tuned <- caret::train(mpg ~ ., data = mtcars, method = lk_caret(), trControl = folds)
#' tuned$bestTune
#' @export
lk_caret <- function(method = c("glmnet", "lm"), ...) {
  check_dots(...)
  own <- switch(match_choice(method, c("glmnet", "lm")),
    glmnet = list(
      label = "lmkit elastic net", type = c("Regression", "Classification"),
      parameters = data.frame(
        parameter = c("alpha", "lambda"), class = "numeric",
        label = c("Mixing Percentage", "Regularization Parameter")
      ),
      grid = caret_path_grid, loop = caret_path_loop, fit = caret_path_fit,
      predict = caret_path_predict, prob = caret_path_probabilities,
      varImp = caret_path_importance, levels = path_class_names,
      predictors = function(x, ...) names(which(as.matrix(caret_path_importance(x))[, 1L] > 0)),
      sort = function(x) x[order(-x$lambda, x$alpha), ]
    ),
    lm = list(
      label = "lmkit linear regression", type = "Regression", prob = NULL,
      parameters = data.frame(parameter = "intercept", class = "logical", label = "intercept"),
      grid = function(...) data.frame(intercept = TRUE), fit = caret_lm_fit,
      predict = function(modelFit, newdata, ...) predict(modelFit, as.data.frame(newdata)),
      varImp = caret_lm_importance,
      predictors = function(x, ...) all.vars(delete.response(x$terms)), sort = identity
    )
  )
  structure(c(own, library = "lmkit"), class = "lk_caret")
}

#' @export
print.lk_caret <- function(x, ...) {
  parameters <- x$parameters$parameter
  writeLines(format_text("A model for {.fn caret::train}, which tunes {.arg {parameters}}."))
  invisible(x)
}

# The grids of caret's own "glmnet", so that either method tries the same values.
caret_path_grid <- function(x, y, len, search = "grid") {
  if (search != "grid") {
    return(data.frame(alpha = runif(len), lambda = 2^runif(len, -10, 3)))
  }
  lambda <- lk_glmnet(x, y, caret_family(y), alpha = 0.5, nlambda = len + 2)$lambda
  lambda <- utils::head(lambda[-c(1L, length(lambda))], len)
  expand.grid(alpha = seq(0.1, 1, length.out = len), lambda = lambda)
}

caret_family <- function(y) if (is.factor(y)) "binomial" else "gaussian"

caret_path_loop <- function(grid) {
  alpha <- unique(grid$alpha)
  lambdas <- lapply(alpha, function(value) sort(grid$lambda[grid$alpha == value], TRUE))
  list(
    loop = data.frame(alpha, lambda = vapply(lambdas, `[[`, 0, 1L)),
    submodels = lapply(lambdas, function(lambda) data.frame(lambda = lambda[-1L]))
  )
}

caret_path_fit <- function(x, y, wts, param, lev, last, classProbs, ...,
                           family = caret_family(y)) {
  check_engine_dots(lk_glmnet, ...)
  fit <- lk_glmnet(x, y, family, weights = wts, alpha = param$alpha, ...)
  fit$lambdaOpt <- param$lambda
  fit
}

# `shape` makes caret's result from the predictions at one lambda.
caret_path_predictions <- function(fit, newdata, submodels, type, shape) {
  predictions <- predict(fit, newdata, s = c(fit$lambdaOpt, submodels$lambda), type = type)
  each <- lapply(seq_len(ncol(predictions)), function(k) shape(predictions[, k]))
  if (is.null(submodels)) each[[1L]] else each
}

caret_path_predict <- function(modelFit, newdata, submodels = NULL) {
  type <- if (identical(modelFit$problemType, "Classification")) "class" else "response"
  caret_path_predictions(modelFit, newdata, submodels, type, identity)
}

caret_path_probabilities <- function(modelFit, newdata, submodels = NULL) {
  caret_path_predictions(modelFit, newdata, submodels, "response", function(second) {
    setNames(data.frame(1 - second, second, row.names = NULL), path_class_names(modelFit))
  })
}

caret_path_importance <- function(object, lambda = object$lambdaOpt, ...) {
  slopes <- as.matrix(coef(object, s = lambda))[-1L, , drop = FALSE]
  data.frame(Overall = abs(slopes[, 1L]), row.names = rownames(slopes))
}

caret_lm_fit <- function(x, y, wts, param, lev, last, classProbs, ...) {
  check_engine_dots(lk_lm, ...)
  data <- as.data.frame(x)
  data$.outcome <- y
  formula <- if (param$intercept) .outcome ~ . else .outcome ~ 0 + .
  fit_by_formula(quote(lk_lm), formula, data, wts, ...)
}

caret_lm_importance <- function(object, ...) {
  table <- coef(summary(object))
  table <- table[rownames(table) != "(Intercept)", , drop = FALSE]
  data.frame(Overall = abs(table[, "t value"]), row.names = rownames(table))
}

# nolint end
