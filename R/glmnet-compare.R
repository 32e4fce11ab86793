# glmnet runs at its default threshold, on the very columns that were fitted.

#' @export
lk_compare.lk_glmnet <- function(x, ...) {
  check_dots(...)
  state <- fit_state(x)
  reference <- run_glmnet("glmnet", state, reference_grid(state$grid))
  if (!is.null(state[["blend"]])) reference <- reference$relaxed
  both <- path_quantities(x, reference, state$layout$names)
  if (inherits(x, "lk_relaxed")) {
    relaxed <- path_quantities(x$relaxed, reference$relaxed, state$layout$names)
    both <- Map(function(a, b) c(a, setNames(b, paste("relaxed", names(b)))), both, relaxed)
  }
  new_comparison(both[[1L]], both[[2L]], "glmnet()", path_reasons(state), 1e-14)
}

# For each of the two fits: its length, and three of the points that both have.
path_quantities <- function(ours, theirs, names) {
  shown <- unique(ceiling(min(length(ours$lambda), length(theirs$lambda)) * (1:3) / 3))
  lapply(list(ours, theirs), function(fit) {
    points <- lapply(shown[shown > 0], function(k) point_quantities(fit, k, names))
    c(`path length` = length(fit$lambda), unlist(points))
  })
}

#' @export
lk_compare.lk_cv_glmnet <- function(x, ...) {
  check_dots(...)
  plan <- fit_state(x)
  state <- fit_state(x$glmnet.fit)
  if (is.list(state$rows[["family"]]) && names(x$name) %in% c("class", "auc")) {
    stop_user(c(
      "glmnet has this measure only for the string {.val binomial}, so it cannot be compared.",
      i = "See {.code ?lmkit-differences}."
    ))
  }
  reference <- run_glmnet("cv.glmnet", state, c(
    reference_grid(state$grid),
    list(foldid = plan$group_of, grouped = plan$grouped, type.measure = names(x$name)),
    if (inherits(x, "lk_cv_relaxed")) x$relaxed["gamma"]
  ))
  reasons <- c(path_reasons(state), path_differences()["fold_grids"])
  new_comparison(chosen_quantities(x), chosen_quantities(reference), "cv.glmnet()", reasons)
}

chosen_quantities <- function(cv) {
  relaxed <- cv[["relaxed"]]
  at <- function(row, label) {
    k <- (relaxed %||% cv)$index[row, ]
    errors <- if (is.null(relaxed)) cv else relaxed$statlist[[k[[2L]]]]
    values <- vapply(errors[c("lambda", "cvm", "cvsd", "nzero")], function(v) v[[k[[1L]]]] + 0, 0)
    names(values) <- paste0(c("lambda.", "error at ", "std. error at ", "nonzero at "), label)
    c(values, if (!is.null(relaxed)) unlist(relaxed[paste0("gamma.", label)]))
  }
  c(at(1L, "min"), at(2L, "1se"))
}

#' @export
lk_compare.lk_ridge <- function(x, ...) {
  check_dots(...)
  state <- fit_state(x)
  if (is.null(state$rows)) stop_no_rows()
  reference <- run_glmnet("glmnet", state, list(lambda = x$glmnet_lambda))
  theirs <- c(reference$a0, reference$beta[, 1L], reference$dev.ratio)
  ours <- c(x$coefficients, `R-squared` = 1 - x$rss / x$tss)
  new_comparison(ours, setNames(theirs, names(ours)), "glmnet()", path_differences()["threshold"])
}

point_quantities <- function(fit, k, names) {
  values <- c(fit$lambda[[k]], fit$df[[k]], fit$dev.ratio[[k]], fit$a0[[k]], fit$beta[, k])
  setNames(values, paste0("s", k - 1L, " ", c("lambda", "Df", "dev.ratio", "(Intercept)", names)))
}

reference_grid <- function(grid) {
  limits <- grid[c("dfmax", "pmax")]
  c(
    if (length(grid$lambda) > 0L) grid["lambda"],
    if (length(grid$lambda) == 0L) list(nlambda = grid$points, lambda.min.ratio = grid$ratio),
    if (!is.null(grid[["relax"]])) c(list(relax = TRUE), grid$relax),
    list(limits = limits, settings = grid[names(grid) %in% grid_settings])
  )
}

# `name` is that of glmnet's function, and `state` has the rows and the model.
run_glmnet <- function(name, state, arguments) {
  check_installed("glmnet")
  rows <- state$rows %||% model_path_data(model_of(state$layout$fit))$rows %||% stop_no_rows()
  model <- state$model
  x <- if (isS4(rows$x)) rows$x else design_matrix(rows$x)
  if (ncol(x) == 1L) {
    stop_user(c(
      "glmnet refuses a single predictor, so there is nothing to compare with.",
      i = "See {.code ?lmkit-differences}."
    ))
  }
  left_out <- model$lower == model$upper
  limits <- lapply(arguments$limits, min, ncol(x) + 1L)
  if (length(arguments$settings) > 0L) {
    before <- glmnet::glmnet.control()[grid_settings]
    on.exit(do.call(glmnet::glmnet.control, before))
    do.call(glmnet::glmnet.control, arguments$settings)
  }
  arguments[c("limits", "settings")] <- NULL
  if ("control" %in% names(formals(glmnet::glmnet))) limits <- list(control = limits)
  arguments$family <- rows[["family"]] %||% if (isFALSE(model$ridge_over_sd)) gaussian()
  arguments$offset <- rows[["offset"]]
  if (identical(arguments$family, "binomial")) rows <- two_column_rows(rows)
  arguments <- c(arguments, limits, list(
    weights = rows$weights, alpha = model$alpha, standardize = model$standardize,
    intercept = model$intercept, exclude = which(left_out), penalty.factor = model$factors,
    lower.limits = replace(model$lower, left_out, -Inf),
    upper.limits = replace(model$upper, left_out, Inf)
  ))
  # glmnet makes its relaxed fits by evaluating this call again.
  run <- call("::", quote(glmnet), as.name(name))
  eval(as.call(c(run, alist(x = x, y = rows$y), arguments)))
}

two_column_rows <- function(rows) {
  weights <- given_weights(rows)
  trials <- ifelse(weights > 0, (rows$weights %||% 1) / weights, 1)
  list(y = cbind(1 - rows$y, rows$y) * trials, weights = weights)
}

path_reasons <- function(state) {
  model <- state$model
  applies <- c(
    threshold = TRUE,
    first_point = model$alpha < 1e-3 && length(state$grid$lambda) == 0L,
    pmax = state$grid$pmax < length(state$layout$names),
    constant_column = !model$intercept,
    relaxed_blend = !is.null(state$grid[["relax"]]),
    relaxed_separation = !is.null(state$grid[["relax"]]) && has_classes(state$rows[["family"]])
  )
  path_differences()[names(which(applies))]
}
