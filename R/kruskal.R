#' Kruskal-Wallis rank sum test
#'
#' Tests whether several groups come from the same distribution, as [kruskal.test()] does. To find
#' out which groups differ, go on with [lk_dunn_test()] or [lk_pairwise_wilcox_test()].
#'
#' Missing values are left out, and a group that has no other values is dropped with a message. If
#' all values are tied, the statistic is 0 and the p-value 1.
#'
#' @section Ties:
#' Values that differ only by rounding error are tied: `0.1 + 0.2` and `0.3`, or `88.6 - 87.9` and
#' `66.9 - 66.2`. The data must show that it is rounding, in that all other values are hundreds of
#' times further apart. Otherwise, as with timestamps in microseconds, only equal values are tied.
#' Different whole numbers up to 2^53 never are.
#'
#' @param x A numeric vector or an ordered factor, or a list or data frame with one for each group.
#' @param g A vector or factor as long as `x`: the group of each value. Not used with a list.
#' @param formula A formula, `response ~ group`.
#' @param data A data frame, list or matrix with the formula's variables.
#' @param subset A logical or index vector: the rows to use. It may name columns of `data`.
#' @param na.action A function or its name: what to do with missing values. By default they are
#'   left out.
#' @param ... Must be empty.
#' @return A list of class `lk_htest` and `htest`, with the fields of [kruskal.test()]. It keeps the
#'   data, for [lk_compare()].
#' @seealso [lmkit-differences]
#' @examples
#' lk_kruskal_test(choco_big)
#'
#' bars <- stack(choco_big)
#' lk_kruskal_test(values ~ ind, data = bars)
#' lk_kruskal_test(bars$values, bars$ind)
#' @export
lk_kruskal_test <- function(x, ...) UseMethod("lk_kruskal_test")

#' @rdname lk_kruskal_test
#' @export
lk_kruskal_test.default <- function(x, g, ...) {
  check_dots(...)
  groups <- ranked_groups(x, g)
  if (missing(g)) {
    return(kruskal_result(groups, expression_text(substitute(x))))
  }
  kruskal_result(groups, two_data_names(substitute(x), substitute(g)))
}

#' @rdname lk_kruskal_test
#' @export
lk_kruskal_test.formula <- function(formula, data = NULL, subset, na.action = NULL, ...) {
  check_dots(...)
  frame <- test_frame(match.call(), formula, data, na.action)
  response <- ordered_as_codes(.subset2(frame, 1L))
  kruskal_result(split_sample(response, .subset2(frame, 2L), names(frame)), frame_data_name(frame))
}

ranked_groups <- function(x, g) {
  if (!is.list(x) || inherits(x, "POSIXlt")) {
    return(split_sample(ordered_as_codes(x), g))
  }
  if (!missing(g)) {
    stop_user(c(
      "{.arg x} is a list of groups, so {.arg g} must not be given.",
      i = "Or use a formula, such as {.code weight ~ factory}, with {.arg data}."
    ))
  }
  list_groups(x)
}

ordered_as_codes <- function(x) if (is.ordered(x)) as.integer(x) else x

list_groups <- function(x) {
  labels <- names(x) %||% character(length(x))
  is_unnamed <- is.na(labels) | !nzchar(labels)
  labels[is_unnamed] <- which(is_unnamed)
  groups <- as.list(x)
  if (any(vapply(groups, is.object, NA))) groups <- on_one_scale(groups)
  setNames(lapply(seq_along(groups), function(j) {
    as_sample(ordered_as_codes(groups[[j]] %||% numeric()), labels[[j]])
  }), labels)
}

kruskal_result <- function(groups, data_name) {
  groups <- filled_groups(groups)
  test <- cpp_kruskal_wallis(groups)
  if (test$distinct == 1) tell_all_tied()
  df <- length(groups) - 1L
  fields <- list(
    statistic = c(`Kruskal-Wallis chi-squared` = test$statistic), parameter = c(df = df),
    p.value = pchisq(test$statistic, df, lower.tail = FALSE),
    method = "Kruskal-Wallis rank sum test", data.name = data_name
  )
  new_test_result(fields, c("lk_htest", "htest"), kind = "kruskal", samples = groups, tests = test)
}
