#' @rdname lk_pairwise_wilcox_test
#' @export
lk_pairwise_t_test <- function(x, ...) UseMethod("lk_pairwise_t_test")

#' @rdname lk_pairwise_wilcox_test
#' @section Adjustments for t tests:
#' Besides [p.adjust.methods], `lk_pairwise_t_test()` has three that allow for the dependence
#' between the tests, and so find more than Bonferroni's does.
#'
#' | `p.adjust.method` | Compares | Variances |
#' |---|---|---|
#' | `"tukey"` | All pairs, as [TukeyHSD()][TukeyHSD.lk_lm] | Equal |
#' | `"games-howell"` | All pairs, by Welch's tests | May differ |
#' | `"dunnett"` | Each group with the `control` | Equal |
#'
#' Dunnett's p-values are those of `multcomp::glht()`, without its simulation error. For a control
#' and unequal variances, give `pool.sd = FALSE`: the default adjustment is then Holm's.
#' @export
lk_pairwise_t_test.default <- function(x, g, p.adjust.method = p.adjust.methods, pool.sd = !paired,
                                       paired = FALSE,
                                       alternative = c("two.sided", "less", "greater"), mu = 0,
                                       var.equal = FALSE, ..., control = NULL) {
  check_dots(..., .allow = interval_arguments, .instead = c(adjustment_slips, ref = "control"))
  check_flag(paired)
  check_flags(pool.sd, var.equal)
  check_shift(mu)
  is_dunnett <- missing(p.adjust.method) && !is.null(control) && pool.sd
  adjustment <- if (is_dunnett) "dunnett" else match_adjustment(p.adjust.method, largest_t_methods)
  if (adjustment == "games-howell" && missing(pool.sd)) pool.sd <- FALSE
  options <- list(
    pool.sd = pool.sd, paired = paired, alternative = match_alternative(alternative), mu = mu,
    var.equal = var.equal
  )
  check_t_adjustment(adjustment, options, control)
  groups <- pairwise_groups(x, g, paired)
  if (adjustment == "dunnett") control <- control %||% names(groups)[[1L]]
  if (!is.null(control)) options$control <- find_control(control, names(groups))
  tests <- pairwise_t_tests(groups, options)
  new_pairwise(
    "pairwise_t", pairwise_t_method(options), groups, options, tests, adjustment,
    c(expression_text(substitute(x)), expression_text(substitute(g))),
    adjusted_t_tests(tests, adjustment, lengths(groups), options)
  )
}

#' @rdname lk_pairwise_wilcox_test
#' @export
lk_pairwise_t_test.formula <- function(formula, data = NULL, subset, na.action = NULL, ...) {
  check_formula_is_unpaired(...)
  frame <- test_frame(match.call(), formula, data, na.action)
  pairwise_on_frame(function(x, g) lk_pairwise_t_test.default(x = x, g = g, ...), frame)
}

pairwise_t_method <- function(options) {
  if (options$paired) {
    return("paired t tests")
  }
  if (options$pool.sd) "t tests with pooled SD" else "t tests with non-pooled SD"
}

check_t_adjustment <- function(adjustment, options, control) {
  if (options$paired && options$pool.sd) {
    stop_user("Paired tests cannot pool the standard deviation: leave out {.arg pool.sd}.")
  }
  if (!adjustment %in% largest_t_methods) {
    return(invisible())
  }
  is_welch <- !options$pool.sd && !options$var.equal
  if (options$paired || !(if (adjustment == "games-howell") is_welch else options$pool.sd)) {
    stop_user(c(
      "The adjustment {.val {adjustment}} does not suit these t tests.",
      i = "{.val tukey} and {.val dunnett} pool the variances, and {.val games-howell} does not.",
      i = "Leave out {.arg pool.sd} and {.arg var.equal}. For paired tests, use {.val holm}."
    ))
  }
  if (adjustment != "dunnett" && (!is.null(control) || options$alternative != "two.sided")) {
    stop_user(c(
      "The adjustment {.val {adjustment}} is for two-sided tests of all pairs.",
      i = "With a {.arg control}, use {.val dunnett}. {.val holm} suits any tests."
    ))
  }
}

find_control <- function(control, labels) {
  position <- if (is.atomic(control)) match(as.character(control), labels)
  if (length(position) != 1L || is.na(position)) {
    stop_user(c(
      "{.arg control} must name one group that has values.", i = "There are {.val {labels}}."
    ))
  }
  position
}

pairwise_t_parts <- function(groups, options) {
  pairs <- group_pairs(length(groups), options$control)
  if (options$paired) {
    return(test_each_pair(groups, paired_t_parts, pairs))
  }
  t_parts(groups, pairs, options)
}

pairwise_t_tests <- function(groups, options) {
  parts <- pairwise_t_parts(groups, options)
  t <- (parts$difference - options$mu) / parts$error
  t[untestable_pairs(parts, names(groups), options$control)] <- NaN
  list(
    statistic = t, df = rep_len(parts$df, length(t)),
    p = t_p_values(t, parts$df, options$alternative)
  )
}

adjusted_t_tests <- function(tests, adjustment, sizes, options) {
  switch(adjustment,
    tukey = ,
    `games-howell` = tukey_p_values(tests$statistic, tests$df, length(sizes)),
    dunnett = dunnett_p_values(
      tests$statistic, tests$df, sizes[-options$control] / sizes[[options$control]],
      options$alternative
    ),
    p.adjust(tests$p, adjustment)
  )
}

# Groups with one and the same value, such as no counts at all, leave the other pairs valid.
untestable_pairs <- function(parts, labels, control) {
  is_undefined <- is.na(parts$error) | (parts$is_constant & (!parts$is_zero | all(parts$is_zero)))
  if (any(is_undefined)) {
    first <- which.max(is_undefined)
    pair <- labels[rev(vapply(group_pairs(length(labels), control), `[[`, 0L, first))]
    stop_undefined_t(pair, is.na(parts$error[[first]]))
  }
  if (any(parts$is_zero)) {
    tell_user("In some pairs all values are equal, so they have no t test.", "lmkit_all_tied")
  }
  parts$is_zero
}

stop_undefined_t <- function(pair, has_too_few) {
  if (has_too_few) {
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
