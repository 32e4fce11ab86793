# The first round of iteratively reweighted least squares, and the end of the iteration.

explain_iteration <- function(facts) {
  round <- first_round(facts$fit)
  shown <- utils::head(which(round$weights > 0), 5L)
  symbol <- paste0(mean_symbol(facts), "_i")
  new_explanation(
    heading(say("One round of the iteration")),
    sentences(
      say("No formula gives the coefficients, so weighted least squares is repeated to find them."),
      if (round$is_default) {
        say("The first round starts from fitted values that are near the responses.")
      } else {
        say("The first round starts from the values that were given.")
      },
      say("From these, each row gets a weight $w_i$ and a working response $z_i$. For row {row}:",
        row = names(facts$fit$residuals)[[shown[[1L]]]]
      )
    ),
    working_value_workings(facts, round, shown[[1L]]),
    table_block(
      c(list(say("Row")), lapply(c("y_i", symbol, "eta_i", "w_i", "z_i"), math_text)),
      c(
        list(code_texts(names(facts$fit$residuals)[shown])),
        lapply(round[c("y", "mu", "eta", "weights", "z")], `[`, shown)
      )
    ),
    sentences(
      say_shown(length(shown), facts$n),
      say("Least squares of $z$ on the predictors, with the weights $w$, gives the next fit:")
    ),
    round_equation(facts, round$coefficients),
    rounds_blocks(facts$fit)
  )
}

first_round <- function(fit) {
  model <- model_of(fit)
  core <- glm_problem(fit, model)$core
  own <- own_start(model, core, fit_state(fit)[["start"]])
  if (!is.null(own)) core["start_eta"] <- list(own$eta)
  result <- cpp_glm(model$design, replace(core, "maxit", 1), own$coefficients, TRUE, NULL)
  eta <- result$rows$previous_eta
  values <- cpp_working_values(core$family, core$y, core$weights, eta)
  c(values, list(
    y = core$y, eta = eta, z = eta - (core$offset %||% 0) + values$residuals, offset = core$offset,
    prior = core$weights, coefficients = result$solution$coefficients, is_default = is.null(own)
  ))
}

working_value_workings <- function(facts, round, i) {
  mu <- round$mu[[i]]
  eta <- round$eta[[i]]
  values <- list(
    y = round$y[[i]], mu = mu, pi = mu, eta = eta, o = round$offset[i],
    a = round$prior[i] %||% 1, s = facts$family$mu.eta(eta), V = facts$family$variance(mu)
  )
  # With these two the slope of the mean is its variance.
  slope <- if (facts$is_binomial && facts$link == "logit") "pi * (1 - pi)"
  if (facts$scale == "rate") slope <- "mu"
  weight <- paste0(if (values$a != 1) "a * ", slope %||% "s^2 / V")
  known <- if (is.null(values$o)) "eta" else "eta - o"
  response <- sprintf("%s + (y - %s) / (%s)", known, mean_symbol(facts), slope %||% "s")
  blocks(
    working("w", weight, values, round$weights[[i]]), working("z", response, values, round$z[[i]]),
    sentences(
      say("The linear predictor is $eta == link$.", link = link_formula(facts)),
      if (is.null(slope)) say("$s$ is the slope of the mean in $eta$, and $V$ the variance."),
      if (values$a != 1) say("$a$ is the row's prior weight, or its number of trials."),
      if (!is.null(values$o)) say("$o$ is the offset.")
    )
  )
}

round_equation <- function(facts, coefficients) {
  block <- equation_of_fit(replace(facts, "b", list(coefficients)), most_coefficients)
  block$sides[[1L]] <- quote(eta)
  block
}

rounds_blocks <- function(fit) {
  rounds <- fit_state(fit)$rounds
  shown <- utils::head(seq_along(rounds$deviance), 30L)
  blocks(
    say("That gives new fitted values, and the next round starts from them. The deviances are:"),
    table_block(
      list(say("Round"), math_text("D")),
      list(shown, lapply(rounds$deviance[shown], number_text, 9L)),
      right = c(TRUE, TRUE)
    ),
    sentences(
      say_shown(length(shown), fit$iter),
      if (any(rounds$is_halved)) say("A step that went too far was halved."),
      if (fit$converged) {
        say(
          "The iteration stops when the deviance changes by less than {epsilon} of its size.",
          epsilon = fit$control$epsilon
        )
      } else {
        say("The iteration reached its limit on the rounds before it had converged.")
      }
    )
  )
}
