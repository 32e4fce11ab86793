# The t test of one coefficient, whichever fit or given numbers it comes from, and its interval.

new_hypothesis <- function(null, alternative, level) {
  check_confidence_level(level)
  check_number(null, min = -1e150, max = 1e150)
  alternative <- match_choice(alternative, c("two.sided", "less", "greater"))
  list(null = as.vector(null), alternative = alternative, level = level)
}

say_hypotheses <- function(hypothesis) {
  relation <- c(two.sided = "!=", less = "<", greater = ">")[[hypothesis$alternative]]
  sentences(
    say(
      "The null hypothesis is $beta_j == null$, with the other terms kept in the model.",
      null = hypothesis$null
    ),
    say("The alternative is {claim}.", claim = call(relation, quote(beta_j), hypothesis$null))
  )
}

# `test` has the `df`, and the `estimate` and its `SE` or else `t`. `before` and `df_working` are
# the blocks that lead to those, and `after` those that end the explanation.
t_test_explanation <- function(title, test, hypothesis, before, df_working, after) {
  test$t <- test[["t"]] %||% ((test$estimate - hypothesis$null) / test$SE)
  p <- t_p_values(test$t, test$df, hypothesis$alternative)
  has_estimate <- !is.null(test$estimate)
  new_explanation(
    heading(title), say_hypotheses(hypothesis), before,
    if (has_estimate) t_working(test, hypothesis$null) else equation("t", test$t),
    df_working,
    t_p_working(test$t, test$df, hypothesis$alternative),
    sentences(say_t_tail(hypothesis$alternative), say_decision(p, hypothesis$level)),
    if (has_estimate) t_interval_workings(test, hypothesis),
    after,
    test = new_test_plot("t", test$df, test$t, p, hypothesis$alternative)
  )
}

t_working <- function(test, null) {
  values <- list(beta_hat_j = test$estimate, SE = test$SE)
  blocks(
    say("The test statistic counts how many standard errors the estimate is from {null}.",
      null = null
    ),
    working(
      "t", if (null == 0) "beta_hat_j / SE" else formula_of("(beta_hat_j - b) / SE", b = null),
      values, test$t
    )
  )
}

t_p_working <- function(t, df, alternative) {
  tail <- switch(alternative,
    two.sided = "2 * P(T[df] >= abs(t))", less = "P(T[df] <= t)", greater = "P(T[df] >= t)"
  )
  p_working(tail, list(df = df, t = t), t_p_values(t, df, alternative))
}

say_t_tail <- function(alternative) {
  say(switch(alternative,
    two.sided =
      "The p-value is the chance of a $t$ at least this far from 0 under the null hypothesis.",
    less = "The p-value is the chance of a $t$ at least this small under the null hypothesis.",
    greater = "The p-value is the chance of a $t$ at least this large under the null hypothesis."
  ))
}

t_interval_workings <- function(test, hypothesis, symbol = "beta_hat_j") {
  level <- hypothesis$level
  values <- setNames(list(test$estimate, test$SE), c(symbol, "SE"))
  if (hypothesis$alternative == "two.sided") {
    values$t_crit <- t_quantile(test, level)
    bounds <- bounds_workings(symbol, "t_crit * SE", values)
    return(blocks(say_t_quantile(test, level), bounds))
  }
  values$t_crit <- qt(level, test$df)
  is_lower <- hypothesis$alternative == "greater"
  margin <- values$t_crit * test$SE
  blocks(
    say(
      "The one-sided {percent}% bound uses the {q} quantile $t_crit$ of the t distribution.",
      percent = number_text(100 * level, 10L), q = number_text(level, 10L)
    ),
    working(
      call("(", if (is_lower) tr("lower") else tr("upper")),
      paste(symbol, if (is_lower) "-" else "+", "t_crit * SE"), values,
      test$estimate + if (is_lower) -margin else margin, interval_digits(test$estimate, margin)
    )
  )
}

t_quantile <- function(facts, level) qt((1 - level) / 2, facts$df, lower.tail = FALSE)

say_t_quantile <- function(facts, level) {
  say(
    "The {percent}% confidence interval uses the {q} quantile $t_crit$ of the t distribution.",
    percent = as_text(format_number(100 * level, 10L)),
    q = as_text(format_number((1 + level) / 2, 10L))
  )
}

# The interval `centre` plus or minus `margin`, with digits enough to tell its ends apart.
bounds_workings <- function(centre, margin, values) {
  middle <- unname(values[[centre]])
  half <- unname(eval(str2lang(margin), values, baseenv()))
  name <- call("(", tr("margin"))
  blocks(
    working(name, margin, values, half),
    equation(
      call("+/-", as.name(centre), name), call("+/-", middle, half),
      call("interval", middle - half, middle + half),
      digits = c(shown_digits, shown_digits, interval_digits(middle, half))
    )
  )
}

interval_digits <- function(middle, half) {
  spare <- floor(log10(abs(middle) / half)) - 1
  shown_digits + if (is.finite(spare)) min(max(spare, 0), 11) else 0
}
