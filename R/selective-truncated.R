# The t distribution about a `centre`, truncated to stretches. Everything is in standard errors, and
# masses are on the log scale, since the stretches can lie far out in the tails.

# `stretches` is a matrix of their ends.
split_stretches <- function(stretches, observed) {
  list(
    observed = observed,
    below = pmin(stretches[stretches[, 1L] < observed, , drop = FALSE], observed),
    above = pmax(stretches[stretches[, 2L] > observed, , drop = FALSE], observed)
  )
}

# Each stretch is mirrored into the lower tail, where probabilities keep their digits.
log_mass <- function(stretches, df) {
  far <- pt(pmin.int(stretches[, 1L], -stretches[, 2L]), df, log.p = TRUE)
  near <- pt(pmin.int(stretches[, 2L], -stretches[, 1L]), df, log.p = TRUE)
  largest <- max(near)
  largest + log(sum(exp(near - largest) * -expm1(far - near)))
}

# The log odds of a value above the observed one.
log_odds_above <- function(centre, parts, df) {
  log_mass(parts$above - centre, df) - log_mass(parts$below - centre, df)
}

truncated_p_value <- function(parts, df) 2 * plogis(-abs(log_odds_above(0, parts, df)))

truncated_interval <- function(parts, df, level) {
  odds <- qlogis((1 - level) / 2)
  limits <- c(centre_with_odds(odds, parts, df), centre_with_odds(-odds, parts, df))
  rejects_all <- limits[[1L]] == Inf || limits[[2L]] == -Inf
  if (rejects_all && df < Inf) truncated_interval(parts, Inf, level) else limits
}

# The odds rise with the centre, but for t only nearby. So the steps start small, and the first
# crossing counts.
centre_with_odds <- function(odds, parts, df) {
  excess <- function(centre) log_odds_above(centre, parts, df) - odds
  last <- parts$observed
  way <- if (excess(last) > 0) -1 else 1
  for (centre in parts$observed + way * 3 * (1.25^(1:60) - 1)) {
    if (way * excess(centre) >= 0) {
      return(uniroot(excess, c(last, centre), tol = 1e-10)$root)
    }
    last <- centre
  }
  way * Inf
}
