test_that("each t test is that of t.test()", {
  withr::local_seed(1)
  x <- c(NA, rnorm(11, 1))
  y <- c(rnorm(11, sd = 3), NA)
  for (side in c("two.sided", "less", "greater")) {
    for (call in alist(
      t.test(x), t.test(x, mu = 0.4, conf.level = 0.8), t.test(x, y, mu = -1),
      t.test(x, y[1:5], var.equal = TRUE), t.test(x, y[1], var.equal = TRUE),
      t.test(x, y, paired = TRUE, mu = 1), t.test(len ~ supp, ToothGrowth, subset = dose < 2),
      t.test(extra ~ 1, sleep), t.test(Pair(x, y) ~ 1)
    )) {
      call$alternative <- side
      reference <- eval(call)
      call[[1]] <- quote(lk_t_test)
      ours <- eval(call)
      expect_equal(base_fields(ours), reference)
      expect_gt(min(lk_compare(ours)$digits), 10)
    }
  }
})

test_that("one-way tests are those of oneway.test()", {
  for (equal in c(FALSE, TRUE)) {
    for (call in alist(
      oneway.test(count ~ spray, InsectSprays), oneway.test(Ozone ~ Month, airquality),
      oneway.test(breaks ~ wool * tension, warpbreaks), oneway.test(extra ~ group, sleep)
    )) {
      call$var.equal <- equal
      reference <- eval(call)
      call[[1]] <- quote(lk_oneway_test)
      ours <- suppressMessages(eval(call))
      expect_equal(base_fields(ours), reference)
      expect_gt(min(lk_compare(ours)$digits), 10)
    }
  }
})

test_that("tests of means survive huge values and offsets", {
  x <- c(1, 4, 2, 8, 5, 7, 3, 9, 11)
  g <- gl(3, 3)
  for (moved in list(x * 1e300, x * 1e-300, x + 1e15)) {
    expect_equal(lk_oneway_test(moved ~ g)$p.value, oneway.test(x ~ g)$p.value)
    expect_equal(lk_t_test(moved[1:4], moved[5:9])$p.value, t.test(x[1:4], x[5:9])$p.value)
  }
})

test_that("Friedman's test is that of friedman.test(), with ties and in each form", {
  withr::local_seed(2)
  for (groups in c(2, 3, 7)) {
    wide <- matrix(round(rnorm(12 * groups)), 12)
    long <- data.frame(y = c(wide), g = c(col(wide)), b = c(row(wide)))[sample(length(wide)), ]
    expect_equal(base_fields(lk_friedman_test(wide)), friedman.test(wide))
    expect_equal(base_fields(lk_friedman_test(y ~ g | b, long)), friedman.test(y ~ g | b, long))
    expect_equal(
      base_fields(lk_friedman_test(long$y, long$g, long$b)), friedman.test(long$y, long$g, long$b)
    )
  }
  wide[2, 3] <- NA
  expect_message(test <- lk_friedman_test(data.frame(wide)), class = "lmkit_incomplete_block")
  expect_equal(test$p.value, friedman.test(wide)$p.value)
  expect_gt(min(lk_compare(test)$digits), 10)
})

test_that("Dunn's test is rstatix's, and for two groups the Kruskal-Wallis test", {
  skip_if_not_installed("rstatix")
  for (method in c("holm", "none", "BH")) {
    ours <- lk_dunn_test(InsectSprays$count, InsectSprays$spray, method)
    expected <- rstatix::dunn_test(InsectSprays, count ~ spray, method)
    expect_equal(table_p_values(ours), expected$p.adj)
  }
  expect_s3_class(ours, "pairwise.htest")
  expect_gt(min(lk_compare(ours)$digits), 10)
  expect_equal(
    c(lk_dunn_test(len ~ supp, ToothGrowth)$p.value), kruskal.test(len ~ supp, ToothGrowth)$p.value
  )
  expect_identical(
    summary(lk_dunn_test(count ~ spray, InsectSprays))$letters,
    c(A = "b", B = "b", C = "a", D = "a", E = "a", F = "b")
  )
})

