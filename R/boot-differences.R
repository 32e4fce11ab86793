#' @name lmkit-differences
#' @order 12
#' @evalRd differences_section("The bootstrap", boot_differences())
NULL

boot_differences <- function() {
  list(
    lost_level = difference(
      tr("A resample that lacks the first level of a factor"),
      tr("A plain refit measures the other levels from another one, under the same names."),
      tr("lmkit gives NA for the coefficients whose meaning has changed, and counts the replicate.")
    )
  )
}
