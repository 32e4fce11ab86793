# The rows of new data at which a prediction would extrapolate.

find_extrapolation <- function(fit, newdata) {
  newdata <- as_newdata(newdata)
  predictors <- Filter(Negate(is.null), raw_predictors(fit))
  state <- fit_state(fit)
  rows <- newdata_rows(fit, newdata)
  observed <- if (is.null(fit$weights)) TRUE else fit$weights > 0
  highest <- highest_leverage(fit)
  leverage <- unname(with_all_rows(row_variances(rows$design, state$basis), rows))
  # An infinite value leaves NaN.
  leverage[is.nan(leverage)] <- Inf
  outside <- character(length(leverage))
  for (name in names(predictors)) {
    is_out <- outside_range(decoded_values(newdata[[name]]), predictors[[name]], observed)
    outside[is_out] <- paste0(outside[is_out], ifelse(nzchar(outside[is_out]), ", ", ""), name)
  }
  doubtful <- if (length(state$basis$aliased) > 0L) inestimable_rows(state, rows, 1e-6)
  estimable <- !seq_along(leverage) %in% doubtful
  high_leverage <- leverage > highest * (1 + 1e-9)
  flagged <- nzchar(outside) | high_leverage | !estimable
  structure(
    data.frame(flagged, outside, leverage, high_leverage, estimable, row.names = rows$names),
    highest = highest, language = chosen_language(), class = c("lk_extrapolation", "data.frame")
  )
}

# On the scale of a new row: without the weights of the rows themselves.
highest_leverage <- function(fit) {
  max(row_variances(fitted_design(fit), fit_state(fit)$basis)[(fit$weights %||% 1) > 0])
}

outside_range <- function(new, old, observed) {
  if (is.null(new) || !is_numbers(old) || is.character(new)) {
    return(integer())
  }
  if (inherits(new, "difftime")) units(new) <- units(old)
  old <- as.matrix(unclass(old))[observed, , drop = FALSE]
  new <- t(as.matrix(if (is.factor(new)) as.numeric(as.character(new)) else unclass(new)))
  which(colSums(new < apply(old, 2L, min) | new > apply(old, 2L, max), na.rm = TRUE) > 0)
}

#' @export
`[.lk_extrapolation` <- function(x, ...) as.data.frame(x)[...]

#' @export
as.data.frame.lk_extrapolation <- function(x, ...) {
  structure(x, highest = NULL, language = NULL, class = "data.frame")
}

# A sentence for each of the given rows.
extrapolation_reasons <- function(x, rows) {
  leverage <- sprintf(
    tr("Its leverage is %s, and the highest in the data is %s."),
    vapply(x$leverage[rows], format, "", digits = 3), format(attr(x, "highest"), digits = 3)
  )
  range <- sprintf(tr("It is outside the range of %s."), x$outside[rows])
  reasons <- cbind(
    ifelse(nzchar(x$outside[rows]), range, NA), ifelse(x$high_leverage[rows], leverage, NA),
    ifelse(x$estimable[rows], NA, tr("It breaks a dependence that holds in all of the data."))
  )
  apply(reasons, 1L, function(parts) paste(parts[!is.na(parts)], collapse = " "))
}
