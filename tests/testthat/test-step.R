test_that("Example 9.3 prints what step() prints", {
  mtcars <- course_cars()
  search <- function(fit, step) {
    empty_model <- fit(mpg ~ 1, data = mtcars)
    full_model <- fit(mpg ~ ., data = mtcars)
    scope <- list(lower = empty_model, upper = full_model)
    print(summary(step(empty_model, scope = scope, direction = "both")))
  }
  for_each_kernel(expect_same_output(search(lk_lm, lk_step), search(lm, step)))
  printed <- capture.output(search(lk_lm, lk_step))
  expect_identical(printed[c(1, 5, 37)], c(
    "Start:  AIC=115.94", "+ wt    1    847.73  278.32  73.217", "Step:  AIC=61.66"
  ))
})

test_that("random scopes with factors and interactions give step()'s trace and result", {
  withr::local_seed(1)
  parts <- c(
    "a * x", "b * a", "z * x", "c", "x", "log(v)", "poly(w, 2)", "`Voitto (e)` * b", "x * b * c",
    "I(x^2)", "(z + c + a)^2"
  )
  for (i in 1:40) {
    d <- search_data(sample(c(60, 200), 1))
    chosen <- sample(parts, 4)
    upper <- reformulate(sample(chosen))
    extras <- alist(weights = w, offset = off / 3, subset = v > 1.1)[runif(3) < 0.3]
    first <- chosen[seq_len(sample(0:4, 1))]
    start <- reformulate(c("1", first, if (i %% 5 == 0) "offset(off)"), "y")
    fit <- eval(as.call(c(quote(lm), start, data = quote(d), extras)))
    scope <- list(upper = upper, lower = if (i %% 3 == 0) reformulate(c("1", head(first, 1))))
    options <- list(
      direction = sample(c("both", "backward", "forward"), 1), k = sample(c(0.5, 4), 1),
      scale = 1.2, steps = 2, keep = function(fit, aic) list(aic = aic, b = coef(fit))
    )
    expect_same_steps(as.call(c(quote(step), quote(fit), quote(scope), options[runif(5) < 0.3])))
  }
})

test_that("the forms of scope mean what they mean to step()", {
  fit <- lm(mpg ~ wt + qsec * drat + hp, mtcars)
  expect_same_steps(quote(step(fit)))
  expect_same_steps(quote(step(fit, direction = "both")))
  expect_same_steps(quote(step(fit, ~ .^2)))
  expect_same_steps(quote(step(fit, "~ . + am")))
  expect_same_steps(quote(step(fit, list(lower = ~drat))))
  expect_same_steps(quote(step(fit, list(lower = ~ qsec:drat))))
  expect_same_steps(quote(step(fit, NULL)))
  expect_same_steps(quote(step(fit, steps = 0)))
  expect_same_steps(quote(step(lm(mpg ~ . - cyl, mtcars), ~ . + I(wt^2))))
  expect_same_steps(quote(step(lm(mpg ~ 0 + wt + hp + drat + vs, mtcars))))
  expect_same_steps(quote(step(lm(mpg ~ 0, mtcars), ~ wt + hp + drat)))
})
