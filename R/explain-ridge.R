#' @rdname lk_explain
#' @order 4
#' @section A penalised fit:
#' From [lk_ridge()], or from [lk_glmnet()] or [lk_cv_glmnet()] with up to 2,000 predictors and the
#' default standardisation, intercept, penalty factors and limits.
#'
#' | `what` | Shows |
#' |---|---|
#' | `"overview"` | All of those below |
#' | `"penalty"` | The penalised sum of squares, or for another family the penalised deviance |
#' | `"lambda"` | The two scales of ridge's lambda, and how lambda was chosen |
#' | `"shrinkage"` | The coefficients beside those without a penalty |
#' | `"relaxed"` | With `relax = TRUE`, how `gamma` blends the fits with and without a penalty |
#' @export
lk_explain.lk_ridge <- function(x, what = NULL, ..., language = NULL) {
  check_dots(...)
  choice <- if (!is.na(x$criterion)) {
    switch(x$criterion,
      loo = say("This $lambda$ has the least leave-one-out error of the values that were tried."),
      gcv = say("This $lambda$ has the least GCV error of the values that were tried.")
    )
  }
  explain_penalised(ridge_facts(fit_state(x), x$lambda), what, choice)
}

# `slopes` and `plain`, those of least squares, are for predictors as scale() gives them. `lambda`
# is on the textbook's scale, and `s` on glmnet's.
ridge_facts <- function(state, lambda) {
  path <- ridge_path(state, lambda)
  plain <- if (sum(path$scale > 0) < path$nobs) ridge_path(state, 0)
  list(
    alpha = 0, lambda = lambda, s = path$table$glmnet_lambda, n = path$nobs, sst = path$tss,
    sse = path$table$rss, df = path$table$df, slopes = unname(path$slopes[, 1L]),
    scale = unname(path$scale), labels = bare_names(state$layout$names),
    plain = if (isTRUE(plain$is_unique)) list(
      slopes = unname(plain$slopes[, 1L]), sse = plain$table$rss
    )
  )
}

# `choice` says how lambda was chosen. `topics` has a function of the facts for each topic.
explain_penalised <- function(facts, what, choice = NULL, topics = squares_topics(facts)) {
  what <- match_topic(what, c("overview", names(topics)))
  shown <- lapply(if (what == "overview") names(topics) else what, function(topic) {
    blocks(topics[[topic]](facts), if (topic == "lambda") choice)
  })
  new_explanation(
    heading(if (facts$alpha == 0) {
      say("Ridge regression")
    } else if (facts$alpha == 1) {
      say("The lasso")
    } else {
      say("The elastic net")
    }),
    do.call(blocks, shown)
  )
}

squares_topics <- function(facts) {
  if (facts$alpha == 0) {
    list(penalty = ridge_penalty, lambda = lambda_scales, shrinkage = shrinkage)
  } else {
    list(penalty = lasso_penalty, lambda = say_lambda, shrinkage = shrinkage)
  }
}

say_lambda <- function(facts) say("Here $lambda == s$.", s = facts$s)

# The sum of `formula` over the coefficients `b` that are not 0.
penalty_working <- function(symbol, formula, b) {
  b <- b[b != 0]
  total <- sum(eval(str2lang(formula), list(beta_hat_j = b)))
  terms <- if (length(b) > 0L) {
    abridged_sum(length(b), most = 6L, function(j) formula_of(formula, beta_hat_j = b[[j]]))
  }
  needed <- digits_needed(function(digits) evaluate_formula(terms, digits), total)
  block <- equation(symbol, sprintf("sum(%s)", formula), terms, total)
  block$digits[-length(block$digits)] <- needed
  block
}

ridge_penalty <- function(facts) {
  values <- list(SSE = facts$sse, lambda = facts$lambda, B = sum(facts$slopes^2))
  blocks(
    sentences(
      say("The predictors are standardised, so that their units do not matter."),
      say("Ridge minimises $Q$: the residual sum of squares, plus a penalty on the slopes."),
      say("The intercept is not penalised.")
    ),
    penalty_working("B", "beta_hat_j^2", facts$slopes),
    working("Q", "SSE + lambda * B", values, values$SSE + values$lambda * values$B),
    say("With the standardised predictors as $X$, and no weights, the minimum is at:"),
    equation("beta_hat", "(t(X) %*% X + lambda * I)^-1 %*% t(X) %*% y")
  )
}

