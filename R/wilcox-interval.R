# The Hodges-Lehmann estimate and its interval. Both are order statistics of the "candidates": the
# differences x[i] - y[j], or the averages of two values. The statistic at a shift counts the
# candidates above it, so the test's critical value says how many lie outside the interval.

wilcox_interval <- function(samples, test, options) {
  is_signed <- is_signed_rank(samples, options)
  far <- Inf
  if (max(vapply(samples, function(x) max(abs(x)), 0)) > .Machine$double.xmax / 8) {
    if (options$paired) samples <- list(x = samples$x - samples$y)
    far <- infinity_stand_in(samples)
    samples <- lapply(samples, function(x) pmin.int(pmax.int(x, -far), far))
  }
  candidates <- shift_candidates(samples, is_signed)
  sides <- c(options$alternative != "less", options$alternative != "greater")
  alpha <- (1 - options$conf.level) / sum(sides)
  cuts <- interval_cuts(samples, test, options, alpha, sides)
  places <- cuts$depth * sides
  count <- candidates$count
  values <- candidates$at(c(
    places[[1L]], count + 1 - places[[2L]], floor((count + 1) / 2), ceiling((count + 1) / 2)
  ))
  values <- ifelse(abs(values) > far / 4, values * Inf, values)
  level <- if (is.null(cuts$error)) options$conf.level else 1 - sum(cuts$error * sides)
  list(
    conf.int = structure(values[1:2], conf.level = level),
    estimate = setNames(
      sum(values[3:4]) / 2, if (is_signed) "(pseudo)median" else "difference in location"
    )
  )
}

# A finite value so far out that the candidates which it is part of can be told from the others.
infinity_stand_in <- function(samples) {
  values <- unlist(samples, use.names = FALSE)
  far <- 64 * max(abs(values[is.finite(values)]), 1e-300)
  opposed <- samples$y %||% -samples$x
  if (far > .Machine$double.xmax / 8 || any(samples$x[is.infinite(samples$x)] %in% opposed)) {
    stop_user(c(
      "An interval cannot be computed from values that are infinite, or nearly so.",
      i = "Leave those values out, or use {.code conf.int = FALSE}."
    ))
  }
  far
}

# `at(places)` gives the candidates at those places of their order, and infinities beyond its ends.
shift_candidates <- function(samples, is_signed) {
  sorted <- function(x) sort.int(x, method = "quick")
  if (is_signed) {
    a <- sorted(samples$x - (samples$y %||% 0)) / 2
    b <- NULL
    count <- choose(length(a) + 1, 2)
  } else {
    a <- sorted(samples$x)
    b <- sorted(-samples$y)
    count <- as.double(length(a)) * length(b)
  }
  list(count = count, at = function(places) {
    values <- c(Inf, -Inf)[1L + (places < 1)]
    is_inside <- places >= 1 & places <= count
    values[is_inside] <- cpp_select_sums(a, b, places[is_inside])
    values
  })
}

# `depth` is the place of the lower and the upper limit, each counted from its own end, or 0 for
# an infinite one. If the interval is exact, `error` is the chance to miss on each side.
interval_cuts <- function(samples, test, options, alpha, sides) {
  is_signed <- is_signed_rank(samples, options)
  # A tail that equals alpha must count as at most alpha, whichever way either was rounded.
  bound <- min(alpha * (1 + 1e-12), 1 - .Machine$double.eps)
  if (test$exact && !test$ties) {
    return(untied_cut(length(samples$x), if (is_signed) 0L else length(samples$y), bound))
  }
  depth <- normal_depth(samples, is_signed, alpha, continuity_correction(options))
  if (!test$exact) {
    return(list(depth = depth))
  }
  cuts <- matrix(0, 2L, 2L)
  spread <- sqrt(test$variance)
  if (sides[[1L]]) cuts[, 1L] <- tied_cut(samples, options, bound, depth, spread)
  if (sides[[2L]]) cuts[, 2L] <- tied_cut(lapply(samples, `-`), options, bound, depth, spread)
  if (!anyNA(cuts)) {
    return(list(depth = cuts[1L, ], error = cuts[2L, ]))
  }
  if (isTRUE(options$exact)) stop_exact_too_large()
  tell_user("The samples are too large for an exact interval, so it is an approximate one.")
  list(depth = depth)
}

# `n` is 0 for a signed rank test.
untied_cut <- function(m, n, alpha) {
  cdf <- cpp_untied_cdf(m, n)
  if (alpha >= 0.5) {
    top <- if (n == 0L) choose(m + 1, 2) else as.double(m) * n
    cdf <- c(cdf, 1 - rev(cdf[seq_len(top - length(cdf))]))
  }
  depth <- sum(cdf <= alpha)
  list(depth = depth, error = if (depth > 0L) cdf[[depth]] else 0)
}

# At a shift between two candidates, the only ties are those within a sample. So the variance is
# that of the ranks with the samples set apart.
normal_depth <- function(samples, is_signed, alpha, correction) {
  test <- if (is_signed) {
    cpp_signed_rank_test(cpp_midranks(list(samples$x - (samples$y %||% 0)), 0), NULL, 0, FALSE)
  } else {
    ranks <- lapply(samples, function(x) cpp_midranks(list(x), 0))
    cpp_rank_sum_tests(list(ranks$x, -ranks$y), 0, FALSE)
  }
  depth <- ceiling(test$mean - correction + qnorm(alpha) * sqrt(test$variance))
  min(max(depth, 0), 2 * test$mean)
}

# c(depth, error) of the lower limit, or NA if a test is too large. With ties the distribution
# changes with the shift, so the test is run halfway from each candidate tried to the next.
tied_cut <- function(samples, options, alpha, guess, spread) {
  candidates <- shift_candidates(samples, is_signed_rank(samples, options))
  below_all <- candidates$at(1) - max(abs(unlist(samples, use.names = FALSE)), 1e-300)
  options[c("exact", "digits.rank")] <- list(TRUE, Inf)
  shifts <- numeric()
  tails <- numeric()
  tail_after <- function(place) {
    options$mu <- if (place == 0) below_all else mean(candidates$at(place + 0:1))
    if (!options$mu %in% shifts) {
      shifts <<- c(shifts, options$mu)
      tails <<- c(tails, wilcox_statistics(samples, options)$greater)
    }
    tails[[match(options$mu, shifts)]]
  }
  # Newton's steps on the normal scale save most of a search among many candidates.
  for (step in 1:2) {
    miss <- qnorm(alpha) - qnorm(tail_after(min(guess, candidates$count - 1)))
    if (is.finite(miss)) guess <- max(guess + round(miss * spread), 0)
  }
  is_accepted <- function(place) anyNA(tails) || !isTRUE(tail_after(place) <= alpha)
  depth <- first_true(is_accepted, candidates$count, guess)
  error <- if (depth > 0) tail_after(depth - 1) else 0
  if (anyNA(tails)) c(NA, NA) else c(depth, error)
}

# The first of 0, ..., last at which `holds`, given that it holds from there on and at `last`.
# The steps from `guess` double until they pass the answer, and then they halve.
first_true <- function(holds, last, guess) {
  low <- -1
  high <- last
  place <- min(guess, last - 1)
  step <- 1
  while (high - low > 1) {
    if (place <= low || place >= high) place <- (low + high) %/% 2
    if (holds(place)) high <- place else low <- place
    place <- if (high == place) place - step else place + step
    step <- 2 * step
  }
  high
}
