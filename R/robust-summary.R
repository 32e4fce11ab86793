# A summary with the standard errors that `vcov` asks for.

# The tests of a summary, made anew with another covariance.
with_covariance <- function(summary, fit, covariance) {
  estimate <- fit$coefficients[!summary$aliased]
  summary$coefficients <- coefficient_table(estimate, covariance$standard_errors, covariance$df)
  summary$cov.unscaled <- covariance$matrix / summary$sigma^2
  if (!is.null(summary$correlation)) summary$correlation <- covariance_correlation(covariance)
  if (!is.null(summary$fstatistic)) {
    wald <- wald_statistic(estimate, covariance, fit_state(fit))
    summary$fstatistic[c("value", "dendf")] <- c(wald, covariance$df)
  }
  as_robust_summary(summary, fit, covariance)
}

covariance_correlation <- function(covariance) {
  covariance$matrix / tcrossprod(covariance$standard_errors)
}

# Its source has what lk_compare() and lk_explain() need.
as_robust_summary <- function(summary, fit, covariance) {
  summary$vcov.type <- covariance$type
  if (!is.null(covariance$clusters)) summary$vcov.clusters <- cluster_counts(covariance$clusters)
  summary$vcov.lag <- covariance$lag
  summary$vcov.prewhite <- covariance$prewhite
  source <- comparison_source(fit)
  source$clusters <- covariance$clusters
  source$order <- covariance$order
  source$lag <- covariance$given_lag
  structure(summary, source = source, class = c("lk_robust_summary", class(summary)))
}

# The F statistic of all the slopes, or NaN if their covariance is singular.
wald_statistic <- function(estimate, covariance, state) {
  slopes <- seq_along(estimate) > state$intercept
  # Few clusters, or a dummy for each, make it so. Rounding then hides that from solve().
  if (!is.null(covariance$clusters)) {
    r <- state$basis$r[slopes, slopes, drop = FALSE]
    if (!is_positive_definite(r %*% tcrossprod(covariance$matrix[slopes, slopes], r))) {
      return(NaN)
    }
  }
  t <- (estimate / covariance$standard_errors)[slopes]
  tryCatch(
    mean(t * solve(covariance_correlation(covariance)[slopes, slopes], t)),
    error = function(singular) NaN
  )
}

is_positive_definite <- function(x) {
  all(is.finite(x)) &&
    attr(suppressWarnings(chol(x, pivot = TRUE, tol = 1e-11 * max(diag(x)))), "rank") == ncol(x)
}

#' @export
print.lk_robust_summary <- function(x, ...) {
  NextMethod()
  writeLines(describe_covariance(x))
  invisible(x)
}

describe_covariance <- function(summary) {
  type <- summary$vcov.type
  if (is.null(type)) {
    return(tr("The standard errors and the tests use the covariance matrix that was given."))
  }
  if (type %in% hc_types) {
    return(sprintf(tr("The standard errors and the tests allow for unequal variances (%s)."), type))
  }
  if (type == "NW") {
    return(sprintf(if (summary$vcov.prewhite) {
      tr("The standard errors and the tests are Newey-West's, prewhitened, with lag %.0f.")
    } else {
      tr("The standard errors and the tests are Newey-West's, with lag %.0f.")
    }, summary$vcov.lag))
  }
  counts <- summary$vcov.clusters
  each <- paste(sprintf(tr("%s (%d clusters)"), names(counts), counts), collapse = ", ")
  c(
    sprintf(tr("The standard errors are clustered (%s) by %s."), type, each),
    sprintf(tr("Degrees of freedom of the tests: %d, the clusters less one."), min(counts) - 1L)
  )
}
