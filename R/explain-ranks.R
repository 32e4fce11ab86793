#' @rdname lk_explain
#' @order 5
#' @section A test:
#' | Result | `what` | Shows |
#' |---|---|---|
#' | [lk_t_test()], [lk_oneway_test()] | `"overview"` | The means, the test and the effect size |
#' | [lk_wilcox_test()], [lk_kruskal_test()], [lk_friedman_test()] | `"overview"` | The next two |
#' | | `"ranks"` | How the values are ranked, and the sums of the ranks |
#' | | `"statistic"` | The test statistic, its p-value and the effect size |
#' | [lk_pairwise_wilcox_test()], [lk_pairwise_t_test()] | `"correction"` | The adjusted p-values |
#' | | `"pair"` | The test of one `pair`, and its adjustment |
#' | [TukeyHSD()][TukeyHSD.lk_lm], [lk_dunn_test()] | `"pair"`, `"correction"` | The same |
#'
#' The pairwise t tests of Tukey, Games and Howell, and Dunnett also start with `"pair"`.
#' @export
lk_explain.lk_htest <- function(x, what = NULL, level = 0.95, ..., language = NULL) {
  check_dots(...)
  check_confidence_level(level)
  what <- match_topic(what, c("overview", "ranks", "statistic"))
  state <- test_state(x)
  ranks <- unlist(test_ranks(state), use.names = FALSE)
  is_kruskal <- state$kind == "kruskal"
  is_tied <- if (is_kruskal) state$tests$distinct == 1 else state$tests$variance == 0
  statistic <- function() {
    if (is_tied) {
      return(say_all_tied())
    }
    workings <- switch(state$kind,
      kruskal = kruskal_workings, rank_sum = rank_sum_workings, signed_rank_workings
    )
    blocks(workings(state, ranks, x$p.value), sentences(
      say_decision(x$p.value, level),
      if (is_kruskal && length(state$samples) > 2L) say_which_differ(length(state$samples))
    ), rank_effect_workings(state))
  }
  new_explanation(
    rank_test_opening(state),
    if (what != "statistic") {
      if (state$kind == "signed_rank") {
        signed_ranking(state, ranks)
      } else {
        pooled_ranking(state, ranks)
      }
    },
    if (what != "ranks") statistic(),
    test = if (is_kruskal && !is_tied) new_test_plot("chi2", x$parameter, x$statistic, x$p.value)
  )
}

say_all_tied <- function() {
  say("All values are tied, so the ranks show no difference and the p-value is 1.")
}

rank_test_opening <- function(state) {
  mu <- state$options$mu %||% 0
  switch(state$kind,
    kruskal = blocks(
      heading(say("The Kruskal-Wallis test")),
      say("The null hypothesis is that all the groups have the same distribution.")
    ),
    rank_sum = blocks(
      heading(say("The Wilcoxon rank sum test")),
      sentences(
        if (mu != 0) say("First, {mu} is taken from each value of the first sample.", mu = mu),
        say("The null hypothesis is that the two samples have the same distribution.")
      )
    ),
    blocks(
      heading(say("The Wilcoxon signed rank test")),
      sentences(
        if (length(state$samples) == 2L) say("Each pair is replaced by its difference."),
        if (mu != 0) say("The null value {mu} is taken from each value.", mu = mu),
        say("The null hypothesis is that these values are distributed symmetrically about 0.")
      )
    )
  )
}

most_ranks_shown <- 16L

say_midranks <- function(ranks) {
  if (anyDuplicated(ranks) > 0L) say("Tied values share the mean of their ranks.")
}

# Ranks and their sums are whole or halves, and are written in full.
exact_text <- function(x) format_number(x, 15L)

rank_groups <- function(state) rep.int(seq_along(state$samples), lengths(state$samples))

