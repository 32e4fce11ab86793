test_that("the course's Example 3.11 is worked from its figures", {
  test <- lk_explain("t_test", estimate = 2.1, se = 0.5, n = 13, d = 2)
  expect_snapshot(test)
  expect_arithmetic(test, 4)
  expect_equal(results_of(test, "p"), 0.001828696, tolerance = 1e-6)
  withr::local_pdf(NULL)
  tails <- plot(test)
  expect_equal(c(max(tails[[1]]$x), min(tails[[2]]$x)), c(-4.2, 4.2))
})

test_that("the figures of a fit give that fit's results", {
  fit <- lm(mpg ~ qsec + gear, mtcars)
  summary <- summary(fit)
  sse <- deviance(fit)
  sst <- 31 * var(mtcars$mpg)
  figures <- list(
    list(sse = sse, sst = sst), list(sse = sse, ssr = sst - sse), list(sst = sst, ssr = sst - sse),
    list(r2 = summary$r.squared)
  )
  for (given in figures) {
    test <- do.call(lk_explain, c("F test", given, n = 32, d = list(summary$fstatistic[2])))
    expect_arithmetic(test, 2)
    expect_equal(results_of(test, "p"), anova(update(fit, . ~ 1), fit)[2, 6])
    adjusted <- do.call(lk_explain, c("adjusted R2", given, n = 32, d = 2))
    expect_arithmetic(adjusted)
    expect_equal(results_of(adjusted, "R_adj^2"), summary$adj.r.squared)
  }
  expect_equal(results_of(lk_explain("r2", sse = sse, sst = sst), "R^2"), summary$r.squared)
  expect_equal(results_of(lk_explain("f", f = 3, d = 2, df = 7), "p"), 1 - pf(3, 2, 7))
  expect_equal(results_of(lk_explain("t", t = -2, df = 7, alternative = "l"), "p"), pt(-2, 7))
})

test_that("a VIF is worked from either end", {
  r <- cor(sale$advertisement, sale$price)
  expect_equal(results_of(lk_explain("vif", r = r), "VIF"), 2.312753, tolerance = 1e-6)
  expect_equal(results_of(lk_explain("vif", r2 = 0.9), "VIF"), 10)
  expect_equal(results_of(lk_explain("vif", vif = 5), "R_j^2"), 0.8)
  expect_match(explained("vif", r2 = 1), "infinite")
})

test_that("Bonferroni's correction is worked for the course's 28 pairs", {
  shown <- lk_explain("bonferroni", k = 8, p = c(0.0195, 0.0001))
  expect_arithmetic(shown, 4)
  expect_equal(results_of(shown, "alpha_m"), 0.05 / 28)
  expect_equal(results_of(shown, "p_adj"), p.adjust(0.0001, "bonferroni", 28))
  expect_match(explained("bonferroni", p = c(0.03, 0.01, 0.9)), "2 by raw p-values, 1 by adjusted")
})

test_that("figures that are missing, too many or impossible are refused", {
  expect_error(lk_explain("fit"), "without quotes")
  expect_error(lk_explain("t_test", 2.1, 0.5), "by name")
  expect_error(lk_explain("t_test", estimate = 2.1, df = 3), "estimate \\+ se")
  expect_error(lk_explain("t_test", t = 2, n = 13), "n \\+ d")
  expect_error(lk_explain("t_test", estimate = 1, se = 0, df = 3), "above 0")
  expect_error(lk_explain("t_test", t = 2, n = 3, d = 2), "at least 4")
  expect_error(lk_explain("t_test", t = 2, n = 13.5, d = 2), "whole")
  expect_error(lk_explain("t_test", t = 2, df = 3, mu = 1), "Did you mean `null`")
  expect_error(lk_explain("r2", sse = 3, sst = 2), "largest")
  expect_error(lk_explain("adjusted", r2 = 0.5), "n \\+ d")
  expect_error(lk_explain("f_test", r2 = 94.6, n = 10, d = 2), "between 0 and 1")
  expect_error(lk_explain("bonferroni", m = 1, p = c(0.1, 0.2)), "only 1")
})
