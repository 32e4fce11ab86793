# The analysis of variance of one factor, with equal variances or by Welch's test.

explain_one_way <- function(groups, labels, level, untestable = NULL) {
  summaries <- group_summaries(groups)
  opening <- blocks(
    heading(say("One-way analysis of variance of {y} by {g}", y = labels[[1L]], g = labels[[2L]])),
    say_equal_means(), group_table(summaries)
  )
  if (!is.null(untestable)) {
    return(new_explanation(opening, untestable))
  }
  sums <- one_way_sums(summaries)
  df <- c(sums$k - 1, sums$N - sums$k)
  p <- pf(sums[["F"]], df[[1L]], df[[2L]], lower.tail = FALSE)
  new_explanation(
    opening, one_way_squares_workings(summaries, sums),
    say("A mean square is a sum of squares divided by its degrees of freedom."),
    working("MSB", "SSB / (k - 1)", sums, sums$MSB),
    working("MSW", "SSW / (N - k)", sums, sums$MSW),
    say("Under the null hypothesis both estimate the error variance, and their ratio is near 1."),
    working("F", "MSB / MSW", sums, sums[["F"]]),
    p_working("P(F[k - 1, N - k] >= F)", sums, p),
    anova_block(
      list(say("Between groups"), say("Within groups")), df, c(sums$SSB, sums$SSW), sums$SST
    ),
    sentences(say_f_tail(), say_decision(p, level), say_which_differ(sums$k)),
    one_way_effect_workings(sums),
    sentences(say_group_assumptions(is_pooled = TRUE), say_not_cause()),
    test = new_test_plot("F", df, sums[["F"]], p)
  )
}

say_equal_means <- function() {
  sentences(
    say("The null hypothesis is that all the $k$ groups have the same mean."),
    say("The alternative is that at least two of the means differ."),
    say("Group $g$ has the size $n_g$, the mean $y_bar_g$ and the standard deviation $s_g$.")
  )
}

one_way_squares_workings <- function(summaries, sums) {
  blocks(
    sentences(
      say("The mean of all $N == size$ values is $y_bar == all$.", size = sums$N, all = sums$y_bar),
      say("The sum of squares between the groups measures how far their means are from it.")
    ),
    equation(
      "SSB", "sum(n_g * (y_bar_g - y_bar)^2)",
      between_terms(summaries$n, summaries$mean, sums$y_bar), sums$SSB
    ),
    say("The sum of squares within them measures how far the values are from their group's mean."),
    equation("SSW", "sum((n_g - 1) * s2_g)", within_terms(summaries), sums$SSW),
    working("SST", "SSB + SSW", sums, sums$SST)
  )
}

#' @export
lk_explain.lk_oneway_test <- function(x, what = NULL, level = 0.95, ..., language = NULL) {
  check_dots(...)
  check_confidence_level(level)
  match_topic(what, c("overview", "anova", "f_test"))
  state <- test_state(x)
  labels <- bare_names(state$labels)
  if (state$options$var.equal) {
    return(explain_one_way(state$samples, labels, level))
  }
  summaries <- group_summaries(state$samples)
  sums <- one_way_sums(summaries)
  new_explanation(
    heading(say("Welch's analysis of variance of {y} by {g}", y = labels[[1L]], g = labels[[2L]])),
    say_equal_means(), welch_anova_workings(summaries, state$tests, x$p.value),
    sentences(say_f_tail(), say_decision(x$p.value, level), say_which_differ(sums$k)),
    one_way_effect_workings(sums, say("Both use the sums of squares of the unweighted analysis.")),
    sentences(say_group_assumptions(is_pooled = FALSE), say_not_cause()),
    test = new_test_plot("F", x$parameter, x$statistic, x$p.value)
  )
}

welch_anova_workings <- function(summaries, test, p) {
  w <- summaries$n / summaries$sd^2
  k <- length(w)
  centre <- sum(w * summaries$mean) / sum(w)
  values <- list(
    k = k, A = test$spread, B = test$lambda * (k^2 - 1), F = test$statistic, df = test$df[[2L]]
  )
  gaps <- between_terms(w, summaries$mean, centre)
  doubts <- abridged_sum(k, most = most_terms_summed, function(g) {
    formula_of("(1 - w / W)^2 / df", w = w[[g]], W = sum(w), df = summaries$n[[g]] - 1)
  })
  blocks(
    group_table(summaries, list(`w_g == n_g / s2_g` = w)),
    sentences(
      say("The variances may differ, so each mean gets a weight $w_g$ by its precision."),
      say("The weights add up to $W == total$, and give the overall mean $y_bar == mean$.",
        total = sum(w), mean = centre
      )
    ),
    equation("A", "sum(w_g * (y_bar_g - y_bar)^2)", gaps, values$A),
    say("The weights are only estimates. The statistic and its degrees of freedom allow for that."),
    equation("B", "sum((1 - w_g / W)^2 / (n_g - 1))", doubts, values$B),
    working("F", "A / (k - 1) / (1 + 2 * (k - 2) * B / (k^2 - 1))", values, test$statistic),
    working("df", "(k^2 - 1) / (3 * B)", values, values$df),
    p_working("P(F[k - 1, df] >= F)", values, p)
  )
}
