#' @export
lk_compare.lk_glm <- function(x, ...) {
  check_dots(...)
  reference <- reference_of_glm(x)
  ours <- glm_quantities(x)
  theirs <- if (is.null(reference)) numeric() else glm_quantities(reference)
  errors <- ours[length(x$coefficients) + seq_along(x$coefficients)]
  # An estimate of a balanced design, and the deviance of a saturated model, can be exactly 0.
  zero <- 1e-10 * c(errors, numeric(2L * length(errors)), 1 + x$null.deviance, numeric(5L))
  new_comparison(ours, theirs, "glm()", glm_reasons(x, reference), zero)
}

# NULL if glm() fails.
reference_of_glm <- function(fit) {
  frame <- model.frame(fit)
  contrasts <- comparison_source(fit)$contrasts
  start <- fit_state(fit)[["start"]]
  reference_or_nothing(reference_glm(frame, fit$family, fit$control, contrasts, start))
}

# The stored frame is the very data that was fitted, with its weights, offset and starting values.
reference_glm <- function(frame, family, control, contrasts, start = NULL) {
  control$trace <- FALSE
  suppressWarnings(glm(frame, family, start = start, control = control, contrasts = contrasts))
}

glm_quantities <- function(fit) {
  summary <- suppressWarnings(summary(fit))
  table <- padded_table(summary)
  column <- function(j, label) setNames(table[, j], paste(label, rownames(table), recycle0 = TRUE))
  c(
    column(1L, "estimate"), column(2L, "std. error"), column(4L, "p-value"),
    deviance = fit$deviance, `null deviance` = fit$null.deviance, AIC = fit$aic,
    dispersion = summary$dispersion, `residual df` = fit$df.residual, iterations = fit$iter
  )
}

glm_reasons <- function(fit, reference) {
  if (is.null(reference)) {
    return(glm_differences()["start"])
  }
  state <- fit_state(fit)
  applies <- c(
    separation = !is.null(state$separation), halving = any(state$rounds$is_halved),
    rank = !identical(is.na(coef(fit)), is.na(coef(reference))),
    zero_weights = fit$family$family == "gaussian" && any(fit$prior.weights == 0)
  )
  is_hard <- !any(applies) && fit$rank > 0L && kappa(unit_columns(reference$R)) > 1e3
  glm_differences()[c(names(which(applies)), if (is_hard) "accuracy")]
}

# As reference_fit() of R/boot-compare.R.
reference_glm_fit <- function(task) {
  x <- design_matrix(task$rows$x)
  core <- task$procedure$core
  weights <- task_weights(task)
  function(i, y) {
    fit <- reference_or_nothing(glm.fit(
      x[i, , drop = FALSE], y[i], weights[i],
      etastart = core$start_eta[i], offset = core$offset[i], family = task$family,
      control = core[c("epsilon", "maxit")]
    ))
    fit$coefficients %||% rep.int(NA_real_, ncol(x))
  }
}
