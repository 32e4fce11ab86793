#' Tidy tables of searches, checks and other results
#'
#' Methods for broom's `tidy()`, `glance()` and `augment()`. Where broom has a method for the
#' reference, they give its columns. The tidiers of a fit's coefficients are on the page of its
#' methods, such as [lk_lm-tidiers], and those of tests on [lmkit-effect-sizes].
#'
#' | Result of | `tidy()` has a row for each | `glance()` | `augment()` |
#' |---|---|---|---|
#' | [lk_regsubsets()] and its `summary()` | subset | | |
#' | [lk_vif()] | term | | |
#' | [lk_boxcox()] | power | the best power and its interval | |
#' | [lk_diagnose()] | check, or row of `newdata` | how many are flagged | |
#' | [lk_compare()] | quantity | the least agreement | |
#' | [lk_cv()] | model | the best model | |
#' | [lk_boot()], [lk_simulate()] | coefficient | what was repeated | |
#' | [lk_fwer()] | number of groups | | |
#' | `summary()` of a pairwise test | pair | how many differ | |
#' | [lk_lts()] | coefficient | the fit | fitted values, residuals |
#' | [lk_lad()], [lk_gls()], [lk_ridge()] | coefficient | the fit | fitted values, residuals |
#'
#' @param x One of the results in the table.
#' @param data A data frame with the rows that were fitted. The default is the model frame.
#' @param newdata A data frame of rows to predict, or `NULL`.
#' @param ... For `augment()`, arguments of `predict()`, such as `interval`. Otherwise ignored, as
#'   in broom.
#' @return A tibble, or a data frame if tibble is not installed.
#' @examples
#' fit <- lk_lm(mpg ~ wt + hp + disp, data = mtcars)
#' generics::tidy(lk_vif(fit))
#' generics::tidy(lk_regsubsets(fit))
#' generics::augment(lk_lad(mpg ~ wt, data = mtcars), interval = "confidence")
#' @name lmkit-tidiers
NULL

#' @rdname lmkit-tidiers
#' @export
tidy.lk_regsubsets <- function(x, ...) tidy.summary.lk_regsubsets(summary(x))

#' @export
tidy.summary.lk_regsubsets <- function(x, ...) {
  new_tidy_table(c(
    as.data.frame(x$which),
    list(r.squared = x$rsq, adj.r.squared = x$adjr2, BIC = x$bic, mallows_cp = x$cp)
  ))
}

#' @export
tidy.lk_vif <- function(x, ...) {
  if (is.null(dim(x))) {
    return(new_tidy_table(list(term = names(x), vif = as.vector(x))))
  }
  column <- function(j) as.vector(if (is.data.frame(x)) .subset2(x, j) else unclass(x)[, j])
  new_tidy_table(list(
    term = rownames(x), gvif = column(1L), df = column(2L), adj.gvif = column(3L)
  ))
}

#' @export
tidy.lk_boxcox <- function(x, ...) new_tidy_table(list(lambda = x$x, logLik = x$y))

#' @export
glance.lk_boxcox <- function(x, ...) {
  new_tidy_table(list(
    lambda = x$lambda, conf.low = x$interval[[1L]], conf.high = x$interval[[2L]],
    conf.level = x$level, logLik = x$maximum
  ))
}

#' @export
tidy.lk_diagnosis <- function(x, ...) new_tidy_table(as.data.frame(x))

#' @export
glance.lk_diagnosis <- function(x, ...) {
  flagged <- as.data.frame(x)$flagged
  new_tidy_table(list(
    checks = length(flagged), flagged = sum(flagged, na.rm = TRUE), nobs = x$observations,
    cause = current_diagnosis(x)$cause
  ))
}

#' @export
tidy.lk_extrapolation <- function(x, ...) new_tidy_table(c(list(.rownames = row.names(x)), x))

#' @export
glance.lk_extrapolation <- function(x, ...) {
  new_tidy_table(list(flagged = sum(x$flagged, na.rm = TRUE), nobs = nrow(x)))
}

#' @export
tidy.lk_comparison <- function(x, ...) new_tidy_table(x)

#' @export
glance.lk_comparison <- function(x, ...) {
  new_tidy_table(list(
    reference = attr(x, "against"), quantities = nrow(x),
    differing = sum(x$digits < agreed_digits), digits = min(x$digits, 15)
  ))
}

#' @export
tidy.lk_fwer <- function(x, ...) new_tidy_table(x)

#' @export
tidy.lk_pairwise_summary <- function(x, ...) new_tidy_table(x$pairs)

#' @export
glance.lk_pairwise_summary <- function(x, ...) {
  new_tidy_table(c(
    x[c("tests", "alpha", "bonferroni.level", "p.adjust.method")],
    lapply(x$pairs[c("differs", "changed")], sum)
  ))
}

#' @export
tidy.lk_remedy_summary <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  check_flag(conf.int)
  tidy_coefficients(x$coefficients, x$df.residual, conf.int, conf.level)
}

#' @export
tidy.summary.lk_ridge <- function(x, ...) {
  new_tidy_table(c(list(term = rownames(x$coefficients)), as.data.frame(x$coefficients)))
}

#' @rdname lmkit-tidiers
#' @export
augment.lk_remedy <- function(x, data = NULL, newdata = NULL, ...) {
  added <- prediction_columns(predict(x, newdata, ...))
  if (is.null(newdata)) {
    added$.resid <- residuals(x)
    return(augment_fitted_rows(data %||% x$model, added, x$na.action))
  }
  response <- x$terms[[2L]]
  if (all(all.vars(response) %in% names(newdata))) {
    observed <- eval(response, newdata, environment(x$terms))
    added$.resid <- as.double(decoded_values(observed)) - added$.fitted
  }
  augment_table(newdata, added)
}

#' @rdname lmkit-tidiers
#' @export
augment.lk_ridge <- augment.lk_remedy

prediction_columns <- function(prediction) {
  fit <- as.matrix(if (is.list(prediction)) prediction$fit else prediction)
  dimnames(fit) <- list(NULL, c(".fitted", ".lower", ".upper")[seq_len(ncol(fit))])
  c(as.data.frame(fit), if (is.list(prediction)) list(.se.fit = prediction$se.fit))
}

# The incomplete rows can be in `data`, in the added columns, in both or in neither.
augment_fitted_rows <- function(data, added, omitted) {
  surplus <- NROW(data) - length(added$.fitted)
  if (!is.data.frame(data) || !abs(surplus) %in% c(0L, length(omitted))) {
    stop_user(c(
      "{.arg data} must be a data frame of the rows that were fitted.",
      i = "Give other rows as {.arg newdata}."
    ))
  }
  if (surplus > 0L) data <- data[-omitted, , drop = FALSE]
  augment_table(data, if (surplus < 0L) lapply(added, `[`, -omitted) else added)
}

augment_table <- function(data, added) {
  data <- as.data.frame(data)
  has_names <- !identical(row.names(data), as.character(seq_len(nrow(data))))
  table <- new_tidy_table(c(if (has_names) list(.rownames = row.names(data)), added))
  kept <- setdiff(names(data), names(table))
  for (name in kept) table[[name]] <- data[[name]]
  table[c(if (has_names) ".rownames", kept, names(added))]
}
