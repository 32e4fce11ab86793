#' @rdname lk_explain
#' @order 6
#' @export
lk_explain.lk_pairwise <- function(x, what = NULL, level = 0.95, ..., pair = NULL,
                                   language = NULL) {
  check_dots(..., .instead = c(groups = "pair", term = "pair"))
  check_confidence_level(level)
  has_own_test <- test_state(x)$kind == "dunn" || x$p.adjust.method %in% largest_t_methods
  what <- what %||% if (has_own_test || !is.null(pair)) "pair"
  if (match_topic(what, c("correction", "pair")) == "pair") {
    return(explain_pair(x, pair, level))
  }
  if (!is.null(pair)) stop_user("{.arg pair} goes with the topic {.val pair}.")
  explain_correction(x, 1 - level)
}

explain_correction <- function(x, alpha) {
  state <- test_state(x)
  pairs <- pair_table(x, alpha)
  pairs <- pairs[order(pairs$p.raw, na.last = NA), ]
  values <- list(k = length(state$samples), m = nrow(pairs), alpha = alpha)
  new_explanation(
    heading(say("The correction for multiple testing")),
    if (!is.null(state$options$control)) {
      say("Each group is tested against the control, which makes $m == count$ tests.",
        count = values$m
      )
    } else if (values$m == choose(values$k, 2)) {
      blocks(
        say("Each pair of the $k$ groups is tested, which makes $m$ tests."),
        working("m", "k * (k - 1) / 2", values, values$m)
      )
    } else if (state$kind == "tukey") {
      say("The pairs whose difference can be estimated make $m$ tests.")
    } else {
      say("Pairs in which all values are equal have no test. The others make $m$ tests.")
    },
    bonferroni_workings(values$m, alpha),
    adjustment_workings(x$p.adjust.method, pairs),
    adjustment_table(pairs),
    sentences(
      say_shown(most_pairs_shown, values$m),
      say(
        "At the level {alpha}, pairs that differ: {raw} by raw p-values, {adjusted} by adjusted.",
        alpha = alpha, raw = sum(pairs$differs | pairs$changed), adjusted = sum(pairs$differs)
      ),
      say("A pair that is not found to differ has not been shown to be equal.")
    )
  )
}

bonferroni_workings <- function(m, alpha) {
  values <- list(m = m, alpha = alpha)
  blocks(
    sentences(
      say(
        "The family-wise error rate is the chance of rejecting at least one true null hypothesis."
      ),
      say("If all the null hypotheses were true and the tests independent, it would be:")
    ),
    working("FWER", "1 - (1 - alpha)^m", values, -expm1(m * log1p(-alpha))),
    say("Bonferroni's correction keeps it at most $alpha$, by making each test at a lower level:"),
    working("alpha_m", "alpha / m", values, alpha / m)
  )
}

most_pairs_shown <- 15L

# `pairs` is in the order of the raw p-values.
adjustment_workings <- function(method, pairs) {
  smallest <- function(formula) {
    values <- list(m = nrow(pairs), p = pairs$p.raw[[1L]])
    working("p_adj", formula, values, pairs$p.adjusted[[1L]])
  }
  switch(method,
    none = say("These p-values have not been adjusted, so hold them against $alpha_m$."),
    bonferroni = blocks(
      say("That is the same as multiplying each p-value by $m$, up to 1. For the smallest:"),
      smallest("min(1, m * p)")
    ),
    holm = blocks(
      sentences(
        say("Holm's method gives the same guarantee, and rejects at least as often."),
        say("It multiplies the smallest p-value by $m$, the next by $m - 1$, and so on."),
        say("No adjusted value may be below the one before it, or above 1. For the smallest:")
      ),
      smallest("min(1, m * p)")
    ),
    tukey = , `games-howell` = sentences(
      say("The method {method} does the same by the studentised range.", method = method),
      say("That allows for the tests' sharing groups, and so finds more.")
    ),
    dunnett = say_dunnett(),
    BH = , fdr = , BY = sentences(
      say(
        "The method {method} was used instead. It limits the false discovery rate.",
        method = method
      ),
      say("That is the expected share of errors among the rejections, which is a weaker guarantee.")
    ),
    say("The method {method} was used instead: see {help}.", method = method, help = "?p.adjust")
  )
}

adjustment_table <- function(pairs) {
  pairs <- utils::head(pairs, most_pairs_shown)
  table_block(
    list(say("Pair"), say("raw p"), say("adjusted p"), say("Conclusion")),
    list(
      code_texts(pair_labels(pairs)), pairs$p.raw, pairs$p.adjusted,
      pair_conclusions(pairs, otherwise = tr("not shown to differ"))
    )
  )
}
