test_that("untied and approximate tests have the fields and text of wilcox.test()", {
  expect_same_output(
    lk_wilcox_test(choco_big$factory3, choco_big$factory6, paired = FALSE, exact = TRUE),
    wilcox.test(choco_big$factory3, choco_big$factory6, paired = FALSE, exact = TRUE)
  )
  set.seed(1)
  for (i in 1:90) {
    n <- sample(c(10:15, 49, 50, 80), 1)
    is_tied <- i %% 2 == 0
    x <- c(NA, round(rnorm(n) * 3, if (is_tied) 0 else 10))
    y <- if (i %% 3 > 0) round(rnorm(n + 1) * 3, if (is_tied) 0 else 10)
    call <- bquote(f(x, y, .(sample(c("t", "l", "g"), 1)), .(sample(0:1, 1)), .(i %% 3 == 1),
      exact = .(if (is_tied) FALSE), correct = .(i %% 5 > 0)
    ))
    expect_equal(
      base_fields(eval(call, list(f = lk_wilcox_test))), eval(call, list(f = wilcox.test))
    )
  }
})

test_that("the formula has two groups, one sample or pairs", {
  d <- data.frame(a = c(1.1, NA, 3.5, 4.2, 5, 9), b = c(2, 4, NA, 7.1, 9, 1), g = gl(2, 3))
  expect_same_output(lk_wilcox_test(a ~ g, d, alt = "l"), wilcox.test(a ~ g, d, alt = "l"))
  expect_same_output(lk_wilcox_test(a ~ 1, d, mu = 2), wilcox.test(a ~ 1, d, mu = 2))
  expect_same_output(lk_wilcox_test(Pair(a, b) ~ 1, d), wilcox.test(Pair(a, b) ~ 1, d))
  expect_silent(lk_wilcox_test(Sepal.Width ~ Species, iris[1:100, ]))
  expect_error(lk_wilcox_test(Sepal.Width ~ Species, iris), "2 groups, not 3")
  expect_error(lk_wilcox_test(a ~ g, d, paired = TRUE), "cannot be used with a formula")
  expect_error(lk_wilcox_test(a ~ g, d, pair = TRUE), "cannot be used with a formula")
  expect_equal(lk_wilcox_test(c(1, NA, 3, 4, 5), c(2, 4, NA, 7, 9), paired = TRUE)$p.value, 0.25)
})

test_that("the default is exact for small samples and for a tiny one against a large one", {
  is_exact <- function(...) grepl("exact", lk_wilcox_test(...)$method)
  expect_true(is_exact(1:49, 1:49))
  expect_false(is_exact(1:10, 1:50))
  expect_true(is_exact(1:49))
  expect_false(is_exact(0:49))
  expect_equal(lk_wilcox_test(100, 1:60)$p.value, 2 / 61)
  expect_relative(lk_wilcox_test(-(1:9), 1:1e6)$p.value, 2 / choose(1e6 + 9, 9))
  expect_true(is_exact(1:9, 1:2e4))
  expect_false(is_exact(1:9, 1:1e5))
})

test_that("exact = TRUE is refused past the limit", {
  expect_error(lk_wilcox_test(1:1500, 1:1500 + 0.5, exact = TRUE), class = "lmkit_too_large")
  expect_error(lk_wilcox_test(1:500, 1:500 + 499, exact = TRUE), class = "lmkit_too_large")
  expect_error(lk_wilcox_test(rep(0:1, 5e4), rep(0:1, 5e4), exact = TRUE), "too large")
  expect_error(lk_wilcox_test(1:1e5, exact = TRUE), class = "lmkit_too_large")
})

test_that("the unit does not change the ties", {
  a <- c(3, 12, 23, 47, 58, 69)
  b <- c(4, 11, 22, 46, 57, 68)
  for (unit in c(1, 10, 2.54, 1e-200, 1e200)) {
    test <- lk_wilcox_test(a / unit, b / unit, paired = TRUE)
    expect_equal(c(test$statistic, test$p.value), c(V = 17.5, 14 / 64))
    expect_equal(both_tails(a / unit, b / unit, mu = 1 / unit), enumerate_rank_sum(a - 1, b))
    expect_equal(
      both_tails(a / unit, b / unit, mu = 1 / unit, paired = TRUE), enumerate_signed_rank(a - b - 1)
    )
  }
})

