#' @rdname lk_pairwise_wilcox_test
#' @export
lk_pairwise_t_test <- function(x, ...) UseMethod("lk_pairwise_t_test")

#' @rdname lk_pairwise_wilcox_test
#' @export
lk_pairwise_t_test.default <- function(x, g, p.adjust.method = p.adjust.methods, pool.sd = !paired,
                                       paired = FALSE,
                                       alternative = c("two.sided", "less", "greater"), mu = 0,
                                       var.equal = FALSE, ...) {
  check_dots(..., .allow = interval_arguments, .instead = adjustment_slips)
  adjustment <- match_choice(p.adjust.method, p.adjust.methods)
  check_flag(paired)
  check_flags(pool.sd, var.equal)
  check_shift(mu)
  if (paired && pool.sd) {
    stop_user("Paired tests cannot pool the standard deviation: leave out {.arg pool.sd}.")
  }
  options <- list(
    pool.sd = pool.sd, paired = paired, alternative = match_alternative(alternative), mu = mu,
    var.equal = var.equal
  )
  groups <- pairwise_groups(x, g, paired)
  method <- if (paired) {
    "paired t tests"
  } else {
    if (pool.sd) "t tests with pooled SD" else "t tests with non-pooled SD"
  }
  new_pairwise(
    "pairwise_t", method, groups, options, pairwise_t_tests(groups, options), adjustment,
    c(expression_text(substitute(x)), expression_text(substitute(g)))
  )
}

#' @rdname lk_pairwise_wilcox_test
#' @export
lk_pairwise_t_test.formula <- function(formula, data = NULL, subset, na.action = NULL, ...) {
  check_formula_is_unpaired(...)
  frame <- test_frame(match.call(), formula, data, na.action)
  pairwise_on_frame(function(x, g) lk_pairwise_t_test.default(x = x, g = g, ...), frame)
}

pairwise_t_tests <- function(groups, options) {
  largest <- max(vapply(groups, function(x) max(x, -min(x, na.rm = TRUE), na.rm = TRUE), 0))
  if (is.infinite(largest)) {
    stop_user(c(
      "A t test cannot use infinite values.",
      i = "Leave them out, or use {.fn lk_pairwise_wilcox_test}."
    ))
  }
  # Dividing by a power of 2 is exact, and keeps the squares within the range of doubles.
  unit <- if (largest > 0 && abs(log2(largest)) > 100) 2^floor(log2(largest) - 1) else 1
  scaled <- if (unit == 1) groups else lapply(groups, `/`, unit)
  parts <- if (options$paired) test_each_pair(scaled, paired_t_parts) else t_parts(scaled, options)
  t <- (parts$difference - options$mu / unit) / parts$error
  t[untestable_pairs(parts, names(groups))] <- NaN
  p <- switch(options$alternative,
    two.sided = 2 * pt(-abs(t), parts$df),
    less = pt(t, parts$df),
    greater = pt(t, parts$df, lower.tail = FALSE)
  )
  list(statistic = t, df = rep_len(parts$df, length(t)), p = p)
}

# The parts of a t statistic are `difference`, its standard `error` and `df`. By the rank tests'
# rule for ties, `is_constant` says that the error is only rounding, and `is_zero` that both are.
paired_t_parts <- function(samples) {
  samples <- complete_pairs(samples)
  differences <- samples[[1L]] - samples[[2L]]
  moments <- cpp_sample_moments(list(differences))
  n <- length(differences)
  size <- max(abs(samples[[1L]]), abs(samples[[2L]]))
  ranks <- if (may_be_constant(moments$squares, n, size)) {
    cpp_signed_midranks(samples[[1L]], samples[[2L]], 0)
  }
  is_constant <- length(unique(ranks)) == 1L
  list(
    difference = moments$first + moments$offset, error = sqrt(moments$squares / (n - 1) / n),
    df = n - 1, is_constant = is_constant, is_zero = is_constant && ranks[[1L]] == 0
  )
}

# Tied values agree to more digits than this, so other samples need not be sorted.
may_be_constant <- function(squares, n, size) sqrt(squares / n) <= 1e-6 * size

all_tied <- function(samples) cpp_kruskal_wallis(samples)$distinct == 1

t_parts <- function(groups, options) {
  moments <- cpp_sample_moments(groups)
  squares <- moments$squares
  n <- as.double(lengths(groups))
  pairs <- group_pairs(length(groups))
  i <- pairs$later
  j <- pairs$earlier
  if (options$pool.sd || options$var.equal) {
    df <- if (options$pool.sd) sum(n - 1) else n[i] + n[j] - 2
    pooled <- if (options$pool.sd) sum(squares) else squares[i] + squares[j]
    variance <- pooled / df * (1 / n[i] + 1 / n[j])
  } else {
    of_mean <- squares / (n - 1) / n
    variance <- of_mean[i] + of_mean[j]
    df <- 1 / ((of_mean[i] / variance)^2 / (n[i] - 1) + (of_mean[j] / variance)^2 / (n[j] - 1))
  }
  first <- moments$first
  is_flat <- may_be_constant(squares, n, abs(first))
  is_flat[is_flat] <- vapply(which(is_flat), function(k) all_tied(groups[k]), NA)
  is_constant <- is_flat[i] & is_flat[j] & (!options$pool.sd || all(is_flat))
  is_zero <- is_constant
  is_zero[is_zero] <- vapply(which(is_zero), function(k) all_tied(groups[c(i[k], j[k])]), NA)
  list(
    difference = (first[i] - first[j]) + (moments$offset[i] - moments$offset[j]),
    error = sqrt(variance), df = df, is_constant = is_constant, is_zero = is_zero
  )
}

# Groups with one and the same value, such as no counts at all, leave the other pairs valid.
untestable_pairs <- function(parts, labels) {
  is_undefined <- is.na(parts$error) | (parts$is_constant & (!parts$is_zero | all(parts$is_zero)))
  if (any(is_undefined)) stop_undefined_t(parts, is_undefined, labels)
  if (any(parts$is_zero)) {
    tell_user("In some pairs all values are equal, so they have no t test.", "lmkit_all_tied")
  }
  parts$is_zero
}

stop_undefined_t <- function(parts, is_undefined, labels) {
  first <- which.max(is_undefined)
  pair <- labels[rev(vapply(group_pairs(length(labels)), `[[`, 0L, first))]
  if (is.na(parts$error[[first]])) {
    stop_user(c(
      "The groups {.val {pair}} have too few values to estimate a standard deviation.",
      i = "Give each group at least 2 values."
    ))
  }
  stop_user(c(
    "The groups {.val {pair}} have no t test, as the standard error of their difference is 0.",
    i = "For data that do not vary, use {.fn lk_pairwise_wilcox_test}."
  ))
}
