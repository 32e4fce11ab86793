# How a model was chosen, in the one form that lk_selective() needs:
#
#   search     "step", "best", "lasso" or "none"
#   triangle   of [X y - offset] for the whole scope
#   intercept  whether its first column is one
#   names      of its columns
#   explore    a function of sigma, which gives the lines of src/r_selective.cpp

selection_of <- function(fit, lambda, env) {
  if (inherits(fit, "lk_glmnet")) {
    return(lasso_selection(fit, lambda))
  }
  if (inherits(fit, "glm")) stop_needs_least_squares(fit, "fit")
  check_search_is_known(fit)
  if (!is.null(lambda)) stop_user("{.arg lambda} is only for a lasso from {.fn lk_glmnet}.")
  if (inherits(fit, "lk_step")) {
    step_selection(fit, step_search(fit))
  } else if (!is.null(best_search(fit))) {
    best_selection(fit, best_search(fit))
  } else {
    no_selection(as_lk_lm(fit, env = env))
  }
}

check_search_is_known <- function(fit) {
  if (inherits(fit, c("lk_cv_glmnet", "lk_ridge", "glmnet", "cv.glmnet"))) {
    stop_user(c(
      "A penalised fit must be a lasso from {.fn lk_glmnet}, not {.cls {class(fit)}}.",
      i = "Its {.arg lambda} must be fixed beforehand: cross-validation is not allowed for."
    ))
  }
  if (inherits(fit, "lk_regsubsets")) {
    stop_user("Choose one of the subsets first, as in {.code lk_selective(lk_best(fit))}.")
  }
  if (!is_least_squares(fit)) {
    return(invisible())
  }
  is_chosen <- inherits(fit, "lk_step") || !is.null(best_search(fit))
  if (if (is_chosen) is_edited(fit) else !is.null(fit[["anova"]])) {
    stop_user(c(
      "A search chose this model, but the fit has no record of it, or has been edited since.",
      i = "Search again with {.fn lk_step} or {.fn lk_best}."
    ))
  }
  if (may_hide_search(fit)) {
    warn_user(c(
      "This fit is from an earlier lmkit, which did not record whether {.fn lk_best} chose it.",
      i = "It is taken as fixed beforehand. If it was chosen, run {.fn lk_best} again."
    ), class = "lmkit_unknown_search")
  }
}

no_selection <- function(fit) {
  state <- fit_state(fit)
  list(
    search = "none", triangle = state$triangle, intercept = state$intercept, names = state$names,
    explore = function(sigma) {
      cpp_whole_lines(state$triangle, state$intercept, slope_columns(state), sigma)
    }
  )
}

step_selection <- function(fit, search) {
  scope <- search$scope
  rows <- widen(search$rows, scope$terms)
  space <- describe_terms(scope$terms, frame_is_factor(rows$frame), scope$start, scope$lower)
  space <- fold_space(space, rows)
  chosen <- step_model(search, nrow(search$path))
  space_selection("step", fit, space, cpp_stepwise_columns(space, chosen), function(...) {
    cpp_stepwise_lines(space, step_options(search, scope), chosen, ...)
  })
}

best_selection <- function(fit, search) {
  space <- search$space
  settings <- search$settings
  n <- space$triangle$rows
  check_subsets_can_be_followed(search)
  fits <- cpp_subset_fits(space, list(
    search$chosen, sort(c(settings$forced, settings$free)), seq_along(space$labels)
  ))
  names(fits) <- c("chosen", "widest", "full")
  is_limited <- settings$has_nvmax || fits$widest$rank >= n
  choice <- c(settings[c("method", "forced", "free")], list(
    max_rank = min(if (is_limited) settings$nvmax + space$intercept, fits$widest$rank, n - 1),
    k = if (search$criterion == "bic") log(n) else 2, adjusted = search$criterion == "adjr2",
    chosen = search$chosen
  ))
  space_selection("best", fit, space, fits$chosen$columns, function(columns, sigma) {
    scale <- if (search$criterion == "cp") (fits$full$norm / sigma)^2 / (n - fits$full$rank) else 0
    cpp_subset_lines(space, c(choice, scale = scale), columns, sigma)
  })
}

