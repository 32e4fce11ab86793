# How the values of lk_vif() are banded, printed and computed with.

vif_limits <- c(moderate = 5, severe = 10)

# On the scale of a single column, to which the bands apply.
vif_per_column <- function(x) {
  x <- plain_vif(x)
  if (is.null(dim(x))) x else setNames(x[, "GVIF"]^(1 / x[, "Df"]), rownames(x))
}

vif_bands <- function(values) {
  c(tr("mild"), tr("moderate"), tr("severe"))[findInterval(values, vif_limits) + 1L]
}

plain_vif <- function(x) {
  if (!inherits(x, "lk_vif")) {
    return(x)
  }
  attr(x, "notes") <- attr(x, "source") <- NULL
  if (is.data.frame(x)) `class<-`(x, "data.frame") else unclass(x)
}

#' @export
print.lk_vif <- function(x, ...) {
  print(plain_vif(x), ...)
  values <- vif_per_column(x)
  band <- findInterval(values, vif_limits) + 1L
  lines <- c(tr("Mild (under 5): %s"), tr("Moderate (5 to 10): %s"), tr("Severe (10 and over): %s"))
  members <- vapply(1:3, function(k) toString(names(values)[band == k]), "")
  notes <- attr(x, "notes")
  writeLines(c("", strwrap(exdent = 2, c(
    sprintf(lines, members)[nzchar(members)],
    if (!is.null(dim(x))) tr("The bands apply to GVIF^(1/Df), the square of the third column."),
    if (any(is.infinite(values))) tr("Inf marks a term that follows exactly from the others."),
    if ("uncentred" %in% notes) {
      tr("The model has no intercept, so the predictors are measured about 0, not their means.")
    },
    if ("interactions" %in% notes) {
      tr("Interactions inflate the values of their own parts; type = \"predictor\" avoids that.")
    }
  ))))
  invisible(x)
}

# The bands do not apply to what is computed from the values.

#' @export
Ops.lk_vif <- function(e1, e2) {
  e1 <- plain_vif(e1)
  if (!missing(e2)) e2 <- plain_vif(e2)
  NextMethod()
}

#' @export
Math.lk_vif <- function(x, ...) {
  x <- plain_vif(x)
  NextMethod()
}

#' @export
`[.lk_vif` <- function(x, ...) plain_vif(x)[...]

#' @export
t.lk_vif <- function(x) t(plain_vif(x))

#' @importFrom graphics barplot
#' @export
barplot.lk_vif <- function(height, ...) barplot(plain_vif(height), ...)
