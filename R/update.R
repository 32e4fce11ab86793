#' Fit a model again with changes
#'
#' As [update()] for `lm`. Where that would not find the data, as when the model was fitted inside a
#' function or a pipe, the data is taken from where the formula was made. If it is not there as it
#' was fitted, the fit's own variables and rows are used.
#'
#' @param object A fit from [lk_lm()], [lk_glm()], [lk_lad()], [lk_lts()], [lk_gls()] or
#'   [lk_ridge()].
#' @param formula. A formula in which a dot stands for that side of the fit's.
#' @param ... Arguments to change in the fit's call, or with the value `NULL` to remove.
#' @param evaluate A logical: whether to return the new fit, or only its call.
#' @return A fit, or a call.
#' @examples
#' fit_to <- function(rows) lk_lm(mpg ~ wt, data = rows)
#' update(fit_to(mtcars), . ~ . + hp)
#' @export
update.lk_lm <- function(object, formula., ..., evaluate = TRUE) { # nolint: object_name_linter.
  check_flag(evaluate)
  env <- parent.frame()
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  arguments <- c(list(object), if (!missing(formula.)) list(formula.), changes, evaluate = FALSE)
  call <- do.call(stats::update.default, arguments)
  if (!evaluate) {
    return(call)
  }
  tryCatch(eval(call, env), error = function(error) {
    lost <- lost_arguments(call, names(changes), env, fit_blueprint(object))
    if (length(lost) == 0L && !is.null(call$data)) stop(error)
    update_elsewhere(object, call, lost, names(changes), env)
  })
}

#' @export
update.lk_mlm <- update.lk_lm

#' @export
update.lk_glm <- update.lk_lm

#' @export
update.lk_remedy <- update.lk_lm

#' @export
update.lk_ridge <- update.lk_lm

# The old arguments that cannot be had in `env`, where `df` may be a function and a pipe's dot has
# moved on. Some arguments are looked for among the variables instead.
lost_arguments <- function(call, changed, env, blueprint = NULL) {
  columns <- intersect(blueprint$variables, blueprint$columns)
  Filter(function(name) {
    found <- evaluate_quietly(call("list", call[[name]]), NULL, env)
    value <- found[[1L]]
    is.null(found) || (name %in% c("formula", "data") && is.function(value)) ||
      (name == "data" && !all(columns %in% (colnames(value) %||% names(value))))
  }, setdiff(names(call)[-1L], c(changed, "subset", names(frame_extras(call)))))
}

# Evaluates `call` with its `lost` arguments from the fit, or from where its formula was made.
update_elsewhere <- function(fit, call, lost, changed, env) {
  values <- list(formula = if (inherits(call$formula, "formula")) call$formula else formula(fit))
  for (name in setdiff(lost, c("formula", "data"))) {
    values[[name]] <- evaluate_quietly(call[[name]], NULL, environment(fit$terms))
  }
  working <- call
  if ("data" %in% lost) {
    model <- model_of(fit)
    values$data <- find_data(model$frame, fit$call)$data
    if (is.null(values$data)) {
      values$data <- own_data_for(model, values$formula, call, changed)
      if (!"subset" %in% changed) working$subset <- NULL
    }
  }
  hidden <- paste0(".", names(values))
  working[names(values)] <- lapply(hidden, as.name)
  result <- eval(working, list2env(`names<-`(values, hidden), parent = env))
  replaced <- intersect(c(names(values), "subset"), names(call))
  result$call[replaced] <- as.list(call)[replaced]
  result
}

own_data_for <- function(model, formula, call, changed) {
  has_all_rows <- is.null(model$blueprint$positions)
  if (!has_all_rows && any(c("subset", "na.action") %in% changed)) {
    stop_data_lost(model$call, "subset")
  }
  variables <- variable_expressions(terms.formula(formula, allowDotAsName = TRUE))
  variables <- Filter(function(variable) !identical(variable, quote(.)), variables)
  subset <- if ("subset" %in% changed) list(call$subset)
  data <- own_data(model, c(variables, frame_extras(call), subset))$data
  if (!is.null(attr(model$frame, "na.action"))) {
    tell_user(
      "The fit's data cannot be found, so the new fit keeps to the {nrow(data)} rows of the old.",
      class = "lmkit_own_rows"
    )
  }
  data
}
