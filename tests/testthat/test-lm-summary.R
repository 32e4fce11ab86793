test_that("summary, vcov and confint are lm's, on random models", {
  for_random_fits(60, seed = 2, function(ours, reference, data) {
    # Before R 4.3, summary() wrongly counted the offset as explained.
    if (getRversion() < "4.3" && !is.null(reference$offset)) {
      reference$fitted.values <- reference$fitted.values - reference$offset
    }
    result <- summary(ours, correlation = TRUE)
    result$call[[1]] <- quote(lm)
    expect_equal(result, summary(reference, correlation = TRUE))
    expect_equal(vcov(ours), vcov(reference))
    expect_equal(vcov(ours, complete = FALSE), vcov(reference, complete = FALSE))
    if (ours$rank > 0) expect_equal(confint(ours, level = 0.9), confint(reference, level = 0.9))
  })
})

test_that("an offset is not explained variation", {
  data <- data.frame(x = 1:8, o = c(10, 40, 20, 80, 30, 70, 50, 60))
  data$y <- data$o + c(1, -1, 2, 0, -2, 1, 3, 2)
  result <- summary(lk_lm(y ~ x + offset(o), data))
  expect_equal(result$r.squared, 0.1477411, tolerance = 1e-6)
  expect_equal(result$fstatistic[[1]], 1.040115, tolerance = 1e-6)
  fit <- lk_lm(y ~ x + offset(o), data)
  expect_equal(predict(fit, data.frame(x = 1, o = 100))[[1]], 99.83333, tolerance = 1e-6)
})

test_that("R-squared is uncentred without an intercept", {
  fit <- lk_lm(breaks ~ 0 + tension, warpbreaks)
  expect_equal(summary(fit)$r.squared, 0.8616141, tolerance = 1e-6)
})

test_that("slips in confint() are errors", {
  fit <- lk_lm(mpg ~ wt, mtcars)
  expect_error(confint(fit, conf.level = 0.9), "Did you mean `level`")
  expect_error(confint(fit, level = 95), "below 1")
  expect_error(confint(fit, "hp"), "no coefficient")
})

test_that("the inherited generics give lm's results", {
  ours <- lk_lm(breaks ~ wool * tension, warpbreaks)
  reference <- lm(breaks ~ wool * tension, warpbreaks)
  generics <- list(
    logLik, AIC, BIC, extractAIC, dfbeta, dfbetas, dffits, covratio, alias, effects, dummy.coef,
    model.matrix, kappa, labels, proj, case.names, variable.names, influence, sigma, deviance,
    function(fit) influence.measures(fit)[1:2], function(fit) simulate(fit, 2, seed = 1),
    function(fit) coef(update(fit, . ~ . - wool:tension)), function(fit) TukeyHSD(aov(fit))$tension
  )
  for (generic in generics) expect_equal(generic(ours), generic(reference))
  expect_s3_class(update(ours, . ~ wool), "lk_lm")

  drawn <- function(fit) {
    withr::local_pdf(NULL)
    grDevices::dev.control("enable")
    graphics::par(mfrow = c(2, 3))
    plot(fit, which = 1:6, sub.caption = "")
    abline(fit)
    lapply(grDevices::recordPlot()[[1]], function(step) Filter(is.atomic, as.list(step[[2]])))
  }
  expect_equal(drawn(lk_lm(mpg ~ wt, mtcars)), drawn(lm(mpg ~ wt, mtcars)))
})
