#' @rdname lk_explain
#' @order 2
#' @export
lk_explain.lk_lm <- function(x, what = NULL, term = NULL, newdata = NULL, level = 0.95, ...,
                             language = NULL) {
  check_dots(..., .instead = c(data = "newdata", coef = "term", conf.level = "level"))
  check_confidence_level(level)
  check_quoted(term)
  if (is.data.frame(term)) stop_user("Give the new rows by name: {.code newdata = }.")
  given <- c(if (!is.null(term)) "term", if (!is.null(newdata)) "newdata")
  what <- match_topic(what %||% implied_topic(given), linear_topics)
  check_topic_argument(term, what, c("t_test", "coefficients", "vif"))
  check_topic_argument(newdata, what, "interval")
  if (x$rank == 0L) stop_user("The model has no coefficients, so there is nothing to explain.")
  facts <- linear_facts(as_lk_lm(x))
  switch(what,
    overview = explain_overview(facts, level),
    equation = explain_equation(facts),
    coefficients = explain_coefficients(facts, term),
    normal_equations = explain_normal_equations(facts),
    r_squared = explain_r_squared(facts),
    variance = explain_variance(facts),
    t_test = explain_t_test(facts, term, level),
    f_test = explain_f_test(facts, level),
    vif = explain_vif(facts, term),
    interval = explain_interval(facts, newdata, level)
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
  "f_test", "vif", "interval"
)

implied_topic <- function(arguments) {
  if ("newdata" %in% arguments) "interval" else if ("term" %in% arguments) "t_test"
}

check_topic_argument <- function(value, what, topics, name = deparse(substitute(value))) {
  if (!is.null(value) && !what %in% topics) {
    stop_user(c(
      "{.arg {name}} has no part in the topic {.val {what}}.",
      i = "It goes with {.val {topics}}."
    ))
  }
}

# The numbers that the topics share, all from the fit and its factor. `b`, `labels` and the columns
# of `root` are those of the coefficients that could be estimated; crossprod(root) is X'WX, and its
# last column is the response. `df_formula` is how the residual degrees of freedom are written.
linear_facts <- function(fit) {
  state <- fit_state(fit)
  summary <- summary(fit)
  kept <- state$basis$kept
  sums <- state_sums(state)
  columns <- c(kept, ncol(state$factor$r))
  shifted <- state$factor$r[, columns, drop = FALSE]
  root <- cpp_unshifted(state$factor)[, columns, drop = FALSE]
  check_squares_in_range(root, summary$cov.unscaled)
  list(
    fit = fit, summary = summary, kept = kept, b = unname(fit$coefficients[kept]),
    labels = bare_names(state$names[kept]), aliased = bare_names(state$names[state$basis$aliased]),
    response = bare_names(deparse1(fit$terms[[2L]])), intercept = state$intercept, root = root,
    centred = if (state$intercept) shifted[-1L, , drop = FALSE] else shifted,
    n = state$factor$rows, d = length(kept) - state$intercept, df = fit$df.residual,
    df_formula = str2lang(if (state$intercept) "n - d - 1" else "n - d"),
    sse = sums$residual, ssr = sums$model, sst = sums$model + sums$residual, s = summary$sigma,
    exact = state$solutions[[1L]]$exact, has_rows = has_rows(fit),
    weighted = state$blueprint$weighted, has_offset = state$blueprint$has_offset
  )
}

# The fit itself works from norms, but the textbook's formulas need their squares.
check_squares_in_range <- function(root, inverse) {
  sizes <- colSums(abs(root))
  if (any(sizes > 1e140 | (sizes > 0 & sizes < 1e-140)) || !all(is.finite(inverse))) {
    stop_user(c(
      "The data are too large or too small to compute with.",
      i = "Measure the variables in other units."
    ))
  }
}

bare_names <- function(names) gsub("`", "", check_encoding(names), fixed = TRUE)

# A formula in which `df` is written out and, in a weighted fit, `w_i` or `W` is kept.
linear_formula <- function(facts, formula) {
  if (!facts$weighted) formula <- gsub("w_i \\* |W %\\*% ", "", formula)
  formula_of(formula, df = facts$df_formula)
}

# The subscript of each coefficient: 0 for the intercept.
coefficient_numbers <- function(facts) seq_along(facts$b) - facts$intercept

# The positions in `facts$b` of the coefficient, or of the term's coefficients, that `term` names.
find_coefficients <- function(facts, term) {
  if (!rlang::is_string(term)) stop_user("{.arg term} must be one name, in quotes.")
  terms <- bare_names(attr(facts$fit$terms, "term.labels"))
  squeeze <- function(names) gsub("[ `]", "", names)
  find <- function(names) {
    if (term %in% names) which(names == term) else which(squeeze(names) == squeeze(term))
  }
  found <- find(facts$labels)
  if (length(found) == 0L && facts$intercept && tolower(term) == "intercept") found <- 1L
  if (length(found) == 0L) found <- which(facts$fit$assign[facts$kept] %in% find(terms))
  if (length(found) > 0L) {
    return(found)
  }
  if (length(find(facts$aliased)) > 0L) {
    stop_user("{.var {term}} follows from the other columns, so it has no coefficient to explain.")
  }
  known <- facts$labels
  stop_user(c("There is no coefficient {.val {term}}.", i = "There are {.val {known}}."))
}

first_predictor <- function(facts) min(1L + facts$intercept, length(facts$b))

explain_overview <- function(facts, level) {
  most <- 8L
  shown <- seq_len(min(length(facts$b), most))
  untestable <- say_untestable(facts)
  new_explanation(
    heading(
      say(
        "Least squares fit of {y}: observations $n == rows$, slopes $d == slopes$",
        y = facts$response, rows = facts$n, slopes = facts$d
      )
    ),
    fitted_equation(facts, most),
    if (facts$d > 0L && facts$sst > 0) r_squared_working(facts),
    if (facts$d > 0L && is.null(untestable)) f_workings(facts, in_full = FALSE),
    untestable %||% t_table(facts, shown),
    sentences(
      say_shown(most, length(facts$b)), say_aliased(facts), say_r_squared(facts),
      if (is.null(untestable)) say_overview_tests(facts, level)
    ),
    say("For one topic in full, set {what} to one of: {topics}.",
      what = "what", topics = as_text(toString(linear_topics[-1L]))
    )
  )
}

t_table <- function(facts, shown) {
  table <- facts$summary$coefficients[shown, , drop = FALSE]
  table_block(
    list(
      say("Coefficient"), math_text("b"), math_text("SE"), math_text("t == b / SE"), say("p-value")
    ),
    c(list(code_texts(facts$labels[shown])), asplit(table, 2L))
  )
}

say_overview_tests <- function(facts, level) {
  if (facts$d == 0L) {
    return(NULL)
  }
  alpha <- 1 - level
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
    },
    say("A large p-value does not prove that a slope is 0, and association is not cause.")
  )
}

say_aliased <- function(facts) {
  if (length(facts$aliased) > 0L) {
    say(
      "These follow from the other columns, so they get no coefficient: {names}.",
      names = c(utils::head(facts$aliased, 10L), if (length(facts$aliased) > 10L) "...")
    )
  }
}

say_untestable <- function(facts) {
  if (facts$df == 0) {
    say("With as many coefficients as observations, the error variance cannot be estimated.")
  } else if (facts$exact) {
    say("The fit is exact: the residuals are 0, so there is no variation to test against.")
  }
}

say_sizes <- function(facts) {
  say(
    "The number of observations is $n == rows$, and that of slopes $d == slopes$.",
    rows = facts$n, slopes = facts$d
  )
}

say_weights <- function(facts) {
  if (facts$weighted) say("Each observation counts with its weight $w_i$, in the means too.")
}

say_offset <- function(facts) {
  if (facts$has_offset) say("Here $y$ is the response less the offset, which is known in advance.")
}
