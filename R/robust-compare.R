#' @export
lk_compare.lk_robust_summary <- function(x, ...) {
  check_dots(...)
  check_installed("sandwich")
  if (is.null(x$vcov.type)) stop_user("A covariance matrix that was given has no reference.")
  fit <- source_lm(x)
  is_separated <- isTRUE(attr(x, "source")$is_separated)
  reference <- suppressWarnings(sandwich_reference(x, fit))
  is_jackknife <- x$vcov.type == "CR3"
  reasons <- c(
    hc_zero_weights = any(fit$weights == 0) && x$vcov.type %in% hc_types,
    cluster_zero_weights = any(fit$weights == 0) && !x$vcov.type %in% hc_types,
    jackknife_weights = is_jackknife && length(unique(fit$weights)) > 1L,
    jackknife_dummies = is_jackknife && anyNA(x$coefficients[, 2L]) && !is_separated,
    robust_separation = is_separated
  )
  new_comparison(
    labelled("std. error", x$coefficients[, 2L], rownames(x$coefficients)),
    labelled("std. error", reference$errors), reference$name,
    c(remedy_differences(), robust_differences())[names(which(reasons))]
  )
}

# The `name` of sandwich's function, and its standard `errors`. They are NA if it fails.
sandwich_reference <- function(summary, fit) {
  source <- attr(summary, "source")
  type <- summary$vcov.type
  result <- function(name, covariance) {
    errors <- tryCatch(sqrt(diag(covariance)), error = function(error) NA * na.omit(coef(fit)))
    list(name = name, errors = errors)
  }
  if (type %in% hc_types) {
    return(result("sandwich::vcovHC()", sandwich::vcovHC(fit, type = type)))
  }
  if (type == "NW") {
    time <- match(seq_along(fit$residuals), source$order)
    return(result("sandwich::NeweyWest()", sandwich::NeweyWest(
      fit, source$lag, time, summary$vcov.prewhite
    )))
  }
  clusters <- plain_table(lapply(source$clusters, `[[`, "codes"))
  result("sandwich::vcovCL()", sandwich::vcovCL(fit, clusters, if (type == "CR3") "HC3"))
}
