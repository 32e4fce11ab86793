# The diagnosis of each kind of fit with a linear mean: least squares, and the remedies that a
# diagnosis recommends.

# In `request`, `name` stands for the fit in `env`; `time` and `units` are as the user gave them. A
# robust summary adds the situation that is `known`, and the checks that are `allowed` for.
diagnose_fit <- function(fit, request) UseMethod("diagnose_fit")

#' @export
diagnose_fit.default <- function(fit, request) {
  calls <- remedy_calls(fit, request$name, request$env)
  fit <- as_lk_lm(fit, "fit", request$env)
  check_has_rows(fit)
  linear_diagnosis(fit, model_of(fit, request$env), request, calls)
}

#' @export
diagnose_fit.lk_boxcox <- function(fit, request) {
  diagnose_fit(fit$fit, replace(request, "name", list(call("$", request$name, quote(fit)))))
}

#' @export
diagnose_fit.lk_gls <- function(fit, request) {
  if (fit$structure == "ar1") request$time <- TRUE
  sizes <- abs(unname(fit$fitted.values))
  errors <- switch(fit$structure,
    variances = list(weights = 1 / fit$covariance),
    power = list(weights = (sizes / mean(sizes))^(-2 * fit$parameter)),
    ar1 = list(whiten = ar1_whitening(fit$parameter, seq_along(sizes), row_gaps(fit$model))),
    matrix = list(whiten = local({
      root <- checked_cholesky(fit$covariance)
      function(x) backsolve(root, x, transpose = TRUE)
    }))
  )
  remedy_diagnosis(fit, request,
    errors = errors, note = tr("The checks are made on the normalised residuals.")
  )
}

#' @export
diagnose_fit.lk_lts <- function(fit, request) {
  remedy_diagnosis(fit, request, allowed = resisted_checks(fit), aside = which(abs(fit$resid) > 3))
}

#' @export
diagnose_fit.lk_lad <- function(fit, request) {
  remedy_diagnosis(fit, request, allowed = resisted_checks(fit))
}

# A robust fit has resisted the outliers if it is nearer to the fit without them than to that with
# them.
resisted_checks <- function(fit) {
  has_resisted <- function(rows) {
    test <- rows$tests$outliers
    own <- weighted_residuals(fit)[rows$positions] / rows$norm
    !isTRUE(rows$tests$influence$together) ||
      sum((own - test$clean$residuals)^2) < sum((own - rows$residuals)^2)
  }
  list(outliers = has_resisted, normality = has_resisted, influence = function(rows) {
    has_resisted(rows) && (inherits(fit, "lk_lts") || isTRUE(rows$tests$influence$together))
  })
}

always <- function(checks) lapply(setNames(nm = checks), function(check) function(rows) TRUE)

#' @export
diagnose_fit.lk_ridge <- function(fit, request) {
  remedy_diagnosis(fit, request,
    allowed = always("collinearity"), note = tr("The checks are made on the least squares fit.")
  )
}

remedy_diagnosis <- function(fit, request, ...) {
  model <- model_of(fit, request$env)
  calls <- remedy_calls(fit, request$name, request$env)
  linear_diagnosis(suppressMessages(fit_model(model)), model, request, calls, ...)
}

#' @export
diagnose_fit.lk_robust_summary <- function(fit, request) {
  source <- attr(fit, "source")
  if (is.null(source$model)) stop_user("This summary lacks the rows. Give the fit itself.")
  model <- adopt_frame(source$model, fit$call, source$contrasts, request$env, classes = TRUE)
  is_typed <- rlang::is_call(request$name, "summary") && length(request$name) > 1L
  request$name <- if (is_typed) request$name[[2L]] else fit$call
  request$known <- list(
    units = lapply(source$clusters, `[[`, "codes"),
    time = if (!is.null(source$order)) match(seq_along(model$y), source$order)
  )
  allowed <- c(
    if (!is.null(source$clusters)) "units",
    if (length(c(source$clusters, source$order)) > 0L) "serial",
    if (!identical(fit$vcov.type, "given")) c("variance", "overdispersion")
  )
  if (!is.null(fit[["family"]])) {
    return(diagnose_fit(refit_glm(fit["family"], model), c(request, list(allowed = allowed))))
  }
  plain <- suppressMessages(fit_model(model))
  calls <- remedy_calls(plain, request$name, request$env)
  linear_diagnosis(plain, model, request, calls, allowed = always(allowed))
}

# `fit` is the least squares fit of `model`. `errors` has the `weights` or the `whiten` of another
# covariance. For each fault that the method may allow for, `allowed` has a function of the rows
# that tells whether it has. `aside` are rows that it takes for outliers.
linear_diagnosis <- function(fit, model, request, calls, errors = NULL, allowed = NULL,
                             aside = NULL, note = NULL) {
  problem <- new_problem(model, request_situation(request, model))
  problem[names(errors)] <- errors
  problem$aside <- aside
  rows <- tested_rows(problem, if (is.null(errors)) fit)
  findings <- first <- linear_findings(rows, fit, model, calls)
  allowed <- intersect(names(Filter(function(has) has(rows), allowed)), names(first))
  # What the method allows for must not set off the other checks.
  for (check in intersect(allowed, flagged_names(first))) {
    trial <- findings[[check]]$trial
    if (!is.null(trial)) findings <- linear_findings(tested_rows(trial()), fit, model, calls)
  }
  findings[allowed] <- lapply(first[allowed], as_allowed)
  found <- likeliest_cause(findings)
  if (!is.na(found$cause)) findings[[found$cause]]$explains <- found$explains
  result <- new_diagnosis(fit, findings, notes = c(note, diagnosis_notes(fit)), cause = found$cause)
  result$has_time <- !is.null(problem[["time"]]) || !is.null(request$time) || !rows$testable
  result
}

request_situation <- function(request, model) {
  situation <- read_situation(model, request$time, request$units, request$env)
  known <- request$known[lengths(request$known) > 0L]
  replace(situation, names(known), known)
}

linear_findings <- function(rows, fit, model, calls) {
  list(
    curvature = curvature_finding(rows, model, calls),
    variance = variance_finding(rows, model, calls),
    normality = normality_finding(rows, model, calls),
    outliers = outlier_finding(rows, model, calls),
    influence = influence_finding(rows, model, calls), serial = serial_finding(rows, model, calls),
    collinearity = collinearity_finding(rows, fit, calls),
    interaction = interaction_finding(rows, model, calls),
    units = units_finding(rows, model, calls), response = response_finding(rows, model, calls)
  )
}

as_allowed <- function(finding) {
  if (finding$status == "flagged") {
    finding[c("status", "remedies")] <- list("allowed", character())
    finding$text <- tr("It is there, and this fit allows for it.")
  }
  finding
}

diagnosis_notes <- function(fit) {
  state <- fit_state(fit)
  as.character(c(
    if (state$solutions[[1L]]$exact) tr("The fit is exact, so there are no residuals to check."),
    if (!state$intercept) {
      c(
        tr("The model has no intercept, so its R-squared is uncentred: it is measured about 0."),
        tr("That is usually far higher than R-squared about the mean, and not comparable with it.")
      )
    }
  ))
}
