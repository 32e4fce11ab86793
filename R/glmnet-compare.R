# glmnet runs at its default threshold, on the very columns that were fitted.

#' @export
lk_compare.lk_glmnet <- function(x, ...) {
  check_dots(...)
  state <- fit_state(x)
  reference <- run_glmnet("glmnet", state, reference_grid(state$grid))
  shared <- seq_len(min(length(x$lambda), length(reference$lambda)))
  shown <- unique(ceiling(length(shared) * (1:3) / 3))
  quantities <- function(fit) {
    c(
      `path length` = length(fit$lambda),
      unlist(lapply(shown, function(k) point_quantities(fit, k, state$layout$names)))
    )
  }
  ours <- quantities(x)
  new_comparison(ours, quantities(reference), "glmnet()", path_reasons(state), 1e-14)
}

#' @export
lk_compare.lk_cv_glmnet <- function(x, ...) {
  check_dots(...)
  plan <- fit_state(x)
  state <- fit_state(x$glmnet.fit)
  reference <- run_glmnet("cv.glmnet", state, c(
    reference_grid(state$grid),
    list(foldid = plan$group_of, grouped = plan$grouped, type.measure = names(x$name))
  ))
  quantities <- function(cv) {
    at <- function(k, label) {
      values <- c(cv$lambda[[k]], cv$cvm[[k]], cv$cvsd[[k]], cv$nzero[[k]])
      setNames(values, paste0(c("lambda.", "error at ", "std. error at ", "nonzero at "), label))
    }
    c(at(cv$index[[1L]], "min"), at(cv$index[[2L]], "1se"))
  }
  reasons <- c(path_reasons(state), path_differences()["fold_grids"])
  new_comparison(quantities(x), quantities(reference), "cv.glmnet()", reasons)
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
  if (isFALSE(model$ridge_over_sd)) arguments$family <- gaussian()
  arguments <- c(arguments, limits, list(
    weights = rows$weights, alpha = model$alpha, standardize = model$standardize,
    intercept = model$intercept, exclude = which(left_out), penalty.factor = model$factors,
    lower.limits = replace(model$lower, left_out, -Inf),
    upper.limits = replace(model$upper, left_out, Inf)
  ))
  run <- function(...) getExportedValue("glmnet", name)(x, rows$y, ...)
  do.call(run, arguments)
}

path_reasons <- function(state) {
  model <- state$model
  applies <- c(
    threshold = TRUE,
    first_point = model$alpha < 1e-3 && length(state$grid$lambda) == 0L,
    pmax = state$grid$pmax < length(state$layout$names),
    constant_column = !model$intercept
  )
  path_differences()[names(which(applies))]
}