lasso_penalty <- function(facts) {
  b <- facts$slopes
  values <- list(
    SSE = facts$sse, n = facts$n, lambda = facts$s, alpha = facts$alpha, A = sum(abs(b)),
    B = sum(b^2), s_y = sqrt(facts$sst / facts$n)
  )
  penalty <- if (facts$alpha == 1) "A" else "(alpha * A + (1 - alpha) * B / (2 * s_y))"
  formula <- paste("SSE / (2 * n) + lambda *", penalty)
  blocks(
    sentences(
      say("The predictors are standardised, so that their units do not matter."),
      say("The fit minimises $Q$, in which the penalty takes the absolute values of the slopes."),
      say("Standard deviations have the divisor $n$ here, as in glmnet.")
    ),
    penalty_working("A", "abs(beta_hat_j)", b),
    if (facts$alpha < 1) {
      blocks(
        penalty_working("B", "beta_hat_j^2", b),
        working("s_y", "sqrt(SST / n)", c(values, SST = facts$sst), values$s_y)
      )
    },
    working("Q", formula, values, eval(str2lang(formula), values))
  )
}

lambda_scales <- function(facts) {
  values <- list(
    SST = facts$sst, n = facts$n, s_y = sqrt(facts$sst / facts$n), lambda = facts$lambda,
    lambda_glmnet = facts$s
  )
  blocks(
    sentences(
      say("The textbook and glmnet put $lambda$ on different scales."),
      say(
        "The conversion needs the response's standard deviation $s_y$, with the divisor $n$."
      )
    ),
    working("s_y", "sqrt(SST / n)", values, values$s_y),
    working("lambda_glmnet", "lambda * s_y / (n - 1)", values, facts$s),
    say("These two values give the same fit. Convert whenever you move between the scales.")
  )
}

shrinkage <- function(facts) {
  shown <- largest_positions(facts$slopes)
  plain <- facts$plain
  blocks(
    say("These are the slopes for a change of one standard deviation in each predictor."),
    table_block(
      c(list(say("Predictor"), say("Penalised")), if (!is.null(plain)) list(say("Least squares"))),
      c(
        list(code_texts(facts$labels[shown]), facts$slopes[shown]),
        if (!is.null(plain)) list(plain$slopes[shown])
      )
    ),
    sentences(
      say_largest(length(shown), length(facts$slopes)),
      if (is.null(plain)) {
        say("The predictors are dependent, so least squares has no single solution.")
      } else {
        say_shrinkage(facts, plain)
      },
      if (facts$alpha == 0) {
        say(
          "The slopes use {df} effective degrees of freedom of {count}.",
          df = facts$df, count = length(facts$slopes)
        )
      } else {
        say_zeros(facts$slopes)
      },
      say_bias()
    )
  )
}

say_zeros <- function(slopes) {
  say(
    "The penalty sets {zeros} of the {count} slopes to exactly 0.",
    zeros = sum(slopes == 0), count = length(slopes)
  )
}

say_bias <- function() {
  caveat(
    say("Shrinking adds bias and lowers variance, which can improve predictions for new data.")
  )
}

say_largest <- function(shown, count) {
  if (count > shown) {
    say("Only the {shown} largest of {count} are shown.", shown = shown, count = count)
  }
}

say_shrinkage <- function(facts, plain) {
  size <- function(b) if (facts$alpha == 0) sqrt(sum(b^2)) else sum(abs(b))
  share <- 100 * size(facts$slopes) / size(plain$slopes)
  sentences(
    if (is.finite(share)) {
      say(
        "Together the slopes have {share}% of their least squares size; a single one may grow.",
        share = share
      )
    },
    say(
      "The residual sum of squares goes from {before} to {after}.",
      before = plain$sse, after = facts$sse
    )
  )
}
