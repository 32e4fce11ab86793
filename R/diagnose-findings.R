# What the tests of the mean and of the errors say in words, with the calls that try the remedies.
# Each takes tested_rows(), the model and remedy_calls().

# The standardised residuals, or `y`, against a term, or else the fitted values.
residual_evidence <- function(rows, label = NA, y = rows$standard,
                              ylab = tr("Standardised residual"), guides = 0) {
  function() {
    term <- match(label, rows$labels)
    part <- if (term %in% rows$predictors) term_part(rows, term)
    if (is.list(part)) {
      codes <- as.integer(part[[1L]])
      levels <- term_levels(rows, term)
      return(new_evidence(codes, y, label, ylab, guides, trend = "spread", levels = levels))
    }
    if (is.null(part) || !is_single_number(part)) {
      label <- rows$mean_label %||% tr("Fitted value")
      return(new_evidence(rows$mean, y, label, ylab, guides, trend = "smooth"))
    }
    new_evidence(term_values(rows, term), y, label, ylab, guides, trend = "smooth")
  }
}

term_levels <- function(rows, term) {
  label <- gsub("^`|`$", "", rows$labels[[term]])
  rows$design$xlevels[[label]] %||% c("FALSE", "TRUE")
}

curvature_finding <- function(rows, model, calls) {
  test <- rows$tests$curvature
  name <- added_test_name(rows)
  if (is.na(test$result[["p"]])) {
    return(untested_finding(name))
  }
  if (test$is_overall) name <- paste("RESET", name)
  evidence <- residual_evidence(rows, test$terms[1L])
  if (!is_detected(test$result)) {
    text <- tr("The residuals show no clear curve.")
    return(new_finding(name, test$result, text, evidence = evidence))
  }
  text <- if (length(test$terms) > 0L) {
    sprintf(tr("The residuals curve with %s."), short_list(test$terms))
  } else {
    tr("The residuals curve with the fitted values.")
  }
  text <- c(text, tr("The model is too high in some places and too low in others."))
  curve <- curve_remedy(rows, model, test$terms)
  remedy <- if (is.null(curve$right)) {
    calls$on_fit("lk_plot", "residuals")
  } else {
    calls$update(str2lang(paste(". ~", curve$right)))
  }
  new_finding(
    name, test$result, text, test$terms, c(remedy, boxcox_call(rows, model, calls)),
    evidence = evidence, trial = if (!is.null(curve$problem)) function() curve$problem
  )
}

# The `right` side of a formula that bends the fit, and its `problem`: the logarithm of a predictor
# where that does as well as its square.
curve_remedy <- function(rows, model, labels) {
  numeric <- numeric_terms(rows)
  if (length(labels) == 0L) {
    if (length(numeric) == 0L || length(unique(unlist(term_variables(model$terms)))) > 1L) {
      return(if (length(rows$labels) %in% 2:4 && ncol(rows$pairs) > 0L) list(right = ".^2"))
    }
    term <- numeric[[1L]]
    powers <- vapply(2:3, power_text, "", rows = rows, model = model, term = term)
    problem <- rows$problem
    x <- product_term(problem, term)
    problem$design <- with_terms(problem$design, list(rep(x, 2L), rep(x, 3L)))
    right <- paste(c(".", setdiff(powers, rows$labels)), collapse = " + ")
    return(list(right = right, problem = problem))
  }
  term <- match(labels[[1L]], rows$labels)
  square <- with_added_term(rows$problem, c(term, term))
  if (term %in% loggable_terms(rows, model)) {
    logarithm <- with_logarithms(rows$problem, term)
    norms <- vapply(list(logarithm, square), function(x) fit_to_rows(whitened(x), TRUE)$norm, 0)
    if (rows$n * log(norms[[1L]] / norms[[2L]]) < 1) {
      return(list(right = sprintf(". - %1$s + log(%1$s)", labels[[1L]]), problem = logarithm))
    }
  }
  list(right = paste(". +", power_text(rows, model, term, 2L)), problem = square)
}

