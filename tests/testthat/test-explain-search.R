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

test_that("a criterion's pick is not the size at which the search was cut off", {
  withr::local_seed(1)
  d <- data.frame(matrix(rnorm(1400), 100))
  d$y <- rowSums(d[1:10]) + rnorm(100)
  subsets <- lk_regsubsets(y ~ ., d)
  whole <- as.data.frame(lk_regsubsets(y ~ ., d, nvmax = Inf))
  expect_gte(whole$size[which.min(whole$aic)], 10)
  expect_match(explained(subsets), sprintf("AIC picks %d,", whole$size[which.min(whole$aic)]))
  expect_no_match(explained(subsets), "could still win")
  expect_match(explained(lk_regsubsets(y ~ ., d, nvmax = 4)), "size 4, .* could still win by .*AIC")
})

test_that("the two scales of BIC are named and converted", {
  subsets <- lk_regsubsets(mpg ~ ., mtcars)
  models <- as.data.frame(subsets)
  expect_identical(models$leaps_bic[-1], summary(subsets)$bic)
  expect_equal(results_of(lk_explain(subsets), "BIC_leaps"), summary(subsets)$bic[[3]])
  withr::local_pdf(NULL)
  expect_silent(plot(subsets, scale = "adjr2", language = "fi"))
})

test_that("a long search is summarised, with its steps in a table", {
  search <- lk_step(lk_lm(mpg ~ ., mtcars), trace = 0)
  shown <- lk_explain(search)
  expect_snapshot(shown)
  expect_equal(results_of(shown, "AIC"), search$anova$AIC[c(1, 8)])
  expect_arithmetic(shown, 2)
})
