# The tests and variance inflation factors of a linear fit.

explain_t_test <- function(facts, term, hypothesis, vcov = NULL) {
  j <- tested_coefficient(facts, term)
  title <- say("The t test of {name}", name = facts$labels[[j]])
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(heading(title), say_untestable(facts)))
  }
  test <- list(estimate = facts$b[[j]], SE = facts$summary$coefficients[j, 2L], df = facts$df)
  df_working <- working("df", facts$df_formula, facts[c("n", "d")], facts$df)
  if (is.null(vcov)) {
    before <- blocks(standard_error_workings(facts, j, test$SE), say_sizes(facts))
    after <- sentences(say_assumptions(facts), say_not_cause())
    return(t_test_explanation(title, test, hypothesis, before, df_working, after))
  }
  covariance <- chosen_covariance(facts$fit, vcov)
  test$SE <- covariance$standard_errors[[j]]
  test$df <- covariance$df %||% facts$df
  check_standard_error(test$SE, facts$labels[[j]])
  if (test$df != facts$df) {
    df_working <- say("The clusters, less one, give $df == count$.", count = test$df)
  }
  before <- sentences(
    say("The covariance that was asked for gives $SE == value$.", value = test$SE),
    say_sizes(facts)
  )
  t_test_explanation(title, test, hypothesis, before, df_working, say_not_cause())
}

tested_coefficient <- function(facts, term) {
  j <- if (is.null(term)) first_predictor(facts) else find_coefficients(facts, term)
  if (length(j) > 1L) {
    labels <- facts$labels[j]
    stop_user(c(
      "{.var {term}} has several coefficients, and a t test is about one.",
      i = "Choose among {.val {labels}}, or test the term with {.code drop1(fit, test = \"F\")}."
    ))
  }
  j
}

check_standard_error <- function(se, name) {
  if (!isTRUE(se > 0 && se < Inf)) {
    stop_user("{.var {name}} has the standard error {se}, so it cannot be tested.")
  }
}

standard_error_workings <- function(facts, j, se) {
  values <- list(s = facts$s, c_jj = facts$summary$cov.unscaled[j, j])
  values$S_xx <- sum(facts$centred[, j]^2)
  values$VIF <- values$c_jj * values$S_xx
  blocks(
    say(
      "Take the residual standard error $s$, and the diagonal element $c_jj$ of {inverse}:",
      inverse = linear_formula(facts, "(t(X) %*% W %*% X)^-1")
    ),
    working("SE", "s * sqrt(c_jj)", values, se),
    if (facts$intercept && j > 1L && facts$d > 1L) {
      blocks(
        say(
          "The same follows from the predictor's own variation {sum}, but only with its VIF:",
          sum = linear_formula(facts, "S_xx == sum(w_i * (x_i - x_bar)^2)")
        ),
        working("SE", "s * sqrt(VIF / S_xx)", values, se)
      )
    }
  )
}

say_assumptions <- function(facts) {
  caveat(if (facts$weighted) {
    say("This assumes independent, normal errors whose variances are inverse to the weights.")
  } else {
    say("This assumes independent, normal errors with a constant variance.")
  })
}

f_p_value <- function(facts) {
  pf(facts$summary$fstatistic[[1L]], facts$d, facts$df, lower.tail = FALSE)
}

f_workings <- function(facts, in_full) {
  values <- list(
    SST = facts$sst, SSE = facts$sse, SSR = facts$ssr, d = facts$d, s2 = facts$s^2, n = facts$n,
    df = facts$df, F = facts$summary$fstatistic[[1L]]
  )
  blocks(
    if (in_full) working("SSR", "SST - SSE", values, facts$ssr),
    if (in_full) working("s2", linear_formula(facts, "SSE / df"), values, values$s2),
    working(
      "F", if (in_full) "SSR / (d * s2)" else "(SST - SSE) / (d * s2)", values, values[["F"]]
    ),
    p_working(linear_formula(facts, "P(F[d, df] >= F)"), values, f_p_value(facts))
  )
}

explain_f_test <- function(facts, level) {
  if (facts$d == 0L) stop_user("The model has no predictors, so it has no F test.")
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(heading(say("The F test of the whole model")), say_untestable(facts)))
  }
  opening <- sentences(
    say_f_idea(),
    if (!facts$intercept) say("The model has no intercept, so variation is measured about 0."),
    say_offset(facts)
  )
  f_test_explanation(
    facts, facts$summary$fstatistic[[1L]], level, opening, f_workings(facts, in_full = TRUE)
  )
}

