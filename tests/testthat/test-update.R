wider <- coef(lm(mpg ~ wt + hp, mtcars))

test_that("update() uses the data that lm's would", {
  d <- mtcars
  fit <- lk_lm(mpg ~ wt, d)
  reference <- lm(mpg ~ wt, d)
  d <- mtcars[1:20, ]
  expect_same_fit(update(fit, . ~ . + hp), update(reference, . ~ . + hp))
  expect_same_fit(update(fit, subset = -1), update(reference, subset = -1))
  changed <- function(fit) update(fit, ~ . + hp, data = e, weights = w, evaluate = FALSE)[-1]
  expect_identical(changed(fit), changed(reference))
  expect_error(update(fit, . ~ . + HP), "Did you mean `hp`")
})

test_that("where that is not to be seen, it looks where the formula was made", {
  for (fitter in c(lk_lm, lk_lad, lk_ridge)) {
    fit <- (function(df) fitter(mpg ~ wt, df))(mtcars)
    again <- update(update(fit, . ~ . + hp), . ~ . + qsec)
    expect_equal(coef(again), coef(fitter(mpg ~ wt + hp + qsec, mtcars)))
    expect_identical(again$call$data, quote(df))
  }
  fit <- (function(data, w) lk_lm(mpg ~ wt, data, weights = w))(mtcars, 1:32)
  expect_equal(coef(update(fit, subset = -1)), coef(lm(mpg ~ wt, mtcars[-1, ], weights = 2:32)))
  data <- iris
  expect_equal(coef(update(fit, . ~ . + hp, weights = NULL)), wider)
})

test_that("and then in the fit itself", {
  formula <- Ozone ~ log(Wind) + Temp
  fit <- lapply(list(airquality), function(df) lk_lm(formula, df, Month > 5, weights = Day))[[1]]
  expect_message(again <- update(fit, . ~ Wind * Temp), "keeps to the 90 rows")
  expect_equal(coef(again), coef(lm(Ozone ~ Wind * Temp, airquality, Month > 5, weights = Day)))
  Solar.R <- seq_len(90) # nolint: object_name_linter.
  expect_error(update(fit, . ~ . + Solar.R), class = "lmkit_data_lost")
  expect_error(update(fit, subset = Month > 4), class = "lmkit_data_lost")
  expect_equal(add1(fit, "I(Wind^2)")$RSS[[2]], deviance(lm(
    Ozone ~ log(Wind) + Temp + I(Wind^2), airquality, Month > 5,
    weights = Day
  )))
})

test_that("updates, searches and suggested calls work in functions and pipes", {
  skip_if_not_installed("magrittr")
  withr::local_pdf(NULL)
  `%>%` <- magrittr::`%>%`
  expect_equal(mtcars %>% lk_lm(mpg ~ wt, data = .) %>% update(. ~ . + hp) %>% coef(), wider)
  chosen <- mtcars %>% lk_lm(mpg ~ 1, data = .) %>% lk_step(~ wt + hp, trace = 0)
  expect_equal(coef(chosen), wider)
  empty <- mpg ~ 1
  expect_equal(coef((function(df) lk_step(lm(empty, df), ~ wt + hp, trace = 0))(mtcars)), wider)

  withr::local_seed(1)
  data <- data.frame(x = 1:100, z = 1:100 + rnorm(100), w = runif(100, 1, 2))
  data$y <- exp(data$x / 25 + rexp(100) / 3)
  own <- (function(df) lk_lm(y ~ x + z, df))(data)
  plain <- (function(df) lm(y ~ x + z, df, weights = w))(data)
  reports <- list(
    lk_diagnose(own), lk_diagnose(plain), data %>% lk_lm(y ~ x + z, data = .) %>% lk_diagnose()
  )
  calls <- na.omit(unlist(lapply(reports, function(x) x$checks[c("remedy", "alternative")])))
  expect_gt(length(calls), 18)
  for (call in unique(calls)) {
    expect_error(utils::capture.output(suppressWarnings(eval(str2lang(call)))), NA, label = call)
  }
})

test_that("a wider search records every row that it leaves out", {
  start <- lk_lm(Ozone ~ Wind, airquality, na.action = na.exclude)
  chosen <- suppressMessages(lk_step(start, ~ . + Solar.R + Temp, trace = 0))
  reference <- lm(formula(chosen), airquality, na.action = na.exclude)
  expect_identical(chosen$na.action, reference$na.action)
  expect_equal(residuals(chosen), residuals(reference))
})
