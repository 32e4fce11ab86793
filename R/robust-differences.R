#' @name lmkit-differences
#' @order 9
#' @evalRd differences_section("Clusters and series", robust_differences())
NULL

robust_differences <- function() {
  list(
    cluster_levels = difference(
      tr("A cluster factor with unused levels"),
      tr("sandwich::vcovCL() counts them as clusters."),
      tr("lmkit counts the clusters that have rows.")
    ),
    cluster_rows = difference(
      tr("Clusters from data that have changed since the fit"),
      tr("sandwich::vcovCL() can pair the residuals with the clusters of other rows."),
      tr("lmkit finds the rows that were fitted, or stops.")
    ),
    cluster_zero_weights = difference(
      tr("Clusters or a series with weights of 0"),
      tr("sandwich counts such rows in some of its parts and not in others."),
      tr("lmkit gives the result of the fit without them.")
    ),
    jackknife_weights = difference(
      tr("The cluster jackknife with weights"),
      tr("sandwich::vcovCL() does not give what refitting without each cluster gives."),
      tr("lmkit gives that.")
    ),
    robust_separation = difference(
      tr("Robust standard errors under separation"),
      tr("sandwich gives an infinite estimate a small standard error, so it seems significant."),
      tr("lmkit gives NaN.")
    ),
    jackknife_dummies = difference(
      tr("The cluster jackknife with a dummy for one cluster"),
      tr("sandwich::vcovCL() stops, or divides by rounding errors."),
      tr("lmkit gives NaN for what rests on one cluster, and the jackknife of the rest.")
    )
  )
}