check_subsets_can_be_followed <- function(search) {
  if (!search$criterion %in% c("aic", "bic", "cp", "adjr2")) {
    stop_user(c(
      "A choice by cross-validation cannot be allowed for.",
      i = "Choose by another criterion, such as {.code lk_best(subsets, \"bic\")}."
    ))
  }
  space <- search$space
  is_single <- all(lengths(space$varying) == 0L) && !anyDuplicated(space$assign)
  if (search$settings$method != "exhaustive" && !(search$settings$nested && is_single)) {
    stop_user(c(
      "Of the greedy subset searches, only a nested one of single columns can be allowed for.",
      i = "Use {.code method = \"exhaustive\"}, or {.fn lk_step}."
    ))
  }
}

# The chosen `columns` take the order and the spelling that they have in the fit.
space_selection <- function(search, fit, space, columns, explore) {
  state <- fit_state(fit)
  names <- space$names
  own <- state$names[slope_columns(state)]
  places <- match(sorted_spelling(own), sorted_spelling(names[columns]))
  if (setequal(places, seq_along(columns))) {
    columns <- columns[places]
    names[columns] <- own
  }
  list(
    search = search, triangle = space$triangle, intercept = space$intercept, names = names,
    explore = function(sigma) explore(columns, sigma)
  )
}

lasso_selection <- function(fit, lambda) {
  state <- fit_state(fit)
  if (!is.null(path_family_of(fit))) {
    stop_user("Selective inference is for least squares, so the lasso must be gaussian.")
  }
  check_not_refits(state)
  lambda <- lambda %||% fit$lambda
  check_plain_lasso(state$model, lambda)
  triangle <- lasso_triangle(state)
  intercept <- state$model$intercept
  penalties <- cpp_lasso_penalties(triangle, state$model)
  penalties[penalties < Inf] <- lambda * penalties[penalties < Inf]
  if (!intercept) triangle <- cpp_select_triangle(triangle, seq_len(ncol(triangle$r))[-1L])
  solution <- points_at(fit, lambda)
  slopes <- numeric(intercept + length(penalties))
  slopes[intercept + solution$columns + 1L] <- solution$slopes
  columns <- which(slopes != 0)
  check_lasso_is_unique(triangle, intercept, columns)
  list(
    search = "lasso", triangle = triangle, intercept = intercept,
    names = c(if (intercept) "(Intercept)", state$layout$names),
    explore = function(sigma) {
      cpp_lasso_lines(triangle, intercept, c(if (intercept) Inf, penalties), slopes, columns, sigma)
    }
  )
}

check_plain_lasso <- function(model, lambda) {
  is_left_out <- model$lower == model$upper
  if (model$alpha != 1 || any(is.finite(c(model$lower, model$upper)) & !is_left_out)) {
    stop_user(c(
      "Only the lasso without limits can be allowed for.",
      i = "Fit it with {.code alpha = 1}, and without {.arg lower.limits} and {.arg upper.limits}."
    ))
  }
  if (length(lambda) != 1L) {
    stop_user(c(
      "The lasso chooses a model at one {.arg lambda}, and there are {length(lambda)}.",
      i = "Give one that was fixed beforehand, as in {.code lk_selective(fit, lambda = 0.1)}."
    ))
  }
  check_number(lambda, min = 0, max = 1e300)
}

lasso_triangle <- function(state) {
  if (!is.null(state$source[["r"]])) {
    return(state$source)
  }
  width <- length(state$layout$names)
  if (min(length(state$source$y), width) * as.double(width) > max_columns^2) {
    stop_user(c(
      "The {width} columns are too many to hold as a dense matrix.",
      i = "Leave some out, by a rule that does not look at the response."
    ))
  }
  cpp_fold_rows(state$source)
}

check_lasso_is_unique <- function(triangle, intercept, columns) {
  if (length(triangle_fit(triangle, intercept, columns)$effects) < length(columns)) {
    stop_user(c(
      "The columns that the lasso chose are linearly dependent, so its solution is one of many.",
      i = "Leave out the columns that repeat others, or use a larger {.arg lambda}."
    ))
  }
}

# The response on all the columns, or on `columns` and any intercept, whose effect is left out.
triangle_fit <- function(triangle, intercept, columns = NULL) {
  if (!is.null(columns)) {
    triangle <- cpp_select_triangle(triangle, c(if (intercept) 1L, columns, ncol(triangle$r)))
  }
  solution <- cpp_solve_triangle(triangle, intercept)$solutions[[1L]]
  rank <- length(solution$effects)
  df <- triangle$rows - rank
  list(
    effects = solution$effects[seq_len(rank) > intercept], rows = triangle$rows, df = df,
    sigma = if (df > 0) solution$residual_norm / sqrt(df) else NA_real_, exact = solution$exact
  )
}
