#' @rdname lk_explain
#' @order 4
#' @section A remedy:
#' | Result | `what` | Shows |
#' |---|---|---|
#' | [lk_lad()], [lk_gls()] | `"method"` | What is minimised, and the fit beside least squares |
#' | | `"t_test"` | The t test and confidence interval of the coefficient `term` |
#' | [lk_boxcox()] | `"power"` | How the likelihood chooses the power and its interval |
#' @export
lk_explain.lk_lad <- function(x, what = NULL, term = NULL, level = 0.95, ...,
                              alternative = "two.sided", null = 0, language = NULL) {
  check_dots(..., .instead = c(coef = "term", conf.level = "level", mu = "null"))
  check_quoted(term)
  hypothesis <- new_hypothesis(null, alternative, level)
  given <- c(if (!is.null(term)) "term", hypothesis_arguments(hypothesis))
  what <- match_topic(what %||% implied_topic(given), c("method", "t_test"))
  check_topic_arguments(given, what)
  facts <- remedy_facts(x)
  if (what == "t_test") {
    return(explain_remedy_test(facts, term, hypothesis))
  }
  plain <- fit_model(model_of(x))
  if (inherits(x, "lk_lad")) explain_lad(facts, plain) else explain_gls(facts, plain)
}

#' @rdname lk_explain
#' @order 4
#' @export
lk_explain.lk_gls <- lk_explain.lk_lad

# Those of linear_facts() that do not rest on least squares.
remedy_facts <- function(fit) {
  state <- fit_state(fit)
  kept <- state$basis$kept
  list(
    fit = fit, kept = kept, b = unname(fit$coefficients[kept]),
    labels = bare_names(state$names[kept]), aliased = bare_names(state$names[state$basis$aliased]),
    response = bare_names(deparse1(fit$terms[[2L]])), intercept = state$intercept, n = nobs(fit),
    d = length(kept) - state$intercept, df = fit$df.residual,
    weighted = state$blueprint$weighted, has_offset = state$blueprint$has_offset
  )
}

explain_remedy_test <- function(facts, term, hypothesis) {
  j <- tested_coefficient(facts, term)
  se <- remedy_covariance(facts$fit, NULL)$standard_errors[[j]]
  check_standard_error(se, facts$labels[[j]])
  before <- sentences(
    if (inherits(facts$fit, "lk_lad")) {
      say("How densely the errors lie near 0 gives, approximately, $SE == value$.", value = se)
    } else {
      say("The diagonal of $s2 * (t(X) %*% V^-1 %*% X)^-1$ gives $SE == value$.", value = se)
    },
    say_sizes(facts)
  )
  t_test_explanation(
    say("The t test of {name}", name = facts$labels[[j]]),
    list(estimate = facts$b[[j]], SE = se, df = facts$df), hypothesis, before,
    working("df", sized_formula("df", facts$intercept), facts[c("n", "d")], facts$df),
    sentences(say_parameter_known(facts$fit), say_not_cause())
  )
}

say_parameter_known <- function(fit) {
  if (length(fit$parameter) > 0L) {
    caveat(say("The standard errors take the estimated covariance as known."))
  }
}

# `columns` have a value for each kept coefficient. `plain` is the least squares fit.
beside_least_squares <- function(facts, plain, header, columns) {
  strength <- plain$coefficients / sqrt(diag(vcov(plain)))
  shown <- largest_positions(replace(strength[facts$kept], coefficient_numbers(facts) == 0L, Inf))
  columns <- c(list(code_texts(facts$labels[shown])), lapply(columns, `[`, shown))
  blocks(
    table_block(c(list(say("Coefficient")), header), columns),
    say_strongest(length(facts$b)), say_aliased(facts)
  )
}

