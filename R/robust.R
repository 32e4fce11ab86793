# Covariances of the sandwich form, which do not assume that the errors have equal variances.

hc_types <- c("HC3", "HC0", "HC1", "HC2")

# The covariance of the kept coefficients that the argument `vcov` asks for, with a `type` if it
# was computed here.
chosen_covariance <- function(fit, vcov) {
  if (is.null(vcov) || fit$rank == 0L) {
    return(scaled_covariance(fit_state(fit), residual_sd(fit)))
  }
  if (is.character(vcov)) {
    return(hc_covariance(fit, match_choice(toupper(vcov), hc_types, "vcov")))
  }
  if (is.function(vcov)) vcov <- vcov(fit)
  kept <- which(!is.na(fit$coefficients))
  if (is.matrix(vcov) && all(dim(vcov) == length(fit$coefficients))) {
    vcov <- vcov[kept, kept, drop = FALSE]
  }
  check_covariance_matrix(vcov, names(kept))
  dimnames(vcov) <- list(names(kept), names(kept))
  list(matrix = vcov, standard_errors = sqrt(diag(vcov)))
}

scaled_covariance <- function(state, sigma) {
  unscaled <- unscaled_covariance(state)
  list(matrix = sigma^2 * unscaled$matrix, standard_errors = sigma * unscaled$standard_errors)
}

check_covariance_matrix <- function(vcov, names) {
  if (!is.matrix(vcov) || !is.numeric(vcov) || any(dim(vcov) != length(names))) {
    stop_user(c(
      "{.arg vcov} must be one of {.val {sort(hc_types)}}, or a covariance matrix.",
      i = "The matrix needs a row and a column for each of {.var {names}}."
    ))
  }
  if (!is.null(rownames(vcov)) && !identical(rownames(vcov), names)) {
    stop_user("The rows of {.arg vcov} must be {.var {names}}, in that order.")
  }
  if (!all(is.finite(vcov)) || any(diag(vcov) < 0) || !isSymmetric(unname(vcov), tol = 1e-6)) {
    stop_user("{.arg vcov} must be symmetric and finite, with no negative variance.")
  }
}

hc_covariance <- function(fit, type) {
  state <- fit_state(fit)
  unit <- state$solutions[[1L]]$residual_norm
  scores <- weighted_residuals(fit, root = FALSE) / if (unit > 0) unit else 1
  squares <- switch(type,
    HC0 = scores^2,
    HC1 = scores^2 * (state$triangle$rows / max(fit$df.residual, 1)),
    HC2 = scores^2 / room_for_residuals(fit, type),
    HC3 = (scores / room_for_residuals(fit, type))^2
  )
  meat <- weighted_triangle(fitted_design(fit), state$basis, squares)
  scale <- if (fit$df.residual > 0L) unit else NaN
  c(sandwich_covariance(new_sandwich(state$basis, meat = meat, scale = scale), state), type = type)
}

room_for_residuals <- function(fit, type) {
  hat <- leverage(fit)
  if (max(hat) >= 1) {
    rows <- names(hat)[hat >= 1]
    stop_user(c(
      "{type} is undefined, because the fit passes through these rows whatever they hold: {rows}.",
      i = "Use {.code vcov = \"HC1\"}, or merge the factor levels that occur only once."
    ))
  }
  1 - hat
}

# The tests of a summary, made anew with another covariance.
with_covariance <- function(summary, fit, covariance) {
  estimate <- fit$coefficients[!summary$aliased]
  summary$coefficients <- coefficient_table(estimate, covariance$standard_errors, fit$df.residual)
  summary$cov.unscaled <- covariance$matrix / summary$sigma^2
  if (!is.null(summary$correlation)) summary$correlation <- cov2cor(covariance$matrix)
  if (!is.null(summary$fstatistic)) {
    slopes <- seq_along(estimate) > fit_state(fit)$intercept
    t <- (estimate / covariance$standard_errors)[slopes]
    correlation <- covariance$matrix / tcrossprod(covariance$standard_errors)
    summary$fstatistic[["value"]] <- tryCatch(
      mean(t * solve(correlation[slopes, slopes], t)),
      error = function(singular) NaN
    )
  }
  summary$vcov.type <- covariance$type
  structure(summary, source = comparison_source(fit), class = c("lk_robust_summary", "summary.lm"))
}

#' @export
print.lk_robust_summary <- function(x, ...) {
  NextMethod()
  writeLines(if (is.null(x$vcov.type)) {
    tr("The standard errors and the tests use the covariance matrix that was given.")
  } else {
    sprintf(tr("The standard errors and the tests allow for unequal variances (%s)."), x$vcov.type)
  })
  invisible(x)
}
