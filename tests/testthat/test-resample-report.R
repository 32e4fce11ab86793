repeated_results <- function() {
  withr::local_seed(1)
  full <- lk_lm(mpg ~ wt + hp + qsec, mtcars)
  chosen <- lk_step(full, trace = 0)
  ridge <- lk_ridge(full, lambda = 7)
  list(
    cv = lk_cv(full, chosen, ridge), single = lk_cv(full, folds = "loo"),
    boot = lk_boot(chosen, 99), wild = lk_boot(full, 99, "wild"),
    simulation = lk_simulate(full, 100), shrunk = lk_simulate(ridge, 100, "skewed")
  )
}

test_that("the results print and are explained", {
  results <- repeated_results()
  expect_snapshot(for (result in results) print(result))
  expect_snapshot(for (result in results[c("cv", "boot", "shrunk")]) print(lk_explain(result)))
  expect_snapshot(lk_explain(results$simulation, term = "hp", language = "fi"))
})

test_that("the plots are drawn in both languages, and leave the parameters as they were", {
  withr::local_pdf(NULL)
  results <- repeated_results()
  before <- par("mar", "xpd", "cex")
  for (language in c("en", "fi")) {
    for (result in results) expect_silent(plot(result, main = "Title", language = language))
    expect_silent(plot(results$boot, term = "hp", language = language))
    for (which in c("estimates", "pair")) {
      expect_silent(plot(results$simulation, which, language = language))
      expect_silent(plot(results$shrunk, which, language = language))
    }
  }
  expect_identical(par("mar", "xpd", "cex"), before)
  expect_error(plot(results$boot, index = 2), "Did you mean `term`")
  expect_error(plot(results$simulation, "pair", term = "hp"), "two coefficients")
})

test_that("the results are plain data, with tidy tables", {
  for (result in repeated_results()) {
    is_code <- function(x) is.function(x) || is.environment(x)
    expect_false(any(rapply(c(unclass(result), attributes(result)), is_code)))
    table <- as.data.frame(result)
    expect_equal(as.data.frame(generics::tidy(result))[names(table)], table)
    expect_identical(nrow(generics::glance(result)), 1L)
  }
})
