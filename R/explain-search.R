#' @rdname lk_explain
#' @order 3
#' @section A search:
#' | Result | `what` | Shows |
#' |---|---|---|
#' | [lk_step()] | `"steps"` | Why each step was taken, and why the search stopped |
#' | | `"aic"` | How the AIC of `step()` relates to that of `AIC()` |
#' | | Any topic of a linear fit | That topic, for the chosen model |
#' | [lk_regsubsets()] | `"criteria"` | The best model of each size, and which criterion picks it |
#' @export
lk_explain.lk_step <- function(x, what = NULL, ..., language = NULL) {
  what <- match_topic(what %||% implied_topic(...names()), c("steps", "aic", linear_topics))
  if (what %in% linear_topics) {
    explanation <- lk_explain.lk_lm(x, what, ...)
    if (what %in% c("overview", "t_test", "f_test", "interval")) {
      explanation$blocks <- blocks(explanation$blocks, say_selection_bias())
    }
    return(explanation)
  }
  check_dots(...)
  if (what == "aic") explain_aic(x) else explain_steps(step_search(x))
}

say_selection_bias <- function() {
  say("The data chose this model, so its p-values are too small and its intervals too narrow.")
}

explain_steps <- function(search) {
  most <- 30L
  steps <- seq_len(nrow(search$path))
  model <- function(step) bare_names(deparse1(step_formula(search, step)))
  new_explanation(
    heading(say("The stepwise search")),
    sentences(
      say("Each step tries the moves that are allowed, one term at a time, and takes the best."),
      say_criterion(search)
    ),
    say("The search starts from {model}.", model = model(1L)),
    score_working(search, 1L),
    lapply(utils::head(steps[-1L], most), step_workings, search),
    say_shown(most, length(steps) - 1L),
    sentences(say_stop(search), say("The result is {model}.", model = model(length(steps)))),
    sentences(
      say("A stepwise search does not try every model, so it can miss the best one."),
      say_selection_bias()
    )
  )
}

say_criterion <- function(search) {
  sentences(
    if (search$criterion == "adjr2") {
      say("The criterion is the adjusted $R2$, and larger is better.")
    } else {
      say(
        "The criterion is {name}, and smaller is better: it adds a penalty for size to the misfit.",
        name = as_text(score_label(search))
      )
    },
    say("There are $n$ observations, and a model has $p$ coefficients, counting any intercept.")
  )
}

score_working <- function(search, step) {
  row <- search$path[step, ]
  values <- list(n = search$n, SSE = row$rss, p = row$rank, k = search$k, s2 = search$scale)
  if (search$criterion == "adjr2") {
    total <- if (attr(search$start, "intercept") == 1L) "(n - 1)" else "n"
    # The score is 1 less the ratio of two variances, of which the total is the same for all models.
    start <- search$path[1L, ]
    variance <- start$rss / (search$n - start$rank) / (1 - start$score)
    values$SST <- variance * eval(str2lang(total), values)
    formula <- sprintf("1 - SSE / SST * (%s / (n - p))", total)
    return(working("R2_adj", formula, values, row$score))
  }
  misfit <- if (search$scale > 0) "SSE / s2 - n" else "n * log(SSE / n)"
  penalty <- if (search$criterion == "bic") "log(n)" else if (search$k == 2) "2" else "k"
  working(score_label(search), sprintf("%s + %s * p", misfit, penalty), values, row$score, 5L)
}

score_text <- function(score) as_text(format_number(score, 5L))

step_workings <- function(step, search) {
  move <- search$path[step, ]
  term <- bare_names(substring(move$label, 3L))
  tried <- search$candidates[search$candidates$step == step - 1L & search$candidates$action != 0L, ]
  blocks(
    sentences(
      if (move$action > 0L) {
        say("Step {step} adds {term}.", step = step - 1L, term = term)
      } else {
        say("Step {step} drops {term}.", step = step - 1L, term = term)
      },
      if (nrow(tried) == 0L) {
        say("It follows from the other terms, so the fit stays the same.")
      } else {
        say("That takes the criterion from {before} to {after}.",
          before = score_text(search$path$score[[step - 1L]]), after = score_text(move$score)
        )
      },
      if (nrow(tried) > 1L) {
        say("The next best move, {move}, would give {score}.",
          move = bare_names(tried$label[[2L]]), score = score_text(tried$score[[2L]])
        )
      }
    ),
    score_working(search, step)
  )
}

