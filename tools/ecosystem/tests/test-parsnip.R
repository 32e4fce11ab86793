# The engine beside parsnip's own "lm" and "glmnet".

cars <- transform(mtcars, cyl = factor(cyl))
formula <- mpg ~ log(wt) + cyl + hp + qsec + drat
weights <- hardhat::importance_weights(rep(1:4, 8))

fit_with <- function(engine, spec = parsnip::linear_reg(), ..., case_weights = NULL) {
  parsnip::fit(parsnip::set_engine(spec, engine, ...), formula, cars, case_weights = case_weights)
}

# glmnet interpolates between the points of its path, and stops early by default.
penalties <- c(2, 0.5, 0.05)
exact_glmnet <- function(spec) {
  parsnip::set_engine(spec, "glmnet", path_values = !!penalties, control = list(thresh = 1e-24))
}

test_that("without a penalty the engine is least squares", {
  for (case_weights in list(NULL, weights)) {
    ours <- fit_with("lmkit", case_weights = case_weights)
    theirs <- fit_with("lm", case_weights = case_weights)
    expect_s3_class(ours$fit, "lk_lm")
    expect_equal(tidy(ours), tidy(theirs))
    expect_equal(predict(ours, cars[1, ]), predict(theirs, cars[1, ]))
    expect_equal(parsnip::augment(ours, cars), parsnip::augment(theirs, cars))
    for (type in c("conf_int", if (is.null(case_weights)) "pred_int")) {
      expect_equal(predict(ours, cars, type, level = 0.9), predict(theirs, cars, type, level = 0.9))
    }
  }
  through_origin <- parsnip::fit(parsnip::linear_reg(engine = "lmkit"), mpg ~ 0 + wt, cars)
  expect_equal(coef(through_origin$fit), coef(lm(mpg ~ 0 + wt, cars)))
})

test_that("with a penalty the engine is the path", {
  spec <- parsnip::linear_reg(penalty = 0.5, mixture = 0.4)
  for (case_weights in list(NULL, weights)) {
    ours <- fit_with("lmkit", spec, case_weights = case_weights)
    theirs <- parsnip::fit(exact_glmnet(spec), formula, cars, case_weights = case_weights)
    expect_equal(predict(ours, cars), predict(theirs, cars))
    expect_equal(predict(ours, cars[1, ], penalty = 2), predict(theirs, cars[1, ], penalty = 2))
    expect_equal(tidy(ours, penalty = 0.05), tidy(theirs, penalty = 0.05))
    for (rows in list(1, 1:5)) {
      expect_equal(
        parsnip::multi_predict(ours, cars[rows, ], penalty = penalties),
        parsnip::multi_predict(theirs, cars[rows, ], penalty = penalties)
      )
    }
  }
  spec <- parsnip::set_engine(spec, "lmkit", standardize = FALSE)
  x <- as.matrix(mtcars[3:6])
  expect_equal(
    predict(parsnip::fit_xy(spec, x, mtcars$mpg), x)$.pred,
    c(predict(lk_glmnet(x, mtcars$mpg, alpha = 0.4, standardize = FALSE), x, s = 0.5))
  )
})

test_that("tune_grid() gets glmnet's results, and all penalties from one fit", {
  spec <- parsnip::linear_reg(penalty = tune::tune(), mixture = tune::tune())
  folds <- withr::with_seed(1, rsample::vfold_cv(cars, 4))
  grid <- expand.grid(penalty = penalties, mixture = c(0.2, 1))
  metrics <- function(spec) {
    table <- tune::collect_metrics(tune::tune_grid(spec, formula, folds, grid = grid))
    table[c("penalty", "mixture", ".metric", "mean")]
  }
  fits <- 0
  count <- function() fits <<- fits + 1
  lmkit <- asNamespace("lmkit")
  suppressMessages(trace("lk_glmnet", bquote(.(count)()), print = FALSE, where = lmkit))
  withr::defer(suppressMessages(untrace("lk_glmnet", where = lmkit)))
  expect_equal(metrics(parsnip::set_engine(spec, "lmkit")), metrics(exact_glmnet(spec)))
  expect_equal(fits, 4 * 2)
})

test_that("slips are named", {
  lasso <- parsnip::linear_reg(penalty = 1)
  expect_error(fit_with("lmkit", parsnip::linear_reg(mixture = 1)), "no `penalty`")
  expect_error(fit_with("lmkit", lasso, standardise = FALSE), "standardize")
  expect_error(predict(fit_with("lmkit", lasso), cars, "conf_int"), "no intervals")
  expect_error(predict(fit_with("lmkit", lasso), cars, penalty = 1:2), "single number")
})

test_that("the engine is there in whichever order the packages load", {
  engines <- function(order) {
    lapply(order, loadNamespace)
    parsnip::show_engines("linear_reg")$engine
  }
  expect_contains(callr::r(engines, list(c("parsnip", "lmkit"))), "lmkit")
  expect_contains(callr::r(engines, list(c("lmkit", "parsnip"))), "lmkit")
})

cases <- transform(infert, case = factor(case, labels = c("control", "case")))
classify <- function(spec) parsnip::fit(spec, case ~ age + education + induced + spontaneous, cases)

test_that("logistic_reg() without a penalty is the engine glm", {
  ours <- classify(parsnip::logistic_reg(engine = "lmkit"))
  theirs <- classify(parsnip::logistic_reg(engine = "glm"))
  expect_s3_class(ours$fit, "lk_glm")
  expect_equal(tidy(ours), tidy(theirs))
  for (type in c("class", "prob", "conf_int")) {
    expect_equal(predict(ours, cases, type), predict(theirs, cases, type), ignore_attr = "names")
    expect_named(predict(ours, cases[1, ], type), names(predict(theirs, cases[1, ], type)))
  }
})

test_that("logistic_reg() with a penalty is the engine glmnet", {
  spec <- parsnip::logistic_reg(penalty = 0.05, mixture = 0.4)
  ours <- classify(parsnip::set_engine(spec, "lmkit"))
  theirs <- classify(exact_glmnet(spec))
  expect_equal(tidy(ours), tidy(theirs), tolerance = 1e-7)
  for (type in c("class", "prob")) {
    expect_equal(predict(ours, cases, type), predict(theirs, cases, type), tolerance = 1e-7)
    for (rows in list(1, 1:5)) {
      expect_equal(
        parsnip::multi_predict(ours, cases[rows, ], type, penalty = penalties),
        parsnip::multi_predict(theirs, cases[rows, ], type, penalty = penalties),
        tolerance = 1e-7
      )
    }
  }
  spec <- parsnip::logistic_reg(penalty = tune::tune(), mixture = 0.1)
  folds <- withr::with_seed(1, rsample::vfold_cv(cases, 4))
  metrics <- function(spec) {
    grid <- data.frame(penalty = penalties)
    tune::collect_metrics(tune::tune_grid(spec, case ~ induced + spontaneous, folds, grid = grid))
  }
  expect_equal(metrics(parsnip::set_engine(spec, "lmkit")), metrics(exact_glmnet(spec)))
})
