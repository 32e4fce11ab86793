test_that("the sequential table is lm's, on random models", {
  for_random_fits(50, seed = 3, function(ours, reference, data) {
    expect_equal(anova(ours), anova(reference))
  })
})

test_that("nested fits are compared as for lm, however they are written", {
  formulas <- c(
    mpg ~ wt + offset(hp / 50), mpg ~ poly(wt, 2) + hp, mpg ~ factor(cyl) * wt + I(wt^2) + hp
  )
  ours <- lapply(formulas, lk_lm, mtcars)
  reference <- lapply(formulas, lm, mtcars)
  expect_silent(table <- do.call(anova, ours))
  expect_equal(table, do.call(anova, reference))
  expect_equal(
    anova(ours[[3]], reference[[2]], test = "Chisq"),
    anova(reference[[3]], reference[[2]], test = "Chisq")
  )
})

test_that("fits that the F test cannot compare are named", {
  expect_warning(anova(lk_lm(mpg ~ drat, mtcars), lk_lm(mpg ~ wt + hp, mtcars)), "not nested")
  expect_warning(anova(lk_lm(mpg ~ offset(hp), mtcars), lk_lm(mpg ~ wt, mtcars)), "not nested")
  data <- transform(mtcars, wt = replace(wt, 1, NA), hp = replace(hp, 2, NA))
  expect_error(anova(lk_lm(mpg ~ wt, data), lk_lm(mpg ~ hp + qsec, data)), "same rows")
  expect_error(anova(lk_lm(mpg ~ 1, data), lk_lm(mpg ~ wt, data)), "same rows")
  expect_error(anova(lk_lm(mpg ~ 1, mtcars), lk_lm(mpg ~ wt, mtcars, weights = hp)), "same weights")
  expect_error(anova(lk_lm(mpg ~ 1, mtcars), tset = "F"), "Did you mean `test`")
})
