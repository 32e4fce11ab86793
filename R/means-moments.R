# The means and sums of squares of samples, and the parts of the t statistics that they give.

# A list of `n`, `first`, `offset` and `squares` (see src/ranks/moments.h), measured in `unit`s.
# By the rank tests' rule for ties, `is_flat` says that a sample varies only by rounding.
group_moments <- function(groups, rank_test = "lk_kruskal_test") {
  moments <- cpp_sample_moments(groups)
  moments$n <- as.double(lengths(groups, use.names = FALSE))
  moments$unit <- 1
  size <- max(abs(moments$first), sqrt(moments$squares))
  if (!isTRUE(abs(log2(size)) < 100)) {
    moments$unit <- safe_unit(groups, rank_test)
    scaled <- cpp_sample_moments(lapply(groups, `/`, moments$unit))
    moments[names(scaled)] <- scaled
  }
  is_flat <- may_be_constant(moments$squares, moments$n, abs(moments$first))
  is_flat[is_flat] <- vapply(which(is_flat), function(k) all_tied(groups[k]), NA)
  c(moments, list(is_flat = is_flat))
}

# Dividing by a power of 2 is exact, and keeps the squares within the range of doubles.
safe_unit <- function(groups, rank_test) {
  largest <- max(vapply(groups, function(x) max(x, -min(x)), 0))
  if (is.infinite(largest)) {
    stop_user(c(
      "A test of means cannot use infinite values.", i = "Leave them out, or use {.fn {rank_test}}."
    ))
  }
  if (largest > 0) 2^max(floor(log2(largest)) - 1, -1074) else 1
}

# Tied values agree to more digits than this, so other samples need not be sorted.
may_be_constant <- function(squares, n, size) sqrt(squares / n) <= 1e-6 * size

all_tied <- function(samples) cpp_kruskal_wallis(samples)$distinct == 1

group_means <- function(moments) (moments$first + moments$offset) * moments$unit

group_sds <- function(moments) sqrt(moments$squares / (moments$n - 1)) * moments$unit

# In units. No digits are lost to a large common level.
mean_differences <- function(moments, i, j) {
  (moments$first[i] - moments$first[j]) + (moments$offset[i] - moments$offset[j])
}

# The parts of a t statistic are the `difference`, its standard `error` and `df`, and the `sd` by
# which Cohen's d divides. `is_constant` says that the error is only rounding, and `is_zero` that
# the difference is too. Each function here gives them for each of its tests.

# Of the later group of each of `pairs` against the earlier.
t_parts <- function(groups, pairs, options,
                    moments = group_moments(groups, "lk_pairwise_wilcox_test")) {
  squares <- moments$squares
  n <- moments$n
  i <- pairs$later
  j <- pairs$earlier
  if (options$pool.sd || options$var.equal) {
    df <- if (options$pool.sd) sum(n - 1) else n[i] + n[j] - 2
    spread <- (if (options$pool.sd) sum(squares) else squares[i] + squares[j]) / df
    variance <- spread * (1 / n[i] + 1 / n[j])
  } else {
    of_mean <- squares / (n - 1) / n
    variance <- of_mean[i] + of_mean[j]
    spread <- (of_mean[i] * n[i] + of_mean[j] * n[j]) / 2
    df <- 1 / ((of_mean[i] / variance)^2 / (n[i] - 1) + (of_mean[j] / variance)^2 / (n[j] - 1))
  }
  is_flat <- moments$is_flat
  is_constant <- is_flat[i] & is_flat[j] & (!options$pool.sd || all(is_flat))
  is_zero <- is_constant
  is_zero[is_zero] <- vapply(which(is_zero), function(k) all_tied(groups[c(i[k], j[k])]), NA)
  list(
    difference = mean_differences(moments, i, j) * moments$unit,
    error = sqrt(variance) * moments$unit, df = df, sd = sqrt(spread) * moments$unit,
    is_constant = is_constant, is_zero = is_zero
  )
}

one_sample_t_parts <- function(moments) {
  sd <- group_sds(moments)
  list(
    difference = group_means(moments), error = sd / sqrt(moments$n), df = moments$n - 1, sd = sd,
    is_constant = moments$is_flat
  )
}

# A difference has the rounding error of the values that it comes from.
paired_t_parts <- function(samples, rank_test = "lk_pairwise_wilcox_test") {
  samples <- complete_pairs(samples)
  parts <- one_sample_t_parts(group_moments(list(samples[[1L]] - samples[[2L]]), rank_test))
  size <- max(samples[[1L]], samples[[2L]], -min(samples[[1L]], samples[[2L]]))
  ranks <- if (!isFALSE(may_be_constant((parts$sd / size)^2, 1, 1))) {
    cpp_signed_midranks(samples[[1L]], samples[[2L]], 0)
  }
  parts$is_constant <- parts$is_constant || length(unique(ranks)) == 1L
  c(parts, list(is_zero = parts$is_constant && all(ranks == 0) && length(ranks) > 0L))
}

t_p_values <- function(t, df, alternative) {
  switch(alternative,
    two.sided = 2 * pt(-abs(t), df),
    less = pt(t, df),
    greater = pt(t, df, lower.tail = FALSE)
  )
}

# The sums of squares between and within the groups, in units.
oneway_squares <- function(moments) {
  n <- moments$n
  means <- mean_differences(moments, seq_along(n), 1L)
  list(
    between = sum(n * (means - sum(n * means) / sum(n))^2), within = sum(moments$squares),
    df = c(length(n) - 1, sum(n) - length(n))
  )
}
