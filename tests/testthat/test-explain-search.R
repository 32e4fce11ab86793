course_search <- function(...) {
  cars <- course_cars()
  lk_step(lk_lm(mpg ~ 1, cars), formula(lk_lm(mpg ~ ., cars)), trace = 0, ...)
}

test_that("each step is given its reason", {
  expect_snapshot(lk_explain(course_search()))
  for (options in list(list(), list(criterion = "bic"), list(k = 3), list(scale = 6))) {
    expect_arithmetic(lk_explain(do.call(course_search, options)), 3)
  }
  chosen <- course_search(criterion = "adjr2")
  expect_arithmetic(lk_explain(chosen), 3)
  expect_equal(max(results_of(lk_explain(chosen), "R_adj^2")), summary(chosen)$adj.r.squared)
  expect_match(explained(course_search(steps = 1)), "limit on the number of steps")
  redundant <- suppressMessages(lk_step(lk_lm(mpg ~ wt + hp + I(2 * wt), mtcars), trace = 0))
  expect_match(explained(redundant), "follows from the other terms")
})

test_that("the two values of AIC are related", {
  shown <- lk_explain(course_search(), "aic")
  expect_arithmetic(shown, 2)
  expect_equal(
    round(c(results_of(shown, "AIC_step"), results_of(shown, "AIC")), 2), c(61.66, 154.47)
  )
  weighted <- lk_step(lk_lm(mpg ~ wt + hp + drat, mtcars, weights = disp), trace = 0)
  expect_arithmetic(lk_explain(weighted, "AIC"), 2)
})

test_that("a test in the chosen model comes with a warning about selection", {
  expect_match(explained(course_search(), term = "hp"), "t test of `hp`.*p-values are too small")
})

test_that("the best subsets are explained by their criteria", {
  shown <- lk_explain(lk_regsubsets(mpg ~ ., course_cars(), by = "term"))
  expect_arithmetic(shown, 3)
  best <- lm(mpg ~ cyl + hp + wt, course_cars())
  expect_equal(results_of(shown, "AIC"), extractAIC(best)[[2]])
  expect_equal(results_of(shown, "BIC"), extractAIC(best, k = log(32))[[2]])
  expect_equal(results_of(shown, "R_adj^2"), summary(best)$adj.r.squared)
})
