#' @section Threads:
#' Large jobs run on two threads. Set another number with `options(lmkit.threads = )`. The result
#' is the same for any number.
#'
#' @seealso [lk_lm()] to start, and [lmkit-differences] for where lmkit departs from base R.
#' @useDynLib lmkit, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom generics augment glance tidy
#' @import stats
#' @keywords internal
"_PACKAGE"