explain_lad <- function(facts, plain) {
  fit <- facts$fit
  weights <- rep_len(fit$weights %||% 1, length(fit$residuals))
  used <- which(weights > 0)
  e <- unname(fit$residuals[used])
  term <- linear_formula(facts, "w_i * abs(e_i)")
  terms <- abridged_sum(length(e), function(i) {
    fill_formula(term, list(w_i = weights[[used[[i]]]], e_i = e[[i]]))
  })
  losses <- function(power) colSums(weights[used] * abs(cbind(e, plain$residuals[used]))^power)
  sums <- lapply(c("sum(w_i * abs(e_i))", "sum(w_i * e_i^2)"), linear_formula, facts = facts)
  new_explanation(
    heading(say("Least absolute deviations")),
    sentences(
      say("The method makes the sum of the absolute residuals as small as possible."),
      say("A residual ten times as large then counts ten times, and not a hundred as its square."),
      say("There is no formula for the minimum. A search finds it:")
    ),
    equation_of_fit(facts),
    equation("S", call("sum", term), terms, fit$deviance),
    sentences(
      say("The fit estimates the median of {y}, and not its mean.", y = facts$response),
      say("Rows above it: {above}, below it: {below}, and on it: {on}.",
        above = sum(e > 0), below = sum(e < 0), on = sum(e == 0)
      ),
      say("Moving a response further out on its own side would not change the fit at all.")
    ),
    beside_least_squares(
      facts, plain, list("LAD", say("Least squares")),
      list(facts$b, plain$coefficients[facts$kept])
    ),
    say("Each method is the best by its own measure:"),
    table_block(
      c(list(say("Method")), lapply(sums, math_text)),
      list(c("LAD", tr("Least squares")), losses(1), losses(2))
    ),
    caveat(say("It resists outlying responses, but a row far out in the predictors can pull it."))
  )
}

explain_gls <- function(facts, plain) {
  fit <- facts$fit
  new_explanation(
    heading(say("Generalised least squares")),
    sentences(
      say("The errors have the covariance matrix $sigma^2 * V$."),
      say("The rows are transformed so that their errors are uncorrelated, with equal variances."),
      say("Least squares on those rows gives:")
    ),
    equation("beta_hat", "(t(X) %*% V^-1 %*% X)^-1 %*% t(X) %*% V^-1 %*% y"),
    equation_of_fit(facts),
    switch(fit$structure,
      variances = known_variance_workings(fit),
      power = power_workings(fit),
      ar1 = ar1_workings(fit),
      say("Here $V$ was given. With $V == L %*% t(L)$, the rows are multiplied by $L^-1$.")
    ),
    beside_least_squares(
      facts, plain, list("GLS", math_text("SE"), say("Least squares"), say("Usual SE")),
      list(
        facts$b, remedy_covariance(fit, NULL)$standard_errors, plain$coefficients[facts$kept],
        sqrt(diag(vcov(plain)))[facts$kept]
      )
    ),
    sentences(
      say("If $V$ is right, least squares is less precise, and its usual standard errors fail."),
      say_parameter_known(fit)
    )
  )
}

say_variance_weights <- function() {
  say("Each row gets the inverse of its variance as its weight. For the first:")
}

known_variance_workings <- function(fit) {
  v <- fit$covariance[[1L]]
  blocks(
    sentences(say("Here $V$ is diagonal, with the given variances $v_i$."), say_variance_weights()),
    working("w_1", "1 / v_1", list(v_1 = v), 1 / v)
  )
}

power_workings <- function(fit) {
  values <- list(y_hat_1 = fit$fitted.values[[1L]], theta = fit$parameter[[1L]])
  blocks(
    sentences(
      say("Here the standard deviation of an error is $sigma * abs(y_hat_i)^theta$."),
      say("The likelihood is highest at $theta == value$.", value = values$theta),
      say_variance_weights()
    ),
    working(
      "w_1", "1 / abs(y_hat_1)^(2 * theta)", values, abs(values$y_hat_1)^(-2 * values$theta)
    )
  )
}

ar1_workings <- function(fit) {
  y <- observed_response(fit)
  values <- list(y_1 = y[[1L]], y_2 = y[[2L]], rho = fit$parameter[[1L]])
  gap <- row_gaps(fit$model)[[1L]]
  r <- if (gap == 1L) quote(rho) else call("^", quote(rho), gap)
  formula <- formula_of("(y_2 - r * y_1) / sqrt(1 - r^2)", r = r)
  blocks(
    sentences(
      say("Here errors that are $k$ steps apart have the correlation $rho^k$."),
      say("The likelihood is highest at $rho == value$.", value = values$rho),
      say("Each row loses what it shares with the one before, in $X$ as in $y$. For the second:")
    ),
    working("y_tilde_2", formula, values, eval(formula, values, baseenv()))
  )
}
