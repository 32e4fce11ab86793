test_that("Example 9.1 matches base R with every adjustment", {
  d <- course_bars()
  for (method in p.adjust.methods) {
    ours <- lk_pairwise_wilcox_test(d$weight, d$factory, p.adjust.method = method)
    reference <- pairwise.wilcox.test(d$weight, d$factory, p.adjust.method = method)
    expect_same_output(ours, reference)
    expect_equal(base_fields(ours), reference)
    expect_equal(
      base_fields(lk_pairwise_t_test(d$weight, d$factory, method)),
      pairwise.t.test(d$weight, d$factory, method)
    )
  }
})

test_that("the options reach each pair's test", {
  set.seed(1)
  x <- c(NA, rnorm(47))
  g <- rep(c(10, 9, 2, 30), 12)
  expect_match_base <- function(ours, reference, ...) {
    expect_equal(base_fields(ours(x, g, ...)), reference(x, g, ...))
  }
  for (side in c("two.sided", "less", "greater")) {
    for (options in list(
      list(mu = 0.3), list(paired = TRUE), list(exact = FALSE, correct = FALSE),
      list(exact = FALSE, digits.rank = 1), list(conf.int = TRUE)
    )) {
      tests <- list(lk_pairwise_wilcox_test, pairwise.wilcox.test)
      do.call(expect_match_base, c(tests, options, alternative = side))
    }
    for (options in list(
      list(), list(paired = TRUE, mu = 1), list(pool.sd = FALSE, mu = 1),
      list(pool.sd = FALSE, var.equal = TRUE)
    )) {
      tests <- list(lk_pairwise_t_test, pairwise.t.test)
      do.call(expect_match_base, c(tests, options, alternative = side))
    }
  }
})

test_that("each pair is exact or approximate as a single test would be", {
  set.seed(2)
  groups <- lapply(c(a = 5, b = 20, c = 60, d = 12), function(n) round(rnorm(n), 1))
  result <- lk_pairwise_wilcox_test(values ~ ind, stack(groups), p.adjust.method = "none")
  pairs <- summary(result)$pairs
  single <- Map(lk_wilcox_test, groups[pairs$group1], groups[pairs$group2])
  expect_identical(pairs$p.raw, unname(vapply(single, `[[`, 0, "p.value")))
  expect_identical(result$data.name, "values by ind")
  expect_output(print(summary(result)), "Exact tests: 4")
})

test_that("t tests survive huge values and offsets, and a group of one value", {
  x <- c(1, 4, 2, 8, 5, 7, 3, 9, 11)
  g <- gl(3, 3)
  for (pool in c(TRUE, FALSE)) {
    for (moved in list(x * 1e300, x * 1e-300, x + 1e14)) {
      expect_equal(
        lk_pairwise_t_test(moved, g, pool.sd = pool)$p.value,
        pairwise.t.test(x, g, pool.sd = pool)$p.value
      )
    }
  }
  d <- data.frame(x, g)[1:7, ]
  expect_equal(
    lk_pairwise_t_test(x ~ g, d, p.adjust.method = "none")$p.value[, 1],
    coef(summary(lm(x ~ g, d)))[-1, 4],
    ignore_attr = TRUE
  )
  expect_error(lk_pairwise_t_test(x ~ g, d, pool.sd = FALSE), '"1" and "3" have too few')
})

test_that("empty groups are dropped and bad input is refused", {
  for (test in list(lk_pairwise_wilcox_test, lk_pairwise_t_test)) {
    expect_message(result <- test(c(1, 2, NA, NA, 4, 7), gl(3, 2)), class = "lmkit_empty_group")
    expect_identical(dimnames(result$p.value), list("3", "1"))
    expect_error(test(1:6, 1:2), "Lengths differ")
    expect_error(test(c(1, 5, 3, 9, 2), c(1, 1, 2, 2, 2), paired = TRUE), "Lengths differ")
    expect_error(test(1:6, gl(2, 3), method = "bonferroni"), "p.adjust.method")
    expect_error(test(1:6, gl(2, 3), "scheffe"), "must be .*, or ")
    expect_error(test(extra ~ group, sleep, paired = TRUE), "formula")
    expect_error(test(1:3000, factor(1:3000)), "at most 2000")
  }
  expect_error(lk_pairwise_t_test(c(1, 1, 2, 2), gl(2, 2)), "standard error")
  expect_error(lk_pairwise_t_test(c(1, Inf, 2, 3), gl(2, 2)), "infinite")
  expect_error(lk_pairwise_t_test(1:4, gl(2, 2), paired = TRUE, pool.sd = TRUE), "cannot pool")
  expect_error(lk_pairwise_wilcox_test(1:6000, gl(3, 2000), exact = TRUE), "too large")
  expect_message(lk_pairwise_wilcox_test(c(1, 1, 1, 1, 2, 3), gl(3, 2)), class = "lmkit_all_tied")
})

