test_that("hostile arguments end in a result or in an error of our own", {
  expect_null(hostile_failures(tries = 2))
})

test_that("the example calls cover every export", {
  called <- vapply(c(example_calls, method_calls), function(call) as.character(call[[1]]), "")
  expect_setequal(grep("^lk_", called, value = TRUE), getNamespaceExports("lmkit"))
})

test_that("a predictor in huge or tiny units gives the same answer, or a clear error", {
  answers <- alist(
    predict(lk_biglm(formula, split(cars, g)), cars),
    formula(lk_step(lk_lm(formula, cars), trace = 0))[[3]],
    summary(lk_regsubsets(formula, cars))$rss, c(lk_vif(lk_lm(formula, cars))),
    predict(lk_glmnet(x, y), x, s = 0.3), predict(lk_glmnet(x, y, alpha = 0), x, s = 0.3),
    lk_cv_glmnet(x, y, foldid = rep_len(1:4, 32))$cvm, fitted(lk_ridge(formula, cars)),
    lk_lad(formula, cars)$deviance, fitted(lk_gls(formula, cars, "ar1")),
    lk_boxcox(lk_lm(formula, cars), plotit = FALSE)$y,
    as.data.frame(lk_diagnose(lk_lm(formula, cars)))$statistic,
    coef(summary(lk_lm(formula, cars), vcov = "HC3"))[, 3],
    lk_kruskal_test(cars$wt, g)$p.value, lk_pairwise_t_test(cars$wt, g)$p.value
  )
  plain <- example_data()
  for (unit in c(1e300, 1e-300, 1e100, 1e-100)) {
    scaled <- example_data()
    scaled$cars$wt <- scaled$x[, "wt"] <- plain$cars$wt * unit
    for (answer in answers) {
      result <- tryCatch(eval(answer, scaled), lmkit_error = function(error) NULL)
      if (is.null(result) && abs(log10(unit)) > 200) next
      expect_equal(result, eval(answer, plain), tolerance = 1e-6, label = deparse1(answer))
    }
  }
})
