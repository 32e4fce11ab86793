# What the statistics mean, in words, and the calls that try the remedies.

boxcox_call <- function(rows, calls) {
  is_possible <- is.null(rows$fit$offset) && min(rows$observed(frame_response(rows$frame))) > 0
  if (is_possible) calls$on_fit("lk_boxcox")
}

# The strongest of a matrix of tests, and the terms whose own tests are flagged.
strongest_test <- function(tests) {
  p <- corrected_p(tests)
  best <- order(p, tests["p", ])[[1L]]
  terms <- sort(p[-1L])
  list(
    result = test_result(tests[["statistic", best]], tests[["p", best]], p[[best]]),
    is_overall = best == 1L,
    terms = as.character(names(terms)[terms < flag_level]), overall_p = p[[1L]]
  )
}

curvature_finding <- function(rows, calls) {
  best <- if (rows$testable) strongest_test(curvature_tests(rows))
  if (is.null(best) || is.na(best$result[["p"]])) {
    return(untested_finding("F"))
  }
  test <- if (best$is_overall) "RESET F" else "F"
  if (!is_detected(best$result)) {
    return(new_finding(test, best$result, tr("The residuals show no clear curve.")))
  }
  text <- if (length(best$terms) > 0L) {
    sprintf(tr("The residuals curve with %s."), short_list(best$terms))
  } else {
    tr("The residuals curve with the fitted values.")
  }
  text <- c(text, tr("The model is too high in some places and too low in others."))
  remedies <- c(curve_call(rows, calls, best$terms), boxcox_call(rows, calls))
  new_finding(test, best$result, text, best$terms, remedies)
}

curve_call <- function(rows, calls, terms) {
  power <- function(label, degree) {
    x <- rows$frame[[match(label, rownames(attr(rows$fit$terms, "factors")))]]
    if (!is.numeric(x)) label <- sprintf("as.numeric(%s)", label)
    x <- as.numeric(x)
    # With a large offset, the power's own part would be lost in rounding.
    if (abs(mean(x)) > 1e3 * diff(range(x))) label <- sprintf("(%s - %.15g)", label, min(x))
    sprintf("I(%s^%d)", label, degree)
  }
  numeric <- rows$added$squared
  right <- if (length(terms) > 0L) {
    paste(". +", power(terms[[1L]], 2L))
  } else if (length(numeric) > 0L && length(unique(unlist(term_variables(rows$fit$terms)))) == 1L) {
    paste(". +", power(numeric[[1L]], 2L), "+", power(numeric[[1L]], 3L))
  } else if (length(attr(rows$fit$terms, "term.labels")) > 1L) {
    ".^2"
  } else {
    return(calls$on_fit("lk_plot", "residuals"))
  }
  calls$update(str2lang(paste(". ~", right)))
}

variance_finding <- function(rows, calls) {
  test <- "Breusch-Pagan"
  best <- if (rows$testable) strongest_test(variance_tests(rows))
  if (is.null(best) || is.na(best$result[["p"]])) {
    return(untested_finding(test))
  }
  if (!is_detected(best$result)) {
    return(new_finding(test, best$result, tr("The spread of the residuals shows no clear trend.")))
  }
  text <- if (length(best$terms) > 0L) {
    sprintf(tr("The spread of the residuals changes with %s."), short_list(best$terms))
  } else {
    tr("The spread of the residuals changes with the fitted values.")
  }
  fit <- rows$fit
  follows_fit <- isTRUE(best$overall_p < flag_level) && is.null(fit$weights) &&
    min(fit$fitted.values) > 0
  new_finding(
    test, best$result,
    c(text, tr("That does not bias the estimates, but their standard errors and tests are off.")),
    best$terms,
    c(
      calls$robust(if (max(rows$hat) < 1) "HC3" else "HC1"),
      if (follows_fit) calls$gls("power")
    )
  )
}

normality_finding <- function(rows, calls) {
  x <- if (anyNA(rows$standard)) rows$standard[!is.na(rows$standard)] else rows$standard
  test <- if (length(x) <= 5000L) "Shapiro-Wilk W" else "Jarque-Bera"
  if (!rows$testable || length(x) < 4L || max(x) - min(x) < 1e-8) {
    return(untested_finding(test))
  }
  moments <- shape_moments(x)
  result <- if (length(x) <= 5000L) shapiro_wilk(x) else jarque_bera(moments, length(x))
  if (!is_detected(result)) {
    return(new_finding(test, result, tr("The residuals could come from a normal distribution.")))
  }
  is_skewed <- abs(moments[["skewness"]]) > min(0.5, abs(moments[["excess"]]) / 2)
  shape <- if (is_skewed) {
    c(tr("The residuals have a long lower tail."), tr("The residuals have a long upper tail."))
  } else {
    c(
      tr("The residuals have shorter tails than normal ones, or fall into groups."),
      tr("The residuals have heavier tails than normal ones.")
    )
  }
  text <- c(
    shape[[1L + (moments[[if (is_skewed) "skewness" else "excess"]] > 0)]],
    tr("Prediction intervals suffer from that, and with few rows so do the tests.")
  )
  remedies <- c(if (is_skewed) boxcox_call(rows, calls), calls$on_fit("lk_lad"))
  new_finding(test, result, text, remedies = remedies)
}