power_text <- function(rows, model, term, degree) {
  label <- rows$labels[[term]]
  variable <- model$frame[[match(label, rownames(attr(model$terms, "factors")))]]
  if (!is.numeric(variable)) label <- sprintf("as.numeric(%s)", label)
  x <- term_values(rows, term)
  # With a large offset, the power's own part would be lost in rounding.
  if (abs(mean(x)) > 1e3 * diff(range(x))) label <- sprintf("(%s - %.15g)", label, min(x))
  sprintf("I(%s^%d)", label, degree)
}

interaction_finding <- function(rows, model, calls) {
  test <- rows$tests$interaction
  name <- added_test_name(rows)
  if (is.na(test$result[["p"]])) {
    return(untested_finding(name, tr("The model has no pair of terms that is left to interact.")))
  }
  evidence <- function() interaction_evidence(rows, test$pair)
  if (!is_detected(test$result)) {
    text <- tr("No pair of terms shows a clear interaction.")
    return(new_finding(name, test$result, text, evidence = evidence))
  }
  pair <- rows$labels[test$pair]
  text <- c(
    sprintf(tr("The effect of %s changes with %s."), pair[[1L]], pair[[2L]]),
    tr("The model takes it to be the same throughout.")
  )
  product <- paste(pair, collapse = ":")
  new_finding(
    name, test$result, text, product, calls$update(str2lang(paste(". ~ . +", product))),
    evidence = evidence, trial = function() with_added_term(rows$problem, test$pair)
  )
}

# The residuals against one of the pair, in groups by the other.
interaction_evidence <- function(rows, pair) {
  at <- even_sample(rows$n, max_evidence)
  values <- lapply(pair, function(term) {
    part <- term_part(rows, term)
    if (!is.list(part)) {
      return(as.double(unclass(part)[at]))
    }
    levels <- term_levels(rows, term)
    factor(levels[as.integer(part[[1L]][at])], levels)
  })
  across <- which.max(lengths(lapply(values, unique)) + rows$n * !vapply(values, is.factor, NA))
  groups <- values[[3L - across]]
  if (!is.factor(groups)) groups <- low_and_high(groups)
  new_evidence(
    values[[across]], rows$standard[at], rows$labels[[pair[[across]]]], tr("Standardised residual"),
    guides = 0, trend = "groups", groups = groups, levels = levels(values[[across]]),
    legend = rows$labels[[pair[[3L - across]]]]
  )
}

low_and_high <- function(x) {
  if (length(unique(x)) <= 4L) {
    return(factor(x))
  }
  factor(x > min(median(x), max(x[x < max(x)])), c(FALSE, TRUE), c(tr("low"), tr("high")))
}

say_errors_off <- function() {
  tr("That does not bias the estimates, but their standard errors and tests are off.")
}

variance_finding <- function(rows, model, calls) {
  test <- rows$tests$variance
  name <- "Breusch-Pagan"
  if (is.na(test$result[["p"]])) {
    return(untested_finding(name))
  }
  evidence <- residual_evidence(
    rows, if (!test$is_overall) test$terms[1L] else NA, abs(rows$standard),
    tr("Size of the standardised residual"), sqrt(2 / pi)
  )
  if (!is_detected(test$result)) {
    text <- tr("The spread of the residuals shows no clear trend.")
    return(new_finding(name, test$result, text, evidence = evidence))
  }
  text <- if (length(test$terms) > 0L) {
    sprintf(tr("The spread of the residuals changes with %s."), short_list(test$terms))
  } else {
    tr("The spread of the residuals changes with the fitted values.")
  }
  text <- c(text, say_errors_off())
  has_power <- isTRUE(test$overall_p < flag_level) && is.null(rows$weights) &&
    is.null(rows$whiten) && min(rows$mean) > 0 && !is.null(quietly(power_errors(model, "REML")))
  type <- if (max(rows$hat) < 1) "HC3" else "HC1"
  remedies <- c(calls$robust(type), if (has_power) calls$gls("power"))
  new_finding(
    name, test$result, text, test$terms, remedies,
    evidence = evidence, trial = function() with_fitted_variances(rows, test$terms)
  )
}

