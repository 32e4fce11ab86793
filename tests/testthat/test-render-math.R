test_that("the text of a formula has the value of the formula", {
  withr::local_seed(1)
  random <- function(depth) {
    if (depth == 0) {
      return(sample(c(-3, -0.5, 2, 1.5, 4e-7), 1))
    }
    operator <- sample(c("+", "-", "*", "/", "^", "negate"), 1)
    if (operator == "negate") {
      return(call("-", random(depth - 1)))
    }
    call(operator, random(depth - 1), random(sample(depth, 1) - 1))
  }
  formulas <- replicate(300, random(3), simplify = FALSE)
  texts <- vapply(formulas, write_formula, "", text_style)
  expect_equal(vapply(texts, written_value, 0, USE.NAMES = FALSE), vapply(formulas, eval, 0))
})

test_that("formulas are typeset", {
  latex <- function(...) write_formula(formula_of(...), latex_style)
  expect_identical(latex("1 - SSE / (n - d)"), "1 - \\frac{\\text{SSE}}{n - d}")
  expect_identical(latex("R2_adj != y_hat_i"), "R_{\\text{adj}}^{2} \\neq \\hat{y}_{i}")
  expect_identical(latex("a * b^2", a = 2, b = -3), "2 \\cdot (-3)^{2}")
  expect_identical(latex("a^2", a = 1.5e-7), "(1.5 \\cdot 10^{-7})^{2}")
  expect_identical(latex("x", x = "a_b%"), "\\text{a}\\_\\text{b}\\%")
})

test_that("numbers do not depend on the options", {
  withr::local_options(OutDec = ",", digits = 2, scipen = 100)
  expect_identical(
    format_number(c(1234567.8, 0.012345678, 1e-20, -0, 3e9, 1e300, Inf, NA)),
    c("1234568", "0.01235", "1e-20", "0", "3000000000", "1e+300", "Inf", "NA")
  )
})
