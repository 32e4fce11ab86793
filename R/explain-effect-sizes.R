# The workings of R/effect-sizes.R.

say_variance_shares <- function() {
  sentences(
    say("The effect size $eta^2$ is the share of the total variation that is explained."),
    say("Chance adds to it, which $omega^2$ allows for.")
  )
}

one_way_effect_workings <- function(sums, note = NULL) {
  shares <- variance_shares(sums$SSB, sums$k - 1, sums$SSW, sums$N - sums$k, sums$SST)
  omega <- "(SSB - (k - 1) * MSW) / (SST + MSW)"
  if (shares$omega.squared == 0) omega <- sprintf("max(0, %s)", omega)
  blocks(
    sentences(say_variance_shares(), note),
    working("eta^2", "SSB / SST", sums, shares$eta.squared),
    working("omega^2", omega, sums, shares$omega.squared)
  )
}

# Without the `total`, there is only the partial eta squared.
term_effect_table <- function(table, total) {
  last <- nrow(table)
  shown <- utils::head(seq_len(last - 1L), most_groups_shown)
  shares <- variance_shares(
    table$`Sum Sq`[shown], table$Df[shown], table$`Sum Sq`[[last]], table$Df[[last]], total %||% NA
  )
  kept <- if (is.null(total)) 2L else c(1L, 3L, 2L)
  blocks(
    sentences(
      if (!is.null(total)) say_variance_shares(),
      say("The partial effect size $eta_p^2$ leaves the other terms' variation out of the total.")
    ),
    list(
      equation("eta^2", "SS / SST"), equation("eta_p^2", "SS / (SS + SSE)"),
      equation("omega^2", "max(0, (SS - df * s2) / (SST + s2))")
    )[kept],
    table_block(
      c(list(say("Source")), lapply(c("eta^2", "eta_p^2", "omega^2")[kept], math_text)),
      c(list(code_texts(term_labels(table)[shown])), shares[kept])
    )
  )
}

# `gap` and `sd` are formulas in the `values`.
cohens_d_workings <- function(gap, sd, values, d) {
  blocks(
    sentences(
      say("The effect size is Cohen's $d$: the difference, in standard deviations."),
      caveat(say("By a rule of thumb, a size of 0.2 is small, 0.5 medium and 0.8 large."))
    ),
    working("d", sprintf("(%s) / %s", gap, sd), values, d)
  )
}

rank_effect_workings <- function(state) {
  size <- effect_sizes(state)[[1L]]
  statistic <- state$tests$statistic
  n <- lengths(state$samples, use.names = FALSE)
  switch(state$kind,
    kruskal = blocks(
      say("The effect size is the share of the ranks' variation that lies between the groups."),
      working("epsilon^2", "H / (N - 1)", list(H = statistic, N = sum(n)), size)
    ),
    friedman = blocks(
      say("The effect size is Kendall's $W$, which is 1 if all the blocks rank the groups alike."),
      working("W", "Q / (n * (k - 1))", list(Q = statistic, n = n[[1L]], k = length(n)), size)
    ),
    rank_sum = blocks(
      say_rank_biserial(),
      working("r", "2 * W / (m * n) - 1", list(W = statistic, m = n[[1L]], n = n[[2L]]), size)
    ),
    signed_rank = blocks(
      sentences(
        say_rank_biserial(),
        say("Without any zeros, the positive ranks add up to $R_1$ and the negative to $-R_2$.")
      ),
      working(
        "r", "(R_1 - R_2) / (R_1 + R_2)",
        as.list(setNames(signed_rank_sums(state$samples, state$options), c("R_1", "R_2"))), size
      )
    )
  )
}

say_rank_biserial <- function() {
  say("The effect size is the rank-biserial correlation, which runs from -1 to 1.")
}
