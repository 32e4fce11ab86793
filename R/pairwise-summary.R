#' What the correction for multiple tests changed
#'
#' Lists each pair of groups with its raw and its adjusted p-value. It also says how many tests
#' there are, the level that Bonferroni's correction asks of each, and which pairs differ only
#' before the adjustment. A pair differs if its p-value is at most `alpha`. Last come the groups'
#' letters, as in [plot()][plot.lk_pairwise].
#'
#' @param object A result of [lk_pairwise_wilcox_test()], [lk_pairwise_t_test()] or
#'   [lk_dunn_test()].
#' @param alpha A number between 0 and 1: the significance level.
#' @param x A result of `summary()`.
#' @param digits A whole number: the significant digits to print.
#' @param ... Must be empty.
#' @return A list of class `lk_pairwise_summary`:
#' \describe{
#'   \item{pairs}{A data frame with a row for each pair: `group1` and `group2` (character),
#'     `statistic`, `p.raw` and `p.adjusted` (numeric), `differs` and `changed` (logical).}
#'   \item{letters}{A named character vector, or `NULL` if there are over 200 groups.}
#'   \item{control}{The name of the control group, or `NULL`.}
#'   \item{tests}{The number of tests.}
#'   \item{alpha, bonferroni.level}{The level, and the level divided by the number of tests.}
#'   \item{exact.tests}{For Wilcoxon's tests, how many of them are exact.}
#'   \item{method, data.name, p.adjust.method}{As in `object`.}
#' }
#' @examples
#' bars <- stack(choco_big)
#' summary(lk_pairwise_wilcox_test(values ~ ind, bars, p.adjust.method = "bonferroni"))
#' @export
summary.lk_pairwise <- function(object, alpha = 0.05, ...) {
  check_dots(..., .instead = c(level = "alpha"))
  check_alpha(alpha)
  state <- test_state(object)
  labels <- names(state$samples)
  tests <- sum(!is.na(state$tests$p))
  fields <- list(
    pairs = pair_table(object, alpha), tests = tests, alpha = alpha,
    bonferroni.level = alpha / tests,
    letters = if (length(labels) <= 200L) pairwise_letters(object, alpha),
    control = if (!is.null(state$options$control)) labels[[state$options$control]],
    exact.tests = if (state$kind == "pairwise_wilcox") sum(state$tests$exact)
  )
  structure(
    c(fields, object[c("method", "data.name", "p.adjust.method")]),
    class = "lk_pairwise_summary"
  )
}

pair_table <- function(result, alpha) {
  state <- test_state(result)
  labels <- names(state$samples)
  pairs <- state_pairs(state)
  raw <- state$tests$p
  adjusted <- table_p_values(result)
  differs <- is_significant(adjusted, alpha)
  list2DF(list(
    group1 = labels[pairs$later], group2 = labels[pairs$earlier],
    statistic = state$tests$statistic, p.raw = raw, p.adjusted = adjusted,
    differs = differs, changed = differs != is_significant(raw, alpha)
  ))
}

check_alpha <- function(alpha) {
  check_number(alpha)
  if (alpha <= 0 || alpha >= 1) {
    stop_user(c(
      "{.arg alpha} must be above 0 and below 1, not {alpha}.",
      i = "For 5%, write {.code alpha = 0.05}."
    ))
  }
}

#' @rdname summary.lk_pairwise
#' @export
print.lk_pairwise_summary <- function(x, digits = max(3L, getOption("digits") - 3L), ...) {
  check_number(digits, 1, 22)
  cat("\n\tPairwise comparisons using ", x$method, "\n\ndata:  ", x$data.name, "\n\n", sep = "")
  pairs <- x$pairs
  each <- function(p) vapply(p, format.pval, "", digits = digits, eps = .Machine$double.xmin)
  table <- cbind(each(pairs$p.raw), each(pairs$p.adjusted), pair_conclusions(pairs, otherwise = ""))
  dimnames(table) <- list(pair_labels(pairs), c(tr("raw p"), tr("adjusted p"), ""))
  print(table, quote = FALSE)
  writeLines(c("", strwrap(correction_sentences(x, digits), exdent = 2)))
  if (!is.null(x$letters)) {
    key <- letters_key(!is.null(x$control), x$alpha, x$p.adjust.method)
    writeLines(c("", strwrap(paste0(key, ":"), exdent = 2)))
    print(x$letters, quote = FALSE)
  }
  invisible(x)
}

pair_labels <- function(pairs) paste(pairs$group1, "-", pairs$group2)

pair_conclusions <- function(pairs, otherwise) {
  words <- c(otherwise, tr("differ"), tr("differ only before adjustment"))
  words[1L + pairs$differs + 2L * pairs$changed]
}

correction_sentences <- function(x, digits) {
  number <- function(value) format(value, digits = digits)
  pairs <- x$pairs
  raw <- sum(pairs$differs | pairs$changed)
  c(
    sprintf(tr("Number of tests: %d."), x$tests),
    if (isTRUE(x$exact.tests > 0L && x$exact.tests < x$tests)) {
      sprintf(tr("Exact tests: %d. The others use the normal approximation."), x$exact.tests)
    },
    sprintf(
      tr("Bonferroni's level for each test: %s / %d = %s."),
      number(x$alpha), x$tests, number(x$bonferroni.level)
    ),
    sprintf(tr("Pairs that differ at level %s without adjustment: %d."), number(x$alpha), raw),
    if (x$p.adjust.method == "none") {
      sprintf(
        tr("No adjustment was made. Pairs that would differ with Bonferroni's: %d."),
        sum(is_significant(pairs$p.raw, x$bonferroni.level))
      )
    } else {
      c(
        sprintf(
          tr("Pairs that differ with the adjustment \"%s\": %d."),
          x$p.adjust.method, sum(pairs$differs)
        ),
        changed_sentence(pair_labels(pairs)[pairs$changed])
      )
    }
  )
}

changed_sentence <- function(changed) {
  if (length(changed) == 0L) {
    return(tr("The adjustment changed no conclusion."))
  }
  shown <- toString(one_line(changed), width = 400)
  sprintf(tr("The adjustment changed the conclusion for: %s."), shown)
}