normality_finding <- function(rows, model, calls) {
  test <- rows$tests$normality
  name <- if (rows$n <= max_shapiro_rows) "Shapiro-Wilk W" else "Jarque-Bera"
  if (is.na(test$result[["p"]])) {
    return(untested_finding(name))
  }
  evidence <- function() quantile_evidence(rows$standard)
  if (!is_detected(test$result)) {
    text <- tr("The residuals could come from a normal distribution.")
    return(new_finding(name, test$result, text, evidence = evidence))
  }
  if (test$is_harmless) {
    text <- c(
      tr("The residuals have shorter tails than normal ones, or fall into groups."),
      tr("That does not harm the estimates or their tests, and needs no remedy.")
    )
    return(new_finding(name, test$result, text, status = "harmless", evidence = evidence))
  }
  shape <- switch(test$shape,
    lower = tr("The residuals have a long lower tail."),
    upper = tr("The residuals have a long upper tail."),
    heavy = tr("The residuals have heavier tails than normal ones.")
  )
  text <- c(shape, tr("Prediction intervals suffer from that, and with few rows so do the tests."))
  remedies <- c(if (test$shape != "heavy") boxcox_call(rows, model, calls), calls$refit("lk_lad"))
  new_finding(name, test$result, text, remedies = remedies, evidence = evidence)
}

# The Q-Q plot of an even sample, with the line through its quartiles.
quantile_evidence <- function(standard) {
  values <- sort(standard[even_sample(length(standard), max_evidence)])
  quartiles <- quantile(values, c(0.25, 0.75), names = FALSE)
  line <- c(mean(quartiles), diff(quartiles) / (2 * qnorm(0.75)))
  new_evidence(
    qnorm(ppoints(length(values))), values, tr("Normal quantile"), tr("Standardised residual"),
    line = line
  )
}

collinearity_finding <- function(rows, fit, calls) {
  if (length(rows$labels) == 0L || rows$rank == 0L) {
    return(untested_finding("VIF"))
  }
  values <- sort(collinearity_values(fit), decreasing = TRUE)
  result <- test_result(values[[1L]])
  limit <- vif_limits[findInterval(values[[1L]], vif_limits)]
  if (length(limit) == 0L) {
    return(new_finding("VIF", result, tr("Collinearity is mild: every VIF is under 5.")))
  }
  terms <- names(values)[values >= limit]
  evidence <- function() closest_columns_evidence(rows)
  if (names(limit) == "moderate") {
    text <- sprintf(tr("It is moderate, with a VIF of 5 to 10, for %s."), short_list(terms))
    return(new_finding("VIF", result, text, terms, evidence = evidence))
  }
  text <- c(
    sprintf(tr("It is severe, with a VIF of 10 or more, for %s."), short_list(terms)),
    tr("The other terms say nearly the same, so the separate effects are uncertain."),
    tr("Predictions for rows like those of the data do not suffer.")
  )
  has_ridge <- is.null(rows$family) && rows$design$intercept
  has_aic <- rows$testable && is.finite(fit[["aic"]] %||% 0)
  others <- if (has_aic) "lk_step" else "lk_vif"
  remedies <- c(if (has_ridge) calls$on_fit("lk_ridge"), calls$on_fit(others))
  new_finding("VIF", result, text, terms, remedies, "flagged", evidence = evidence)
}

# The two columns of different terms that are most closely correlated.
closest_columns_evidence <- function(rows) {
  design <- design_rows(rows$design, even_sample(rows$n, max_evidence))
  design$columns <- which(design$assign > 0L)
  term <- design$assign[design$columns]
  x <- design_matrix(design)
  correlations <- abs(crossprod(unit_columns(scale(x, scale = FALSE))))
  correlations[outer(term, term, "==") | is.na(correlations)] <- -1
  x <- x[, arrayInd(which.max(correlations), dim(correlations)), drop = FALSE]
  new_evidence(x[, 2L], x[, 1L], colnames(x)[[2L]], colnames(x)[[1L]])
}