test_that("summary() tells what the correction changed", {
  d <- course_bars()
  result <- summary(lk_pairwise_wilcox_test(weight ~ factory, d, p.adjust.method = "bonferroni"))
  expect_equal(c(result$tests, result$bonferroni.level), c(28, 0.05 / 28))
  expect_identical(c(sum(result$pairs$differs), sum(result$pairs$changed)), c(8L, 4L))
  expect_equal(result$pairs$p.adjusted, pmin(28 * result$pairs$p.raw, 1))
  expect_output(print(result), "0.05 / 28 = 0.001786.*conclusion for: factory2 - factory1")
  unadjusted <- lk_pairwise_wilcox_test(weight ~ factory, d, p.adjust.method = "none")
  expect_output(print(summary(unadjusted)), "without adjustment: 12.*Bonferroni's: 8")
  expect_error(summary(unadjusted, alpha = 5), "below 1")
})

test_that("two groups share a letter exactly when they do not differ", {
  set.seed(3)
  for (k in c(2, 3, 5, 8, 8, 12, 40)) {
    for (share in c(0, 0.3, 0.7, 1)) {
      differs <- runif(choose(k, 2)) < share
      marks <- group_letters(differs, sample(k))
      sets <- regmatches(marks, gregexpr("[a-z][0-9]*", marks))
      pairs <- group_pairs(k)
      shared <- lengths(Map(intersect, sets[pairs$later], sets[pairs$earlier]))
      expect_identical(shared == 0, differs)
      expect_true(all(nzchar(marks)))
    }
  }
})

test_that("plot() draws the boxes and returns the letters", {
  withr::local_pdf(NULL)
  result <- lk_pairwise_t_test(weight ~ group, PlantGrowth)
  expect_identical(plot(result), c(ctrl = "ab", trt1 = "a", trt2 = "b"))
  expect_identical(unname(plot(result, 0.001, horizontal = TRUE, col = 2, las = 1)), rep("a", 3))
})

test_that("two groups of zeros leave the other t tests as in base R", {
  x <- c(0, 0, 0, 0, 0, 0, 3, 5, 4, 9, 7, 12)
  g <- gl(4, 3)
  for (paired in c(FALSE, TRUE)) {
    expect_message(result <- lk_pairwise_t_test(x, g, pool.sd = FALSE, paired = paired), "no t")
    expect_equal(base_fields(result), pairwise.t.test(x, g, pool.sd = FALSE, paired = paired))
  }
  expect_output(print(summary(result)), "Number of tests: 5")
  expect_output(print(lk_explain(result)), "0.05 / 5", fixed = TRUE)
  withr::local_pdf(NULL)
  expect_identical(unname(plot(result, 0.2)), c("a", "a", "b", "c"))
})

test_that("a t test knows rounding error by the rule for ties", {
  x <- c(0, 1, 0, 1, 1, 1, 0, 1)
  g <- gl(2, 4)
  expect_equal(lk_pairwise_t_test(4e15 + x, g)$p.value, pairwise.t.test(x, g)$p.value)
  a <- c(87.9, 73.9, 5.8, 69.4)
  expect_error(lk_pairwise_t_test(c(a + 0.1 - a, a + 0.3 - a), g), "standard error")
  expect_error(lk_pairwise_t_test(c(a, a + 0.1), g, paired = TRUE), "standard error")
})
