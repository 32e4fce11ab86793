test_that("least squares and its searches predict as loops of lm() and step() do", {
  withr::local_seed(1)
  for (trial in 1:3) {
    data <- resample_data()
    folds <- sample(rep_len(1:4, 60))
    expect_cv_as_loop(
      data, folds, function(d) lk_lm(y ~ a * f + offset(b), d, weights = w),
      function(d) lm(y ~ a * f + offset(b), d, weights = w)
    )
    expect_cv_as_loop(
      data, folds, function(d) lk_step(lk_lm(y ~ ., d), criterion = "bic", trace = 0),
      function(d) base_step(y ~ ., d, k = log(nrow(d)))
    )
    scope <- list(lower = ~b, upper = ~ (a + c + f)^2 + b)
    expect_cv_as_loop(
      data, folds, function(d) lk_step(lk_lm(y ~ b, d), scope, k = 1, trace = 0),
      function(d) base_step(y ~ b, d, scope = scope, k = 1)
    )
  }
  expect_cv_as_loop(
    data, folds, function(d) lk_step(lk_lm(y ~ 0 + f + d + a:f, d), trace = 0),
    function(d) base_step(y ~ 0 + f + d + a:f, d)
  )
})

test_that("the best subset is chosen again, by every criterion and method", {
  withr::local_seed(2)
  data <- data.frame(y = rnorm(50), matrix(rnorm(600), 50))
  data$y <- data$y + rowSums(data[2:11]) / 2
  folds <- rep_len(1:3, 50)
  for (criterion in c("aic", "bic", "cp", "adjr2")) {
    expect_cv_as_loop(data, folds, function(d) lk_best(lk_regsubsets(y ~ ., d), criterion))
  }
  for (method in c("forward", "backward", "seqrep")) {
    expect_cv_as_loop(data, folds, function(d) {
      lk_best(lk_regsubsets(y ~ ., d, method = method, nvmax = 4, force.in = 12, force.out = 1))
    })
  }
  expect_cv_as_loop(resample_data(50), folds, function(d) {
    lk_best(lk_regsubsets(y ~ a * f + c + d, d, by = "term"))
  })
})

test_that("penalised fits choose lambda again, and least absolute deviations take part", {
  withr::local_seed(3)
  data <- resample_data()
  data$inner <- rep_len(1:5, 60)
  folds <- sample(rep_len(1:3, 60))
  model <- y ~ a + b + c + d + f
  environment(model) <- environment()
  procedures <- list(
    function(d) lk_ridge(model, d), function(d) lk_ridge(model, d, criterion = "gcv"),
    function(d) lk_ridge(model, d, lambda = 3, weights = w),
    function(d) lk_ridge(model, d, lambda = c(1, 10, 100)),
    function(d) lk_glmnet(model, d, lambda = 0.1, alpha = 0.5),
    function(d) lk_cv_glmnet(model, d, foldid = d$inner, weights = w),
    function(d) lk_cv_glmnet(model, d, foldid = d$inner, grouped = FALSE, type.measure = "mae"),
    function(d) lk_lad(model, d, weights = w)
  )
  for (procedure in procedures) expect_cv_as_loop(data, folds, procedure)

  least <- loop_predictions(data, folds, function(training, held_out) {
    predict(lk_cv_glmnet(model, training, foldid = training$inner), held_out, s = "lambda.min")
  })
  lasso <- lk_cv_glmnet(model, data, foldid = data$inner)
  expect_equal(c(lk_cv(lasso, folds = folds, lambda = "lambda.min")$predictions), least)
})

test_that("wide and sparse predictors are validated", {
  withr::local_seed(4)
  x <- matrix(rnorm(1800) * rbinom(1800, 1, 0.3), 30)
  data <- data.frame(y = 3 * x[, 1L] + rnorm(30), x)
  folds <- rep_len(1:3, 30)
  expect_cv_as_loop(data, folds, function(d) lk_ridge(y ~ ., d))
  both <- lk_cv(
    lk_glmnet(y ~ ., data, lambda = 0.2),
    lk_glmnet(Matrix::Matrix(x, sparse = TRUE), data$y, lambda = 0.2),
    folds = folds
  )
  expect_equal(both$predictions[, 1L], both$predictions[, 2L])
})

