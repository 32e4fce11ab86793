course_bars <- function() {
  bars <- lmkit::choco_big
  data.frame(factory = factor(rep(names(bars), 20)), weight = c(t(bars)))
}

# The fields of a result, as base R's function would return them.
base_fields <- function(result) {
  attr(result, "lmkit") <- NULL
  class(result) <- grep("^lk_", class(result), value = TRUE, invert = TRUE)
  result
}

# expect_equal() compares small numbers by their difference.
expect_relative <- function(ours, reference, tolerance = 1e-12) {
  testthat::expect_lt(max(abs(ours / reference - 1)), tolerance)
}

both_tails <- function(...) {
  vapply(c("less", "greater"), function(side) {
    suppressMessages(lk_wilcox_test(..., alternative = side))$p.value
  }, 0, USE.NAMES = FALSE)
}

enumerate_rank_sum <- function(x, y) {
  ranks <- rank(c(x, y))
  sums <- colSums(matrix(ranks[utils::combn(length(ranks), length(x))], length(x)))
  observed <- sum(ranks[seq_along(x)])
  c(mean(sums <= observed), mean(sums >= observed))
}

enumerate_signed_rank <- function(x) {
  ranks <- rank(abs(x))
  sums <- Reduce(function(sums, rank) c(sums, sums + rank), ranks[x != 0], 0)
  observed <- sum(ranks[x > 0])
  c(mean(sums <= observed), mean(sums >= observed))
}
