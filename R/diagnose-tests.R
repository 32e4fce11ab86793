# The statistics of lk_diagnose(). `rows` is from diagnostic_rows(). A test is c(statistic, p), with
# NA where it cannot be made.

added_column_test <- function(rows, columns) {
  fit <- explained_share(rows$added$r, columns)
  df <- rows$fit$df.residual - fit[["df"]]
  if (fit[["df"]] == 0 || df < 1) {
    return(no_test)
  }
  f <- fit[["share"]] / fit[["df"]] / ((1 - fit[["share"]]) / df)
  test_result(f, pf(f, fit[["df"]], df, lower.tail = FALSE))
}

# A matrix with a column for the fitted values, and then one for each numeric predictor.
curvature_tests <- function(rows) {
  squares <- setNames(3L + seq_along(rows$added$squared), rows$added$squared)
  vapply(c(list(1:2), as.list(squares)), added_column_test, no_test, rows = rows)
}

serial_test <- function(rows) added_column_test(rows, 3L)

# n times the R-squared of the squared residuals: on the fitted values, and then on each term.
variance_tests <- function(rows) {
  design <- widened_design(rows, list(list(rows$fitted)))
  if (!design$intercept) {
    design$terms <- c(list(list()), design$terms)
    design$columns <- c(1L, design$columns + 1L)
    design$intercept <- TRUE
  }
  weights <- if (!is.null(rows$used)) rows$padded(1)
  whole <- cpp_fold(design, rows$padded(rows$residuals^2), weights)$r
  r <- whole[-1L, -1L, drop = FALSE]
  # Fitted values or squared residuals that differ only by rounding are constant.
  spreads <- sqrt(colSums(r[, ncol(r) - 1:0, drop = FALSE]^2))
  r[, (ncol(r) - 1:0)[spreads < 1e-10 * sqrt(rows$n) * c(1, 1 / rows$n)]] <- 0
  term <- rows$fit$assign[rows$state$basis$kept]
  term <- term[term > 0L]
  groups <- split(seq_along(term), term)
  names(groups) <- attr(rows$fit$terms, "term.labels")[unique(term)]
  # With a single slope, the fitted values are that column again.
  if (length(term) < 2L) groups <- NULL
  vapply(c(list(ncol(r) - 1L), groups), function(columns) {
    fit <- explained_share(r, columns)
    statistic <- rows$n * fit[["share"]]
    if (fit[["df"]] == 0) {
      return(no_test)
    }
    test_result(statistic, pchisq(statistic, fit[["df"]], 0, FALSE))
  }, no_test)
}

# Bonferroni's correction. The first test gets half of the level, and the others share the rest.
corrected_p <- function(tests) {
  p <- tests["p", ]
  others <- sum(!is.na(p[-1L]))
  parts <- (others > 0L) + !is.na(p[[1L]])
  pmin(p * parts * c(1, rep(others, length(p) - 1L)), 1)
}

shapiro_wilk <- function(x) {
  test <- shapiro.test(x)
  test_result(test$statistic, test$p.value)
}

shape_moments <- function(x) {
  x <- x - mean(x)
  squares <- x * x
  variance <- mean(squares)
  c(skewness = mean(squares * x) / variance^1.5, excess = mean(squares * squares) / variance^2 - 3)
}

jarque_bera <- function(moments, n) {
  statistic <- n * (moments[["skewness"]]^2 / 6 + moments[["excess"]]^2 / 24)
  test_result(statistic, pchisq(statistic, 2, lower.tail = FALSE))
}

studentise <- function(standard, df) standard * sqrt((df - 1) / pmax(df - standard^2, 0))

# The chance, at most, that any row's Cook's distance reaches `distance` with normal errors. A
# squared standardised residual over the degrees of freedom has a beta distribution.
cook_p <- function(rows, distance) {
  df <- rows$fit$df.residual
  # The other rows would need a residual of 12 standard deviations.
  hat <- rows$hat[rows$hat < 1 & 144 * rows$hat > distance * rows$fit$rank * (1 - rows$hat)]
  needed <- distance * rows$fit$rank * (1 - hat) / hat / df
  min(sum(pbeta(needed, 0.5, (df - 1) / 2, lower.tail = FALSE)), 1)
}

# For each term, or for each variable if one of them is in several terms.
collinearity_values <- function(fit) {
  variables <- unlist(term_variables(fit$terms))
  vif_per_column(lk_vif(fit, if (anyDuplicated(variables) > 0L) "predictor" else "terms"))
}
