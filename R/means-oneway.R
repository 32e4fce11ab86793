#' Welch's analysis of variance
#'
#' Tests whether several groups have the same mean, as [oneway.test()] does. By default their
#' variances may differ. To find out which groups differ, go on with [lk_pairwise_t_test()] and
#' `p.adjust.method = "games-howell"`.
#'
#' Missing values are left out, and a group that has no other values is dropped with a message.
#' Welch's test needs values that vary in each group.
#'
#' @param formula A formula, `response ~ group`. With several groupings, each of their combinations
#'   is a group.
#' @param var.equal A logical: whether the variances are taken to be equal. The test is then the F
#'   test of [lk_aov()].
#' @inheritParams lk_kruskal_test
#' @return A list of class `lk_oneway_test`, `lk_htest` and `htest`, with the fields of
#'   [oneway.test()]. It keeps the data.
#' @seealso [lk_kruskal_test()] for the test by ranks, and [lmkit-effect-sizes].
#' @examples
#' test <- lk_oneway_test(count ~ spray, data = InsectSprays)
#' test
#' lk_explain(test)
#' @export
lk_oneway_test <- function(formula, data = NULL, subset, na.action = NULL, var.equal = FALSE, ...) {
  check_dots(...)
  check_flag(var.equal)
  if (!missing(formula) && is.list(formula)) {
    stop_user(c(
      "{.arg formula} must have the form {.code response ~ group}.",
      i = "If each column is a group, write {.code values ~ ind, data = stack(table)}."
    ))
  }
  frame <- test_frame(match.call(), formula, data, na.action, allow_several = TRUE)
  groups <- filled_groups(frame_groups(frame))
  moments <- group_moments(groups)
  test <- if (var.equal) pooled_f_test(moments) else welch_f_test(moments, names(groups))
  df <- test$df
  sides <- as.character(as_model_formula(formula, parent.frame()))
  fields <- list(
    statistic = c(F = test$statistic), parameter = c(`num df` = df[[1L]], `denom df` = df[[2L]]),
    p.value = pf(test$statistic, df[[1L]], df[[2L]], lower.tail = FALSE),
    method = paste0("One-way analysis of means", if (!var.equal) " (not assuming equal variances)"),
    data.name = paste(sides[[2L]], "and", sides[[3L]])
  )
  new_test_result(
    fields, c("lk_oneway_test", "lk_htest", "htest"),
    kind = "oneway", samples = groups, options = list(var.equal = as.logical(var.equal)),
    tests = test, labels = sides[2:3]
  )
}

pooled_f_test <- function(moments) {
  if (all(moments$is_flat)) {
    stop_user(c(
      "The values do not vary within any group, so there is no F test.",
      i = "For data that do not vary, use {.fn lk_kruskal_test}."
    ))
  }
  squares <- oneway_squares(moments)
  df <- squares$df
  list(statistic = squares$between / df[[1L]] / (squares$within / df[[2L]]), df = df)
}

# A mean weighs as much as it is precise. `spread` is the weighted sum of squares between them.
welch_f_test <- function(moments, labels) {
  check_groups_vary(moments, labels)
  n <- moments$n
  k <- length(n)
  weights <- n * (n - 1) / moments$squares
  shares <- weights / sum(weights)
  means <- mean_differences(moments, seq_len(k), which.max(weights))
  spread <- sum(weights * (means - sum(shares * means))^2)
  lambda <- sum((1 - shares)^2 / (n - 1)) / (k^2 - 1)
  statistic <- spread / (k - 1) / (1 + 2 * (k - 2) * lambda)
  if (!is.finite(statistic)) stop_too_large()
  list(statistic = statistic, df = c(k - 1, 1 / (3 * lambda)), spread = spread, lambda = lambda)
}

check_groups_vary <- function(moments, labels) {
  if (any(moments$is_flat)) {
    is_single <- any(moments$n == 1)
    flat <- labels[if (is_single) moments$n == 1 else moments$is_flat]
    stop_user(c(
      if (is_single) "These groups have a single value, and so no variance: {.val {flat}}.",
      if (!is_single) "The values do not vary in these groups: {.val {flat}}.",
      i = "Welch's test weighs each group by its variance.",
      i = "Set {.code var.equal = TRUE}, or use {.fn lk_kruskal_test}."
    ))
  }
}
