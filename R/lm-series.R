# The residuals and fitted values of a zoo series are series too, and strucchange and others read
# their dates. The fit's own fields stay plain, since zoo's arithmetic would match rows by date.

# What makes a series of values, one for each row of the data. NULL for any other response.
series_attributes <- function(response) {
  if (inherits(response, "zoo") && NCOL(response) == 1L) {
    all <- attributes(response)
    all[names(all) %in% c("index", "frequency", "class")]
  }
}

as_series <- function(values, fit) {
  series <- attr(fit, "lmkit")$series
  if (is.null(series) || length(series$index) != length(values)) {
    return(values)
  }
  `attributes<-`(values, series)
}

#' @export
residuals.lk_lm <- function(object, ...) as_series(NextMethod(), object)

#' @export
fitted.lk_lm <- function(object, ...) as_series(NextMethod(), object)
