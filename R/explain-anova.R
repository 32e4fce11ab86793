#' @rdname lk_explain
#' @order 4
#' @section An analysis of variance:
#' | Result | Shows |
#' |---|---|
#' | [lk_aov()] or [aov()], one factor | The means, the sums of squares between and within, and F |
#' | The same, two factors | The cell means and each F test. `plot()` is the interaction plot |
#' | The same, any other model | What each term adds to those before it |
#' | `anova(fit)`, of any `type` | The F test of each term |
#' | `anova(small, big)` | The F test of nested models |
#'
#' A fit from `lk_aov()` also has the topics of a linear fit, and a `term` alone gets its F test.
#' @export
lk_explain.lk_aov <- function(x, what = NULL, term = NULL, ..., language = NULL) {
  check_quoted(term)
  coefficients <- setdiff(names(x$coefficients), attr(x$terms, "term.labels"))
  is_coefficient <- rlang::is_string(term) && term %in% coefficients
  if (all(...names() == "level") && !is_coefficient) {
    what <- what %||% if (is.null(term)) "anova" else "f_test"
  }
  lk_explain(as_lk_lm(x, env = parent.frame()), what, term, ...)
}

#' @export
lk_explain.aov <- lk_explain.lk_aov

explain_anova <- function(facts, level) {
  if (facts$d == 0L) stop_user("The model has no predictors, so it has no F test.")
  layout <- factorial_layout(facts)
  if (length(layout$factors) == 1L) {
    groups <- split.default(layout$y, layout$factors[[1L]])
    return(explain_one_way(groups, layout$labels, level, say_untestable(facts)))
  }
  if (length(layout$factors) == 2L) {
    return(explain_two_way(facts, layout, level))
  }
  opening <- blocks(
    heading(say("The analysis of variance of {y}", y = facts$response)),
    sentences(
      if (!facts$intercept) say("The model has no intercept, so variation is measured about 0."),
      say_weights(facts), say_offset(facts), say_covariates(facts$fit)
    )
  )
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(drop_empty(opening), say_untestable(facts)))
  }
  table <- anova(facts$fit)
  new_explanation(
    drop_empty(opening), sequential_workings(table), table_tests(table, level, facts$sst),
    sentences(say_assumptions(facts), say_not_cause()),
    test = last_term_plot(table)
  )
}

say_covariates <- function(fit) {
  labels <- attr(fit$terms, "term.labels")[attr(fit$terms, "order") == 1L]
  numeric <- setdiff(bare_names(labels), bare_names(as.character(names(fit$contrasts))))
  if (length(numeric) > 0L) {
    say("These are numeric, so they get slopes and make no groups: {names}.",
      names = c(utils::head(numeric, 10L), if (length(numeric) > 10L) "...")
    )
  }
}

# The response `y`, the `factors` and the `labels` of all, if plain means describe the model and
# each factor has a term of its own. Otherwise NULL.
factorial_layout <- function(facts) {
  if (!facts$has_rows || !facts$intercept || facts$weighted || facts$has_offset) {
    return(NULL)
  }
  model <- model_of(facts$fit)
  members <- term_members(model$terms)
  names <- names(model$frame)[unique(unlist(members))]
  if (!all(names %in% names(model$contrasts)) || sum(lengths(members) == 1L) < length(names)) {
    return(NULL)
  }
  factors <- Map(as_categories, .subset(model$frame, names), names)
  # A nested factor, or one with too few contrasts, has fewer columns than that.
  columns <- tabulate(facts$fit$assign[facts$kept], length(names))
  if (all(columns == vapply(factors, nlevels, 0L) - 1L)) {
    y <- as.double(frame_response(model$frame))
    list(y = y, factors = factors, labels = c(facts$response, bare_names(names)))
  }
}

is_one_way <- function(facts) {
  terms <- facts$fit$terms
  facts$intercept && identical(attr(terms, "order"), 1L) && length(facts$fit$contrasts) == 1L
}

# For the overview of a linear fit, whose coefficients are then no slopes.
say_one_way_overview <- function(facts, alpha) {
  sentences(
    if (is_significant(f_p_value(facts), alpha)) {
      say("At the level {alpha}, the F test finds that the groups' means differ.", alpha = alpha)
    } else {
      say("At the level {alpha}, the F test does not show that the means differ.", alpha = alpha)
    },
    say("The t tests compare groups without a correction for their number."),
    hint(say("The topic {topic} works from the means.", topic = "\"anova\"")), say_not_cause()
  )
}
