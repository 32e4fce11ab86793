# What a test keeps beyond the fields of an htest or a pairwise.htest: the attribute "lmkit".
#
#   version    see R/versions.R
#   kind       "kruskal", "rank_sum", "signed_rank", "friedman", "t", "oneway", "pairwise_wilcox",
#              "pairwise_t", "dunn", or "tukey" for a term of TukeyHSD()
#   samples    a named list of double vectors: the groups, x and y, or x alone. Only the groups of
#              a paired pairwise test can have missing values.
#   options    the arguments that the result depends on, as the reference names them; `control`
#              is the position of a group
#   tests      a list. Kruskal-Wallis: statistic, rank_sums, and the count of distinct values.
#              Wilcoxon: statistic, its null mean and variance, the flags ties, exact and
#              too_large, an exact test's tails less and greater, and p.
#              Pairwise t tests: statistic, df and p. Dunn: statistic, error and p. The others:
#              what their own files compute.
#              A pairwise result has one element in each for each row of group_pairs(), and its
#              `p` is not adjusted.
#   labels     for a pairwise or one-way result, what the user calls the values and the groups;
#              for a t test by formula, the two groups; for Friedman's, the first blocks

# The copy keeps data.table, which changes vectors in place, from changing the result.
new_test_result <- function(fields, class, ...) {
  attr(fields, "lmkit") <- list(version = format_version, ...)
  class(fields) <- class
  rlang::duplicate(fields)
}

test_state <- function(result) current_format(attr(result, "lmkit"))

# The ranks behind the statistic of a single test, in the order of the samples' values. Those of
# a signed rank test have the signs of the differences.
test_ranks <- function(state) {
  if (state$kind == "kruskal") {
    return(cpp_midranks(state$samples, 0))
  }
  input <- ranked_input(state$samples, state$options)
  if (state$kind == "rank_sum") {
    return(cpp_midranks(list(input$x, input$y), input$mu))
  }
  ranks <- cpp_signed_midranks(input$x, input$y, input$mu)
  if (state$tests$exact) ranks else ranks - sign(ranks) * sum(ranks == 0)
}

tell_all_tied <- function() {
  tell_user(
    "All values are tied, so the ranks show no difference and the p-value is 1.",
    "lmkit_all_tied"
  )
}