pooled_ranking <- function(state, ranks) {
  group <- rank_groups(state)
  labels <- names(state$samples)
  values <- unlist(state$samples, use.names = FALSE) - (group == 1L) * (state$options$mu %||% 0)
  shown <- utils::head(order(ranks), most_ranks_shown)
  listed <- utils::head(seq_along(labels), 30L)
  sums <- drop(rowsum(ranks, group))[listed]
  sizes <- lengths(state$samples)[listed]
  blocks(
    sentences(
      say("All the values are put in one order, and the smallest gets rank 1."),
      say_midranks(ranks),
      say_shown(most_ranks_shown, length(ranks))
    ),
    table_block(
      list(say("Group"), say("Value"), say("Rank")),
      list(
        code_texts(labels[group[shown]]), format_number(values[shown], 7L),
        exact_text(ranks[shown])
      ),
      right = c(FALSE, TRUE, TRUE)
    ),
    sentences(
      say("Under the null hypothesis, each group's mean rank should be near {mean}.",
        mean = as_text(exact_text((length(ranks) + 1) / 2))
      ),
      say_shown(30L, length(labels))
    ),
    table_block(
      list(say("Group"), say("Size"), say("Rank sum"), say("Mean rank")),
      list(code_texts(labels[listed]), sizes, exact_text(sums), sums / sizes),
      right = c(FALSE, TRUE, TRUE, TRUE)
    )
  )
}

signed_ranking <- function(state, ranks) {
  values <- state$samples$x - (state$samples$y %||% 0) - state$options$mu
  shown <- utils::head(order(abs(ranks)), most_ranks_shown)
  blocks(
    sentences(
      say("The values are ranked by their distance from 0, and each rank gets its value's sign."),
      say_midranks(abs(ranks[ranks != 0])),
      if (any(ranks == 0) && state$tests$exact) say("Zeros are ranked too, and then left out."),
      if (any(ranks == 0) && !state$tests$exact) say("Zeros are left out before the ranking."),
      say_shown(most_ranks_shown, length(ranks))
    ),
    table_block(
      list(say("Value"), say("Signed rank")),
      list(format_number(values[shown] * (ranks[shown] != 0), 7L), exact_text(ranks[shown])),
      right = c(TRUE, TRUE)
    )
  )
}

# The sum of t^3 - t over the sets of t tied values.
tie_sum <- function(ranks) {
  sizes <- as.double(rle(sort(ranks))$lengths)
  sum(sizes^3 - sizes)
}

say_tie_sum <- function(ties) {
  say(
    "Each set of $t$ tied values adds $t^3 - t$ to the tie sum, which is $U == ties$.", ties = ties
  )
}

kruskal_workings <- function(state, ranks, p) {
  sums <- unname(state$tests$rank_sums)
  sizes <- lengths(state$samples, use.names = FALSE)
  k <- length(sizes)
  values <- list(N = length(ranks), S = sum(sums^2 / sizes), U = tie_sum(ranks), k = k)
  statistic <- "12 * S / (N * (N + 1)) - 3 * (N + 1)"
  if (values$U > 0) statistic <- sprintf("(%s) / (1 - U / (N^3 - N))", statistic)
  terms <- abridged_sum(
    k, most = 8L, function(g) formula_of("R^2 / n", R = sums[[g]], n = sizes[[g]])
  )
  blocks(
    sentences(
      say("The statistic grows as the mean ranks of the $k$ groups move apart."),
      say("Group $g$ has the size $n_g$ and the rank sum $R_g$, and there are $N$ values in all."),
      if (values$U > 0) say_tie_sum(values$U)
    ),
    equation("S", "sum(R_g^2 / n_g)", terms, values$S, digits = c(15L, 15L, 15L, 7L)),
    working("H", statistic, values, state$tests$statistic),
    say("Under the null hypothesis, $H$ has about the chi-squared distribution."),
    p_working("P(chi2[k - 1] >= H)", list(k = k, H = state$tests$statistic), p)
  )
}

