# The adjustments that take the law of the largest t statistic: see src/means/largest.h.

largest_t_methods <- c("tukey", "games-howell", "dunnett")

tukey_p_values <- function(t, df, groups) cpp_tukey_tails(abs(t), rep_len(df, length(t)), groups)

# On the scale of t. It lies between those of a single test and of Bonferroni's correction.
tukey_critical_value <- function(alpha, df, groups) {
  ends <- qt(alpha / c(2, groups * (groups - 1)), df, lower.tail = FALSE)
  exact <- cpp_tukey_critical_value(alpha, df, groups, ends[[1L]], ends[[2L]])
  # qtukey() stops its search early. Where that does no harm, its last digits are the ones that
  # users hold ours against.
  usual <- suppressWarnings(qtukey(1 - alpha, groups, df)) / sqrt(2)
  if (isTRUE(abs(usual / exact - 1) < 1e-6)) usual else exact
}

# `ratios` are the sizes of the groups over that of the control.
dunnett_p_values <- function(t, df, ratios, alternative) {
  towards <- switch(alternative, two.sided = abs(t), less = -t, greater = t)
  cpp_dunnett_tails(towards, rep_len(df, length(t)), ratios, alternative == "two.sided")
}

# The studentised range of `groups` means, in the manner of R's own p, q and d functions.
prange <- function(q, groups, df, lower.tail = TRUE) {
  tail <- tukey_p_values(q / sqrt(2), df, groups)
  if (lower.tail) 1 - tail else tail
}

qrange <- function(p, groups, df) sqrt(2) * tukey_critical_value(1 - p, df, groups)

# Only as exact as a plot needs.
drange <- function(q, groups, df) {
  step <- 1e-4
  (prange(pmax(q, 0) + step, groups, df) - prange(pmax(q, 0), groups, df)) / step * (q >= 0)
}
