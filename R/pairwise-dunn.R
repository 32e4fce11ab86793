#' Dunn's test of all pairs of groups
#'
#' The follow-up to [lk_kruskal_test()]. It compares the groups' mean ranks in pairs, with the same
#' ranking of all the values and the same correction for ties. [lk_pairwise_wilcox_test()] instead
#' ranks each pair by itself. [summary()][summary.lk_pairwise] and [plot()][plot.lk_pairwise] give
#' the groups letters.
#'
#' The tests are two-sided and use the normal approximation, as in `rstatix::dunn_test()`. Missing
#' values are left out, and a group that has no other values is dropped with a message. There can
#' be up to 2,000 groups.
#'
#' @inheritParams lk_kruskal_test
#' @param p.adjust.method A string: one of [p.adjust.methods]. The default is `"holm"`.
#' @param ... With a formula, `p.adjust.method`. Otherwise it must be empty.
#' @inherit lk_pairwise_wilcox_test return
#' @examples
#' sprays <- lk_dunn_test(count ~ spray, data = InsectSprays)
#' sprays
#' summary(sprays)
#' lk_explain(sprays, pair = c("B", "C"))
#' @export
lk_dunn_test <- function(x, ...) UseMethod("lk_dunn_test")

#' @rdname lk_dunn_test
#' @export
lk_dunn_test.default <- function(x, g, p.adjust.method = p.adjust.methods, ...) {
  check_dots(..., .instead = adjustment_slips)
  adjustment <- match_adjustment(p.adjust.method)
  groups <- filled_groups(ranked_groups(x, g))
  check_group_count(length(groups))
  labels <- c(expression_text(substitute(x)), if (!missing(g)) expression_text(substitute(g)))
  new_pairwise("dunn", "Dunn's test", groups, list(), dunn_tests(groups), adjustment, labels)
}

#' @rdname lk_dunn_test
#' @export
lk_dunn_test.formula <- function(formula, data = NULL, subset, na.action = NULL, ...) {
  frame <- test_frame(match.call(), formula, data, na.action)
  frame[[1L]] <- ordered_as_codes(frame[[1L]])
  pairwise_on_frame(function(x, g) lk_dunn_test.default(x = x, g = g, ...), frame)
}

dunn_tests <- function(groups) {
  ranked <- cpp_kruskal_wallis(groups)
  n <- lengths(groups, use.names = FALSE)
  pairs <- group_pairs(length(groups))
  means <- ranked$rank_sums / n
  error <- sqrt(ranked$rank_variance * (1 / n[pairs$later] + 1 / n[pairs$earlier]))
  z <- (means[pairs$later] - means[pairs$earlier]) / error
  if (ranked$distinct == 1) {
    tell_all_tied()
    z[] <- 0
  }
  list(statistic = z, error = error, p = 2 * pnorm(-abs(z)))
}
