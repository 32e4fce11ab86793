# Each number of the equations that is not whole, with the text that it is shown as.
shown_numbers <- function(explanation) {
  leaves <- function(formula, digits) {
    if (is.call(formula)) {
      return(unlist(lapply(as.list(formula)[-1L], leaves, digits)))
    }
    if (is.numeric(formula)) {
      setNames(sub("^-", "", format_number(formula, digits)), signif(abs(formula), 10))
    }
  }
  unlist(lapply(explanation$blocks, function(block) Map(leaves, block$sides, block$digits)))
}

test_that("one number has the same digits throughout, and the arithmetic still holds", {
  withr::local_seed(3)
  for (k in 1:8) {
    d <- data.frame(a = rnorm(15, 10^(k %% 4)), b = rnorm(15), y = rnorm(15, 10^(k %% 3)))
    fit <- lk_lm(y ~ a + b, d)
    for (what in c("overview", "t_test", "f_test", "r_squared", "interval")) {
      explanation <- lk_explain(fit, what, newdata = if (what == "interval") d[1, ])
      shown <- shown_numbers(explanation)
      expect_identical(max(tapply(shown, names(shown), function(x) length(unique(x)))), 1L)
      expect_arithmetic(explanation, 2)
    }
  }
})

test_that("prose and tables follow the digits of the equations", {
  x <- 1.00012341
  text <- format(new_explanation(
    say("Here $lambda == s$.", s = x), table_block(list("x"), list(x)), number_text(-x),
    working("d", "x - 1", list(x = x), x - 1)
  ))
  expect_length(grep("1.0001234", text, fixed = TRUE), 4L)
})

test_that("two signs never stand side by side", {
  expect_match(
    explained(lk_lm(mpg ~ wt, mtcars), "normal_equations"), "20.091 - (-5.3445 * 3.2172)",
    fixed = TRUE
  )
  formula <- formula_of("a - b * c + b / c", a = 1, b = -2, c = 3)
  expect_identical(write_formula(formula, text_style), "1 - (-2 * 3) + (-2 / 3)")
  expect_identical(write_formula(formula, latex_style), "1 - (-2 \\cdot 3) + \\frac{-2}{3}")
})

test_that("the decimal mark is that of OutDec, but not in the user's names", {
  fit <- lk_lm(y ~ x1.5, data.frame(x1.5 = c(1, 2, 4, 5), y = c(1.5, 2, 4.5, 4)))
  shown <- lapply(c("overview", "t_test", "normal_equations"), lk_explain, x = fit)
  withr::local_options(OutDec = ",")
  for (text in c(lapply(shown, format), lapply(shown, knitted))) {
    expect_false(any(grepl("[0-9][.][0-9]", gsub("x1.5", "", text, fixed = TRUE))))
    expect_false(any(grepl("x1,5", text, fixed = TRUE)))
  }
  expect_match(toString(format(shown[[1]])), "F[1; 4 - 1 - 1]", fixed = TRUE)
  expect_match(knitted(shown[[1]]), "0{,}75", fixed = TRUE)
  expect_identical(with_decimal_mark("1.5e-07, 0.1.1 and 2.5."), "1,5e-07, 0.1.1 and 2,5.")
})

test_that("a value in the prose is not put in place of the symbol of the same name", {
  text <- say("{name} is the largest $lambda$ within one standard error of that, here {lambda}.",
    name = "it", lambda = 1.399
  )
  expect_match(console_text(text), "largest lambda within .* here 1.399")
})
