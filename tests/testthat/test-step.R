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

test_that("every candidate has the rank and RSS of its refit, whatever the coding", {
  withr::local_seed(2)
  parts <- c("a", "b", "c", "x", "z", "a:x", "b:x", "a:b", "a:c", "b:c:z", "a:b:x")
  for (i in 1:30) {
    d <- search_data(80)
    upper <- sample(parts, 5)
    fit <- lm(reformulate(c(sample(c("0", "1"), 1), sample(upper, sample(0:5, 1))), "y"), d)
    lower <- reformulate(c("1", if (i %% 3 == 0) tail(labels(terms(fit)), 1)))
    scope <- list(lower = lower, upper = reformulate(upper))
    chosen <- suppressMessages(lk_step(fit, scope, trace = 0))
    search <- step_search(chosen)
    refits <- Map(function(step, label) {
      from <- step_formula(search, step)
      lm(if (label == "<none>") from else update(from, paste("~ .", label)), d)
    }, search$candidates$step, search$candidates$label)
    expect_equal(search$candidates$rss, vapply(refits, deviance, 0))
    expect_identical(search$candidates$rank, vapply(refits, `[[`, 0L, "rank"))
    expect_equal(tail(chosen$anova$AIC, 1), extractAIC(chosen)[[2]])
    expect_true(all(diff(chosen$anova$AIC) < 1e-8))
  }
})

test_that("BIC and adjusted R-squared choose by their own criterion", {
  full <- lm(mpg ~ ., mtcars)
  bic <- lk_step(full, criterion = "bic", trace = 0)
  expect_equal(bic$anova$BIC, step(full, k = log(32), trace = 0)$anova$AIC)
  cars <- course_cars()
  expect_output(
    adjusted <- lk_step(lm(mpg ~ 1, cars), lm(mpg ~ ., cars), criterion = "adjr2"),
    "Step:  Adj. R2=0.8361\nmpg ~ wt + cyl + hp",
    fixed = TRUE
  )
  expect_equal(adjusted$anova[[6]][[4]], summary(lm(mpg ~ wt + cyl + hp, cars))$adj.r.squared)
  expect_gt(min(lk_compare(adjusted)$digits), 10)
})

test_that("the rows are fixed once for the whole scope", {
  d <- transform(mtcars, drat = replace(drat, 1:3, NA))
  expected <- lm(mpg ~ wt + qsec, d[-(1:3), ])
  expect_message(backward <- lk_step(lm(mpg ~ wt + qsec + drat, d), trace = 0), "29 rows")
  expect_message(forward <- lk_step(lk_lm(mpg ~ 1, d), ~ wt + qsec + drat, trace = 0), "29 rows")
  for (fit in list(backward, forward, update(backward), update(forward))) {
    expect_equal(residuals(fit), residuals(expected))
  }
  expect_equal(predict(forward, d[1:2, ]), predict(expected, d[1:2, ]))
  for (rows in list(d$hp > 60, c(1:30, 5), -4, rownames(d)[-9])) {
    start <- lm(mpg ~ wt + qsec + drat, d, subset = rows)
    chosen <- suppressMessages(lk_step(start, trace = 0, k = 4))
    expect_equal(unname(residuals(update(chosen))), unname(residuals(chosen)))
  }
  expect_silent(lk_step(lm(mpg ~ wt + qsec + disp, transform(mtcars, wt = d$drat * wt)), trace = 0))
})

test_that("the stored data is used, whatever now has its name", {
  formula <- mpg ~ wt + qsec + drat + gear
  fits <- lapply(split(mtcars, mtcars$am), function(d) lm(formula, d))
  d <- mtcars[14:32, ]
  expected <- c(11.24894, -2.996276, 0.9454396)
  expect_equal(unname(coef(lk_step(fits[[1]], trace = 0))), expected, tolerance = 1e-6)
  expect_error(lk_step(fits[[1]], ~ . + hp, trace = 0), class = "lmkit_error")
})

test_that("aliased terms go first, and marginality holds", {
  d <- transform(mtcars, c = factor(cyl), g = factor(gear), k = factor(carb))
  fit <- lm(mpg ~ (c + g + k)^2 + wt, d)
  expect_same_steps(quote(step(fit)))
  expect_identical(c(lk_step(fit, trace = 0)$anova$Step[2:3]), c("- g:k", "- c:k"))
  chosen <- lk_step(lm(mpg ~ wt * hp + qsec * drat, mtcars), trace = 0)
  expect_identical(deparse(formula(chosen)), "mpg ~ wt + hp + qsec + wt:hp")
})

test_that("the search stops before it runs out of rows, and says when it has nothing to try", {
  few <- mtcars[1:8, ]
  scope <- formula(lm(mpg ~ ., mtcars))
  messages <- capture_messages(chosen <- lk_step(lm(mpg ~ 1, few), scope, trace = 0))
  expect_match(messages[[1]], "degree of freedom")
  expect_identical(df.residual(chosen), 1L)
  expect_error(lk_step(lm(scope, few)), "as many coefficients")
  expect_message(lk_step(lm(mpg ~ 1, few), ~., direction = "forward", trace = 0), "no term")
  expect_message(lk_step(lm(mpg ~ wt, few), direction = "forward", trace = 0), "no term")
})

