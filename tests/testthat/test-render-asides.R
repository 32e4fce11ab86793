test_that("a hint is for the console only", {
  overview <- lk_explain(sale_fit())
  expect_match(toString(format(overview)), "For one topic in full")
  expect_no_match(knitted(overview), "For one topic")
})

test_that("an explanation gives a caveat once", {
  text <- explained(lk_lm(log(dist) ~ speed, cars), newdata = cars[c(20, 30, 40), ])
  expect_length(gregexpr("Undoing the logarithm", text)[[1]], 1L)
  expect_length(gregexpr("For interpolation", text)[[1]], 1L)
})

test_that("each knitted document gives a caveat once, where it can be read", {
  fit <- sale_fit()
  chunk <- function(options, what) {
    c(sprintf("```{r, echo = FALSE%s}", options), sprintf("lk_explain(fit, '%s')", what), "```")
  }
  source <- c(
    chunk(", include = FALSE", "overview"), chunk(", results = 'hide'", "t_test"),
    chunk("", "t_test"), chunk("", "f_test"), chunk("", "coefficients")
  )
  for (document in 1:2) {
    text <- knitr::knit(text = source, quiet = TRUE)
    for (words in c("cause and effect", "This assumes independent")) {
      expect_identical(lengths(regmatches(text, gregexpr(words, text))), 1L)
    }
    expect_match(text, "stay unchanged[.]\n*$")
  }
})
