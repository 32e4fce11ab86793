# The part of the engine that needs no parsnip. tools/ecosystem/tests/ has the rest.

test_that("without a penalty the engine's fit is lm's, with weights that are no column", {
  data <- transform(mtcars, weights = 0, cyl = factor(cyl))
  fit <- lk_parsnip_fit(mpg ~ log(wt) + cyl, data, weights = 1:32)
  expect_equal(coef(summary(fit)), coef(summary(lm(mpg ~ log(wt) + cyl, data, weights = 1:32))))
})

test_that("with a penalty it is glmnet's, and tidies at any penalty", {
  skip_if_not_installed("glmnet")
  fit <- lk_parsnip_fit(mpg ~ ., mtcars, rep(1:2, 16), 0.5, mixture = 0.3, standardize = FALSE)
  reference <- glmnet::glmnet(
    as.matrix(mtcars[-1]), mtcars$mpg,
    weights = rep(1:2, 16), alpha = 0.3, lambda = c(2, 0.5), standardize = FALSE, thresh = 1e-26
  )
  model <- structure(list(fit = fit), class = "_lk_parsnip_path")
  estimates <- cbind(tidy(model, penalty = 2)$estimate, tidy(model)$estimate)
  expect_equal(estimates, unname(as.matrix(coef(reference))))
  expect_equal(c(predict(fit, mtcars)), c(predict(reference, as.matrix(mtcars[-1]), s = 0.5)))
  expect_error(predict(model, mtcars, type = "conf_int"), "no intervals")
})

test_that("slips in the engine's arguments are named", {
  expect_error(lk_parsnip_fit(mpg ~ ., mtcars, mixture = 1), "no `penalty`")
  expect_error(lk_parsnip_fit(mpg ~ ., mtcars, penalty = 1, mixture = 2), "`mixture`")
  expect_error(lk_parsnip_fit(mpg ~ ., mtcars, penalty = 1, standardise = FALSE), "standardize")
})

test_that("with a family it is glm's, or that family's path", {
  cars <- transform(mtcars, am = factor(am, labels = c("auto", "manual")))
  fit <- lk_parsnip_fit(am ~ wt, cars, weights = rep(1:2, 16), family = "binomial")
  expect_equal(coef(fit), coef(glm(am ~ wt, binomial, cars, weights = rep(1:2, 16))))
  path <- lk_parsnip_fit(am ~ wt + hp, cars, penalty = 0.1, family = "binomial")
  means <- predict(path, cars, type = "response")
  plain <- lk_glmnet(am ~ wt + hp, cars, "binomial")
  expect_equal(means, predict(plain, cars, s = 0.1, type = "response"))
  model <- list(fit = path, lvl = c("other", "auto", "manual"))
  expect_equal(
    as.list(parsnip_probabilities(means, model)),
    list(other = numeric(32), auto = 1 - c(means), manual = c(means))
  )
  expect_identical(parsnip_classes(c(0.2, 0.7), model), factor(c("auto", "manual"), model$lvl))
})
