test_that("one-sided tests and other null values are those of t.test()", {
  fit <- lk_lm(extra ~ 1, sleep)
  for (alternative in c("two.sided", "less", "greater")) {
    reference <- t.test(sleep$extra, mu = 1, alternative = alternative, conf.level = 0.9)
    test <- lk_explain(fit, null = 1, alternative = alternative, level = 0.9)
    expect_arithmetic(test, 4)
    expect_equal(results_of(test, "p"), reference$p.value)
    ends <- c(results_of(test, "lower"), results_of(test, "upper"), interval_ends(test))
    expect_equal(ends, reference$conf.int[is.finite(reference$conf.int)])
    withr::with_pdf(NULL, expect_length(plot(test), 1L + (alternative == "two.sided")))
  }
  expect_error(lk_explain(fit, "r_squared", null = 1), "no part")
})

test_that("leverage, Cook's distance and the Q-Q plot are those of lm()", {
  d <- transform(remedy_data(20), a = replace(a, 2, NA), w = replace(w, 4, 0))
  for (fit in list(lm(y ~ a, d), lm(y ~ a + g, d, weights = w), lm(y ~ 0 + a + b, d))) {
    expect_equal(unique(signif(results_of(lk_explain(fit, "lev", row = 7), "h_i"), 10)),
      signif(hatvalues(fit)[["7"]], 10)
    )
    expect_equal(results_of(lk_explain(fit, "cook"), "D_i"), max(cooks.distance(fit)))
    cook <- lk_explain(fit, row = "7")
    expect_arithmetic(cook, 2)
    without <- Find(function(block) block$type == "table", cook$blocks)$columns[[3]]
    expect_equal(
      vapply(without, function(cell) attr(cell[[1]], "value"), 0),
      unname(coef(update(fit, subset = -7)))
    )
    qq <- lk_explain(fit, "Q-Q plot")
    expect_arithmetic(qq, 4)
    expect_equal(results_of(qq, "q_k"), min(qqnorm(rstandard(fit), plot.it = FALSE)$x))
    expect_equal(results_of(qq, "slope"), IQR(rstandard(fit)) / diff(qnorm(c(0.25, 0.75))))
    expect_error(lk_explain(fit, row = 2), "no row")
  }
  expect_match(explained(lm(mpg ~ wt, mtcars), row = 3), "Datsun 710")
})

test_that("the row that decides Anscombe's fourth slope is the one that is explained", {
  expect_match(explained(lm(y4 ~ x4, anscombe), "cook"), "of row `8`.*has leverage 1")
})

test_that("robust standard errors are sandwich's", {
  skip_if_not_installed("sandwich")
  d <- remedy_data(20)
  for (fit in list(lm(y ~ a + g, d), lm(y ~ a + b, d, weights = w))) {
    for (type in hc_types) {
      se <- sqrt(sandwich::vcovHC(fit, type)["a", "a"])
      shown <- lk_explain(fit, vcov = type)
      expect_arithmetic(shown)
      expect_equal(results_of(shown, "SE"), se)
      expect_equal(results_of(lk_explain(fit, "t_test", vcov = type), "t"), coef(fit)[["a"]] / se)
    }
  }
  expect_no_match(explained(lm(y ~ a, d), "robust"), "\\bW\\b")
  # With three rows every term of the sum is written out.
  three <- lm(y ~ a, d[1:3, ], weights = w)
  for (type in hc_types) expect_arithmetic(lk_explain(three, vcov = type), 2)
})
