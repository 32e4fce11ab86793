test_that("the rates are those of base R's tests on the same random numbers", {
  g <- gl(4, 6)
  for (test in c("wilcox", "t")) {
    set.seed(1)
    rates <- lk_fwer(4, 6, 40, alpha = 0.2, p.adjust.method = "BH", test = test)
    set.seed(1)
    expected <- rowMeans(replicate(40, {
      x <- rnorm(24)
      raw <- if (test == "t") {
        pairwise.t.test(x, g, "none", pool.sd = FALSE, var.equal = TRUE)$p.value
      } else {
        pairwise.wilcox.test(x, g, "none")$p.value
      }
      families <- lapply(1:3, function(rows) na.omit(c(raw[seq_len(rows), ])))
      c(vapply(families, min, 0), vapply(families, function(p) min(p.adjust(p, "BH")), 0)) <= 0.2
    }))
    expect_equal(c(rates$uncorrected, rates$corrected), expected)
    expect_equal(rates$independent, 1 - 0.8^c(1, 3, 6))
  }
})

test_that("the uncorrected rate follows the studentised range, and the corrected one stays low", {
  set.seed(2)
  rates <- lk_fwer(8, 200, 1000, test = "t")
  expected <- ptukey(sqrt(2) * qnorm(0.975), 2:8, Inf, lower.tail = FALSE)
  expect_lt(max(abs(rates$uncorrected - expected) / sqrt(expected * (1 - expected) / 1000)), 3.5)
  expect_lt(max(rates$corrected), 0.05 + 3.5 * sqrt(0.05 * 0.95 / 1000))
})

test_that("the result prints and plots, and bad input is refused", {
  withr::local_pdf(NULL)
  rates <- lk_fwer(2, experiments = 5)
  expect_output(print(rates), "Correction: bonferroni. Experiments: 5.")
  expect_identical(plot(rates, main = "Two groups"), rates)
  expect_identical(class(rates[1:2]), "data.frame")
  expect_error(lk_fwer(1), "between 2 and 100")
  expect_error(lk_fwer(n = 2.5), "whole number")
  expect_error(lk_fwer(experiments = Inf), "between")
  expect_error(lk_fwer(test = "z"), "must be .* or ")
})

test_that("Tukey's rate stands beside the others, and is that of TukeyHSD()", {
  withr::local_pdf(NULL)
  g <- gl(3, 4)
  set.seed(3)
  rates <- lk_fwer(3, 4, 30, alpha = 0.3, p.adjust.method = c("bonferroni", "holm", "Tukey"))
  set.seed(3)
  expected <- rowMeans(replicate(30, {
    x <- rnorm(12)
    vapply(c(8, 12), function(n) min(TukeyHSD(aov(x ~ g, subset = 1:n))$g[, 4]) <= 0.3, NA)
  }))
  expect_equal(rates$tukey, expected)
  expect_identical(rates$holm, rates$bonferroni)
  expect_output(print(plot(rates)), "t tests.*Correction: bonferroni, holm, tukey")
  expect_error(lk_fwer(p.adjust.method = "tukey", test = "wilcox"), "compares means")
})