test_that("digits.rank rounds before ranking", {
  x <- c(1.01, 2.02, 3.3, -1.04)
  y <- c(1.02, 2.04, 5)
  expect_equal(both_tails(x, y, digits.rank = 2), enumerate_rank_sum(signif(x, 2), signif(y, 2)))
  expect_equal(both_tails(x, digits.rank = 2), enumerate_signed_rank(signif(x, 2)))
})

test_that("data that are all tied give a p-value of 1 and a message", {
  for (exact in c(TRUE, FALSE)) {
    for (y in list(NULL, c(0, 0, 0))) {
      expect_message(
        test <- lk_wilcox_test(c(0, 0, 0), y, exact = exact, conf.int = TRUE),
        class = "lmkit_all_tied"
      )
      expect_identical(unname(c(test$p.value, test$estimate)), c(1, 0))
    }
  }
})

test_that("bad input is refused", {
  expect_error(lk_wilcox_test(1:6, 1:3, paired = TRUE), "Lengths differ")
  expect_error(lk_wilcox_test(1:6, paired = TRUE), "needs `y`")
  expect_error(lk_wilcox_test(c(1, NA), c(NA, 1), paired = TRUE), "no pair")
  expect_error(lk_wilcox_test(c(1, Inf, -Inf), conf.int = TRUE), "infinite")
  expect_error(lk_wilcox_test(c(1, Inf), c(2, Inf), conf.int = TRUE), "infinite")
  expect_error(lk_wilcox_test(1:3, NA), "no values")
  expect_error(lk_wilcox_test(letters), "numeric vector")
  expect_error(lk_wilcox_test(1:4, gl(2, 2)), "x ~ y")
  expect_error(lk_wilcox_test(Sys.Date(), Sys.time()), "different scales")
  expect_error(lk_wilcox_test(1:3, mu = Inf), "finite")
  expect_error(lk_wilcox_test(1:3, correct = 4), "from 0 to 3")
  expect_error(lk_wilcox_test(1:3, exact = NA), "exact")
  expect_error(lk_wilcox_test(1:3, conf.int = TRUE, conf.level = 95), "below 1")
  expect_error(lk_wilcox_test(1:3, level = 0.9), "conf.level")
})

test_that("a condition that gives the groups is not taken for the second sample", {
  manual <- mtcars$am == 1
  expect_error(lk_wilcox_test(mtcars$mpg, manual), "x ~ y")
  expect_equal(
    lk_wilcox_test(mtcars$vs, manual)$p.value, lk_wilcox_test(mtcars$vs, mtcars$am)$p.value
  )
})

test_that("codes of two groups as the second sample get a warning", {
  expect_warning(lk_wilcox_test(mtcars$mpg, mtcars$am), "only the values 0 and 1")
  expect_silent(lk_wilcox_test(c(0:4, 0:4), rep(0:1, 5)))
  expect_silent(lk_wilcox_test(c(1:10, rep(0:1, 5)) ~ gl(2, 10)))
})

test_that("infinite values give what wilcox.test() gives", {
  x <- c(1.1, 2.7, 3.2, 4.9, 8.4, 9.3, Inf)
  y <- c(0.4, 1.5, 2.1, 6.3, 0.9, 7.7, 5.2)
  fields <- function(test) c(test$p.value, test$conf.int, test$estimate)
  for (arguments in list(list(x), list(x, y), list(y, x), list(x, y, paired = TRUE))) {
    arguments$conf.int <- TRUE
    reference <- do.call(wilcox.test, arguments)
    expect_equal(fields(do.call(lk_wilcox_test, arguments)), fields(reference))
  }
  y[[7]] <- Inf
  expect_equal(base_fields(lk_wilcox_test(x, y, paired = TRUE)), wilcox.test(x, y, paired = TRUE))
})