rank_sum_workings <- function(state, ranks, p) {
  test <- state$tests
  sizes <- lengths(state$samples, use.names = FALSE)
  values <- list(
    m = sizes[[1L]], n = sizes[[2L]], N = sum(sizes), R_x = sum(ranks[seq_len(sizes[[1L]])]),
    U = tie_sum(ranks)
  )
  spread <- if (values$U > 0) "(N + 1 - U / (N * (N - 1)))" else "(N + 1)"
  blocks(
    sentences(
      say("The samples have $m$ and $n$ values, $N$ in all, and the first has the rank sum $R_x$."),
      say("The statistic counts the pairs in which the first sample is the larger, a tie as half.")
    ),
    working("W", "R_x - m * (m + 1) / 2", values, test$statistic, 15L),
    if (test$exact) {
      say("Under the null hypothesis, every way to share the ranks out is equally likely.")
    } else {
      blocks(
        sentences(say_normal_approximation(), if (values$U > 0) say_tie_sum(values$U)),
        working("mu", "m * n / 2", values, test$mean, 15L),
        working("sigma", sprintf("sqrt(m * n * %s / 12)", spread), values, sqrt(test$variance))
      )
    },
    wilcox_p_workings(state, "W", p)
  )
}

signed_rank_workings <- function(state, ranks, p) {
  test <- state$tests
  positive <- sort(ranks[ranks > 0])
  sum <- if (length(positive) > 1L) abridged_sum(length(positive), function(i) positive[[i]], 12L)
  values <- list(n = sum(ranks != 0), U = tie_sum(abs(ranks[ranks != 0])))
  variance <- paste("n * (n + 1) * (2 * n + 1) / 24", if (values$U > 0) "- U / 48")
  blocks(
    say("The statistic is the sum of the positive ranks."),
    equation("V", sum, test$statistic, digits = 15L),
    if (test$exact) {
      say("Under the null hypothesis, every choice of signs for the ranks is equally likely.")
    } else {
      blocks(
        sentences(
          say_normal_approximation(), say("Of the values, $n$ are not 0."),
          if (values$U > 0) say_tie_sum(values$U)
        ),
        working("mu", "n * (n + 1) / 4", values, test$mean, 15L),
        working("sigma", sprintf("sqrt(%s)", variance), values, sqrt(test$variance))
      )
    },
    wilcox_p_workings(state, "V", p)
  )
}

say_normal_approximation <- function() {
  say(
    "Under the null hypothesis it is about normal, with mean $mu$ and standard deviation $sigma$."
  )
}

wilcox_p_workings <- function(state, symbol, p) {
  test <- state$tests
  alternative <- state$options$alternative
  if (!test$exact) {
    return(normal_p_workings(test, state$options, symbol, p))
  }
  tail <- function(name, operator, value) {
    equation(name, call("P", call(operator, as.name(symbol), test$statistic)), value,
      digits = c(15L, 15L, shown_digits)
    )
  }
  switch(alternative,
    less = tail("p", "<=", p),
    greater = tail("p", ">=", p),
    blocks(
      tail("p_1", "<=", test$less), tail("p_2", ">=", test$greater),
      say("The two-sided p-value is twice the smaller tail, and at most 1."),
      p_working("min(1, 2 * p_1, 2 * p_2)", list(p_1 = test$less, p_2 = test$greater), p)
    )
  )
}

normal_p_workings <- function(test, options, symbol, p) {
  deviation <- test$statistic - test$mean
  step <- continuity_correction(options) * continuity_direction(deviation, options)
  values <- list(test$statistic, mu = test$mean, sigma = sqrt(test$variance))
  names(values)[[1L]] <- symbol
  values$z <- (deviation - step) / values$sigma
  tail <- switch(options$alternative,
    two.sided = "2 * P(Z >= abs(z))", less = "P(Z <= z)", greater = "P(Z >= z)"
  )
  formula <- sprintf("(%s - mu%s) / sigma", symbol, c(" + 0.5", "", " - 0.5")[[sign(step) + 2L]])
  blocks(
    if (step != 0) say("The 0.5 is the continuity correction."),
    working("z", formula, values, values$z),
    if (is.numeric(options$correct) && options$correct > 0 && !test$ties) {
      blocks(
        say("The normal tail is refined by an Edgeworth series, which gives:"), equation("p", p)
      )
    } else {
      p_working(tail, values, p)
    }
  )
}
