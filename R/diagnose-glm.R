# The diagnosis of a generalised linear model. Its last round of weighted least squares is the
# problem, whose residuals are Pearson's, and on which a test of an added column is the score test.

#' @export
diagnose_fit.glm <- function(fit, request) {
  calls <- remedy_calls(fit, request$name, request$env)
  fit <- as_lk_glm(fit, "fit", request$env)
  model <- model_of(fit, request$env)
  if (fit$family$family == "gaussian" && fit$family$link == "identity") {
    plain <- fit_model(model)
    arguments <- as.list(fit$call)[names(fit$call) %in% c("formula", model_arguments)]
    name <- as.call(c(quote(lk_lm), arguments))
    calls <- remedy_calls(plain, name, request$env)
    return(linear_diagnosis(plain, model, request, calls, allowed = always(request$allowed)))
  }
  rows <- glm_rows(fit, model, request_situation(request, model))
  findings <- list(
    separation = separation_finding(rows, fit, calls),
    overdispersion = overdispersion_finding(rows, calls),
    curvature = curvature_finding(rows, model, calls),
    interaction = interaction_finding(rows, model, calls),
    influence = influence_finding(rows, model, calls), units = units_finding(rows, model, calls),
    collinearity = if (rows$is_settled) collinearity_finding(rows, fit, calls)
  )
  findings$collinearity <- findings$collinearity %||% untested_finding("VIF")
  allowed <- intersect(request$allowed, names(findings))
  findings[allowed] <- lapply(findings[allowed], as_allowed)
  cause <- glm_cause(findings)
  if (!is.na(cause)) findings[[cause]]$explains <- cleared_in_glm(findings[[cause]])
  note <- if (!rows$is_settled) tr("The estimates have not settled, so the rest cannot be checked.")
  new_diagnosis(fit, findings, notes = note, cause = cause)
}

glm_rows <- function(fit, model, situation) {
  state <- fit_state(fit)
  is_settled <- fit$converged && is.null(state$separation)
  core <- glm_core(model, fit$family, fit$control)
  working <- replace(model, c("y", "weights"), list(core$y, unname(fit$weights)))
  working$target <- unname(fit$linear.predictors + fit$residuals) - (model$offset %||% 0)
  if (!is_settled) working$weights <- as.double(fit$prior.weights > 0)
  problem <- new_problem(working, situation["units"])
  for (field in c("y", "weights", "offset", "start_eta")) {
    core[field] <- list(core[[field]][problem$positions])
  }
  problem <- c(problem, list(
    family = fit$family, mu = unname(fit$fitted.values[problem$positions]),
    prior = unname(fit$prior.weights[problem$positions]), mean_label = tr("Linear predictor"),
    core = core, is_settled = is_settled
  ))
  rows <- solve_problem(problem)
  rows$testable <- rows$testable && is_settled
  rows$tests <- no_tests()
  if (!rows$testable) {
    return(rows)
  }
  # A yes or no cannot be overdispersed. Counts can, and that must not set off the other tests.
  rows$is_binary <- endsWith(fit$family$family, "binomial") && all(rows$y == 0 | rows$y == 1)
  spread <- rows$norm^2 / rows$df
  if (has_unit_dispersion(fit$family) && (rows$is_binary || spread < 1)) {
    rows$dispersion <- rows$problem$dispersion <- 1
    rows$standard <- rows$standard * sqrt(spread)
    rows$cook <- rows$cook * spread
  }
  rows$changes_without <- function(rows, at) glm_changes_without(rows, at, fit)
  rows$tests[c("curvature", "interaction")] <- mean_tests(rows)
  rows$tests[c("influence", "units")] <- list(glm_influence_test(rows), units_test(rows))
  rows
}

mean_tests <- function(rows) {
  rows$added <- added_columns(rows)
  list(curvature = strongest_test(curvature_tests(rows)), interaction = interaction_test(rows))
}

# Pearson's residuals are far from normal, so the limit is a rule of thumb. A yes or no at an end of
# the predictors reaches 0.5 too easily.
glm_influence_test <- function(rows) {
  largest <- max(rows$cook, na.rm = TRUE)
  pulling <- which(rows$cook > cook_limit)
  alone <- which(rows$hat == 1)
  is_large <- largest > 1 && (rows$is_binary || cook_p(rows, largest) < flag_level)
  list(
    result = test_result(largest), pulling = pulling[order(-rows$cook[pulling])], alone = alone,
    is_surprising = is_large, is_flagged = is_large || length(alone) > 0L
  )
}

# As changes_without(), from the model fitted anew.
glm_changes_without <- function(rows, at, fit) {
  core <- replace(rows$core, "weights", list(replace(rows$prior, at, 0)))
  result <- cpp_glm(rows$design, core, NULL, FALSE, NULL)
  before <- fit$coefficients[rows$design$columns]
  after <- rep(NA_real_, rows$rank)
  if (glm_outcomes[[result$outcome]] == "converged") {
    after[result$basis$kept] <- result$solution$coefficients
  }
  largest_changes(rows, before, after)
}

