# From samples to the statistics of Wilcoxon's tests, and from those to p-values.

wilcox_statistics <- function(samples, options, is_signed = is_signed_rank(samples, options)) {
  input <- ranked_input(samples, options)
  if (is_signed) {
    return(cpp_signed_rank_test(input$x, input$y, input$mu, options$exact))
  }
  cpp_rank_sum_tests(list(input$y, input$x), input$mu, options$exact)
}

# For any number of tests at once. `m` and `n` are the sample sizes; signed rank tests have no `n`.
wilcox_p_values <- function(tests, m, n, options) {
  less <- tests$less
  greater <- tests$greater
  if (!all(tests$exact)) {
    normal <- normal_tails(tests, m, n, options)
    less[!tests$exact] <- normal$less[!tests$exact]
    greater[!tests$exact] <- normal$greater[!tests$exact]
  }
  p <- switch(options$alternative,
    two.sided = 2 * pmin.int(less, greater, 0.5),
    less = less,
    greater = greater
  )
  p[tests$variance == 0] <- 1
  p
}

# Each tail is computed for itself, since 1 less the other would lose a small one.
normal_tails <- function(tests, m, n, options) {
  deviation <- tests$statistic - tests$mean
  direction <- continuity_direction(deviation, options)
  z <- (deviation - direction * continuity_correction(options)) / sqrt(tests$variance)
  tails <- list(less = pnorm(z), greater = pnorm(z, lower.tail = FALSE))
  if (is.logical(options$correct) || options$correct == 0) {
    return(tails)
  }
  excess <- edgeworth_excess(z, scaled_cumulants(m, n), options$correct)
  excess[tests$ties] <- 0
  lapply(list(less = tails$less - excess, greater = tails$greater + excess), function(p) {
    pmin.int(pmax.int(p, 0), 1)
  })
}

continuity_direction <- function(deviation, options) {
  switch(options$alternative,
    two.sided = sign(deviation),
    less = -1,
    greater = 1
  )
}

continuity_correction <- function(options) if (isFALSE(options$correct)) 0 else 0.5

# The fourth and sixth cumulants of the standardised statistic without ties, over 4! and 6!.
scaled_cumulants <- function(m, n) {
  m <- as.double(m)
  if (is.null(n)) {
    squares <- m * (m + 1) * (2 * m + 1)
    return(list(
      fourth = -(3 * m^2 + 3 * m - 1) / (10 * squares),
      sixth = 4 * (3 * m^4 + 6 * m^3 - 3 * m + 1) / (35 * squares^2)
    ))
  }
  total <- m + n
  spread <- m * n * (total + 1)
  fourth <- total * (total + 1) - m * n
  list(
    fourth = -fourth / (20 * spread),
    sixth = (2 * fourth^2 - total * (total + 1) - m * n * total) / (210 * spread^2)
  )
}

# What the first `terms` terms of the Edgeworth series add to the upper tail.
edgeworth_excess <- function(z, cumulants, terms) {
  series <- list(
    cumulants$fourth * (z^3 - 3 * z),
    cumulants$sixth * (z^5 - 10 * z^3 + 15 * z),
    cumulants$fourth^2 / 2 * (z^7 - 21 * z^5 + 105 * z^3 - 105 * z)
  )
  dnorm(z) * Reduce(`+`, series[seq_len(terms)])
}

stop_exact_too_large <- function() {
  stop_user(c(
    "The samples are too large for an exact result.",
    i = "A rank sum test can have 1,000 values against 1,000, or with ties 300 against 300.",
    i = "A signed rank test can have 5,000 values, or with ties 3,000.",
    i = "Leave out {.code exact = TRUE} to use the normal approximation."
  ), class = "lmkit_too_large")
}
