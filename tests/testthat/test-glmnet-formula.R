gappy <- transform(airquality, Month = factor(Month), w = Day / 10)
complete <- na.omit(gappy)
formula <- Ozone ~ Solar.R + log(Wind) + Month * Temp
columns <- model.matrix(formula, complete)[, -1]

test_that("a formula gives the path of its model matrix", {
  fit <- lk_glmnet(formula, gappy, weights = w, offset = Day, alpha = 0.5)
  reference <- lk_glmnet(columns, complete$Ozone, "gaussian", complete$w, complete$Day, 0.5)
  expect_equal(coef(fit), coef(reference))
  expected <- predict(reference, columns, s = 2, newoffset = complete$Day)
  expect_equal(predict(fit, complete, s = 2), expected)
  expect_equal(predict(fit, newdata = complete, s = 2), expected)
  expect_equal(predict(fit, s = 2), expected)
  expect_identical(unname(is.na(predict(fit, gappy[4:5, ], s = 2)[, 1])), c(FALSE, TRUE))
  expect_equal(coef(update(fit, alpha = 1)), coef(update(reference, alpha = 1)))

  expect_identical(nobs(update(fit, data = complete[1:80, ])), 80L)

  rows <- complete$Day > 5
  expect_equal(
    coef(lk_glmnet(formula, data = gappy, subset = Day > 5)),
    coef(lk_glmnet(columns[rows, ], complete$Ozone[rows]))
  )
})

test_that("a formula without an intercept has a column for each level", {
  expected <- c(0, coef(lm(breaks ~ 0 + tension + wool, warpbreaks)))
  for (fit in list(
    lk_glmnet(breaks ~ 0 + tension + wool, warpbreaks, lambda = 0),
    lk_glmnet(breaks ~ tension + wool, warpbreaks, lambda = 0, intercept = FALSE)
  )) {
    expect_equal(unname(coef(fit)[, 1]), unname(expected))
    expect_equal(predict(fit, warpbreaks[1, ])[[1]], expected[[2]])
  }
})

test_that("cross-validation takes a formula, and folds that follow the rows", {
  folds <- rep_len(1:5, nrow(gappy))
  filter <- function(x, y, weights) which(abs(cor(x, y)) < 0.1)
  ours <- lk_cv_glmnet(formula, gappy, foldid = folds, keep = TRUE, exclude = filter)
  reference <- lk_cv_glmnet(columns, complete$Ozone,
    foldid = folds[complete.cases(gappy)], keep = TRUE, exclude = filter
  )
  fields <- c("cvm", "cvsd", "lambda.1se", "fit.preval")
  expect_equal(ours[fields], reference[fields])
  expect_equal(predict(ours, complete), predict(reference, columns))
  expect_equal(predict(ours, newdata = complete), predict(ours))
})

test_that("the curves of a formula are named", {
  drawn <- function(...) {
    path <- withr::local_tempfile()
    withr::with_pdf(path, plot(...), compress = FALSE, useKerning = FALSE)
    any(grepl("Solar.R", readLines(path), fixed = TRUE, useBytes = TRUE))
  }
  fit <- lk_glmnet(formula, gappy)
  expect_true(drawn(fit))
  expect_true(drawn(fit, sign.lambda = 1))
  expect_false(drawn(fit, label = FALSE))
})

test_that("arguments that belong to the other interface are refused", {
  expect_error(lk_glmnet(columns, complete$Ozone, data = gappy), "only with a formula")
  expect_error(lk_glmnet(formula, gappy$Ozone, data = gappy), "its own response")
  expect_error(lk_glmnet(Ozone ~ 1, gappy), "no predictor")
})

test_that("a column of a Matrix is a vector", {
  first <- coef(lk_glmnet(columns, complete$Ozone, alpha = 0), s = 1)[-1, , drop = FALSE]
  y <- columns %*% first
  expect_equal(
    coef(lk_glmnet(columns, y, penalty.factor = 1 / abs(first))),
    coef(lk_glmnet(columns, as.vector(y), penalty.factor = 1 / abs(first[, 1])))
  )
})