outlier_finding <- function(rows, calls) {
  test <- tr("studentised residual")
  if (!rows$testable) {
    return(untested_finding(test))
  }
  df <- rows$fit$df.residual
  sizes <- abs(rows$standard)
  tested <- if (anyNA(sizes)) sum(!is.na(sizes)) else rows$n
  t <- studentise(rows$standard[[which.max(sizes)]], df)
  p <- 2 * pt(-abs(t), df - 1)
  result <- test_result(t, p, min(tested * p, 1))
  if (!is_detected(result)) {
    return(new_finding(test, result, tr("No residual is larger than chance explains.")))
  }
  limit <- qt(flag_level / (2 * tested), df - 1)
  far <- which(sizes^2 >= min(df * limit^2 / (df - 1 + limit^2), max(sizes, na.rm = TRUE)^2))
  names <- rows$names(far[order(sizes[far], decreasing = TRUE)])
  text <- c(
    sprintf(tr("These rows are further from the fit than chance explains: %s."), short_list(names)),
    tr("Check them for recording errors. If they are right, keep them and compare a robust fit.")
  )
  new_finding(test, result, text, names, calls$on_fit("lk_lad"))
}

influence_finding <- function(rows, calls) {
  test <- tr("Cook's distance")
  if (!rows$testable || rows$fit$rank == 0L) {
    return(untested_finding(test))
  }
  largest <- max(rows$cook, na.rm = TRUE)
  result <- test_result(largest, adjusted = if (largest > 0.5) cook_p(rows, largest) else NA)
  is_surprising <- is_detected(result)
  pulling <- which(rows$cook > if (is_surprising) 0.5 else 1)
  pulling <- rows$names(pulling[order(rows$cook[pulling], decreasing = TRUE)])
  alone <- rows$names(which(rows$hat == 1))
  if (length(pulling) + length(alone) == 0L) {
    return(new_finding(test, result, tr("No single row moves the coefficients by much.")))
  }
  text <- c(
    sprintf(tr("The coefficients depend much on these rows: %s."), short_list(pulling)),
    tr("Their leverage explains that, and their responses are not surprising."),
    sprintf(tr("The fit passes through these rows whatever they hold: %s."), short_list(alone)),
    tr("Check that they are right, and say in your report how much rests on them.")
  )[c(length(pulling) > 0L, length(pulling) > 0L && !is_surprising, length(alone) > 0L, TRUE)]
  remedies <- c(
    if (length(pulling) > 0L) sprintf("%s[%s, ]", calls$on_fit("dfbeta"), deparse1(pulling[[1L]])),
    calls$on_fit("lk_plot", "influence")
  )
  status <- if (is_surprising || length(alone) > 0L) "flagged" else "clear"
  new_finding(test, result, text, c(pulling, alone), remedies, status)
}

serial_finding <- function(rows, calls) {
  test <- "Breusch-Godfrey F"
  result <- if (rows$testable) serial_test(rows) else no_test
  if (is.na(result[["p"]])) {
    return(untested_finding(test))
  }
  if (!is_detected(result)) {
    return(new_finding(test, result, tr("Successive residuals show no clear correlation.")))
  }
  correlation <- sum(rows$residuals[-1L] * rows$residuals[-rows$n])
  text <- c(
    sprintf(tr("Successive residuals have correlation %s."), format(correlation, digits = 2)),
    tr("If the rows are in time order, the standard errors are off."),
    tr("If they are sorted in some other way, the model may lack a term.")
  )
  remedy <- calls$gls("ar1")
  new_finding(test, result, text, remedies = remedy)
}

collinearity_finding <- function(rows, calls) {
  if (length(attr(rows$fit$terms, "term.labels")) == 0L) {
    return(untested_finding("VIF"))
  }
  values <- sort(collinearity_values(rows$fit), decreasing = TRUE)
  result <- test_result(values[[1L]])
  limit <- vif_limits[findInterval(values[[1L]], vif_limits)]
  if (length(limit) == 0L) {
    return(new_finding("VIF", result, tr("Collinearity is mild: every VIF is under 5.")))
  }
  terms <- names(values)[values >= limit]
  if (names(limit) == "moderate") {
    text <- sprintf(tr("It is moderate, with a VIF of 5 to 10, for %s."), short_list(terms))
    return(new_finding("VIF", result, text, terms))
  }
  text <- c(
    sprintf(tr("It is severe, with a VIF of 10 or more, for %s."), short_list(terms)),
    tr("The other terms say nearly the same, so the separate effects are uncertain."),
    tr("Predictions for rows like those of the data do not suffer.")
  )
  remedies <- c(calls$on_fit("lk_ridge"), calls$on_fit("lk_step"))
  new_finding("VIF", result, text, terms, remedies, "flagged")
}