say_f_idea <- function() {
  sentences(
    say("The test compares the explained variation $SSR$ per predictor with the error variance."),
    say("$SSR$ is the total sum of squares $SST$ less the residual sum of squares $SSE$.")
  )
}

# `facts` needs only `n`, `d`, `df` and `weighted`. The `workings` end with the p-value.
f_test_explanation <- function(facts, statistic, level, opening, workings) {
  p <- pf(statistic, facts$d, facts$df, lower.tail = FALSE)
  new_explanation(
    heading(say("The F test of the whole model")),
    sentences(
      say("The null hypothesis is that $beta_j == 0$ for every predictor."),
      say("The alternative is that at least one of them is not 0."),
      opening, say_sizes(facts)
    ),
    workings,
    sentences(
      say("The p-value is the chance of an $F$ at least this large under the null hypothesis."),
      say_decision(p, level),
      if (facts$d == 1L) {
        say("With one predictor this is its t test over again: $F == t^2$.")
      } else {
        say("The test does not say which of the predictors matter.")
      }
    ),
    sentences(say_assumptions(facts), say_not_cause()),
    test = new_test_plot("F", c(facts$d, facts$df), statistic, p)
  )
}

explain_vif <- function(facts, term) {
  fit <- facts$fit
  values <- plain_vif(lk_vif(fit))
  labels <- bare_names(attr(fit$terms, "term.labels"))
  term <- term %||% labels[[1L]]
  k <- if (rlang::is_string(term)) match(bare_names(term), labels) else NA
  if (is.na(k)) k <- fit$assign[facts$kept][[find_coefficients(facts, term)[[1L]]]]
  if (k == 0L) stop_user("The intercept has no variance inflation factor.")
  vif <- if (is.matrix(values)) values[k, 1:2] else c(values[[k]], 1)
  columns <- vif_columns(fit)
  new_explanation(
    heading(say("The variance inflation factor of {name}", name = labels[[k]])),
    if (is.infinite(vif[[1L]])) {
      say("This term follows exactly from the others, so its VIF is infinite.")
    } else if (vif[[2L]] == 1) {
      vif_workings(labels[[k]], vif[[1L]], length(labels))
    } else {
      gvif_workings(columns, k, vif[[1L]], vif[[2L]])
    },
    sentences(
      if (!columns$intercept) say("The model has no intercept, so variation is measured about 0."),
      say_vif_band(vif[[1L]]^(1 / vif[[2L]]))
    )
  )
}

say_vif_band <- function(vif) {
  sentences(
    say(
      "By the usual rule of thumb (5 is moderate, 10 severe), the collinearity is {band}.",
      band = as_text(vif_bands(signif(vif, 12L)))
    ),
    caveat(say("Collinearity makes single coefficients uncertain, but does not bias them."))
  )
}

vif_workings <- function(name, vif, terms) {
  blocks(
    if (terms == 1L) {
      say("There are no other predictors to explain {name} with, so $R2_j == 0$.", name = name)
    } else {
      say(
        "Regress {name} on the other predictors, and call the $R2$ of that fit $R2_j$.",
        name = name
      )
    },
    working("VIF", "1 / (1 - R2_j)", list(R2_j = 1 - 1 / vif), vif),
    say_vif_meaning(vif)
  )
}

say_vif_meaning <- function(vif) {
  sentences(
    say(
      "The coefficient's variance is {vif} times what it would be with uncorrelated predictors.",
      vif = vif
    ),
    say("For its standard error the factor is $sqrt(VIF) == root$.", root = sqrt(vif))
  )
}

gvif_workings <- function(columns, term, gvif, df) {
  assign <- columns$assign[columns$basis$kept]
  correlation <- crossprod(unit_columns(columns$basis$r[assign > 0L, assign > 0L, drop = FALSE]))
  own <- assign[assign > 0L] == term
  part <- function(kept) det(correlation[kept, kept, drop = FALSE])
  values <- list(D_1 = part(own), D_2 = part(!own), D = part(TRUE), GVIF = gvif, k = df)
  blocks(
    sentences(
      say("The term has $k == columns$ columns, so it gets the generalised VIF.", columns = df),
      say("That takes the determinants of three correlation matrices."),
      say("$D_1$ is of the term's columns, $D_2$ of the other predictors, and $D$ of all together.")
    ),
    working("GVIF", "D_1 * D_2 / D", values, gvif),
    say("On the scale of a single column, that is:"),
    working("VIF", "GVIF^(1 / k)", values, gvif^(1 / df))
  )
}
