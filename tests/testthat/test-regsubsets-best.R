test_that("lk_best() finds the optimum of each criterion, past the default size", {
  withr::local_seed(1)
  d <- correlated_data(200, 12, rho = 0.3)
  d$y <- d$y + rowSums(d[2:11])
  all <- as.data.frame(lk_regsubsets(y ~ ., d, nvmax = NULL))
  found <- lk_regsubsets(y ~ ., d)
  for (criterion in c("aic", "bic", "cp", "adjr2")) {
    best <- which.min(all[[criterion]] * if (criterion == "adjr2") -1 else 1)
    expect_gt(all$size[[best]], 8)
    expect_equal(coef(lk_best(found, criterion)), coef(lm(paste("y ~", all$predictors[best]), d)))
  }
  expect_identical(lk_best(lk_regsubsets(y ~ ., d, nvmax = 8))$rank, 9L)
  d$y <- residuals(lm(y ~ ., d))
  expect_named(coef(lk_best(lk_regsubsets(y ~ ., d))), "(Intercept)")
})

test_that("the best fit can be updated, and keeps to the searched rows", {
  d <- transform(mtcars, drat = replace(drat, 1:3, NA))
  best <- lk_best(lk_regsubsets(mpg ~ wt + drat + log(hp), d, weights = gear), "bic")
  expect_s3_class(best, "lk_lm")
  expect_equal(coef(best), coef(lm(mpg ~ wt + log(hp), d[-(1:3), ], weights = gear)))
  expect_equal(coef(update(best)), coef(best))
  from_matrix <- lk_best(lk_regsubsets(as.matrix(mtcars[-1]), mtcars$mpg, mtcars$gear))
  expect_equal(coef(update(from_matrix, . ~ wt)), coef(lm(mpg ~ wt, mtcars, weights = gear)))
})

test_that("predict() is the chosen columns times their coefficients", {
  withr::local_seed(2)
  d <- search_data(60)
  new <- search_data(12)
  new$x[2] <- NA
  formula <- y ~ a * x + b + poly(z, 2) + offset(off)
  found <- lk_regsubsets(formula, d, nbest = 3)
  terms <- delete.response(lm(formula, d)$terms)
  x <- model.matrix(terms, model.frame(terms, new, na.action = na.pass))
  for (id in 0:22) {
    b <- coef(found, id)
    expected <- drop(x[, names(b), drop = FALSE] %*% b) + new$off
    expect_equal(predict(found, new, id)[-2], expected[-2])
    expect_equal(sum((d$y - predict(found, id = id))^2), as.data.frame(found)$rss[[id + 1]])
  }
  x <- unname(as.matrix(mtcars[-1]))
  expect_equal(unname(predict(lk_regsubsets(x > 3, mtcars$mpg), id = 0)), rep(mean(mtcars$mpg), 32))
  found <- lk_regsubsets(x, mtcars$mpg)
  expect_equal(
    predict(found, x[1:2, ], 1, interval = "confidence"),
    predict(lm(mpg ~ wt, mtcars), mtcars[1:2, ], interval = "confidence"),
    ignore_attr = TRUE
  )
})

test_that("part of a factor or of an interaction still makes a fit", {
  withr::local_seed(3)
  d <- transform(search_data(120), y = 3 * (a == 3) + rnorm(120, sd = 0.1))
  best <- lk_best(lk_regsubsets(y ~ a + x, d), "bic")
  expect_equal(unname(coef(best)), unname(coef(lm(y ~ I(a == 3), d))))
  expect_equal(predict(update(best), d), fitted(best))
  d$y <- d$y + 3 * (d$a == 2) * d$x
  found <- lk_regsubsets(y ~ a * x, d, nvmax = 2)
  expect_message(best <- lk_best(found), class = "lmkit_column_fit")
  expect_equal(unname(coef(best)), unname(coef(found, 2)))
})

test_that("a fit from pieces is searched without its rows", {
  withr::local_seed(4)
  d <- search_data(120)
  for (formula in c(y ~ a * x + b + z + v, y ~ 0 + a + b + x + c:z)) {
    pieces <- lk_biglm(formula, split(d, rep(1:3, 40)))
    for (by in c("column", "term")) {
      found <- lk_regsubsets(pieces, by = by)
      expected <- lk_regsubsets(formula, d, by = by)
      expect_equal(as.data.frame(found), as.data.frame(expected))
      expect_equal(predict(found, d, 2), predict(expected, d, 2))
    }
    expect_equal(coef(lk_best(found)), coef(lk_best(expected)))
    expect_same_output(chosen <- lk_step(pieces), whole <- lk_step(lk_lm(formula, d)))
    expect_s3_class(chosen, "lk_biglm")
    expect_equal(predict(chosen, d), fitted(whole))
  }
  expect_error(lk_step(pieces, ~ . + w), class = "lmkit_no_rows")
  expect_error(lk_compare(chosen), class = "lmkit_no_rows")
})

test_that("the best fit records its search, and one from before the record is recognised", {
  found <- lk_regsubsets(mpg ~ ., mtcars)
  best <- lk_best(found, "bic")
  record <- best_search(best)
  expect_identical(class(best), class(lk_lm(mpg ~ wt, mtcars)))
  expect_identical(record$criterion, "bic")
  expect_identical(record$space$labels[record$chosen], names(coef(best))[-1])
  expect_identical(run_subsets(record$space, record$settings)$models, found$models)
  expect_null(best_search(update(best, . ~ wt)))
  expect_null(best_search(lk_as_lm(best)))
  expect_false(may_hide_search(best))
  saved <- readRDS(test_path("fixtures", "results-0.1.1.rds"))
  expect_true(may_hide_search(saved$best))
  expect_false(may_hide_search(saved$step))
})
