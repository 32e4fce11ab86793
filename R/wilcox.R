#' Wilcoxon rank sum and signed rank tests
#'
#' The rank sum test (Mann-Whitney) compares two independent samples. The signed rank test is for
#' one sample, or for the differences of pairs. Arguments and output are those of [wilcox.test()]
#' in R 4.6.
#'
#' @section Exact or approximate:
#' By default the test is exact if every sample has under 50 values, with or without ties and
#' zeros. So is a rank sum test of under 10 values against a larger sample, where the normal
#' approximation misleads, as long as that takes about a second: up to 1,000,000 values without
#' ties, and at least 20,000 with them. Other tests use the normal approximation.
#'
#' `exact = TRUE` is refused at once if it would take over 190 MB or more than several seconds.
#' These sizes are always within the limit:
#'
#' | Test | Without ties | With ties or zeros |
#' |---|---|---|
#' | Rank sum | 1,000 against 1,000 | 300 against 300 |
#' | Signed rank | 5,000 | 3,000 |
#'
#' A two-sided exact p-value is twice the smaller tail. The exact signed rank test ranks the zeros
#' and then leaves them out. The approximate one leaves them out first, so its `V` can be smaller.
#'
#' If all values are tied, the p-value is 1. Missing values are left out, and so are the pairs that
#' have one, or the same infinite value twice.
#'
#' @inheritSection lk_kruskal_test Ties
#' @section Estimate and interval:
#' The estimate is the median of the differences `x[i] - y[j]`, or for a signed rank test of the
#' averages of any two values. The interval holds the shifts that the test does not reject, and its
#' ends are two of those differences or averages. An exact interval reports the level that it
#' achieves. If the samples are too small for `conf.level`, the interval is infinite. With ties, an
#' exact interval runs the test again at ten or twenty shifts.
#'
#' @param x A numeric vector.
#' @param y A numeric vector, or `NULL` for one sample.
#' @param alternative A string: `"two.sided"`, or `"less"` or `"greater"` for `x` against `y`.
#' @param mu A number: the location, or the shift of `x` from `y`, under the null hypothesis.
#' @param paired A logical: whether `x` and `y` are pairs. With a formula, write `Pair(x, y) ~ 1`.
#' @param exact A logical: whether the p-value is exact. `NULL` chooses by the sizes of the samples.
#' @param correct A logical: whether the normal approximation has a continuity correction. Or a
#'   number from 0 to 3: the correction and, without ties, that many terms of the Edgeworth series.
#' @param conf.int A logical: whether to estimate the location or shift, with an interval.
#' @param conf.level A number between 0 and 1: the level of the interval.
#' @param tol.root A number. It has no effect, since no root is searched for.
#' @param digits.rank A number: the significant digits to which values are rounded for ranking.
#' @param formula A formula: `response ~ group` with two groups, `response ~ 1`, or
#'   `Pair(x, y) ~ 1`.
#' @inheritParams lk_kruskal_test
#' @param ... With a formula, the arguments from `alternative` on. Otherwise it must be empty.
#' @return A list of class `lk_htest` and `htest`, with the fields of [wilcox.test()]. It keeps the
#'   data, for [lk_compare()].
#' @seealso [lk_pairwise_wilcox_test()], [lmkit-differences]
#' @examples
#' lk_wilcox_test(choco_big$factory3, choco_big$factory6)
#' lk_wilcox_test(mpg ~ am, data = mtcars, conf.int = TRUE)
#'
#' # Pairs, with ties and a zero
#' with(sleep, lk_wilcox_test(extra[group == 2], extra[group == 1], paired = TRUE))
#' @export
lk_wilcox_test <- function(x, ...) UseMethod("lk_wilcox_test")

#' @rdname lk_wilcox_test
#' @export
lk_wilcox_test.default <- function(x, y = NULL, alternative = c("two.sided", "less", "greater"),
                                   mu = 0, paired = FALSE, exact = NULL, correct = TRUE,
                                   conf.int = FALSE, conf.level = 0.95, tol.root = 1e-4,
                                   digits.rank = Inf, ...) {
  check_dots(..., .instead = c(level = "conf.level"))
  options <- wilcox_options(alternative, mu, paired, exact, correct, digits.rank)
  check_flag(conf.int)
  check_level(conf.level)
  if (conf.int) options[c("conf.int", "conf.level")] <- list(TRUE, conf.level)
  samples <- test_samples(x, y, paired, "lk_wilcox_test")
  name <- if (is.null(y)) {
    expression_text(substitute(x))
  } else {
    two_data_names(substitute(x), substitute(y))
  }
  wilcox_result(samples, options, name)
}

#' @rdname lk_wilcox_test
#' @export
lk_wilcox_test.formula <- function(formula, data = NULL, subset, na.action = NULL, ...) {
  frame <- test_frame(match.call(), formula, data, na.action, allow_single = TRUE)
  samples <- frame_samples(frame, c("lk_kruskal_test", "lk_pairwise_wilcox_test"))
  test_on_samples(lk_wilcox_test.default, samples, frame, ...)
}

wilcox_options <- function(alternative = NULL, mu = 0, paired = FALSE, exact = NULL, correct = TRUE,
                           digits.rank = Inf) {
  check_shift(mu)
  check_flag(paired)
  if (!is.null(exact)) check_flag(exact)
  if (!(is.logical(correct) || is.numeric(correct)) || !isTRUE(correct %in% 0:3)) {
    stop_user("{.arg correct} must be {.code TRUE}, {.code FALSE} or a whole number from 0 to 3.")
  }
  check_number(digits.rank, min = 1)
  list(
    alternative = match_alternative(alternative), mu = as.vector(mu), paired = as.logical(paired),
    exact = if (!is.null(exact)) as.logical(exact), correct = correct, digits.rank = digits.rank
  )
}

wilcox_result <- function(samples, options, data_name) {
  is_signed <- is_signed_rank(samples, options)
  test <- wilcox_statistics(samples, options, is_signed)
  if (test$too_large && isTRUE(options$exact)) stop_exact_too_large()
  test$p <- wilcox_p_values(test, length(samples$x), if (!is_signed) length(samples$y), options)
  if (test$variance == 0) tell_all_tied()
  fields <- list(
    statistic = `names<-`(test$statistic, if (is_signed) "V" else "W"), parameter = NULL,
    p.value = test$p,
    null.value = `names<-`(options$mu, if (is.null(samples$y)) "location" else "location shift"),
    alternative = options$alternative, method = wilcox_method(is_signed, test$exact, options),
    data.name = data_name
  )
  if (!is.null(options$conf.int)) fields <- c(fields, wilcox_interval(samples, test, options))
  new_test_result(
    fields, c("lk_htest", "htest"),
    kind = if (is_signed) "signed_rank" else "rank_sum",
    samples = samples, options = options, tests = test
  )
}

wilcox_method <- function(is_signed, is_exact, options) {
  form <- if (is_exact) 1L else if (isFALSE(options$correct)) 2L else 3L
  wilcox_methods[[form, 1L + is_signed]]
}

wilcox_methods <- outer(
  c("exact test", "test", "test with continuity correction"), c("rank sum", "signed rank"),
  function(form, kind) paste("Wilcoxon", kind, form)
)
