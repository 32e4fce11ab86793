#' @rdname lk_explain
#' @order 2
#' @export
lk_explain.lk_lm <- function(x, what = NULL, term = NULL, newdata = NULL, level = 0.95, ...,
                             alternative = "two.sided", null = 0, row = NULL, vcov = NULL,
                             language = NULL) {
  check_dots(..., .instead = c(data = "newdata", coef = "term", conf.level = "level", mu = "null"))
  check_quoted(alternative)
  hypothesis <- new_hypothesis(null, alternative, level)
  check_quoted(term)
  if (is.data.frame(term)) stop_user("Give the new rows by name: {.code newdata = }.")
  given <- c(
    names(Filter(Negate(is.null), list(newdata = newdata, term = term, row = row, vcov = vcov))),
    hypothesis_arguments(hypothesis)
  )
  what <- match_topic(what %||% implied_topic(given), linear_topics)
  check_topic_arguments(given, what)
  if (x$rank == 0L) stop_user("The model has no coefficients, so there is nothing to explain.")
  facts <- linear_facts(as_lk_lm(x))
  switch(what,
    overview = explain_overview(facts, level),
    equation = explain_equation(facts),
    coefficients = explain_coefficients(facts, term),
    normal_equations = explain_normal_equations(facts),
    r_squared = explain_r_squared(facts),
    variance = explain_variance(facts),
    t_test = explain_t_test(facts, term, hypothesis, vcov),
    f_test = if (is.null(term)) explain_f_test(facts, level) else term_f_test(facts, term, level),
    anova = explain_anova(facts, level),
    vif = explain_vif(facts, term),
    interval = explain_interval(facts, newdata, level),
    leverage = explain_leverage(facts, row),
    cook = explain_cook(facts, row),
    qq = explain_qq(facts),
    robust = if (vcov_request(vcov)$type %in% c("CR1", "CR3")) {
      explain_clusters(facts, term, vcov)
    } else {
      explain_robust(facts, term, vcov %||% "HC3")
    }
  )
}

#' @export
lk_explain.lm <- function(x, what = NULL, ..., language = NULL) {
  fit <- as_lk_lm(x, env = parent.frame())
  if (!identical(is.na(coef(fit)), is.na(coef(x)))) {
    tell_user(c(
      "{.fn lm} and {.fn lk_lm} do not agree on which coefficients can be estimated.",
      i = "This explains the fit of {.fn lk_lm}. See {.code ?`lmkit-differences`}."
    ))
  }
  lk_explain(fit, what, ...)
}

linear_topics <- c(
  "overview", "equation", "coefficients", "normal_equations", "r_squared", "variance", "t_test",
  "f_test", "anova", "vif", "interval", "leverage", "cook", "qq", "robust"
)

# The topics that each argument belongs to. Where none is named, it is the first of them.
argument_topics <- list(
  newdata = "interval", term = c("t_test", "coefficients", "vif", "robust", "f_test"),
  alternative = "t_test", null = "t_test", row = c("cook", "leverage"), vcov = c("robust", "t_test")
)

implied_topic <- function(arguments) {
  unlist(argument_topics[names(argument_topics) %in% arguments], use.names = FALSE)[1L]
}

hypothesis_arguments <- function(hypothesis) {
  c(if (hypothesis$alternative != "two.sided") "alternative", if (hypothesis$null != 0) "null")
}

check_topic_arguments <- function(given, what, topics_of = argument_topics) {
  for (name in given) {
    topics <- topics_of[[name]]
    if (!what %in% topics) {
      stop_user(c(
        "{.arg {name}} has no part in the topic {.val {what}}.",
        i = "It goes with {.val {topics}}."
      ))
    }
  }
}

explain_overview <- function(facts, level) {
  untestable <- say_untestable(facts)
  new_explanation(
    heading(
      say(
        "Least squares fit of {y}: observations $n == rows$, predictors $d == count$",
        y = facts$response, rows = facts$n, count = facts$d
      )
    ),
    fitted_equation(facts, most_coefficients),
    if (facts$d > 0L && facts$sst > 0) r_squared_working(facts),
    if (facts$d > 0L && is.null(untestable)) f_workings(facts, in_full = FALSE),
    untestable %||% t_table(facts),
    sentences(
      if (is.null(untestable)) say_strongest(length(facts$b)),
      say_aliased(facts), say_r_squared(facts),
      if (is.null(untestable)) say_overview_tests(facts, level)
    ),
    hint(say("For one topic in full, set {what} to one of: {topics}.",
      what = "what", topics = as_text(toString(linear_topics[-1L]))
    ))
  )
}

t_table <- function(facts) {
  shown <- strongest_coefficients(facts)
  table <- facts$summary$coefficients[shown, , drop = FALSE]
  table_block(
    list(
      say("Coefficient"), math_text("beta_hat"), math_text("SE"), math_text("t == beta_hat / SE"),
      say("p-value")
    ),
    c(list(code_texts(facts$labels[shown])), asplit(table, 2L))
  )
}

say_overview_tests <- function(facts, level) {
  if (facts$d == 0L) {
    return(NULL)
  }
  alpha <- 1 - level
  if (is_one_way(facts)) {
    return(say_one_way_overview(facts, alpha))
  }
  slopes <- coefficient_numbers(facts) > 0L
  significant <- facts$labels[slopes & is_significant(facts$summary$coefficients[, 4L], alpha)]
  sentences(
    if (is_significant(f_p_value(facts), alpha)) {
      say("At the level {alpha}, the F test finds that not all slopes are 0.", alpha = alpha)
    } else {
      say("At the level {alpha}, the F test cannot rule out that all slopes are 0.", alpha = alpha)
    },
    if (length(significant) %in% 1:8) {
      say("The t test is significant for {names}.", names = significant)
    } else if (length(significant) > 0L) {
      say("The t test is significant for {count} slopes.", count = length(significant))
    },
    if (length(significant) < facts$d) {
      caveat(say("A large p-value does not prove that a slope is 0."))
    },
    say_not_cause()
  )
}
