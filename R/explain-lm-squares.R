# How well a linear fit fits: the sums of squares, R-squared and the error variance.

# A sum of squares over the rows, with its first and last terms where the fit has them. `centre`
# is what is taken from the response: NULL for nothing.
squares_working <- function(facts, symbol, formula, centre, result) {
  formula <- linear_formula(facts, formula)
  if (!facts$has_rows) {
    return(equation(symbol, formula, result))
  }
  fit <- facts$fit
  y <- observed_response(fit) - (fit$offset %||% 0)
  sum <- abridged_sum(length(y), function(i) {
    middle <- centre[min(i, length(centre))]
    values <- list(y_i = y[[i]], y_bar = middle, y_hat_i = middle, w_i = fit$weights[i])
    fill_formula(formula[[2L]], values)
  })
  # The differences need digits of their own, however large the response is.
  spare <- log10(abs(y[[1L]]) / sqrt(result / facts$n))
  digits <- shown_digits + if (is.finite(spare)) min(max(floor(spare), 0), 11) else 0
  if (length(y) <= 3L) {
    digits <- digits_needed(function(digits) evaluate_formula(sum, digits), result)
  }
  equation(symbol, formula, sum, result, digits = c(digits, digits, digits, shown_digits))
}

sse_working <- function(facts) {
  fitted <- if (facts$has_rows) facts$fit$fitted.values - (facts$fit$offset %||% 0)
  squares_working(facts, "SSE", "sum(w_i * (y_i - y_hat_i)^2)", fitted, facts$sse)
}

r_squared_working <- function(facts) {
  working("R2", "1 - SSE / SST", list(SSE = facts$sse, SST = facts$sst), facts$summary$r.squared)
}

say_constant_response <- function() {
  say("The response is constant, so there is nothing to explain and $R2$ is undefined.")
}

say_r_squared <- function(facts) {
  share <- 100 * facts$summary$r.squared
  if (facts$sst == 0) {
    say_constant_response()
  } else if (facts$d == 0L) {
    say("The model has no predictors, so $R2$ is 0.")
  } else if (facts$intercept) {
    say(
      "The model accounts for {share}% of the variation in {y}.", share = share, y = facts$response
    )
  } else {
    sentences(
      say("The model has no intercept, so $R2$ measures variation about 0, not about the mean."),
      say("It cannot be compared with that of a model with an intercept.")
    )
  }
}

explain_r_squared <- function(facts) {
  total <- if (facts$intercept) "sum(w_i * (y_i - y_bar)^2)" else "sum(w_i * y_i^2)"
  mean <- if (facts$intercept) utils::tail(column_means_of(facts), 1L)
  is_defined <- facts$sst > 0 && facts$d > 0L
  new_explanation(
    heading(say("The coefficient of determination")),
    sentences(
      say("The total sum of squares measures how much the response varies."),
      say_weights(facts), say_offset(facts)
    ),
    squares_working(facts, "SST", total, mean, facts$sst),
    say("The residual sum of squares is the variation that the model leaves unexplained."),
    sse_working(facts),
    if (is_defined) r_squared_working(facts),
    say_r_squared(facts),
    if (is_defined && facts$df > 0) {
      values <- list(R2 = facts$summary$r.squared, n = facts$n, d = facts$d)
      adjusted_workings(values, facts$summary$adj.r.squared, facts$intercept)
    }
  )
}

# `values` are `R2`, `n` and `d`.
adjusted_workings <- function(values, adjusted, intercept = TRUE) {
  formula <- sized_formula("1 - (1 - R2) * (total / df)", intercept)
  blocks(
    sentences(
      say("Adding a predictor never lowers $R2$, even if the predictor is pure noise."),
      say("The adjusted $R2$ allows for the number of predictors, $d$:")
    ),
    working("R2_adj", formula, values, adjusted),
    sentences(
      say("Among models for the same response and rows, a larger adjusted $R2$ is better."),
      caveat(say("A high value does not show that the model is right: look at the residuals too."))
    )
  )
}

explain_variance <- function(facts) {
  title <- heading(say("The error variance"))
  if (facts$df == 0) {
    return(new_explanation(title, say_untestable(facts)))
  }
  values <- list(SSE = facts$sse, n = facts$n, d = facts$d)
  new_explanation(
    title,
    sentences(
      say("The variance $sigma^2$ of the error term is estimated from the residuals."),
      say_weights(facts), say_offset(facts)
    ),
    sse_working(facts),
    say(
      "Each coefficient uses up one degree of freedom, which leaves {df} of the {n}.",
      df = facts$df, n = facts$n
    ),
    working("s2", linear_formula(facts, "SSE / df"), values, facts$s^2),
    working("s", "sqrt(s2)", list(s2 = facts$s^2), facts$s),
    sentences(
      say(
        "The residual standard error that {summary} prints is $s$, not $s2$.",
        summary = "summary()"
      ),
      if (facts$weighted) {
        say("It is the typical size of the error of an observation with weight 1.")
      } else {
        say("It is the typical size of an error, in the units of {y}.", y = facts$response)
      }
    )
  )
}
