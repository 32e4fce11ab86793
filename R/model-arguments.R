# From the arguments of a user's call to its model.

# The model of a call that the user has made. The arguments are the calling function's own, and may
# be missing. `call` is its matched call, and `env` its caller.
user_model <- function(call, formula, data, na.action, contrasts, env,
                       extras = frame_extras(call), classes = FALSE) {
  data <- if (!missing(data)) as_model_data(data)
  if (missing(formula)) formula <- if (is.data.frame(data)) stats::formula(data)
  if (missing(na.action)) na.action <- default_na_action(data)
  if (stands_for_model(formula, call, classes)) {
    return(with_call_of(model_of(formula, env), call))
  }
  check_comma(sys.call(sys.parent()), data)
  if (is.data.frame(formula) && is.null(data)) data <- formula
  model <- if (is.data.frame(formula) && !is.null(attr(formula, "terms"))) {
    adopt_frame(choose_rows(formula, NULL, na.action)$frame, call, contrasts, classes = classes)
  } else {
    formula <- as_model_formula(formula, env)
    describe_model(call, formula, data, na.action, contrasts, extras, classes)
  }
  note_idle_powers(model$terms)
  check_numbers_as_text(model)
  model
}

# Whether `formula` is a fit whose model is wanted as it is.
stands_for_model <- function(formula, call, classes) {
  is_linear <- is_least_squares(formula) || inherits(formula, c("lk_remedy", "lk_ridge"))
  if (inherits(formula, "glm") && !classes) stop_needs_least_squares(formula, names(call)[[2L]])
  (is_linear || is_glm(formula)) && !any(names(call) %in% model_arguments)
}

model_arguments <- c("data", "subset", "weights", "na.action", "contrasts", "offset")

# `call` has a fit in place of a formula. The fit's own arguments take its place, for update().
with_call_of <- function(model, call) {
  check_has_rows(model)
  own <- as.list(model$call)[names(model$call) %in% setdiff(model_arguments, "offset")]
  formula <- formula(model$terms)
  if (!is.null(model$blueprint$offset)) {
    formula[[3L]] <- call("+", formula[[3L]], call("offset", model$call$offset))
  }
  model$call <- as.call(c(call[[1L]], formula = formula, own, as.list(call)[-(1:2)]))
  model
}
