test_that("a comparison has a row for each quantity and a verdict", {
  comparison <- lk_compare(lk_lm(profit ~ ., sale, weights = price))
  expect_named(comparison, c("quantity", "ours", "reference", "digits"))
  expect_equal(comparison$reference[1:3], unname(coef(lm(profit ~ ., sale, weights = price))))
  expect_gt(min(comparison$digits), 12)
  expect_output(print(comparison), "lmkit and lm() agree", fixed = TRUE)
  expect_identical(class(comparison[1:2, ]), "data.frame")
})

test_that("digits counts the digits that agree", {
  comparison <- new_comparison(
    c(a = 1, b = 1000, c = NA, d = NA, e = Inf, f = 1e-20),
    c(a = 1, b = 999, c = NA, d = 1, e = Inf, f = -1e-19, g = 2), "f()",
    zero = 1e-15
  )
  expect_equal(comparison$digits, c(15, 3, 15, 0, 15, 15, 0))
})

test_that("an estimate of exactly 0 is no disagreement", {
  balanced <- data.frame(x = c(0.1, 0.2, 0.3, 0.4), y = c(0.7, 0.3, 0.3, 0.7))
  expect_output(print(lk_compare(lk_lm(y ~ x, balanced))), "agree")
})

test_that("a deliberate difference is named", {
  cubic <- suppressMessages(lk_lm(y ~ x + I(x^2) + I(x^3), cubic_years()))
  expect_output(print(lk_compare(cubic)), "Nearly dependent")
  exact <- suppressMessages(lk_lm(I(2 * wt + 1) ~ wt + hp, mtcars))
  expect_output(print(lk_compare(exact)), "An exact fit")
  expect_error(lk_compare(lm(mpg ~ wt, mtcars)), "no reference")
})

test_that("the rows are printed in the result's language, and stored in English", {
  shown <- function(x) capture.output(print(lk_compare(x, language = "fi")))
  fit <- lk_lm(profit ~ `estimate size %s`, cbind(sale, `estimate size %s` = sale$price))
  expect_match(shown(fit), "^  keskivirhe `estimate size %s`", all = FALSE)
  expect_identical(lk_compare(fit, language = "fi")$quantity, lk_compare(fit)$quantity)
  results <- list(
    lk_lm(cbind(mpg, hp) ~ wt, mtcars), lk_step(lk_lm(mpg ~ wt + drat, mtcars), trace = 0),
    lk_wilcox_test(sale$profit, conf.int = TRUE), lk_kruskal_test(choco_big)
  )
  for (result in results) {
    expect_no_match(shown(result), "estimate|error|value|squared|step |limit|level|residual|has ")
  }
})

test_that("a response that is a duration can be compared", {
  data <- transform(mtcars, time = as.difftime(qsec, units = "secs"))
  expect_gte(min(lk_compare(lk_lm(time ~ hp, data))$digits), 7)
})