test_that("ties and exact fits do not depend on rounding", {
  d <- transform(mtcars, twin = wt / 3, y = 2 * wt + 1, flat = 0.1)
  first_move <- function(scope) lk_step(lm(mpg ~ 1, d), scope, trace = 0)$anova$Step[[2]]
  chosen <- function(...) labels(terms(suppressMessages(lk_step(..., trace = 0))))
  for_each_kernel({
    expect_identical(first_move(~ wt + twin), "+ wt")
    expect_identical(first_move(~ twin + wt), "+ twin")
    for (criterion in c("aic", "adjr2")) {
      expect_identical(chosen(lm(y ~ wt + hp + qsec + drat + disp, d), criterion = criterion), "wt")
      expect_identical(chosen(lm(y ~ hp, d), ~ . + qsec + wt, criterion = criterion), "wt")
      expect_length(chosen(lm(flat ~ wt + hp, d), criterion = criterion), 0)
    }
  })
})

test_that("the rank rule is lk_lm's", {
  d <- data.frame(x = 2011:2020, y = c(3, 5, 4, 8, 9, 8, 13, 15, 21, 30))
  chosen <- suppressMessages(
    lk_step(lm(y ~ x + I(x^2), d), ~ . + I(x^3), direction = "forward", trace = 0)
  )
  expect_equal(chosen$anova$`Resid. Dev`[[2]], deviance(lm(y ~ poly(x, 3), d)))
})

test_that("rows with zero weight are not observations", {
  weighted <- lk_step(lm(mpg ~ ., mtcars, weights = rep(0:1, c(5, 27))), trace = 0)
  expect_equal(weighted$anova, step(lm(mpg ~ ., mtcars[-(1:5), ]), trace = 0)$anova)
  expect_output(print(lk_compare(weighted)), "Weights of 0")
})

test_that("thousands of updates leave no drift on an ill-conditioned design", {
  withr::local_seed(3)
  x <- outer(seq(0, 1, length.out = 200), 1:12, `^`)
  d <- data.frame(y = sin(6 * x[, 1]) + rnorm(200, sd = 0.01), x)
  rows <- model_of(lk_lm(y ~ ., d))
  moves <- sample(12, 5000, replace = TRUE)
  for_each_kernel(for (last in c(4000, 5000)) {
    has <- tabulate(moves[1:last], 12) %% 2 == 1
    scores <- cpp_walk_subsets(column_space(rows), moves[1:last])
    refits <- vapply(1:12, function(j) {
      deviance(lk_lm(y ~ ., d[c(TRUE, xor(has, 1:12 == j))]))
    }, 0)
    expect_equal(scores^2, refits, tolerance = 1e-8)
  })
})

test_that("lk_compare() holds the steps beside step()'s", {
  d <- transform(course_cars(), w = 1:32)
  start <- lk_lm(mpg ~ log(hp) + cyl, d, weights = w, contrasts = list(cyl = "contr.sum"))
  chosen <- lk_step(start, ~ . + wt * qsec + poly(disp, 2), trace = 0)
  expect_gt(min(lk_compare(unserialize(serialize(chosen, NULL)))$digits), 9)
})

test_that("the search and the diagnostics can both be plotted", {
  withr::local_pdf(NULL)
  chosen <- lk_step(lk_lm(mpg ~ ., mtcars), trace = 0)
  expect_identical(plot(chosen, which = "search", main = "Cars"), chosen$anova)
  expect_true(all(findInterval(chosen$anova$AIC, par("usr")[3:4]) == 1))
  expect_silent(plot(chosen, which = 1))
  expect_silent(plot(chosen))
  exact <- suppressMessages(lk_step(lk_lm(I(2 * wt) ~ hp, mtcars), ~ hp + wt, trace = 0))
  expect_silent(plot(exact, "search"))
})

test_that("bad input names its cause", {
  fit <- lk_lm(mpg ~ wt + hp, mtcars)
  expect_error(lk_step(mtcars), "least squares fit")
  expect_error(lk_step(MASS::rlm(mpg ~ wt, mtcars)), "least squares fit")
  expect_error(lk_step(fit, ~ wt + qsec), "upper bound")
  expect_error(lk_step(fit, list(lower = ~qsec)), "lower bound")
  expect_error(lk_step(fit, list(~1, ~ wt + hp)), "must name")
  expect_error(lk_step(fit, 3), "must be a formula")
  expect_error(lk_step(fit, ~ . + weight), "weight")
  expect_warning(lk_step(fit, ~ . + mpg, trace = 0), "response")
  expect_error(lk_step(fit, directon = "both"), "direction")
  expect_error(lk_step(fit, k = NA), "single number")
  expect_error(lk_step(fit, k = 3, criterion = "bic"), "penalty")
  expect_error(lk_step(fit, scale = 3, criterion = "adjr2"), "scale")
  expect_error(lk_step(fit, keep = TRUE), "function")
})

test_that("the trace can hold step()'s tests", {
  fit <- lm(mpg ~ qsec + drat, mtcars)
  scope <- ~ wt * hp + qsec + drat + factor(cyl)
  for (test in c("F", "Chisq")) {
    expect_same_output(
      invisible(lk_step(fit, scope, trace = 2, test = test)),
      invisible(step(fit, scope, test = test))
    )
  }
})

test_that("interactions of names in the native encoding are searched", {
  names <- c("y", "hinta_\u00e4", "m\u00e4\u00e4r\u00e4")
  data <- setNames(mtcars[c("mpg", "hp", "wt")], `Encoding<-`(enc2native(names), "unknown"))
  expect_equal(
    coef(lk_step(lk_lm(y ~ ., data), ~ .^2, trace = 0)), coef(lm(y ~ .^2, data))
  )
})
