course_results <- local({
  d <- course_bars()
  list(
    lk_kruskal_test(weight ~ factory, d),
    lk_wilcox_test(choco_big$factory3, choco_big$factory6, "less", mu = 1),
    lk_wilcox_test(choco_big$factory3, choco_big$factory6, paired = TRUE, exact = FALSE),
    lk_pairwise_wilcox_test(weight ~ factory, d),
    lk_pairwise_t_test(d$weight, d$factory, "BY", paired = TRUE)
  )
})

test_that("saved results of ordinary data agree with base R", {
  for (result in course_results) {
    comparison <- lk_compare(unserialize(serialize(result, NULL)))
    expect_gte(min(comparison$digits), 7)
    expect_false(anyNA(comparison$reference))
  }
  expect_error(lk_compare(structure(result, lmkit = list(version = 99L))), "newer lmkit")
})

test_that("a deliberate difference is named", {
  expect_reason <- function(result, reason) {
    expect_match(attr(lk_compare(suppressMessages(result)), "reasons"), reason, all = FALSE)
  }
  expect_reason(lk_wilcox_test(100, 1:60), "Under 10 values")
  expect_reason(lk_kruskal_test(rep(c(0.1 + 0.2, 0.3), each = 3), gl(2, 3)), "rounding error")
  expect_reason(lk_wilcox_test(c(2, 2), c(2, 2), exact = FALSE, conf.int = TRUE), "All values")
  expect_reason(lk_wilcox_test(1:60 / 1e6, 1:60 / 2e6, conf.int = TRUE), "within 0.0001")
  expect_reason(lk_wilcox_test(1:300, 1:300 + 20.5, exact = TRUE), "large samples")
  x <- c(3, 12, 23, 47, 58, 69, 4, 11, 22, 46, 57, 68) / 10
  expect_reason(lk_pairwise_wilcox_test(x, gl(2, 6), paired = TRUE), "rounding error")
  expect_reason(lk_pairwise_t_test(x, gl(2, 6), mu = 1), "ignores it")
})

test_that("broom tidies the results as it does base R's, and an effect size follows", {
  skip_if_not_installed("broom")
  for (result in course_results) {
    ours <- c(expect_silent(broom::tidy(result)))
    expect_identical(ours[-length(ours)], lapply(broom::tidy(base_fields(result)), unname))
  }
})

test_that("the stored data give the ranks behind the statistic", {
  x <- c(3, 1, 1, 6, -2)
  y <- c(2, 0, 4, 4, 7)
  ranks <- function(result) test_ranks(test_state(result))
  expect_identical(ranks(lk_kruskal_test(list(x, y))), rank(c(x, y)))
  expect_identical(ranks(lk_wilcox_test(x, y, mu = 1)), rank(c(x - 1, y)))
  expect_identical(ranks(lk_wilcox_test(x, mu = 1)), c(3, 0, 0, 5, -4))
  expect_identical(ranks(lk_wilcox_test(x, mu = 1, exact = FALSE)), c(1, 0, 0, 3, -2))
})
