in_package <- function(f) `environment<-`(f, asNamespace("tools"))

test_that("an unknown argument is an error when the user wrote it", {
  fit <- lk_lm(dist ~ speed, cars)
  wrapper <- `environment<-`(function(fit, ...) predict(fit, ...), globalenv())
  calls <- alist(
    predict(fit, conf.level = 0.9), wrapper(fit, conf.level = 0.9),
    lapply(list(fit), predict, conf.level = 0.9), sapply(list(fit), predict, conf.level = 0.9),
    do.call(predict, list(fit, conf.level = 0.9)), lk_wilcox_test(mpg ~ am, mtcars, level = 0.9),
    in_package(function(f, fit) f(fit, conf.level = 0.9))(wrapper, fit),
    in_package(function(code) code)(predict(fit, conf.level = 0.9))
  )
  for (call in calls) expect_error(eval(call), class = "lmkit_unknown_argument")
})

test_that("an unknown argument is ignored when a package forwards it", {
  fit <- lk_lm(dist ~ speed, cars)
  forwarders <- list(
    function(fit, ...) stats::predict(fit, ...),
    function(fit, ...) do.call(stats::predict, list(fit, ...)),
    function(fit, ...) lapply(list(fit), stats::predict, ...)[[1L]]
  )
  for (forward in forwarders) {
    expect_identical(in_package(forward)(fit, numderiv = "fdforward"), predict(fit))
  }
  forward <- in_package(function(f, ...) f(..., verbose = FALSE))
  flat <- lk_lm(dist ~ 1, cars)
  expect_identical(forward(anova, flat, fit), anova(flat, fit))
  expect_identical(coef(forward(lk_lad, dist ~ speed, cars)), coef(lk_lad(dist ~ speed, cars)))
  x <- as.matrix(mtcars[-1])
  folds <- rep(1:4, 8)
  expect_identical(
    forward(lk_cv_glmnet, x, mtcars$mpg, foldid = folds)$cvm,
    lk_cv_glmnet(x, mtcars$mpg, foldid = folds)$cvm
  )
})
