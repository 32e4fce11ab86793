test_that("the working of a Wilcoxon test arrives at its statistic and p-value", {
  withr::local_seed(1)
  for (k in 1:24) {
    x <- round(rnorm(7, 0.5), 1 + k %% 2 * 3)
    y <- round(rnorm(7), 1 + k %% 2 * 3)
    paired <- k %% 4 < 2
    exact <- k > 12
    alternative <- c("two.sided", "less", "greater")[[k %% 3 + 1]]
    test <- lk_wilcox_test(x, y, alternative, paired = paired, exact = exact, correct = k %% 5 > 0)
    shown <- lk_explain(test)
    expect_arithmetic(shown, at_least = if (exact) 0 else 4)
    expect_equal(results_of(shown, "p"), test$p.value)
    expect_equal(results_of(shown, names(test$statistic)), test$statistic[[1]])
    if (!paired) {
      expect_equal(results_of(shown, "W"), sum(outer(x, y, ">") + outer(x, y, "==") / 2))
    }
  }
})

test_that("the ranks and the statistic are shown", {
  expect_snapshot({
    lk_explain(lk_wilcox_test(c(1, 2, 2, 3), c(3, 4, 4, 5, 5)))
    lk_explain(lk_wilcox_test(c(3, 1, 4, 4, 7, 0), mu = 1, exact = FALSE))
  })
  test <- lk_wilcox_test(choco_big$factory3, choco_big$factory6)
  expect_false(grepl("p-value", explained(test, "ranks")))
  expect_match(explained(test, "statistic"), "= 153 ")
  expect_match(explained(lk_wilcox_test(1:9, 3:9 + 0.5, exact = FALSE, correct = 2)), "Edgeworth")
})

test_that("the working of a Kruskal-Wallis test has the tie correction", {
  withr::local_pdf(NULL)
  for (groups in list(choco_big, split(InsectSprays$count, InsectSprays$spray))) {
    shown <- lk_explain(lk_kruskal_test(groups))
    expect_arithmetic(shown, 3)
    expect_equal(results_of(shown, "H"), kruskal.test(groups)$statistic[[1]])
    expect_length(plot(shown), 1)
  }
  tied <- suppressMessages(lk_kruskal_test(rep(2, 6), gl(2, 3)))
  expect_match(explained(tied), "All values are tied")
})

test_that("the correction for m tests is capped at 1", {
  long <- stack(choco_big)
  pairwise <- function(method) lk_pairwise_wilcox_test(values ~ ind, long, p.adjust.method = method)
  shown <- lk_explain(pairwise("bonferroni"))
  expect_arithmetic(shown, 4)
  expect_equal(results_of(shown, "FWER"), 1 - 0.95^28)
  expect_equal(results_of(shown, "alpha_m"), 0.05 / 28)
  expect_match(
    explained(pairwise("bonferroni")), "min\\(1, m \\* p\\).*12 by raw p-values, 8 by"
  )
  expect_arithmetic(lk_explain(lk_pairwise_t_test(values ~ ind, long)), 4)
  expect_match(explained(pairwise("BH")), "false discovery rate")
  expect_match(explained(pairwise("none")), "not been adjusted")
})