test_that("leaving one row out agrees with refits, in closed form and for a search", {
  withr::local_seed(5)
  data <- resample_data(20)
  data$w[[3L]] <- 0
  expect_cv_as_loop(
    data, 1:20, function(d) lk_lm(y ~ a + f, d, weights = w),
    function(d) lm(y ~ a + f, d, weights = w)
  )
  expect_cv_as_loop(
    data, 1:20, function(d) lk_step(lk_lm(y ~ a + b + c, d), trace = 0),
    function(d) base_step(y ~ a + b + c, d)
  )
  fit <- lm(mpg ~ wt, mtcars)
  press <- sum(rstandard(fit, type = "predictive")^2)
  expect_equal(as.data.frame(lk_cv(fit, folds = "loo"))$rmse, sqrt(press / 32))
})

test_that("the table pools the held-out errors, and pairs them by fold", {
  folds <- rep_len(1:4, 32)
  result <- lk_cv(small = lm(mpg ~ wt, mtcars), lk_lm(mpg ~ wt + hp, mtcars), folds = folds)
  errors <- unname(mtcars$mpg - result$predictions)
  rmse <- sqrt(colMeans(errors^2))
  expect_equal(as.data.frame(result), data.frame(
    model = c("small", "lk_lm(mpg ~ wt + hp, mtcars)"), rmse, mae = colMeans(abs(errors)),
    r_squared = 1 - colSums(errors^2) / (31 * var(mtcars$mpg))
  ))
  gaps <- tapply(errors[, 1L]^2 - errors[, 2L]^2, folds, mean)
  table <- generics::tidy(result)
  expect_equal(table$std.error, c(sd(gaps) / 2 / sum(rmse), 0))
  expect_equal(table$distance, rmse - rmse[[2L]])
  expect_equal(table$training_rmse[[1L]], sqrt(deviance(lm(mpg ~ wt, mtcars)) / 32))
  expect_identical(generics::glance(result)$best, table$model[[2L]])
})

test_that("repeats draw new folds, and weights count when they are shared", {
  fit <- lk_lm(mpg ~ wt, mtcars, weights = hp)
  each <- withr::with_seed(1, replicate(3, lk_cv(fit, folds = 5), simplify = FALSE))
  squares <- vapply(each, function(one) {
    weighted.mean((mtcars$mpg - c(one$predictions))^2, mtcars$hp)
  }, 0)
  expect_length(unique(squares), 3L)
  pooled <- withr::with_seed(1, lk_cv(fit, folds = 5, repeats = 3))
  expect_equal(as.data.frame(pooled)$rmse, sqrt(mean(squares)))
  mixed <- lk_cv(fit, lk_lm(mpg ~ wt, mtcars), folds = mtcars$gear)
  expect_equal(as.data.frame(mixed)$mae, unname(colMeans(abs(mtcars$mpg - mixed$predictions))))
  expect_output(print(mixed), "not weighted")
})

test_that("a row whose level no other has is left out for every model", {
  cars <- transform(mtcars, carb = factor(carb))
  for (first in c("1", "8")) {
    cars$carb <- relevel(cars$carb, first)
    fits <- list(a = lk_lm(mpg ~ wt + carb, cars), b = lk_lm(mpg ~ wt, cars))
    for (folds in list("loo", rep_len(1:8, 32))) {
      expect_message(
        result <- lk_cv(fits$a, fits$b, folds = folds), "2 rows", class = "lmkit_unpredicted"
      )
      lone <- mtcars$carb > 4
      expect_identical(is.na(result$predictions[, 1L]), lone)
      errors <- (cars$mpg - result$predictions)[!lone, ]
      expect_equal(as.data.frame(result)$rmse, unname(sqrt(colMeans(errors^2))))
    }
  }
  expect_error(lk_cv(fits$a, folds = cars$carb), "No held-out row")
})

test_that("folds follow the rows through missing values", {
  fit <- lk_lm(Ozone ~ Temp, airquality, na.action = na.exclude)
  complete <- airquality[!is.na(airquality$Ozone), ]
  expect_equal(
    lk_cv(m = fit, folds = airquality$Month)$table,
    lk_cv(m = lm(Ozone ~ Temp, complete), folds = month.name[complete$Month])$table
  )
})

