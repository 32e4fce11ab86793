test_that("our own methods do not compute the large QR", {
  fit <- lk_lm(mpg ~ wt + factor(cyl), mtcars, weights = hp)
  capture.output(
    fit, summary(fit), confint(fit), anova(fit), drop1(fit), add1(fit, ~ . + hp), AIC(fit),
    predict(fit, mtcars, interval = "confidence"), predict(fit, type = "terms"), rstudent(fit),
    cooks.distance(fit), tidy(fit), glance(fit)
  )
  expect_true(cpp_is_pending(fit$qr$qr) && cpp_is_pending(fit$effects))
  expect_equal(qr.coef(fit$qr, sqrt(mtcars$hp) * mtcars$mpg), coef(fit))
  expect_false(cpp_is_pending(fit$qr$qr))
})

test_that("a changed copy of a lazy vector leaves the fit alone", {
  fit <- lk_lm(mpg ~ wt, mtcars)
  effects <- fit$effects
  effects[[1]] <- 0
  names(effects)[[2]] <- "changed"
  expect_equal(fit$effects, lm(mpg ~ wt, mtcars)$effects)
})

test_that("a saved fit is a working lm without lmkit", {
  skip_if_not_installed("callr")
  path <- withr::local_tempfile()
  saveRDS(lk_lm(as.formula("mpg ~ wt + I(hp - mean(hp))", globalenv()), mtcars), path)
  result <- callr::r(function(path) {
    fit <- readRDS(path)
    list(coef(summary(fit)), predict(fit, mtcars[1:2, ]), "lmkit" %in% loadedNamespaces())
  }, list(path))
  reference <- lm(mpg ~ wt + I(hp - mean(hp)), mtcars)
  expect_equal(result, list(coef(summary(reference)), fitted(reference)[1:2], FALSE))
})

test_that("the decomposition is lm's for few rows, extreme scales and balanced designs", {
  withr::local_seed(2)
  for (size in list(c(1, 1), c(4, 4), c(3, 6), c(9, 8), c(300, 20))) {
    for (scale in c(1, 1e200, 1e-200)) {
      x <- matrix(rnorm(prod(size)), size[[1]]) * scale
      y <- rnorm(size[[1]])
      parts <- c("effects", "qr")
      expect_equal(suppressMessages(lk_lm_fit(x, y))[parts], lm.fit(x, y)[parts])
    }
  }
  formula <- yield ~ block + N * P + K
  expect_equal(effects(lk_lm(formula, npk)), effects(lm(formula, npk)))
})