say_stop <- function(search) {
  last <- nrow(search$path)
  tried <- search$candidates[search$candidates$step == last & search$candidates$action != 0L, ]
  if (last > search$steps) {
    say("The search stops at its limit on the number of steps.")
  } else if (nrow(tried) == 0L) {
    say("The search stops, because no move is left to try.")
  } else {
    say("The search stops, because no move improves on this: the best, {move}, would give {score}.",
      move = bare_names(tried$label[[1L]]), score = score_text(tried$score[[1L]])
    )
  }
}

explain_aic <- function(fit) {
  likelihood <- logLik(fit)
  n <- nobs(fit)
  values <- list(n = n, SSE = state_sums(fit_state(fit))$residual, p = fit$rank, pi = pi)
  values$AIC_step <- information_misfit(values$SSE, n, 0) + 2 * fit$rank
  weights <- fit$weights[fit$weights > 0]
  values$L_w <- fit_state(fit)$total$log_weights %||% sum(log(weights %||% 1))
  constant <- paste("AIC_step + n * (log(2 * pi) + 1) + 2", if (values$L_w != 0) "- L_w")
  new_explanation(
    heading(say("The two values of AIC")),
    sentences(
      say("There are $n$ observations, and a model has $p$ coefficients, counting any intercept."),
      say("For this model, {step} and {extract} give:", step = "step()", extract = "extractAIC()")
    ),
    working("AIC_step", "n * log(SSE / n) + 2 * p", values, values$AIC_step, 5L),
    sentences(
      say(
        "{aic} takes the whole log-likelihood, and counts the error variance too.", aic = "AIC()"
      ),
      if (values$L_w != 0) say("$L_w$ is the sum of the logarithms of the weights.")
    ),
    working("AIC", constant, values, AIC(likelihood), 5L),
    sentences(
      say(
        "The gap is the same for every model of these rows, so both put the models in one order."
      ),
      say("Only differences in AIC mean anything. Never compare values of the two kinds.")
    )
  )
}

#' @rdname lk_explain
#' @order 3
#' @export
lk_explain.lk_regsubsets <- function(x, what = NULL, ..., language = NULL) {
  check_dots(...)
  match_topic(what, "criteria")
  models <- as.data.frame(x)
  models <- models[!duplicated(models$size), ]
  best <- function(scores) models$size[which.min(scores)]
  chosen <- models[c(which.min(models$aic), 1L)[[1L]], ]
  values <- list(n = x$nn, SSE = chosen$rss, SST = x$nullrss, p = chosen$size + x$intercept)
  adjusted <- sprintf("1 - SSE / SST * (%s / (n - p))", if (x$intercept) "(n - 1)" else "n")
  new_explanation(
    heading(say("The best subsets")),
    sentences(
      say("Among models of one size, the best has the smallest residual sum of squares."),
      say("That sum falls as a model grows, so the size is chosen by a criterion with a penalty."),
      if (x$method != "exhaustive") {
        say("This search did not try every model, so it can miss the best.")
      }
    ),
    table_block(
      list(say("Size"), math_text("SSE"), math_text("R2_adj"), "AIC", "BIC", say("Predictors")),
      c(models[c("size", "rss", "adjr2", "aic", "bic")], list(bare_names(models$predictors)))
    ),
    sentences(
      say("The adjusted $R2$ picks the size {adjusted}, AIC picks {aic}, and BIC picks {bic}.",
        adjusted = best(-models$adjr2), aic = best(models$aic), bic = best(models$bic)
      ),
      say("There are $n$ observations, and a model has $p$ coefficients, counting any intercept."),
      say("For the choice of AIC, {model}:", model = bare_names(chosen$predictors))
    ),
    working("R2_adj", adjusted, values, chosen$adjr2),
    working("AIC", "n * log(SSE / n) + 2 * p", values, chosen$aic, 5L),
    working("BIC", "n * log(SSE / n) + log(n) * p", values, chosen$bic, 5L),
    say_selection_bias()
  )
}
