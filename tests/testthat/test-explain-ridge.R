x <- as.matrix(mtcars[c("wt", "hp", "disp", "qsec")])
y <- mtcars$mpg

test_that("ridge's penalised sum of squares is that of the closed form", {
  fit <- lk_ridge(mpg ~ wt + hp + disp + qsec, mtcars, lambda = 7)
  shown <- lk_explain(fit)
  expect_snapshot(shown)
  expect_arithmetic(shown, 4)
  z <- scale(x)
  b <- solve(crossprod(z) + diag(7, 4), crossprod(z, y))
  expect_equal(results_of(shown, "Q"), sum((y - mean(y) - z %*% b)^2) + 7 * sum(b^2))
  expect_equal(7 / results_of(shown, "lambda_glmnet"), 5.225867, tolerance = 1e-6)
  expect_identical(explained(lk_glmnet(x, y, alpha = 0), s = fit$glmnet_lambda), explained(fit))
  expect_match(explained(lk_ridge(mpg ~ ., mtcars[1:6, ]), "shrinkage"), "no single solution")
  expect_match(explained(lk_ridge(mpg ~ ., mtcars), "lambda"), "leave-one-out")
})

test_that("the lasso's objective is glmnet's", {
  spread <- function(values) sqrt(mean((values - mean(values))^2))
  for (alpha in c(1, 0.4)) {
    fit <- lk_glmnet(x, y, alpha = alpha, lambda = 0.8)
    b <- coef(fit)[-1, 1] * apply(x, 2, spread)
    penalty <- alpha * sum(abs(b)) + (1 - alpha) * sum(b^2) / (2 * spread(y))
    expect_equal(
      results_of(lk_explain(fit), "Q"), mean((y - predict(fit, x))^2) / 2 + 0.8 * penalty
    )
    expect_arithmetic(lk_explain(fit), 2)
    table <- Find(function(block) block$type == "table", lk_explain(fit)$blocks)
    expect_equal(vapply(table$columns[[2]], function(cell) attr(cell[[1]], "value"), 0), unname(b))
  }
  expect_match(explained(lk_glmnet(x, y), s = 100), "sets 4 of the 4 slopes")
  cv <- lk_cv_glmnet(x, y, foldid = rep(1:4, 8))
  expect_arithmetic(lk_explain(cv, "lambda"))
  expect_match(
    explained(cv, "lambda", s = "lambda.min"), paste("Here lambda =", signif(cv$lambda.min, 4))
  )
  expect_match(explained(cv), "the largest lambda within one standard error")
})

test_that("a path needs one lambda and the default penalty", {
  expect_error(lk_explain(lk_glmnet(x, y)), "Choose it with `s`")
  expect_error(lk_explain(lk_glmnet(x, y), lambda = 1), "Did you mean `s`")
  expect_error(lk_explain(lk_glmnet(x, y, exclude = 1), s = 1), "default")
})
