#' @rdname lk_explain
#' @order 3
#' @section A search:
#' | Result | `what` | Shows |
#' |---|---|---|
#' | [lk_step()] | `"steps"` | Why each step was taken, and why the search stopped |
#' | | `"aic"` | How the AIC of `step()` relates to that of `AIC()` |
#' | | Any topic of the fit | That topic, for the chosen model |
#' | [lk_regsubsets()] | `"criteria"` | The best model of each size, and which criterion picks it |
#' @export
lk_explain.lk_step <- function(x, what = NULL, ..., language = NULL) {
  if (is_glm(x)) {
    return(explain_glm_search(x, what, ...))
  }
  what <- match_topic(what %||% implied_topic(...names()), c("steps", "aic", linear_topics))
  if (what %in% linear_topics) {
    explanation <- lk_explain.lk_lm(x, what, ...)
    if (what %in% c("overview", "t_test", "f_test", "interval", "robust")) {
      explanation$blocks <- blocks(explanation$blocks, say_selection_bias(formula(x)))
    }
    return(explanation)
  }
  check_dots(...)
  if (what == "aic") explain_aic(x) else explain_steps(step_search(x))
}

explain_glm_search <- function(x, what, ...) {
  what <- match_glm_topic(what, ...names(), "steps")
  if (what == "steps") {
    check_dots(...)
    return(explain_steps(step_search(x)))
  }
  explanation <- lk_explain.lk_glm(x, what, ...)
  if (what %in% c("overview", "z_test", "deviance", "prediction")) {
    explanation$blocks <- blocks(explanation$blocks, say_selection_bias(formula(x)))
  }
  explanation
}

# `model` tells one chosen model from another, for each needs the warning.
say_selection_bias <- function(model) {
  caveat(
    say("The data chose this model, so its p-values are too small and its intervals too narrow."),
    about = paste("selection", deparse1(model))
  )
}

explain_steps <- function(search) {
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
    if (length(steps) <= 5L) lapply(steps[-1L], step_workings, search) else step_summary(search),
    sentences(say_stop(search), say("The result is {model}.", model = model(length(steps)))),
    sentences(
      caveat(say("The search is greedy: it does not try every model, so it can miss the best.")),
      say_selection_bias(step_formula(search, length(steps)))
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
    say_symbols(),
    if (is_glm_search(search)) say("$L$ is its log-likelihood.")
  )
}

say_symbols <- function() {
  say("There are $n$ observations, and a model has $d$ predictors, each column counting as one.")
}

score_working <- function(search, step) {
  row <- search$path[step, ]
  intercept <- attr(search$start, "intercept") == 1L
  values <- list(
    n = search$n, SSE = row$rss, d = row$rank - intercept, k = search$k, s2 = search$scale
  )
  if (search$criterion == "adjr2") {
    # The score is 1 less the ratio of two variances, of which the total is the same for all models.
    start <- search$path[1L, ]
    variance <- start$rss / (search$n - start$rank) / (1 - start$score)
    values$SST <- variance * (search$n - intercept)
    formula <- sized_formula("1 - SSE / SST * (total / df)", intercept)
    return(working("R2_adj", formula, values, row$score))
  }
  misfit <- if (search$scale > 0) "SSE / s2 - n" else "n * log(SSE / n)"
  if (is_glm_search(search)) {
    values$L <- (search$k * row$rank - row$score) / 2
    # As in step(), a dispersion that is in the likelihood costs 2 whatever the penalty.
    has_dispersion <- search$family$family %in% c("gaussian", "Gamma", "inverse.gaussian")
    values$L <- values$L + has_dispersion
    misfit <- if (has_dispersion) "-2 * L + 2" else "-2 * L"
  }
  penalty <- if (search$criterion == "bic") "log(n)" else if (search$k == 2) "2" else "k"
  formula <- sized_formula(sprintf("%s + %s * p", misfit, penalty), intercept)
  working(score_label(search), formula, values, row$score, 5L)
}

# Scores are compared by their differences, which takes a digit more.
score_text <- function(score) number_text(score, 5L)

step_summary <- function(search) {
  path <- search$path
  last <- nrow(path)
  most <- 50L
  shown <- utils::head(seq_len(last)[-1L], most)
  blocks(
    say(
      "It takes {count} steps, of which {added} add a term and {dropped} drop one.",
      count = last - 1L, added = sum(path$action > 0L), dropped = sum(path$action < 0L)
    ),
    table_block(
      list(
        say("Step"), say("Move"), math_text("d"),
        if (is_glm_search(search)) tr("deviance") else math_text("SSE"), score_label(search)
      ),
      list(
        shown - 1L, code_texts(bare_names(path$label[shown])),
        path$rank[shown] - attr(search$start, "intercept"), path$rss[shown],
        lapply(path$score[shown], score_text)
      ),
      right = c(TRUE, FALSE, TRUE, TRUE, TRUE)
    ),
    sentences(say_shown(most, last - 1L), say("After the last step:")),
    score_working(search, last)
  )
}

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
  state <- fit_state(fit)
  values <- list(n = n, SSE = state_sums(state)$residual, d = fit$rank - state$intercept, pi = pi)
  values$AIC_step <- information_misfit(values$SSE, n, 0) + 2 * fit$rank
  weights <- fit$weights[fit$weights > 0]
  values$L_w <- state$total$log_weights %||% sum(log(weights %||% 1))
  constant <- paste("AIC_step + n * (log(2 * pi) + 1) + 2", if (values$L_w != 0) "- L_w")
  new_explanation(
    heading(say("The two values of AIC")),
    sentences(
      say_symbols(),
      say("For this model, {step} and {extract} give:", step = "step()", extract = "extractAIC()")
    ),
    working(
      "AIC_step", sized_formula("n * log(SSE / n) + 2 * p", state$intercept), values,
      values$AIC_step, 5L
    ),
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
