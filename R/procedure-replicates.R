# What comes back from src/r_resample.cpp, as named matrices and their summaries.

# The procedure on the data as they are, with its `coefficients` as a named vector.
own_estimate <- function(task) {
  own <- cpp_run_once(task$rows, task$procedure)
  if (own$failed) stop_out_of_range()
  coefficients <- coefficient_matrix(own, task)
  own$coefficients <- setNames(c(coefficients), colnames(coefficients))
  own$residuals <- task$rows$y - own$predictions
  own
}

# A row for each replicate. A coefficient that has changed its meaning, as all those of a factor do
# when its first level is lost, is NA unless it had that meaning in the `own` estimate too.
coefficient_matrix <- function(replicates, task, own = replicates) {
  warn_inaccurate_replicates(sum(!replicates$is_accurate))
  values <- replicates$coefficients
  confounded <- replicates$confounded
  values[confounded[!confounded[, 2L] %in% own$confounded[, 2L], , drop = FALSE]] <- NA
  values[rbind(replicates$rising, replicates$falling)] <- NA
  if (is_penalised(task)) values <- cbind(replicates$level, values)
  by_name(values, task)
}

# A term of a search has columns for each of its codings, of which a model uses one.
by_name <- function(values, task, na.rm = FALSE) {
  if (is.null(task$procedure[["space"]]) || anyDuplicated(task$names) == 0L) {
    return(`colnames<-`(values, task$names))
  }
  t(rowsum(t(values), task$names, reorder = FALSE, na.rm = na.rm))
}

# A row for each replicate and a column for each label. NULL if the procedure chooses nothing.
chosen_matrix <- function(replicates, task) {
  if (length(task$labels) == 0L) {
    return(NULL)
  }
  chosen <- matrix(FALSE, length(replicates$failed), length(task$labels))
  chosen[replicates$chosen] <- TRUE
  chosen[replicates$failed, ] <- NA
  `colnames<-`(chosen, task$labels)
}

# Counts the replicates that lack a coefficient which the `own` estimate has, and says so.
count_incomplete <- function(estimates, own, except = integer()) {
  is_incomplete <- has_gap(estimates[, !is.na(own$coefficients), drop = FALSE])
  count <- sum(replace(is_incomplete, except, FALSE))
  total <- nrow(estimates)
  if (count > 0L) {
    tell_user(c(
      "{count} of the {total} replicates could not be fitted in full.",
      i = "What they cannot estimate is {.code NA}. A rare level of a factor is the usual cause."
    ), class = "lmkit_incomplete_replicates")
  }
  count
}

warn_inaccurate_replicates <- function(count) {
  if (count > 0) {
    warn_user(c(
      "The solution may be inaccurate in {count} of the repeated fits.",
      i = "The columns are nearly dependent. Use a larger {.arg lambda}, or leave some of them out."
    ), class = "lmkit_inaccurate")
  }
}

column_means <- function(x) {
  means <- colMeans(x, na.rm = TRUE)
  replace(means, is.nan(means), NA)
}

# By column, without the missing values. The squares are kept in range.
column_spreads <- function(x, centers = colMeans(x, na.rm = TRUE), lost = 1) {
  deviations <- x - rep(centers, each = nrow(x))
  units <- pmax(colMeans(abs(deviations), na.rm = TRUE), .Machine$double.xmin)
  squares <- colSums((deviations / rep(units, each = nrow(x)))^2, na.rm = TRUE)
  df <- colSums(!is.na(deviations)) - lost
  ifelse(df > 0, units * sqrt(squares / pmax(df, 1)), NA_real_)
}

stop_nothing_predicted <- function(errors) {
  worst <- colnames(errors)[[which.max(colSums(is.na(errors)))]]
  stop_user(c(
    "No held-out row can be predicted: the training sets are not enough to fit {.arg {worst}}.",
    i = "Use more folds or fewer terms, and leave out any factor that the folds follow."
  ))
}

# Of each model's mean error less the best's, with the groups as the observations.
paired_variances <- function(sums, best) {
  gaps <- sums$squares - sums$squares[, best]
  weight <- sum(sums$weights)
  groups <- sum(sums$weights > 0)
  deviations <- gaps - outer(sums$weights, colSums(gaps) / weight)
  colSums(deviations^2) / weight^2 * if (groups > 1L) groups / (groups - 1) else NA
}
