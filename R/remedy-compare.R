# lk_compare() for the checks and the remedies. Each reference gets the stored rows.

source_lm <- function(x) {
  source <- attr(x, "source")
  if (is.null(source$model)) {
    stop_user(c(
      "The fit behind this result did not keep its rows, so the reference cannot be run.",
      i = "Fit it with {.fn lk_lm} and {.code model = TRUE}."
    ))
  }
  if (!is.null(source$family)) {
    return(reference_glm(source$model, source$family, source$control, source$contrasts))
  }
  lm(source$model, contrasts = source$contrasts, y = TRUE)
}

labelled <- function(label, values, names = base::names(values)) {
  setNames(as.numeric(values), paste(label, names, recycle0 = TRUE))
}

# The kept columns as the matrix `x`, and the response less the offset as `y`.
reference_data <- function(fit) {
  model <- model_of(fit)
  data <- data.frame(y = model$target)
  data$x <- design_matrix(select_columns(model$design, fit_state(fit)$basis$kept))
  data
}

#' @export
lk_compare.lk_vif <- function(x, ...) {
  check_dots(...)
  check_installed("car")
  values <- function(vif) if (is.null(dim(vif))) vif else setNames(vif[, "GVIF"], rownames(vif))
  fit <- source_lm(x)
  type <- if (identical(names(values(x)), labels(fit$terms))) "terms" else "predictor"
  theirs <- reference_or_nothing(car::vif(fit, type = type))
  applies <- c(vif_refused = is.null(theirs), vif_intercept = attr(fit$terms, "intercept") == 0L)
  new_comparison(
    labelled("VIF", values(x)), labelled("VIF", values(theirs)), "car::vif()",
    remedy_differences()[names(which(applies))]
  )
}

#' @export
lk_compare.lk_boxcox <- function(x, ...) {
  check_dots(...)
  check_installed("MASS")
  source <- attr(x, "source")
  reference <- source_lm(x)
  theirs <- reference_or_nothing(
    MASS::boxcox(reference, source$lambda, plotit = FALSE, interp = source$interp)$y
  )
  names <- paste("lambda =", signif(round(x$x, 10), 4))
  new_comparison(
    labelled("log-likelihood at", x$y, names),
    labelled("log-likelihood at", theirs, names[seq_along(theirs)]), "MASS::boxcox()",
    remedy_differences()[if (is.null(reference$weights)) "boxcox_series" else "boxcox_weights"]
  )
}

#' @export
lk_compare.lk_lad <- function(x, ...) {
  check_dots(...)
  check_installed("quantreg")
  data <- reference_data(x)
  data$w <- x$weights %||% 1
  data <- data[data$w > 0, ]
  # Its simplex is exact, but slow on many rows.
  method <- if (nrow(data) <= 5000L) "br" else "fn"
  reference <- suppressWarnings(quantreg::rq.wfit(data$x, data$y, 0.5, data$w, method))
  estimates <- x$coefficients[!is.na(x$coefficients)]
  quantities <- function(estimate, residuals) {
    c(labelled("estimate", estimate, names(estimates)), `absolute residuals` = sum(abs(residuals)))
  }
  new_comparison(
    quantities(estimates, x$deviance),
    quantities(reference$coefficients, data$w * (data$y - data$x %*% reference$coefficients)),
    "quantreg::rq()",
    remedy_differences()[if (!fit_state(x)$solutions[[1L]]$unique) "lad_ties"],
    zero = 1e-12 * max(abs(data$y)) / c(apply(abs(data$x), 2L, max), 1)
  )
}

#' @export
lk_compare.lk_gls <- function(x, ...) {
  check_dots(...)
  data <- reference_data(x)
  table <- summary(x)$coefficients
  estimates <- function(values) labelled("estimate", values, rownames(table))
  if (x$structure == "matrix") {
    check_installed("MASS")
    reference <- MASS::lm.gls(y ~ 0 + x, data, W = x$covariance, inverse = TRUE)
    return(new_comparison(estimates(table[, 1L]), estimates(coef(reference)), "MASS::lm.gls()"))
  }
  reference <- reference_gls(x, data)
  quantities <- function(table, parameter, fit) {
    c(
      estimates(table[, 1L]), labelled("std. error", table[, 2L], names(which(!is.na(coef(x))))),
      setNames(parameter, names(x$parameter)),
      `log-likelihood` = as.numeric(logLik(fit))
    )
  }
  theirs <- if (!is.null(reference)) {
    parameter <- switch(x$structure,
      power = coef(reference$modelStruct$varStruct, unconstrained = FALSE),
      ar1 = coef(reference$modelStruct$corStruct, unconstrained = FALSE)
    )
    quantities(summary(reference)$tTable, parameter, reference)
  }
  applies <- c(
    gls_failure = is.null(reference) && x$structure == "power",
    gls_convergence = !is.null(reference) && x$structure != "variances"
  )
  new_comparison(
    quantities(table, x$parameter, x), theirs %||% numeric(), "nlme::gls()",
    remedy_differences()[names(which(applies))]
  )
}

reference_gls <- function(fit, data) {
  check_installed("nlme")
  if (fit$structure == "ar1" && nrow(data) > 5000L) {
    stop_user(c(
      "{.fn nlme::gls} needs an n by n matrix for AR(1) errors, which is too large here.",
      i = "Compare a fit of up to 5000 rows."
    ))
  }
  if (fit$structure == "power" && !is.null(fit$offset)) {
    stop_user("{.fn nlme::gls} takes no offset, so it cannot fit this model.")
  }
  data$time <- cumsum(c(1, row_gaps(fit$model)))
  data$variance <- fit$covariance
  # From afar nlme stops a few digits short, so its search starts at our estimate.
  start <- unname(fit$parameter)
  reference_or_nothing(nlme::gls(y ~ 0 + x, data,
    correlation = if (fit$structure == "ar1") nlme::corAR1(start, form = ~time),
    weights = switch(fit$structure,
      power = nlme::varPower(start),
      variances = nlme::varFixed(~variance)
    ),
    method = fit$method, control = nlme::glsControl(tolerance = 1e-9, apVar = FALSE, maxIter = 200)
  ))
}
