#' @export
lk_explain.lk_friedman_test <- function(x, what = NULL, level = 0.95, ..., language = NULL) {
  check_dots(...)
  check_confidence_level(level)
  what <- match_topic(what, c("overview", "ranks", "statistic"))
  state <- test_state(x)
  is_tied <- state$tests$rank_squares == 0
  statistic <- function() {
    if (is_tied) {
      return(say_all_tied())
    }
    blocks(
      friedman_workings(state, x$p.value),
      sentences(
        say_decision(x$p.value, level),
        if (length(state$samples) > 2L) say_which_differ(length(state$samples))
      ),
      rank_effect_workings(state)
    )
  }
  new_explanation(
    heading(say("Friedman's test")),
    say("The null hypothesis is that within a block, every order of the groups is equally likely."),
    if (what != "statistic") block_ranking(state), if (what != "ranks") statistic(),
    test = if (!is_tied) new_test_plot("chi2", x$parameter, x$statistic, x$p.value)
  )
}

block_ranking <- function(state) {
  samples <- state$samples
  blocks <- length(samples[[1L]])
  groups <- utils::head(seq_along(samples), 6L)
  ranks <- vapply(seq_along(state$labels), function(i) {
    unlist(cpp_midranks(lapply(samples, `[[`, i), 0), use.names = FALSE)
  }, numeric(length(samples)))
  column <- function(g) {
    values <- format_number(samples[[g]][seq_len(ncol(ranks))], 7L)
    c(sprintf("%s (%s)", values, exact_text(ranks[g, ])), exact_text(state$tests$rank_sums[[g]]))
  }
  blocks(
    sentences(
      say("The values are ranked within each block. The table has the ranks in brackets."),
      if (friedman_tie_sum(state) > 0) say("Tied values share the mean of their ranks."),
      say_part_shown(c(blocks, length(samples)), c(ncol(ranks), length(groups)))
    ),
    table_block(
      c(list(say("Block")), code_texts(names(samples)[groups])),
      c(list(c(code_texts(state$labels), list(say("Rank sum")))), lapply(groups, column)),
      right = c(FALSE, rep(TRUE, length(groups)))
    ),
    say("Under the null hypothesis, each group's rank sum should be near {mean}.",
      mean = as_text(exact_text(blocks * (length(samples) + 1) / 2))
    )
  )
}

# Ties take a twelfth of it from the ranks' sum of squares.
friedman_tie_sum <- function(state) {
  k <- length(state$samples)
  length(state$samples[[1L]]) * (k^3 - k) - 12 * state$tests$rank_squares
}

friedman_workings <- function(state, p) {
  sums <- state$tests$rank_sums
  values <- list(
    n = length(state$samples[[1L]]), k = length(sums), S = sum(sums^2), U = friedman_tie_sum(state),
    Q = state$tests$statistic
  )
  statistic <- "12 * S / (n * k * (k + 1)) - 3 * n * (k + 1)"
  if (values$U > 0) statistic <- sprintf("(%s) / (1 - U / (n * (k^3 - k)))", statistic)
  terms <- abridged_sum(values$k, function(g) call("^", sums[[g]], 2), most_terms_summed)
  blocks(
    sentences(
      say("There are $n$ blocks and $k$ groups, and group $g$ has the rank sum $R_g$."),
      say("The statistic grows as the rank sums move apart."),
      if (values$U > 0) say_tie_sum(values$U)
    ),
    equation("S", "sum(R_g^2)", terms, values$S, digits = 15L),
    working("Q", statistic, values, values$Q),
    say("Under the null hypothesis, $Q$ has about the chi-squared distribution."),
    p_working("P(chi2[k - 1] >= Q)", values, p)
  )
}