separation_finding <- function(rows, fit, calls) {
  separation <- fit_state(fit)$separation
  if (is.null(separation)) {
    return(new_finding("", no_test, tr("No row is predicted perfectly, so the estimates exist.")))
  }
  estimates <- names(separation$estimates)
  terms <- unique(rows$design$assign[match(estimates, rows$design$names)])
  labels <- rows$labels[terms]
  text <- c(
    sprintf(tr("The model predicts %d of the %d rows perfectly."), length(separation$rows), rows$n),
    sprintf(tr("So these coefficients have no finite estimate: %s."), short_list(estimates)),
    tr("Their standard errors and z tests mean nothing, but likelihood ratio tests still do."),
    tr("For estimates, join the levels concerned, use fewer terms, or add a penalty.")
  )
  new_finding(
    "", no_test, text, labels, calls$on_fit("drop1", test = "LRT"), "flagged",
    evidence = function() separation_evidence(rows, fit, labels)
  )
}

separation_evidence <- function(rows, fit, labels) {
  rows$mean <- fit$linear.predictors[rows$positions]
  label <- if (length(labels) == 1L) labels else NA
  evidence <- residual_evidence(rows, label, rows$y, rows$response, NULL)()
  replace(evidence, "trend", if (is.null(evidence$levels)) "none" else "spread")
}

# The score test for extra variation: each squared residual against what the family expects of it.
# The sum is skewed, so it is put on the scale of a chi-squared with the same mean and variance.
overdispersion_test <- function(rows) {
  free <- 1 - rows$hat
  excess <- (rows$residuals * rows$norm)^2 - free
  residuals <- rows$y - rows$mu
  if (rows$family$family == "poisson") {
    scores <- rows$mu * excess - residuals
    squares <- rows$mu^2
  } else {
    scores <- rows$prior * (excess - (1 - 2 * rows$mu) * residuals / (rows$mu * (1 - rows$mu)))
    squares <- rows$prior * pmax(rows$prior - 1, 0)
  }
  df <- sum(sqrt(squares) * free)^2 / sum(squares * free)
  statistic <- df + sum(scores) * sqrt(df / sum(squares * free))
  test_result(statistic, pchisq(statistic, df, lower.tail = FALSE))
}

overdispersion_finding <- function(rows, calls) {
  name <- tr("score")
  if (!rows$testable) {
    return(untested_finding(name))
  }
  spread <- rows$norm^2 / rows$df
  if (!has_unit_dispersion(rows$family)) {
    text <- sprintf(tr("The family estimates the dispersion, as %s."), format(spread, digits = 3))
    return(new_finding(tr("dispersion"), test_result(spread), text, status = "allowed"))
  }
  result <- if (rows$is_binary) no_test else overdispersion_test(rows)
  if (is.na(result[["p"]])) {
    return(untested_finding(name, tr("A response that is 0 or 1 cannot be overdispersed.")))
  }
  evidence <- function() {
    pearson <- rows$residuals * rows$norm
    new_evidence(rows$mu, pearson, tr("Fitted value"), tr("Pearson residual"), c(-2, 0, 2))
  }
  if (!is_detected(result) || spread <= 1) {
    text <- tr("The residuals vary no more than the family expects.")
    return(new_finding(name, result, text, status = "clear", evidence = evidence))
  }
  text <- sprintf(
    tr("The variance is %s times what the family expects. Multiply the standard errors by %s."),
    format(spread, digits = 3), format(sqrt(spread), digits = 3)
  )
  family <- as.name(paste0("quasi", rows$family$family))
  if (!rows$family$link %in% c("logit", "log")[[1L + (rows$family$family == "poisson")]]) {
    family <- as.call(list(family, rows$family$link))
  }
  new_finding(name, result, text, remedies = calls$update(family = family), evidence = evidence)
}

# A wrong mean or dependent rows also look like overdispersion, but not the other way round.
glm_cause <- function(findings) {
  flagged <- flagged_names(findings)
  means <- intersect(c("curvature", "interaction"), flagged)
  means <- means[order(finding_p(findings[means]))]
  intersect(c("separation", "units", means, "overdispersion", flagged), flagged)[1L]
}

# The flags that are gone once the model is fitted with the finding's term.
cleared_in_glm <- function(finding) {
  problem <- if (!is.null(finding$trial)) finding$trial()
  if (is.null(problem) || !is.null(problem$whiten)) {
    return(character())
  }
  result <- cpp_glm(problem$design, problem$core, NULL, TRUE, NULL)
  if (glm_outcomes[[result$outcome]] != "converged") {
    return(character())
  }
  problem$weights <- result$rows$weights
  problem$target <- result$rows$eta + result$rows$residuals - (problem$core$offset %||% 0)
  after <- if (min(problem$weights) > 0) solve_problem(problem)
  if (!isTRUE(after$testable)) {
    return(character())
  }
  is_spread <- pchisq(after$norm^2, after$df, lower.tail = FALSE) < flag_level
  c(names(Filter(Negate(is_flagged), mean_tests(after))), if (!is_spread) "overdispersion")
}
