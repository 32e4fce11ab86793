skip_if_not_installed("knitr")

test_that("a diagnosis knits to a table, with its remedies as code", {
  wood <- setNames(trees, c("<b>a_%", "Height", "Volume"))
  timber <- lk_lm(Volume ~ ., wood)
  html <- through_pandoc(knitted(lk_diagnose(timber)), "html")
  expect_match(html, "<td[^>]*>Curvature</td>\\s*<td[^>]*>flagged</td>")
  expect_match(html, "<pre><code>update(timber, ", fixed = TRUE)
  expect_match(html, "&lt;b&gt;a_%", fixed = TRUE)
  expect_false(grepl("<b>", html, fixed = TRUE))
})

test_that("the rows that extrapolate knit to a table", {
  plans <- data.frame(advertisement = c(6, 9, NA), price = c(3, 4.7, 1))
  latex <- through_pandoc(knitted(lk_diagnose(sale_fit(), plans)), "latex")
  expect_match(latex, "extrapolate in 1 of the 3 new rows")
  expect_match(latex, "\\texttt{2} & Its leverage is 1.29", fixed = TRUE)
  expect_match(latex, "missing values: 3")
})
