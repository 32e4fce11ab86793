# The procedure behind a result, with its data: a "task" for src/r_resample.cpp. It is plain data.
#
#   rows       list(x, y, weights, intercept): `y` has had the offset taken away, and `intercept`
#              says whether the first column of `x` is one
#   procedure  a list whose `kind` is "least_squares", "lad", "step", "best", "ridge" or "path";
#              or see R/procedure-glm.R
#   names      of the coefficients. A penalised fit's first has no column in `x`
#   labels     for a search or a lasso, the names of what it chooses from
#   response   with the offset, where that is known
#   frame, blueprint   those of the model, unless the predictors were given as a table
#   search     for a stepwise search, its record

# `lambda` is the rule of lk_cv_glmnet(), and `name` is what the user calls the result.
task_of <- function(fit, lambda, name, env) {
  lambda <- match_choice(lambda, c("lambda.1se", "lambda.min"))
  if (is_glm(fit)) {
    glm_task(fit, name, env)
  } else if (inherits(fit, "lk_step")) {
    step_task(step_search(fit))
  } else if (!is.null(best_search(fit))) {
    best_task(best_search(fit))
  } else if (inherits(fit, "lk_ridge")) {
    ridge_task(fit)
  } else if (inherits(fit, "lk_cv_glmnet")) {
    validated_path_task(fit, lambda, name)
  } else if (inherits(fit, "lk_glmnet")) {
    single_path_task(fit, name)
  } else if (inherits(fit, "lk_lad")) {
    model_task(model_of(fit, env), list(kind = "lad"))
  } else if (is_least_squares(fit)) {
    note_hidden_search(fit, name)
    model_task(model_of(fit, env), list(kind = "least_squares"))
  } else {
    stop_no_procedure(fit, name)
  }
}

stop_no_procedure <- function(fit, name) {
  stop_user(c(
    "{.arg {name}} is of class {.cls {class(fit)}}, which cannot be fitted again here.",
    i = if (inherits(fit, "lk_regsubsets")) "Choose a model first, with {.fn lk_best}.",
    i = "Give a least squares fit with one response, a search, ridge, the lasso or {.fn lk_lad}."
  ))
}

note_hidden_search <- function(fit, name) {
  if (!is.null(fit[["anova"]]) || may_hide_search(fit)) {
    tell_user(c(
      "{.arg {name}} has no record of a search, so its terms are taken as given.",
      i = "If the data chose them, search again with {.fn lk_step} or {.fn lk_best}."
    ), class = "lmkit_hidden_search")
  }
}

step_task <- function(search, new_task = model_task) {
  model <- restored_model(search$rows)
  scope <- search$scope
  space <- describe_terms(scope$terms, frame_is_factor(model$frame), scope$start, scope$lower)
  design <- space_design(space, model)
  space$assign <- as.integer(design$assign)
  procedure <- list(
    kind = "step", space = without_triangle(space), settings = step_options(search, scope),
    is_bic = search$criterion == "bic"
  )
  c(new_task(model, procedure, design), list(labels = space$labels, search = search))
}

glm_task <- function(fit, name, env) {
  if (!inherits(fit, "lk_step")) {
    note_hidden_search(fit, name)
    model <- model_of(fit, env)
    problem <- glm_problem(fit, model)
    return(new_glm_task(model, problem, list(kind = "glm"), fit$family))
  }
  search <- step_search(fit)
  step_task(search, function(model, procedure, design) {
    problem <- glm_search_problem(model, design, search$family, search$control, search$scale)
    procedure <- c(replace(procedure, "kind", "glm_step"), problem["scoring"])
    new_glm_task(model, problem, procedure, search$family)
  })
}

ridge_task <- function(fit) {
  state <- fit_state(fit)
  if (is.null(state[["rows"]])) stop_no_rows()
  lambda <- fit$path$lambda
  is_default <- isTRUE(all.equal(lambda, cpp_ridge_grid(fit$nobs, length(state$layout$names))))
  procedure <- list(
    kind = "ridge", model = state$model, lambda = if (is_default) numeric() else lambda,
    leaves_one_out = identical(fit$criterion, "loo")
  )
  penalised_task(state, procedure, fit[["model"]], state$blueprint)
}

single_path_task <- function(fit, name) {
  if (length(fit$lambda) > 1L) {
    stop_user(c(
      "{.arg {name}} is a path of {length(fit$lambda)} fits, and one is needed.",
      i = "Give a single {.arg lambda}, or let {.fn lk_cv_glmnet} choose it."
    ))
  }
  glmnet_task(fit, name)
}

fixed_path_procedure <- function(model, grid) {
  list(
    kind = "path", model = model, grid = grid, group_of = NULL, absolute = FALSE, grouped = TRUE,
    within_one_error = FALSE
  )
}

validated_path_task <- function(fit, lambda, name) {
  state <- fit_state(fit)
  glmnet_task(fit$glmnet.fit, name, list(
    group_of = state$group_of, absolute = names(fit$name) == "mae", grouped = state$grouped,
    within_one_error = lambda == "lambda.1se"
  ))
}

glmnet_task <- function(fit, name, choice = list()) {
  state <- fit_state(fit)
  check_plain_path(fit, name)
  if (isTRUE(state$is_filtered)) {
    stop_user(c(
      "A function chose the columns that {.arg {name}} excludes, and it cannot be run again here.",
      i = "Fit without {.arg exclude}, or give it positions that do not depend on the response."
    ))
  }
  source <- state$layout[["fit"]]
  if (is.null(state[["rows"]])) {
    check_has_rows(source)
    state$rows <- model_path_data(model_of(source))$rows
  }
  procedure <- replace(fixed_path_procedure(state$model, state$grid), names(choice), choice)
  blueprint <- if (!is.null(source)) fit_blueprint(source)
  task <- penalised_task(state, procedure, source[["model"]], blueprint)
  c(task, list(labels = if (state$model$alpha > 0) state$layout$names))
}

check_plain_path <- function(fit, name) {
  family <- path_family_of(fit)
  if (!is.null(family)) {
    stop_user(c(
      "{.arg {name}} is a path of the {family_name(family)} family, which cannot be repeated here.",
      i = "{.fn lk_cv_glmnet} cross-validates it."
    ))
  }
  if (is_relaxed(fit)) {
    stop_user(c(
      "{.arg {name}} is a relaxed path, which cannot be repeated here.",
      i = "Fit it with {.code relax = FALSE}, or cross-validate it with {.fn lk_cv_glmnet}."
    ))
  }
}

penalised_task <- function(state, procedure, frame, blueprint) {
  list(
    rows = c(state$rows, intercept = FALSE), procedure = procedure,
    names = c("(Intercept)", state$layout$names), frame = frame, blueprint = blueprint,
    response = if (is.null(frame)) state$rows$y else frame_outcome(finite_frame(frame))$y
  )
}
