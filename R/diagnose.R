#' Check a model's assumptions
#'
#' `lk_diagnose()` runs seven checks on a linear model. Each finding gives a statistic, says what it
#' means, names the rows or terms concerned, and gives a call that tries a remedy. With `newdata`
#' it marks the rows at which a prediction would extrapolate.
#'
#' @details
#' | Check | Statistic |
#' |---|---|
#' | curvature | F for the square and cube of the fitted values (RESET), or a predictor's square |
#' | variance | Koenker's form of the Breusch-Pagan test, against the fitted values or a term |
#' | normality | Shapiro-Wilk of the standardised residuals; above 5000 rows, Jarque-Bera |
#' | outliers | The largest studentised residual |
#' | influence | The largest Cook's distance |
#' | serial | Breusch-Godfrey F for the previous row's residual |
#' | collinearity | The largest VIF; a variable's powers and interactions count as one with it |
#'
#' A check is flagged when its p-value is below 0.01. Where it takes the strongest of several tests,
#' the p-value has Bonferroni's correction: half of the level goes to the test on the fitted values,
#' and half is shared among the terms. Influence is flagged when Cook's distance is above 0.5 and
#' also above what chance gives with these leverages, or when a row has leverage 1. Collinearity is
#' flagged at a VIF of 10. With weights, the residuals are weighted.
#'
#' One fault can raise several flags: an outlier also makes the residuals non-normal. With many
#' rows, a fault can be certain and yet too small to matter, so look at [lk_plot()] as well.
#'
#' @section Calibration:
#' The percentage of reports that flag anything in sound data, and of those that flag the right
#' check when there is a fault, from 2000 simulated data sets each (500 at n = 100,000):
#'
#' | Data | One predictor | Three | A skewed one and a factor too |
#' |---|--:|--:|--:|
#' | Sound, n = 20 | 3.5 | 4.2 | 4.0 |
#' | Sound, n = 120 | 4.3 | 4.2 | 4.2 |
#' | Sound, n = 100,000 | 4.8 | 6.4 | 5.6 |
#' | An outlier of 6 standard deviations, n = 120 | 100 | 100 | 99.7 |
#' | A parabola 2 standard deviations deep, n = 120 | 99.9 | 99.7 | 99.7 |
#' | A fan whose spread grows sixfold, n = 120 | 99.2 | 97.1 | 94.7 |
#'
#' The script is `system.file("bench", "calibration.R", package = "lmkit")`.
#'
#' @param fit An [lk_lm()] or [lm()] fit.
#' @param newdata A data frame of rows to predict, or `NULL`.
#' @param ... Must be empty.
#' @inheritParams lk_explain
#' @return A list of class `lk_diagnosis`. Its `checks`, which `as.data.frame()` gives, have a row
#'   for each check and the columns `check`, `title`, `test` (character), `statistic`, `p.value`
#'   (numeric), `flagged` (logical), `concerns`, `finding`, `remedy` and `alternative` (character).
#'   A check that cannot be made has the statistic `NA`. `concerned` lists all the rows or terms of
#'   each check, and `notes` holds further sentences.
#'
#'   With `newdata`, a data frame of class `lk_extrapolation` with a row for each new row and the
#'   columns `flagged` (logical), `outside` (character: the predictors that are out of range),
#'   `leverage` (numeric), `high_leverage` and `estimable` (logical).
#' @seealso [lk_plot()], [lk_vif()], and the remedies [lk_lad()], [lk_boxcox()] and [lk_gls()]
#' @examples
#' fit <- lk_lm(mpg ~ wt + hp, data = mtcars)
#' lk_diagnose(fit)
#'
#' # The second car is within the range of both predictors, but no car in the data is like it
#' lk_diagnose(fit, newdata = data.frame(wt = c(3, 1.6, 6), hp = c(150, 300, 200)))
#' @export
lk_diagnose <- function(fit, newdata = NULL, ..., language = NULL) {
  local_language(language)
  check_dots(...)
  name <- typed_name(substitute(fit), parent.frame())
  if (!is.null(newdata)) {
    return(find_extrapolation(as_lk_lm(fit, env = parent.frame()), newdata))
  }
  diagnose_fit(fit, list(name = name, env = parent.frame()))
}

# Each kind of fit has its own checks, and gives a new_diagnosis(). In `request`, `name` stands for
# the fit in `env`.
diagnose_fit <- function(fit, request) UseMethod("diagnose_fit")

#' @export
diagnose_fit.default <- function(fit, request) {
  calls <- remedy_calls(fit, request$name, request$env)
  fit <- as_lk_lm(fit, "fit", request$env)
  rows <- diagnostic_rows(fit)
  checks <- list(
    curvature = curvature_finding, variance = variance_finding, normality = normality_finding,
    outliers = outlier_finding, influence = influence_finding, serial = serial_finding,
    collinearity = collinearity_finding
  )
  findings <- lapply(checks, function(check) check(rows, calls))
  new_diagnosis(fit, findings, notes = diagnosis_notes(fit))
}

diagnosis_notes <- function(fit) {
  state <- fit_state(fit)
  as.character(c(
    if (state$solutions[[1L]]$exact) tr("The fit is exact, so there are no residuals to check."),
    if (!state$intercept) {
      c(
        tr("The model has no intercept, so its R-squared is uncentred: it is measured about 0."),
        tr("That is usually far higher than R-squared about the mean, and not comparable with it.")
      )
    }
  ))
}

#' @export
as.data.frame.lk_diagnosis <- function(x, ...) current_diagnosis(x)$checks