test_that("a search on noise is found out, on any number of threads and in any units", {
  noise <- withr::with_seed(1, data.frame(y = rnorm(100), matrix(rnorm(4000), 100)))
  found <- lk_step(lk_lm(y ~ ., noise), trace = 0)
  run <- function() lk_cv(found, as_given = lk_lm(formula(found), noise), ridge = lk_ridge(found))
  result <- with_threads(1, run())
  expect_lt(result$table$r_squared[[1L]], 0)
  expect_gt(result$table$r_squared[[2L]], 0)
  expect_identical(with_threads(3, run()), result)
  in_units <- function(unit) lk_cv(lk_lm(mpg * unit ~ wt, mtcars), folds = mtcars$gear)$table$rmse
  expect_equal(in_units(1e200) / 1e200, in_units(1))
})

test_that("lk_best() takes the size that a loop of searches predicts best with", {
  withr::local_seed(6)
  for (trial in 1:3) {
    data <- resample_data(40)[c("y", "a", "b", "c", "d")]
    folds <- rep_len(1:4, 40)
    best_of_size <- function(size, d) {
      sets <- utils::combn(c("a", "b", "c", "d"), size, simplify = FALSE)
      fits <- lapply(sets, function(set) lm(reformulate(c("1", set), "y"), d))
      fits[[which.min(vapply(fits, deviance, 0))]]
    }
    errors <- vapply(0:4, function(size) {
      predict_from <- function(training, held_out) predict(best_of_size(size, training), held_out)
      sum((data$y - loop_predictions(data, folds, predict_from))^2)
    }, 0)
    best <- lk_best(lk_regsubsets(y ~ ., data), "cv", folds = folds)
    expect_equal(coef(best), coef(best_of_size(which.min(errors) - 1L, data)))
  }
  data$inner <- folds
  expect_cv_as_loop(data, rep(1:2, each = 20), function(d) {
    lk_best(lk_regsubsets(y ~ a + b + c + d, d), "cv", folds = d$inner)
  })
  subsets <- lk_regsubsets(mpg ~ ., mtcars[1:14, ], method = "backward")
  expect_error(lk_best(subsets, "cv", folds = 2), "too few rows")
  expect_error(lk_best(subsets, folds = 2), "only for")
})

test_that("what cannot be compared or repeated is refused with its cause", {
  fit <- lk_lm(mpg ~ wt, mtcars)
  x <- as.matrix(mtcars[2:6])
  expect_error(lk_cv(fit, lm(mpg ~ wt, mtcars[-1L, ])), class = "lmkit_other_rows")
  expect_error(lk_cv(fit, lm(mpg ~ wt, mtcars[32:1, ])), class = "lmkit_other_rows")
  expect_error(lk_cv(fit, lm(log(mpg) ~ wt, mtcars)), class = "lmkit_other_response")
  expect_error(lk_cv(), "no model")
  expect_error(lk_cv(fit, nfolds = 5), "Did you mean `folds`")
  expect_error(lk_cv(fit, 5), "unnamed argument")
  expect_error(lk_cv(fit, folds = 1), "between 2")
  expect_error(lk_cv(fit, folds = 1:5), "each of the 32 rows")
  expect_error(lk_cv(fit, folds = rep(1, 32)), "at least 2")
  expect_error(lk_cv(fit, folds = "loo", repeats = 2), "not random")
  expect_error(lk_cv(MASS::rlm(mpg ~ wt, mtcars)), "rlm")
  expect_error(lk_cv(lk_regsubsets(fit)), "lk_best")
  expect_error(lk_cv(lk_glmnet(x, mtcars$mpg)), "single `lambda`")
  expect_error(lk_cv(lk_glmnet(x, mtcars$mpg, lambda = 1, exclude = function(...) 1)), "function")
  expect_error(lk_cv(lk_biglm(mpg ~ wt, list(mtcars))), class = "lmkit_no_rows")
  expect_message(lk_cv(base_step(mpg ~ ., mtcars)), class = "lmkit_hidden_search")
})
