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

test_that("the warning on nesting agrees with the ranks of the model matrices", {
  withr::local_seed(4)
  data <- random_data(200)
  terms <- c("x", "z", "f", "text", "x:z", "f:x", "f:text", "f:text:x")
  for (i in 1:150) {
    outer <- sample(terms, sample(1:4, 1))
    formulas <- lapply(list(outer[-1], outer), function(labels) {
      reformulate(c(labels, sample(c("0", "1"), 1, prob = c(1, 3))), "y")
    })
    fits <- suppressMessages(lapply(formulas, lk_lm, data))
    joint <- qr(do.call(cbind, lapply(formulas, model.matrix, droplevels(data))))$rank
    warned <- !is.null(rlang::catch_cnd(do.call(anova, fits), "lmkit_not_nested"))
    expect_identical(warned, joint > max(fits[[1]]$rank, fits[[2]]$rank))
  }
  one_column <- lk_lm(y ~ f + x + z, data, contrasts = list(f = cbind(c(1, 0, -1))))
  expect_warning(anova(lk_lm(y ~ f, data), one_column), "not nested")
  other_x <- lk_lm(y ~ x + z, transform(data, x = rev(x)))
  expect_warning(anova(lk_lm(y ~ x, data), other_x), "not nested")
})

test_that("each test of several fits is lm's, in any order of the fits", {
  formulas <- lapply(1:10, function(k) reformulate(names(mtcars)[1 + seq_len(k)], "mpg"))
  for (order in list(1:10, c(3, 1), c(2, 2, 5, 4))) {
    ours <- lapply(formulas[order], lk_lm, mtcars)
    reference <- lapply(formulas[order], lm, mtcars)
    for (test in list("F", "Chisq", "Cp", "LRT", NULL)) {
      for (scale in c(0, 4)) {
        settings <- list(test = test, scale = scale)
        expect_equal(do.call(anova, c(ours, settings)), do.call(anova, c(reference, settings)))
      }
    }
  }
  expect_warning(table <- anova(ours[[1]], lk_lm(hp ~ wt, mtcars), ours[[3]]), "Fits of `hp`")
  expect_equal(table, anova(reference[[1]], reference[[3]]))
})

test_that("Cp counts the observations, with weights of 0 and in pieces", {
  cp <- function(fit) anova(fit(mpg ~ wt), fit(mpg ~ wt + hp), test = "Cp")$Cp
  expected <- cp(function(formula) lm(formula, mtcars[mtcars$am == 1, ]))
  expect_equal(cp(function(formula) lk_lm(formula, mtcars, weights = am)), expected)
  expect_equal(cp(function(formula) lk_biglm(formula, mtcars, weights = am)), expected)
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

test_that("anova() names a model of another kind", {
  fit <- lk_lm(mpg ~ wt, mtcars)
  expect_error(anova(fit, glm(mpg ~ wt + hp, data = mtcars)), "Model 2 is <glm")
  expect_error(anova(fit, fit, lk_lad(mpg ~ wt + hp, mtcars)), "Model 3 is <lk_lad")
  expect_error(anova(fit, list(fit)), "do.call")
  expect_error(anova(fit, lk_biglm(mpg ~ wt + hp, list(mtcars))), class = "lmkit_no_rows")
})