test_that("Games and Howell's p-values are Welch's statistics in the studentised range", {
  groups <- split(chickwts$weight, chickwts$feed)
  expected <- utils::combn(6, 2, function(pair) {
    test <- t.test(groups[[pair[[1]]]], groups[[pair[[2]]]])
    ptukey(sqrt(2) * abs(test$statistic), 6, test$parameter, lower.tail = FALSE)
  })
  ours <- lk_pairwise_t_test(weight ~ feed, chickwts, p.adjust.method = "Games-Howell")
  expect_equal(table_p_values(ours), c(expected), tolerance = 1e-7)
  skip_if_not_installed("rstatix")
  comparison <- lk_compare(ours)
  expect_equal(comparison$ours, comparison$reference, tolerance = 1e-7)
})

test_that("Dunnett's p-values are multcomp's", {
  skip_if_not_installed("multcomp")
  withr::local_seed(3)
  data <- transform(chickwts, feed = relevel(feed, "soybean"))
  for (side in c("two.sided", "less", "greater")) {
    ours <- lk_pairwise_t_test(weight ~ feed, chickwts, control = "soybean", alternative = side)
    test <- multcomp::glht(
      lm(weight ~ feed, data), multcomp::mcp(feed = "Dunnett"),
      alternative = side
    )
    expect_lt(max(abs(c(ours$p.value) - summary(test)$test$pvalues)), 1e-3)
  }
  # With two comparisons its integral is not simulated.
  ours <- lk_pairwise_t_test(weight ~ group, PlantGrowth[-(1:3), ], control = "trt1")
  expect_gt(min(lk_compare(ours)$digits), 7)
  expect_identical(summary(ours)$letters, c(ctrl = "a", trt1 = "a", trt2 = "b"))
})

test_that("the laws of the largest t hold far into the tail", {
  t <- c(0.1, 1, 3, 10, 30)
  for (df in c(1, 2.5, 20, 1e6)) {
    expect_relative(tukey_p_values(t, df, 2), 2 * pt(-t, df), 1e-8)
    expect_relative(dunnett_p_values(t, df, 0.3, "greater"), pt(-t, df), 1e-8)
  }
  # So far out, two comparisons hardly ever exceed together.
  expect_relative(tukey_p_values(25, 1e6, 10), 90 * pt(-25, 1e6), 1e-8)
  # Harter's table of the studentised range
  expect_equal(round(sqrt(2) * tukey_critical_value(0.05, 1, 3), 2), 26.98)
  expect_equal(round(sqrt(2) * tukey_critical_value(0.01, 10, 5), 3), 6.136)
})

test_that("errors name their cause", {
  expect_error(lk_oneway_test(weight ~ group, PlantGrowth[1:10, ]), "at least 2 groups")
  expect_error(lk_dunn_test(1:4, rep("a", 4)), "at least 2 groups")
  expect_error(lk_t_test(weight ~ group, PlantGrowth), "lk_aov")
  expect_error(lk_t_test(1:3, c(NA, NA)), "no values")
  expect_error(lk_t_test(1), "too few")
  expect_error(lk_t_test(c(2, 2, 2)), "do not vary")
  expect_error(lk_t_test(c(1, 5.8, 73.9) + 0.1, c(1, 5.8, 73.9), paired = TRUE), "do not vary")
  expect_error(lk_t_test(c(1, Inf, 2)), "infinite")
  expect_error(lk_oneway_test(c(1, 1, 2, 3) ~ gl(2, 2)), 'do not vary in these groups: "1"')
  expect_error(lk_oneway_test(c(1, 2, 3) ~ c("a", "a", "b")), 'single value.*"b"')
  expect_error(lk_oneway_test(c(1, 1, 2, 2) ~ gl(2, 2), var.equal = TRUE), "any group")
  expect_error(lk_friedman_test(extra ~ group | ID, sleep[-3, ]), 'block "3" is incomplete')
  expect_error(lk_friedman_test(breaks ~ wool | tension, warpbreaks), "has 9 values")
  expect_error(lk_friedman_test(extra ~ group, sleep), "group | block", fixed = TRUE)
  expect_error(lk_pairwise_t_test(weight ~ group, PlantGrowth, control = "x"), "must name one")
  expect_error(lk_pairwise_t_test(1:6, gl(2, 3), "tukey", paired = TRUE), "does not suit")
  expect_message(tied <- lk_friedman_test(matrix(1, 3, 3)), class = "lmkit_all_tied")
  expect_identical(tied$p.value, 1)
})
