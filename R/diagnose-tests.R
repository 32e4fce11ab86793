# The statistics of lk_diagnose(). `rows` is from solve_problem(). A test is a list with a
# test_result() as its `result`, and whatever else its finding needs.

no_tests <- function() lapply(check_titles(), function(title) list(result = no_test))

# The solved problem with its `tests`.
tested_rows <- function(problem, fit = NULL) {
  rows <- solve_problem(problem, fit)
  if (!rows$testable) {
    rows$tests <- no_tests()
    return(rows)
  }
  rows$added <- added_columns(rows)
  outliers <- outlier_test(rows)
  rows$tests <- list(
    curvature = strongest_test(curvature_tests(rows)),
    variance = strongest_test(variance_tests(rows)), normality = normality_test(rows),
    outliers = outliers, influence = influence_test(rows, outliers), serial = serial_test(rows),
    interaction = interaction_test(rows), units = units_test(rows)
  )
  rows
}

# Of a matrix of tests, of which the first is on the fitted values and the others on terms. The
# first gets half of the level, and the others share the rest. `terms` are those that are detected.
strongest_test <- function(tests) {
  others <- sum(!is.na(tests["p", -1L]))
  counts <- ((others > 0L) + !is.na(tests[["p", 1L]])) * c(1, rep(others, ncol(tests) - 1L))
  p <- tests["p", ] * counts
  best <- order(p, -tests["statistic", ])[[1L]]
  terms <- p[-1L][order(p[-1L], -tests["statistic", -1L], na.last = NA)]
  list(
    result = corrected(tests[, best], counts[[best]]), is_overall = best == 1L,
    terms = as.character(names(terms)[terms < flag_level]), overall_p = p[[1L]]
  )
}

with_intercept <- function(design) {
  if (!design$intercept) {
    design$terms <- c(list(list()), design$terms)
    design$names <- c("", design$names)
    design$columns <- c(1L, design$columns + 1L)
    design$intercept <- TRUE
  }
  design
}

# n times the R-squared of the squared residuals: on the fitted values, and then on each term.
variance_tests <- function(rows) {
  design <- with_intercept(with_terms(rows$design, list(list(rows$fitted))))
  r <- cpp_fold(design, rows$residuals^2, NULL)$r[-1L, -1L, drop = FALSE]
  # Fitted values or squared residuals that differ only by rounding are constant.
  spreads <- sqrt(colSums(r[, ncol(r) - 1:0, drop = FALSE]^2))
  r[, (ncol(r) - 1:0)[spreads < 1e-10 * sqrt(rows$n) * c(1, 1 / rows$n)]] <- 0
  term <- rows$design$assign[rows$design$columns]
  if (rows$design$intercept) term <- term[-1L]
  groups <- split(which(term > 0L), term[term > 0L])
  names(groups) <- rows$labels[as.integer(names(groups))]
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

max_shapiro_rows <- 5000L

# `shape` is "upper" or "lower" for a long tail, "heavy" or "short".
normality_test <- function(rows) {
  x <- if (anyNA(rows$standard)) rows$standard[!is.na(rows$standard)] else rows$standard
  if (length(x) < 4L || max(x) - min(x) < 1e-8) {
    return(list(result = no_test))
  }
  moments <- shape_moments(x)
  shape <- if (abs(moments[["skewness"]]) > min(0.5, abs(moments[["excess"]]) / 2)) {
    if (moments[["skewness"]] > 0) "upper" else "lower"
  } else {
    if (moments[["excess"]] > 0) "heavy" else "short"
  }
  result <- if (rows$n <= max_shapiro_rows) shapiro_wilk(x) else jarque_bera(moments, length(x))
  list(result = result, shape = shape, is_harmless = shape == "short")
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

# The analysis of variance of the residuals by each kind of unit. It is cautious where the model has
# terms that are constant within the units.
units_test <- function(rows) {
  tests <- vapply(rows$units, function(codes) {
    sizes <- tabulate(codes)
    sizes <- sizes[sizes > 0L]
    df <- c(length(sizes) - 1, rows$df - length(sizes) + 1)
    if (min(df) < 2) {
      return(no_test)
    }
    between <- sum(rowsum(rows$residuals, codes)^2 / sizes) - sum(rows$residuals)^2 / rows$n
    within <- max(1 - between - sum(rows$residuals)^2 / rows$n, 0)
    f <- between / df[[1L]] / (within / df[[2L]])
    test_result(f, pf(f, df[[1L]], df[[2L]], lower.tail = FALSE))
  }, no_test)
  if (all(is.na(tests[2L, ]))) {
    return(list(result = no_test))
  }
  best <- which.min(tests["p", ])
  count <- length(unique(rows$units[[best]]))
  list(
    result = corrected(tests[, best], sum(!is.na(tests["p", ]))), name = names(rows$units)[[best]],
    count = count, correlation = 1 - 1 / (1 + (tests[["statistic", best]] - 1) * count / rows$n)
  )
}

# For each term, or for each variable if one of them is in several terms.
collinearity_values <- function(fit) {
  variables <- unlist(term_variables(fit$terms))
  vif_per_column(lk_vif(fit, if (anyDuplicated(variables) > 0L) "predictor" else "terms"))
}
