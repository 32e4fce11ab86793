signed_ranks <- function(...) {
  test_ranks(test_state(suppressMessages(lk_wilcox_test(..., exact = FALSE))))
}

test_that("differences that the user computes tie as pairs do", {
  a <- c(87.9, 73.9, 85.8, 69.4, 66.2, 87.6, 61.6, 72.3, 73.7, 72.5, 80.1, 82.7)
  b <- c(88.6, 73.6, 86.1, 69.7, 66.9, 87.8, 61.7, 72.0, 73.7, 72.6, 81.2, 83.9)
  expect_equal(both_tails(b - a), enumerate_signed_rank(round(10 * (b - a))))
  expect_equal(lk_wilcox_test(b - a)$p.value, 0.0488, tolerance = 1e-3)
  expect_identical(signed_ranks(c(0.1 + 0.2 - 0.3, 1, -2)), c(0, 1, -2))
})

test_that("changes in measurements have the ranks of the whole numbers behind them", {
  set.seed(1)
  for (i in 1:300) {
    n <- sample(c(6, 20, 200), 1)
    before <- as.double(sample(10^sample(1:6, 1), n, TRUE))
    after <- before + sample(-8:8, n, TRUE)
    change <- after - before
    unit <- sample(c(10, 100, 1000, 2.54, 3, 1e12), 1)
    a <- before / unit
    b <- after / unit
    shift <- sample(0:2, 1)
    expected <- signed_ranks(change - shift)
    expect_identical(signed_ranks(b - a, mu = shift / unit), expected)
    expect_identical(signed_ranks(b, a, mu = shift / unit, paired = TRUE), expected)
    first <- seq_len(n) <= n / 2
    expect_identical(
      cpp_midranks(split(b - a, !first), shift / unit), rank(change - shift * first)
    )
    expect_identical(cpp_midranks(list(b - a), 0), rank(change))
  }
})

test_that("pairs of timestamps tie by their milliseconds", {
  set.seed(2)
  start <- 1.7e12 + sample(1e9, 40)
  wait <- sample(-9:9, 40, TRUE)
  expect_identical(
    signed_ranks((start + wait) / 1000, start / 1000, paired = TRUE), signed_ranks(wait)
  )
})

test_that("distinct values keep base R's ranks, however close", {
  x <- 1.7e9 + 1e-6 * c(1, 3, 5, 7, 9)
  y <- 1.7e9 + 1e-6 * c(2, 10, 12, 14, 16)
  expect_equal(base_fields(lk_wilcox_test(x, y)), wilcox.test(x, y))
  set.seed(3)
  steps <- expand.grid(offset = c(1, 1e3, 1e6, 1.7e9, 1.7e12, 1.7e18), ulps = c(1, 2, 5, 40, 1e4))
  close <- Map(function(offset, ulps) {
    offset * (1 + .Machine$double.eps * ulps * sample(40, 25, TRUE))
  }, steps$offset, steps$ulps)
  others <- list(
    c(1.7e9 + 86400 * 1:5, 1.7e9 + 86400 + 1e-6), c(1, 1 + 1e-13, 2), c(1e-20, 2e-20, 0, 1),
    1e15 + c(0, 0.5, 1e6), 2^-(0:80), 1 - 10^-(1:16), runif(1e5), c(0.25, 0.5, 1e14)
  )
  for (values in c(close, lapply(close, c, 0), others)) {
    expect_identical(cpp_midranks(list(values), 0), rank(values))
  }
  for (values in close[steps$ulps <= 40]) {
    differences <- values - values[[1L]]
    expect_identical(
      cpp_signed_midranks(values, NULL, values[[1L]]), sign(differences) * rank(abs(differences))
    )
  }
})

test_that("a result keeps its data when data.table changes them in place", {
  skip_if_not_installed("data.table")
  set.seed(4)
  d <- data.frame(x = rnorm(12), y = rnorm(12), g = gl(3, 4))
  null <- data.frame(mu = 0.25)
  results <- list(
    lk_wilcox_test(d$x, mu = null$mu), lk_wilcox_test(d$x, d$y, paired = TRUE),
    lk_wilcox_test(x ~ 1, d), lk_kruskal_test(d[1:2]), lk_kruskal_test(x ~ g, d),
    lk_pairwise_wilcox_test(d$x, d$g, mu = null$mu), lk_pairwise_t_test(x ~ g, d, mu = null$mu)
  )
  before <- serialize(results, NULL)
  data.table::setorder(d, y)
  data.table::set(d, 1:6, "x", 100)
  data.table::set(null, 1L, "mu", 9)
  data.table::setnames(d, c("a", "b", "c"))
  expect_identical(serialize(results, NULL), before)
})
