# The F test of one model against a larger one that holds it.

explain_nested_models <- function(table, level) {
  is_whole <- isTRUE(all(table$Df[-1L] == -diff(table$Res.Df))) && is.na(table$Df[1L])
  steps <- which(is.finite(table[["F"]]))
  if (!is_whole || length(steps) == 0L) stop_no_f_table()
  formulas <- model_formulas(table)
  largest <- which.min(table$Res.Df)
  tests <- lapply(steps, function(k) {
    models <- if (table$Df[[k]] > 0) k - 1:0 else k - 0:1
    test <- nested_test(table$RSS[models], table$Res.Df[models], table$Res.Df[[largest]])
    test$s2 <- table$RSS[[largest]] / test$df
    # anova() may have been given the error variance, as `scale`.
    used <- table$`Sum of Sq`[[k]] / table$Df[[k]] / table[["F"]][[k]]
    if (isTRUE(abs(used / test$s2 - 1) > 1e-8)) test$s2 <- used
    c(test, list(F = table[["F"]][[k]], models = formulas[models]))
  })
  new_explanation(
    heading(say("The F test of nested models")),
    lapply(tests, function(test) {
      blocks(
        say("The smaller model is {small}, and the larger {big}.",
          small = test$models[[1L]], big = test$models[[2L]]
        ),
        nested_workings(test, level, say("The error variance $s2$ is that of the whole table."))
      )
    }),
    sentences(
      caveat(say("The larger model must contain the smaller, and be fitted to the same rows.")),
      say_assumptions(list(weighted = FALSE)), say_not_cause()
    ),
    test = nested_plot(tests[[length(tests)]])
  )
}

model_formulas <- function(table) {
  text <- paste0("\n", attr(table, "heading"), collapse = "")
  formulas <- trimws(gsub("\\s+", " ", strsplit(text, "\nModel +[0-9]+: ")[[1L]][-1L]))
  if (length(formulas) == nrow(table)) formulas else row.names(table)
}

# `sse` and `df` are of the smaller and the larger model, and `error_df` of the error variance.
nested_test <- function(sse, df, error_df) {
  list(
    SSE_0 = sse[[1L]], SSE_1 = sse[[2L]], df_0 = df[[1L]], df_1 = df[[2L]],
    q = df[[1L]] - df[[2L]], df = error_df
  )
}

nested_p_value <- function(test) pf(test[["F"]], test$q, test$df, lower.tail = FALSE)

nested_plot <- function(test) {
  new_test_plot("F", c(test$q, test$df), test[["F"]], nested_p_value(test))
}

# `other_variance` says where the error variance comes from, if not from the larger model.
nested_workings <- function(test, level, other_variance) {
  is_own <- test$df == test$df_1 && abs(test$s2 * test$df_1 / test$SSE_1 - 1) < 1e-8
  p <- nested_p_value(test)
  blocks(
    sentences(
      say("The null hypothesis is that the larger model's $q$ further coefficients are all 0."),
      say("The smaller model has the residual sum of squares $SSE_0$, and the larger $SSE_1$."),
      say("Their residual degrees of freedom are $df_0$ and $df_1$.")
    ),
    working("q", "df_0 - df_1", test, test$q),
    if (is_own) working("s2", "SSE_1 / df_1", test, test$s2),
    if (!is_own) blocks(other_variance, equation("s2", test$s2), equation("df", test$df)),
    sentences(
      say("Even a useless coefficient lowers the residual sum of squares, on average by $s2$."),
      say("The test asks whether the fall per coefficient is larger than that.")
    ),
    working("F", "(SSE_0 - SSE_1) / q / s2", test, test[["F"]]),
    p_working(if (is_own) "P(F[q, df_1] >= F)" else "P(F[q, df] >= F)", test, p),
    sentences(
      say_f_tail(), say_decision(p, level),
      if (test$q == 1 && is_own) {
        say("With one further coefficient this is its t test over again: $F == t^2$.")
      }
    ),
    if (is_own) {
      blocks(
        say("The effect size is the share that the larger model explains of what the other left."),
        working("eta_p^2", "(SSE_0 - SSE_1) / SSE_0", test, max(1 - test$SSE_1 / test$SSE_0, 0))
      )
    }
  )
}

# As in a table of type II, the interactions of the terms are in neither model.
term_f_test <- function(facts, term, level) {
  labels <- attr(facts$fit$terms, "term.labels")
  tested <- find_terms(term, labels)
  names <- bare_names(labels[tested])
  title <- heading(say("The F test of {name}", name = names))
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(title, say_untestable(facts)))
  }
  left_out <- setdiff(unlist(containing_terms(facts$fit$terms)[tested]), tested)
  assign <- facts$fit$assign
  fits <- cpp_single_term_fits(
    fit_state(facts$fit)$triangle, facts$intercept, which(!assign %in% c(0L, left_out)),
    list(which(assign %in% tested)), adding = FALSE
  )
  test <- nested_test(fits[2L, 2:1]^2, facts$n - fits[1L, 2:1], facts$df)
  if (test$q == 0) stop_user("{.var {names}} follows from the other terms, so it has no F test.")
  test$s2 <- facts$s^2
  test[["F"]] <- max(test$SSE_0 - test$SSE_1, 0) / test$q / test$s2
  new_explanation(
    title,
    sentences(
      say("The smaller model lacks {name}, and the larger has it.", name = names),
      if (length(left_out) > 0L) {
        say("Both leave out {terms}, which cannot stand without it.",
          terms = bare_names(labels[left_out])
        )
      }
    ),
    nested_workings(test, level, say("The error variance $s2$ is that of the full model.")),
    sentences(say_assumptions(facts), say_not_cause()),
    test = nested_plot(test)
  )
}

stop_no_f_table <- function() {
  stop_user(c(
    "This table has no F test of least squares fits to explain.",
    i = "Give the whole result of {.code anova(fit)} or {.code anova(small, big)}.",
    i = "For one term, write {.code lk_explain(fit, \"f_test\", term = )}."
  ))
}
