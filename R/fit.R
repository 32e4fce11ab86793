# What every fit of a formula has in common: lm()'s fields that describe the model, and the way
# from them back to the description in R/model.R.

# In lm()'s order. The frame is left to the caller, since a fit need not keep it.
model_fields <- function(model) {
  model <- unclass(model)
  fields <- list()
  fields$na.action <- attr(model$frame, "na.action")
  fields$offset <- if (model$is_finite) model$offset else frame_offset(model$frame)
  fields$contrasts <- model$design$contrasts
  fields$xlevels <- model$design$xlevels
  c(fields, model[c("call", "terms")])
}

# What newdata_rows() needs of a fit, for a result whose own fields are those of another reference.
described_fit <- function(model) {
  state <- list(version = format_version, blueprint = model$blueprint)
  structure(c(model_fields(model), list(model = model$frame)), lmkit = state)
}

model_row_names <- function(model) as.character(attr(model$frame, "row.names"))

# The rows without weight get the fitted values and residuals of their own, infinite values.
with_infinite_rows <- function(fit, model) {
  if (model$is_finite) {
    return(fit)
  }
  fitted <- unweighted_predictor(model, fit$coefficients)
  # A logical index is recycled over the columns of a matrix.
  fit$fitted.values[model$weights == 0] <- fitted
  response <- take_rows(frame_response(model$frame), model$weights == 0)
  fit$residuals[model$weights == 0] <- response - fitted
  fit
}

# X b + offset in the rows without weight, from the frame's own values.
unweighted_predictor <- function(model, coefficients) {
  frame <- `attr<-`(frame_rows(model$frame, which(model$weights == 0)), "terms", model$terms)
  for (name in names(model$design$xlevels)) {
    frame[[name]] <- conform_levels(frame[[name]], name, model$design$xlevels[[name]])
  }
  coefficients <- as.matrix(coefficients)
  kept <- which(!is.na(coefficients[, 1L]))
  x <- design_matrix(select_columns(frame_design(frame, model$contrasts), kept))
  x %*% coefficients[kept, , drop = FALSE] + (frame_offset(frame) %||% 0)
}

# The residuals times the weights or their roots. A row without weight may have an infinite
# residual.
weighted_residuals <- function(fit, root = TRUE) {
  weights <- .subset2(fit, "weights")
  if (is.null(weights)) {
    return(.subset2(fit, "residuals"))
  }
  product <- (if (root) sqrt(weights) else weights) * .subset2(fit, "residuals")
  if (anyNA(product)) product[weights == 0] <- 0
  product
}

#' @export
model_of.default <- function(fit, env = NULL) {
  state <- fit_state(fit)
  frame <- .subset2(fit, "model")
  if (is.null(frame)) {
    model <- describe_again(fit)
  } else {
    blueprint <- state$blueprint
    if (isTRUE(blueprint$is_bare)) {
      blueprint <- recover_blueprint(frame, fit$call, env)$blueprint %||% blueprint
      blueprint$classes <- state$blueprint$classes
    }
    model <- new_model(frame, fit$call, with_codings(fit$contrasts, blueprint), blueprint)
  }
  model$keep <- `names<-`(names(optional_fields) %in% names(fit), names(optional_fields))
  model$keep[["qr"]] <- model$keep[["qr"]] || length(fit$coefficients) == 0L
  if (inherits(fit, "lk_lm")) model$triangle <- state$triangle
  model
}

#' @export
model_of.lk_lm <- function(fit, env = NULL) {
  if (is_edited(fit)) model_of.lm(fit, env) else model_of.default(fit, env)
}

#' @export
model_of.lm <- function(fit, env = NULL) {
  frame <- fit[["model"]] %||% model.frame(`class<-`(fit, "lm"))
  model <- adopt_frame(frame, fit$call, fit$contrasts, env)
  # The frame of an lm can share its columns with the data, or be evaluated anew.
  if (!gives_fitted_values(model, fit)) stop_data_changed()
  check_numbers_as_text(model)
  model
}

optional_fields <- c(model = TRUE, x = FALSE, y = FALSE, qr = TRUE)

# The model of a fit that has no frame, from data that must be what was fitted.
describe_again <- function(fit) {
  state <- fit_state(fit)
  env <- environment(fit$terms)
  model <- quietly({
    data <- as_model_data(eval(fit$call$data, env))
    na.action <- eval(fit$call$na.action, env) %||% default_na_action(data)
    contrasts <- with_codings(fit$contrasts, state$blueprint)
    terms <- `attr<-`(fit$terms, "predvars", NULL)
    classes <- isTRUE(state$blueprint$classes)
    describe_model(fit$call, terms, data, na.action, contrasts, classes = classes)
  })
  is_same <- !is.null(model) && if (is.null(state$checksums)) {
    gives_fitted_values(model, fit)
  } else {
    identical(checksums(model$frame), state$checksums)
  }
  if (!is_same) stop_data_changed()
  model
}

gives_fitted_values <- function(model, fit) {
  coefficients <- as.matrix(fit$coefficients)
  if (!identical(dim(coefficients), c(length(model$design$names), NCOL(model$y))) ||
        NROW(model$y) != NROW(fit$residuals)) {
    return(FALSE)
  }
  coefficients[is.na(coefficients)] <- 0
  fitted <- cpp_predict(model$design, coefficients, 0 * coefficients, numeric(nrow(coefficients)))
  is_observed <- (model$weights %||% 1) > 0
  agree <- function(x, y) {
    gap <- abs(x - as.vector(y))[is_observed]
    # lm() itself loses up to seven digits to collinearity.
    isTRUE(max(gap) <= 1e-6 * max(abs(model$y), abs(model$target)))
  }
  agree(model$y, unclass(fit$fitted.values) + unclass(fit$residuals)) &&
    agree(model$target - c(fitted), unclass(fit$residuals))
}

stored_frame <- function(fit) {
  check_has_rows(fit)
  .subset2(fit, "model") %||% model_of(fit)$frame
}

# The design of the rows that were fitted.
fitted_design <- function(fit) {
  blueprint <- if (!is.null(attr(fit, "lmkit"))) fit_blueprint(fit)
  frame <- finite_frame(stored_frame(fit))
  frame_design(frame, with_codings(.subset2(fit, "contrasts"), blueprint))
}

# As newdata_rows(), for the rows that were fitted.
fitted_rows <- function(fit) {
  frame <- stored_frame(fit)
  list(design = fitted_design(fit), offset = frame_offset(frame), names = row.names(frame))
}

#' @export
model.frame.lk_lm <- function(formula, ...) {
  is_other <- any(...names() %in% c("data", "na.action", "subset"))
  if (is_other || (is.null(formula[["model"]]) && is_edited(formula))) {
    return(NextMethod())
  }
  stored_frame(formula)
}

#' @export
model.frame.lk_mlm <- model.frame.lk_lm

#' @export
model_of.lk_mlm <- model_of.lk_lm

# What a result keeps of its fit, so that the reference can be run.
comparison_source <- function(fit) {
  if (is.null(attr(fit, "lmkit"))) {
    frame <- if (!is.null(fit[["model"]])) own_frame(fit$model)
    return(list(model = frame, contrasts = fit$contrasts))
  }
  list(model = fit[["model"]], contrasts = with_codings(fit[["contrasts"]], fit_blueprint(fit)))
}
