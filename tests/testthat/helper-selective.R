# The responses at which one coefficient of the columns `x` has each of the `estimates`.
moved_responses <- function(x, y, term, estimates, weights = rep(1, length(y))) {
  eta <- solve(crossprod(x, weights * x), t(x))[term, ]
  observed <- sum(weights * eta * y)
  lapply(estimates, function(value) y + (value - observed) * eta / sum(weights * eta^2))
}

# `choose(y)` runs the search anew and names its model. It is tried on both sides of each end of
# the stretches and on a grid, and must give the model of `y` just where they say.
expect_stretches <- function(result, x, y, choose, weights = rep(1, length(y)), points = 8) {
  own <- choose(y)
  terms <- names(result$stretches)
  testthat::expect_gt(length(terms), 0)
  for (term in terms[sample.int(length(terms), min(2, length(terms)))]) {
    stretches <- result$stretches[[term]]
    unit <- result$std.error[[term]]
    ends <- stretches[is.finite(stretches)]
    grid <- c(stats::runif(points, -6, 6), stats::rnorm(points / 2, sd = 40)) * unit
    estimates <- c(ends - 1e-5 * unit, ends + 1e-5 * unit, grid)
    responses <- moved_responses(x, y, term, estimates, weights)
    testthat::expect_identical(
      vapply(responses, function(moved) setequal(choose(moved), own), NA),
      vapply(estimates, function(value) any(stretches[, 1] < value & value < stretches[, 2]), NA)
    )
  }
}

# For a search of a data frame with the response `y` and perhaps the weights `w`.
expect_search_stretches <- function(data, search, reference = search, weighted = FALSE, ...) {
  fit <- suppressMessages(search(data))
  x <- stats::model.matrix(fit)[, !is.na(stats::coef(fit)), drop = FALSE]
  choose <- function(y) {
    other <- suppressMessages(reference(replace(data, "y", list(y))))
    names <- attr(stats::terms(other), "term.labels")
    vapply(lapply(strsplit(names, ":"), sort), toString, "")
  }
  weights <- if (weighted) data$w else rep(1, nrow(data))
  expect_stretches(lk_selective(fit, ...), x, data$y, choose, weights)
}

# The polyhedral lemma: the estimates of each active coefficient for which the lasso keeps its
# columns and signs. `x` and `y` are centred, and the penalty is beside half the sum of squares.
lasso_polyhedron <- function(x, y, slopes, penalty) {
  active <- x[, slopes != 0, drop = FALSE]
  others <- x[, slopes == 0, drop = FALSE]
  signs <- sign(slopes[slopes != 0])
  inverse <- solve(crossprod(active))
  eta <- active %*% inverse
  leftover <- t(others - eta %*% crossprod(active, others)) / penalty
  pull <- crossprod(others, eta %*% signs)
  a <- rbind(-signs * t(eta), leftover, -leftover)
  b <- c(-penalty * signs * inverse %*% signs, 1 - pull, 1 + pull)
  t(apply(eta, 2, function(contrast) {
    rates <- drop(a %*% contrast) / sum(contrast^2)
    reach <- sum(contrast * y) + drop(b - a %*% y) / rates
    c(max(reach[rates < -1e-10], -Inf), min(reach[rates > 1e-10], Inf))
  }))
}

# For each coefficient, the stretch that holds its estimate.
own_stretches <- function(result) {
  t(mapply(
    function(stretches, b) stretches[stretches[, 1] < b & b < stretches[, 2], ],
    result$stretches, result$table$estimate
  ))
}
