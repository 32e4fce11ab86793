#' @name lmkit-differences
#' @order 4
#' @evalRd differences_section("Rank tests and pairwise comparisons", ranks_differences())
NULL

ranks_differences <- function() {
  list(
    exact_ties = difference(
      tr("Ties or zeros in a Wilcoxon test"),
      tr("Before R 4.6, wilcox.test() used the normal approximation and did not rank the zeros."),
      tr("lmkit gives the exact p-value, as R 4.6 does.")
    ),
    tiny_sample = difference(
      tr("Under 10 values against 50 or more"),
      tr("wilcox.test() uses the normal approximation, which misleads there."),
      tr("lmkit gives the exact p-value.")
    ),
    large_exact = difference(
      tr("Exact tests of large samples"),
      tr("wilcox.test() gives NaN, or needs gigabytes for the rank sum."),
      tr("lmkit is exact, and past 200 against 200 is compared with the normal approximation.")
    ),
    small_p = difference(
      tr("Very small p-values"),
      tr("In R 4.6, wilcox.test() takes an upper tail from 1, which can give 0 or less."),
      tr("lmkit computes each tail for itself.")
    ),
    edgeworth = difference(
      tr("A number as the argument correct"),
      tr("Before R 4.6, wilcox.test() read it as TRUE or FALSE."),
      tr("lmkit reads it as the number of Edgeworth terms, as R 4.6 does.")
    ),
    rounding = difference(
      tr("Values that differ only by rounding error"),
      tr("Base R ranks them as different, so a p-value can depend on the unit."),
      tr("lmkit ties them if all other values are far further apart.")
    ),
    tie_correction = difference(
      tr("Values that agree to 15 digits"),
      tr("kruskal.test() ranks them as different but corrects for them as ties."),
      tr("lmkit uses one rule for both.")
    ),
    all_tied = difference(
      tr("All values tied"),
      tr("Base R gives NaN or an obscure error."),
      tr("lmkit gives a p-value of 1 and a message.")
    ),
    root = difference(
      tr("The estimate and interval of an approximate Wilcoxon test"),
      tr("wilcox.test() searches for them to within 0.0001, whatever the unit."),
      tr("lmkit takes them from the ordered differences.")
    ),
    level = difference(
      tr("The level of a Wilcoxon interval"),
      tr("wilcox.test() can state a level that the interval does not have."),
      tr("lmkit states the achieved level if exact, and gives infinite limits if it must.")
    ),
    tied_interval = difference(
      tr("An exact interval with ties"),
      tr("In R 4.6 its level can depend on the unit, and a signed rank lower limit be too high."),
      tr("lmkit gives the shifts that its own exact test does not reject.")
    ),
    text_ranks = difference(
      tr("Text or an unordered factor as the values"),
      tr("kruskal.test() ranks them alphabetically."),
      tr("lmkit stops.")
    ),
    group_lengths = difference(
      tr("Values and groups of different lengths"),
      tr("pairwise.wilcox.test() recycles the groups."),
      tr("lmkit stops.")
    ),
    empty_group = difference(
      tr("A group with only missing values"),
      tr("Base R stops, gives NA, or drops it without a word."),
      tr("lmkit drops it with a message.")
    ),
    paired_formula = difference(
      tr("paired = TRUE with a formula"),
      tr("Older versions of wilcox.test() pair the wrong rows if a value is missing."),
      tr("lmkit stops, as R 4.6 does.")
    ),
    pooled_shift = difference(
      tr("mu in t tests with a pooled standard deviation"),
      tr("pairwise.t.test() ignores it."),
      tr("lmkit tests that shift.")
    ),
    single_value = difference(
      tr("A group of one value in t tests with a pooled standard deviation"),
      tr("Older versions of pairwise.t.test() give NA for every pair."),
      tr("lmkit pools the other groups, as R 4.6 does.")
    ),
    t_accuracy = difference(
      tr("Pairwise t tests of values with a huge offset or size"),
      tr("pairwise.t.test() loses digits in the means, or overflows."),
      tr("lmkit shifts and scales the values first.")
    )
  )
}
