# The tests of a generalised linear model: of one coefficient, and of a fall in the deviance.

explain_z_test <- function(facts, term, level) {
  j <- if (is.null(term)) first_predictor(facts) else find_coefficients(facts, term)
  if (length(j) > 1L) {
    stop_user(c(
      "{.var {term}} has several coefficients: {.val {facts$labels[j]}}.",
      i = "Name one, or test them together with the topic {.val deviance}."
    ))
  }
  title <- say("The test of the coefficient {term}", term = facts$labels[[j]])
  row <- facts$summary$coefficients[j, ]
  if (facts$infinite[[j]] || !is.finite(row[[3L]])) {
    return(new_explanation(heading(title), say_infinite(facts, j) %||% say_no_dispersion()))
  }
  hypothesis <- new_hypothesis(0, "two.sided", level)
  ratios <- if (has_ratios(facts) && coefficient_numbers(facts)[[j]] > 0L) {
    limits <- exp(row[[1L]] + c(-1, 1) * wald_quantile(facts, level) * row[[2L]])
    blocks(
      say("The exponential turns the estimate into a ratio:"), ratio_working(facts, j),
      say("In the same way, the ratio's interval is from {low} to {high}.",
        low = limits[[1L]], high = limits[[2L]]
      )
    )
  }
  after <- blocks(ratios, caveat(
    say("{call} gives the profile likelihood interval, which can differ.", call = "confint()")
  ))
  if (facts$is_estimated) {
    test <- list(estimate = row[[1L]], SE = row[[2L]], df = facts$fit$df.residual)
    return(t_test_explanation(title, test, hypothesis, NULL, equation("df", test$df), after))
  }
  new_explanation(
    heading(title), say_hypotheses(hypothesis),
    say("The test statistic counts how many standard errors the estimate is from {null}.",
      null = 0
    ),
    working("z", "beta_hat_j / SE", list(beta_hat_j = row[[1L]], SE = row[[2L]]), row[[3L]]),
    p_working("2 * P(Z >= abs(z))", list(z = row[[3L]]), row[[4L]]),
    sentences(
      say("Under the null hypothesis, $z$ is about standard normal in a large sample."),
      say_decision(row[[4L]], level)
    ),
    say("The {level}% confidence interval is:", level = 100 * level),
    wald_bounds(facts, "beta_hat_j", row[[1L]], row[[2L]], level), after,
    test = new_test_plot("Z", NULL, row[[3L]], row[[4L]])
  )
}

say_no_dispersion <- function() {
  say("No variation is left from which to estimate the dispersion, so there is no test.")
}

# Of the whole model, or of the term at the position `term`.
deviance_test_of <- function(facts, term = NULL) {
  fit <- facts$fit
  test <- list(D_0 = fit$null.deviance, D = fit$deviance, q = fit$df.null - fit$df.residual)
  if (!is.null(term)) {
    fits <- submodel_fits(glm_problem(fit), seq_along(fit$assign), list(which(fit$assign != term)))
    test[c("D_0", "q")] <- list(fits$deviance[[2L]], fit$rank - fits$rank[[2L]])
  }
  test$G <- max(test$D_0 - test$D, 0)
  if (!facts$is_estimated) {
    test$phi <- facts$summary$dispersion
    test$statistic <- test$G / test$phi
    return(c(test, law = "chi2", p = pchisq(test$statistic, test$q, lower.tail = FALSE)))
  }
  test[c("phi", "df")] <- list(facts$summary$dispersion, fit$df.residual)
  test$statistic <- test$G / test$q / test$phi
  c(test, law = "F", p = pf(test$statistic, test$q, test$df, lower.tail = FALSE))
}

deviance_test_workings <- function(test, level) {
  if (test$q == 0) {
    return(say("It follows from the other terms, so the fit stays the same."))
  }
  if (!is.finite(test$statistic)) {
    return(say_no_dispersion())
  }
  blocks(
    working("G", "D_0 - D", test, test$G),
    if (test$law == "F") {
      blocks(
        working("F", "G / (q * phi)", test, test$statistic),
        p_working("P(F[q, df] >= F)", c(test, F = test$statistic), test$p)
      )
    } else {
      p_working(if (test$phi == 1) "P(chi2[q] >= G)" else "P(chi2[q] >= G / phi)", test, test$p)
    },
    say_decision(test$p, level)
  )
}

explain_deviance <- function(facts, term, level) {
  assign <- facts$fit$assign[facts$kept]
  position <- if (!is.null(term)) assign[[find_coefficients(facts, term)[[1L]]]]
  if (facts$d == 0L || identical(position, 0L)) {
    stop_user("The deviance test is of predictors, and not of the intercept.")
  }
  test <- deviance_test_of(facts, position)
  label <- bare_names(attr(facts$fit$terms, "term.labels"))[position]
  new_explanation(
    heading(say(if (is.null(term)) "The deviance test" else "The deviance test of {term}",
      term = label
    )),
    say("The deviance $D$ measures misfit, as the residual sum of squares does in a linear model."),
    first_deviance_workings(facts),
    sentences(
      if (is.null(term)) {
        say("The null hypothesis is that the coefficients of all the predictors are 0.")
      } else {
        say("The null hypothesis is that {term} adds nothing to the other terms.", term = label)
      },
      say("That smaller model has the deviance $D_0$. It lacks $q == count$ of the coefficients.",
        count = test$q
      ),
      if (test$law == "F") {
        say("The dispersion $phi$ is estimated from the Pearson residuals, so this is an F test.")
      } else {
        say("Under the null hypothesis, the fall $G$ has about a chi-squared distribution.")
      }
    ),
    deviance_test_workings(test, level),
    test = if (test$q > 0 && is.finite(test$statistic)) {
      new_test_plot(test$law, c(test$q, test[["df"]]), test$statistic, test$p)
    }
  )
}

first_deviance_workings <- function(facts) {
  fit <- facts$fit
  y <- glm_response(model_of(fit), fit$family, numeric())$y
  parts <- fit$family$dev.resids(y, unname(fit$fitted.values), unname(fit$prior.weights))
  values <- list(y_1 = y[[1L]], mu_1 = fit$fitted.values[[1L]], pi_1 = fit$fitted.values[[1L]])
  is_plain <- fit$prior.weights[[1L]] == 1
  formula <- if (is_plain && facts$is_binomial && y[[1L]] %in% 0:1) {
    if (y[[1L]] == 1) "-2 * log(pi_1)" else "-2 * log(1 - pi_1)"
  } else if (is_plain && facts$family$family %in% c("poisson", "quasipoisson")) {
    if (y[[1L]] == 0) "2 * mu_1" else "2 * (y_1 * log(y_1 / mu_1) - (y_1 - mu_1))"
  }
  blocks(
    say(
      "Each row adds a part to it. The first has the response {y} and the fitted value {fitted}.",
      y = y[[1L]], fitted = values$mu_1
    ),
    if (!is.null(formula)) working("d_1", formula, values, parts[[1L]]),
    equation("D", "sum(d_i)", abridged_sum(length(parts), function(i) parts[[i]]), fit$deviance)
  )
}
