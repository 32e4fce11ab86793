test_that("exact tails equal full enumeration, with ties and zeros", {
  set.seed(1)
  for_each_kernel(for (i in 1:60) {
    values <- -2:sample(c(-1, 2, 8, 1000), 1)
    x <- sample(values, sample(7, 1), TRUE)
    y <- sample(values, sample(8, 1), TRUE)
    expect_relative(both_tails(x, y), enumerate_rank_sum(x, y))
    expect_relative(both_tails(c(x, -y)), enumerate_signed_rank(c(x, -y)))
  })
  expect_equal(lk_wilcox_test(c(1, 2, 2, 3), c(3, 4, 4, 5, 5), exact = TRUE)$p.value, 4 / 126)
})

test_that("exact tails with ties equal coin's", {
  skip_if_not_installed("coin")
  set.seed(2)
  for (digits in 0:2) {
    d <- data.frame(x = round(rnorm(90) + rep(0:1, c(55, 35)), digits), g = gl(2, 55, 90))
    x <- round(rnorm(60, 0.4), digits)
    zero <- 0 * x
    coin_tails <- function(test, ...) {
      vapply(c("less", "greater"), function(side) {
        as.numeric(coin::pvalue(test(..., alternative = side, distribution = "exact")))
      }, 0)
    }
    expect_relative(
      both_tails(x ~ g, d, exact = TRUE), coin_tails(coin::wilcox_test, x ~ g, d), 1e-8
    )
    expect_relative(both_tails(x, exact = TRUE), coin_tails(coin::wilcoxsign_test, x ~ zero), 1e-8)
  }
})

test_that("the whole untied distributions equal base R's", {
  for (sizes in list(c(1, 1), c(1, 8), c(7, 3), c(3, 400), c(70, 55))) {
    half <- seq(0, prod(sizes) / 2, by = 1)
    at <- unique(round(seq(1, length(half), length.out = 200)))
    expect_relative(
      cpp_untied_cdf(sizes[[1]], sizes[[2]])[at], pwilcox(half[at], sizes[[1]], sizes[[2]])
    )
  }
  at <- c(0, 1, 100, 5000, 90000)
  expect_relative(cpp_untied_cdf(600, 0)[at + 1], psignrank(at, 600), 1e-11)
})

test_that("500 against 500 is right in the far tail and in the middle", {
  cdf <- cpp_untied_cdf(500, 500)
  # Up to 500, the splits with W = w are the partitions of w.
  expect_relative(cdf[1:6], cumsum(c(1, 1, 2, 3, 5, 7)) / prod(501:1000 / 1:500))
  density <- diff(c(0, cdf))
  expect_equal(2 * sum(density) - density[[125001]], 1, tolerance = 1e-12)
  expect_relative(2 * sum(density * (125000:0)^2), 500^2 * 1001 / 12, 1e-10)
})

test_that("both tails keep their relative accuracy", {
  x <- rep(0:1, c(5, 195))
  y <- rep(0:1, c(190, 10))
  tail <- phyper(5, 195, 205, 200)
  expect_lt(tail, 1e-80)
  expect_relative(both_tails(x, y, exact = TRUE)[[2]], tail, 1e-11)
  expect_relative(both_tails(y, x, exact = TRUE)[[1]], tail, 1e-11)
  expect_relative(both_tails(c(101, 101:199), 1:100, exact = TRUE)[[2]], 1 / choose(200, 100))
  signs <- rep(c(-1, 1), c(100, 1200))
  expect_relative(both_tails(signs, exact = TRUE)[[2]], pbinom(100, 1300, 0.5), 1e-11)
  expect_relative(lk_wilcox_test(-(1:1000), exact = TRUE)$p.value, 2^-999)
  z <- (200^2 / 2 - 0.5) / sqrt(200^2 * 401 / 12)
  expect_relative(lk_wilcox_test(201:400, 1:200)$p.value, 2 * pnorm(-z))
})

test_that("an exact signed rank test works past the size where counts overflow", {
  set.seed(1)
  x <- rnorm(1100)
  expect_equal(lk_wilcox_test(x, exact = TRUE)$p.value, wilcox.test(x)$p.value, tolerance = 1e-3)
})

test_that("the Edgeworth terms give the p-values of R 4.6", {
  expected <- rbind(
    c(0.272937655706606, 0.0440109840129514),
    c(0.281284930956627, 0.0404978503980635),
    c(0.28203474726605, 0.0386887391130841),
    c(0.281868514143097, 0.0397910082174038)
  )
  x <- c(1, 4, 6, 9, 13, 14)
  for (terms in 0:3) {
    p <- function(...) lk_wilcox_test(..., exact = FALSE, correct = terms)$p.value
    expect_equal(c(p(x, setdiff(1:19, x)), p(c(-1, 2, 3, -4, 5:9))), expected[terms + 1, ])
    expect_equal(p(1:5, 3:9), wilcox.test(1:5, 3:9, exact = FALSE)$p.value)
  }
})

test_that("the number of threads changes nothing", {
  set.seed(3)
  x <- round(rnorm(2e5), 4)
  run <- function(threads) {
    withr::local_options(lmkit.threads = threads)
    list(
      lk_wilcox_test(x[1:90], c(x[90], x[101:190]), exact = TRUE),
      lk_wilcox_test(x, conf.int = TRUE), lk_kruskal_test(x, gl(5, 4e4)),
      lk_pairwise_wilcox_test(x, gl(5, 4e4))
    )
  }
  expect_identical(run(1), run(3))
})
