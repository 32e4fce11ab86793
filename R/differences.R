#' Where lmkit differs from its references
#'
#' Where a reference function is right, lmkit gives the same output. Where it is silently wrong,
#' lmkit is right by default. Each such difference is a row below, and [lk_compare()] names it
#' when it shows in a result. Where versions of a reference differ, lmkit follows R 4.6 and
#' glmnet 5.0, on every version of R.
#'
#' @name lmkit-differences
NULL

# Each topic lists its differences in R/<topic>-differences.R. The help page and lk_compare() both
# read that list. The three parts are plain text: a noun phrase and two whole sentences.
difference <- function(when, reference, ours) {
  list(when = when, reference = reference, ours = ours)
}

describe_difference <- function(difference) {
  paste0(difference$when, ": ", difference$reference, " ", difference$ours)
}

# The Rd section of one topic, for roxygen's @evalRd.
differences_section <- function(title, differences) {
  rows <- vapply(differences, function(difference) {
    cells <- gsub("([%{}\\\\])", "\\\\\\1", unlist(difference))
    sprintf("\\item{%s}{%s %s}", cells[[1L]], cells[[2L]], cells[[3L]])
  }, "")
  c(sprintf("\\section{%s}{\\describe{", title), rows, "}}")
}
