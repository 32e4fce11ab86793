test_that("LAD is explained by its sum, and by the rows on each side", {
  fit <- lk_lad(stack.loss ~ ., stackloss)
  expect_equal(results_of(lk_explain(fit), "S"), 42.08116, tolerance = 1e-6)
  e <- round(residuals(fit), 8)
  counts <- c(sum(e > 0), sum(e < 0), sum(e == 0))
  expect_match(explained(fit), paste(c("above", "below", "and on"), "it:", counts, collapse = ", "))
})

test_that("GLS shows how a row is transformed", {
  d <- remedy_data(30)
  series <- lk_gls(y ~ a, d, "ar1")
  rho <- series$parameter[[1]]
  expect_arithmetic(lk_explain(series))
  expect_equal(
    results_of(lk_explain(series), "y_tilde_2"),
    forwardsolve(t(chol(toeplitz(rho^(0:29)))), d$y)[[2]]
  )
  expect_equal(results_of(lk_explain(lk_gls(y ~ a, d, d$w)), "w_1"), 1 / d$w[[1]])
  expect_arithmetic(lk_explain(lk_gls(y ~ a, d, "power")))
  expect_match(explained(lk_gls(y ~ a, d, toeplitz(0.5^(0:29)))), "V was given")
})

test_that("the t test of a remedy is that of its summary", {
  d <- remedy_data(30)
  for (fit in list(lk_lad(y ~ a + b, d), lk_gls(y ~ a + b, d, "ar1"))) {
    test <- lk_explain(fit, term = "b")
    expect_arithmetic(test, 4)
    expect_equal(results_of(test, "p"), coef(summary(fit))["b", 4])
    expect_equal(interval_ends(test), unname(confint(fit)["b", ]))
  }
})

test_that("the Box-Cox table has the likelihoods of MASS", {
  skip_if_not_installed("MASS")
  fit <- lm(Volume ~ Girth + Height, trees)
  shown <- lk_explain(lk_boxcox(fit, plotit = FALSE))
  expect_arithmetic(shown, 2)
  table <- Find(function(block) block$type == "table", shown$blocks)$columns
  values <- lapply(table, vapply, function(cell) attr(cell[[1]], "value"), 0)
  expect_equal(values[[3]], MASS::boxcox(fit, lambda = values[[1]], plotit = FALSE)$y)
})
