test_that("each t test is worked out to its own result", {
  x <- sleep$extra[1:10]
  y <- sleep$extra[11:20]
  for (side in c("two.sided", "less", "greater")) {
    for (samples in list(
      list(x), list(x, y, paired = TRUE, mu = -1), list(x, y[1:6], mu = 0.5),
      list(x, y[1:6], var.equal = TRUE, conf.level = 0.9), list(x, y[1], var.equal = TRUE)
    )) {
      test <- do.call(lk_t_test, c(samples, alternative = side))
      explanation <- lk_explain(test)
      expect_arithmetic(explanation, 6)
      expect_equal(results_of(explanation, "t"), unname(test$statistic))
      expect_equal(results_of(explanation, "p"), test$p.value)
      ends <- c(
        interval_ends(explanation), results_of(explanation, "lower"),
        results_of(explanation, "upper")
      )
      expect_equal(ends, test$conf.int[is.finite(test$conf.int)])
    }
  }
  expect_match(explained(lk_t_test(x, y, conf.level = 0.9)), "level 0.1: the null .* is rejected")
})

test_that("Welch's and Friedman's tests are worked out, with their effect sizes", {
  welch <- lk_oneway_test(weight ~ feed, chickwts)
  expect_arithmetic(lk_explain(welch), 7)
  expect_equal(results_of(lk_explain(welch), "df"), welch$parameter[[2]])
  for (table in list(VADeaths, round(VADeaths / 20), as.matrix(USJudgeRatings[1:8]))) {
    explanation <- lk_explain(lk_friedman_test(table))
    expect_arithmetic(explanation, 4)
    expect_equal(results_of(explanation, "Q"), unname(friedman.test(table)$statistic))
  }
  expect_match(explained(suppressMessages(lk_friedman_test(matrix(1, 3, 3)))), "All values")
  kruskal <- lk_kruskal_test(count ~ spray, InsectSprays)
  expect_equal(results_of(lk_explain(kruskal), "epsilon^2"), tidy(kruskal)$epsilon.squared)
})

test_that("one of Tukey's comparisons arrives at its row of the table", {
  for (fit in list(
    lk_aov(weight ~ feed, chickwts[chickwts$feed != "horsebean", ]),
    lk_aov(mpg ~ wt + factor(cyl), mtcars), lk_aov(breaks ~ tension * wool, warpbreaks[-1, ])
  )) {
    pairs <- TukeyHSD(fit, conf.level = 0.9)
    explanation <- lk_explain(pairs, pair = rownames(pairs[[1]])[[2]])
    expect_arithmetic(explanation, 6)
    expect_equal(
      c(results_of(explanation, "D"), interval_ends(explanation), results_of(explanation, "p")),
      unname(pairs[[1]][2, ])
    )
  }
  expect_match(explained(pairs), "Because of `tension:wool`")
  expect_match(explained(pairs, pair = c("A", "B")), "comparison of `B` and `A`")
  expect_match(explained(pairs, pair = "M:B-L:A"), "comparison of `M:B` and `L:A`")
  withr::local_pdf(NULL)
  close <- lk_explain(pairs, pair = c("H", "M"))
  area <- with(plot(close, xlim = c(0, 9))[[1]], sum(diff(x) * (density[-1] + density[-400]) / 2))
  expect_equal(area, pairs$tension[["H-M", "p adj"]], tolerance = 1e-3)
  expect_match(explained(pairs, "correction"), "studentised range")
  expect_error(lk_explain(pairs, pair = c("L", "X")), 'such as `c("M", "L")`', fixed = TRUE)
})

test_that("a pair of any pairwise test arrives at its adjusted p-value", {
  x <- PlantGrowth$weight
  g <- PlantGrowth$group
  for (test in list(
    lk_dunn_test(x, g), lk_dunn_test(round(x), g, "bonferroni"), lk_pairwise_wilcox_test(x, g),
    lk_pairwise_wilcox_test(x, g, "BH", paired = TRUE), lk_pairwise_t_test(x, g, paired = TRUE),
    lk_pairwise_t_test(x, g, "games-howell"), lk_pairwise_t_test(x, g, "tukey"),
    lk_pairwise_t_test(x, g, control = "ctrl", alternative = "less")
  )) {
    explanation <- lk_explain(test, pair = c("ctrl", "trt2"))
    expect_arithmetic(explanation, 2)
    adjusted <- results_of(explanation, "p_adj") %||% results_of(explanation, "p")
    expect_equal(adjusted, test$p.value[["trt2", "ctrl"]])
    expect_arithmetic(lk_explain(test, "correction"), 2)
  }
  expect_error(lk_explain(test, pair = c("trt1", "trt2")), "that are compared")
})
