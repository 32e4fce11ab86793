test_that("the overview fits on one screen", {
  expect_snapshot(lk_explain(sale_fit()))
  expect_lte(length(format(lk_explain(sale_fit()))), 24L)
  wide <- format(lk_explain(lk_lm(mpg ~ ., mtcars)), width = 80)
  expect_lte(length(wide), 34L)
  expect_lte(max(nchar(wide)), 80L)
})

test_that("the written arithmetic gives the written results, which are those of lm()", {
  withr::local_seed(1)
  formulas <- c(y ~ a, y ~ a * g + b, y ~ 0 + a + b, log(y) ~ a + I(a^2), y ~ a + offset(b))
  for (k in 1:10) {
    n <- sample(12:40, 1)
    d <- data.frame(a = rnorm(n, 10^(k %% 3)), b = rnorm(n), g = gl(3, 1, n), w = runif(n) + 0.1)
    d$y <- exp(rnorm(n) + d$b) * 10^(k - 4)
    formula <- formulas[[k %% 5 + 1]]
    fit <- if (k > 5) lk_lm(formula, d, weights = w) else lk_lm(formula, d)
    reference <- lk_as_lm(fit)
    shown <- lapply(setNames(nm = linear_topics), function(what) {
      lk_explain(fit, what, newdata = if (what == "interval") d[1, ])
    })
    for (what in setdiff(linear_topics, c("coefficients", "normal_equations"))) {
      expect_arithmetic(shown[[what]])
    }
    expect_equal(results_of(shown$variance, "SSE"), deviance(reference))
    expect_equal(results_of(shown$t_test, "p"), coef(summary(reference))["a", 4])
    expect_equal(interval_ends(shown$t_test), unname(confint(reference)["a", ]))
    ends <- function(kind) unname(predict(reference, d[1, ], interval = kind, weights = 1)[, -1])
    expect_equal(interval_ends(shown$interval), c(ends("confidence"), ends("prediction")))
    x <- model.matrix(reference)
    if (ncol(x) <= 5) {
      expect_equal(
        results_of(shown$normal_equations, if (k > 5) "X'W X" else "X'X"),
        c(crossprod(x, (weights(fit) %||% 1) * x))
      )
    }
  }
})

test_that("numbers that cancel get the digits that they need", {
  fit <- suppressMessages(lk_lm(y ~ x + I(x^2) + I(x^3), cubic_years()))
  expect_arithmetic(lk_explain(fit, "equation"), 2)
  expect_arithmetic(lk_explain(fit, newdata = data.frame(x = 2016)), 3)
  equation <- Find(function(sides) sides[[1]] == "fitted y", written_equations(lk_explain(fit)))
  expect_equal(eval(str2lang(equation[[2]]), cubic_years()), unname(fitted(fit)), tolerance = 0.01)
  expect_arithmetic(lk_explain(lk_lm(y ~ x, cubic_years()), "normal_equations"), 2)
  three <- lk_lm(y ~ x, data.frame(x = 1:3, y = 1e6 + c(0.11, 0.53, 0.62)))
  expect_arithmetic(lk_explain(three, "r_squared"), 4)
})

test_that("the formulas that the course has wrong are right", {
  fit <- sale_fit()
  expect_match(explained(fit, "t_test"), "s * sqrt(VIF / S_xx)", fixed = TRUE)
  expect_equal(round(results_of(lk_explain(fit, term = "price"), "SE"), 4), c(0.9086, 0.9086))
  at <- lk_explain(fit, newdata = data.frame(advertisement = 6, price = 3))
  expect_equal(results_of(at, "x_tilde'"), c(1, 6, 3))
  expect_equal(round(results_of(at, "margin")[[1]], 4), 2.5359)
  expect_equal(round(results_of(lk_explain(fit, "variance"), "s^2"), 4), 9.5489)
  expect_match(explained(fit, "R-squared"), "larger adjusted R^2 is better", fixed = TRUE)
  expect_match(
    explained(fit, newdata = data.frame(advertisement = 9, price = 4.7)),
    "1.292.*extrapolation: no observation has a leverage above 0.4817"
  )
  strong <- lk_lm(eruptions ~ waiting, faithful)
  expect_equal(
    log(results_of(lk_explain(strong, "F test"), "p")), log(anova(lk_as_lm(strong))[1, 5])
  )
  logged <- lk_lm(log10(mpg) ~ wt, mtcars)
  natural <- lm(log(mpg) ~ wt, mtcars)
  at <- lk_explain(logged, newdata = data.frame(wt = 3))
  expect_arithmetic(at, 5)
  middle <- sum(coef(natural) * c(1, 3))
  expect_equal(results_of(at, "median"), exp(middle))
  expect_equal(results_of(at, "mean"), exp(middle + sigma(natural)^2 / 2))
})

test_that("a small model matrix is shown as it is", {
  cars <- transform(mtcars[1:9, ], cyl = as.character(cyl))
  shown <- lk_explain(lk_lm(mpg ~ cyl + poly(wt, 2), cars), "normal_equations")
  expect_equal(results_of(shown, "X"), c(model.matrix(~ cyl + poly(wt, 2), cars)))
})

test_that("a VIF is explained by the regression or the determinants behind it", {
  cars <- transform(mtcars, cyl = factor(cyl))
  fit <- lk_lm(mpg ~ wt + hp + cyl, cars)
  r2 <- summary(lm(hp ~ wt + cyl, cars))$r.squared
  expect_equal(results_of(lk_explain(fit, "vif", "hp"), "VIF"), 1 / (1 - r2))
  expect_arithmetic(lk_explain(fit, "vif", "cyl"), 2)
  expect_equal(round(results_of(lk_explain(fit, "vif", "cyl6"), "GVIF"), 6), 5.105811)
  aliased <- suppressMessages(lk_lm(mpg ~ wt + hp + I(wt + hp), cars))
  expect_match(explained(aliased, "vif", "I(wt + hp)"), "infinite")
})

test_that("each kind of coefficient gets its own meaning", {
  cars <- transform(mtcars, cyl = factor(cyl), manual = am == 1, gear = ordered(gear))
  expect_snapshot({
    lk_explain(lk_lm(mpg ~ wt * cyl + hp + I(hp^2), cars), "coefficients")
    lk_explain(lk_lm(log(mpg) ~ log(disp) + manual + gear, cars), "coefficients")
  })
  meaning <- function(formula, term, ...) explained(lk_lm(formula, cars, ...), "coef", term)
  expect_match(meaning(mpg ~ 0 + cyl, "cyl8"), "15.1. This is the fitted `mpg` for `cyl = 8`")
  expect_match(meaning(mpg ~ wt:cyl, "wt:cyl6"), "the slope of `wt` for `cyl = 6`")
  expect_match(meaning(mpg ~ wt * hp, "wt:hp"), "`hp` grows by one unit, the slope of `wt` rises")
  expect_match(meaning(mpg ~ cyl * manual, "cyl8:manualTRUE"), "TRUE`.*= 8` from `cyl = 4` falls")
  expect_match(meaning(mpg ~ wt + log(wt), "wt"), "cannot be read alone")
  expect_match(meaning(mpg ~ cyl, "cyl", contrasts = list(cyl = "contr.sum")), "coded as a whole")
  last <- list(cyl = contr.treatment(3, base = 3))
  expect_match(
    meaning(mpg ~ cyl, "cyl1", contrasts = last),
    "baseline `cyl = 8` to `cyl = 4`, on average, `mpg` rises by 11.56"
  )
})

test_that("a plain lm and a fit from pieces are explained alike", {
  fit <- lk_lm(mpg ~ wt + factor(cyl), mtcars)
  plain <- lm(mpg ~ wt + factor(cyl), mtcars)
  pieces <- lk_biglm(mpg ~ wt + factor(cyl), split(mtcars, mtcars$gear))
  for (what in setdiff(linear_topics, "interval")) {
    expect_identical(explained(plain, what), explained(fit, what))
    if (what %in% c("leverage", "cook", "qq", "robust")) {
      expect_error(lk_explain(pieces, what), "rows")
    } else if (what %in% c("equation", "r_squared", "variance")) {
      expect_arithmetic(lk_explain(pieces, what), at_least = 2 * (what != "equation"))
    } else {
      expect_identical(explained(pieces, what), explained(fit, what))
    }
  }
  expect_match(explained(pieces, newdata = mtcars[1, ]), "does not keep its rows")
  expect_message(lk_explain(lm(y ~ x + I(x^2) + I(x^3), cubic_years())), "do not agree")
})

test_that("degenerate fits are explained without tests on nothing", {
  fits <- suppressMessages(list(
    `fit is exact` = lk_lm(I(2 * wt) ~ wt + hp, mtcars),
    `response is constant` = lk_lm(y ~ x, data.frame(x = 1:5, y = 0.1)),
    `as many coefficients` = lk_lm(mpg ~ ., mtcars[1:6, ]),
    `get no coefficient` = lk_lm(mpg ~ wt + I(2 * wt) + hp, mtcars),
    `about 0, not about the mean` = lk_lm(breaks ~ 0 + tension, warpbreaks),
    `observations` = lk_lm(Ozone ~ Wind, airquality, na.action = na.exclude, model = FALSE)
  ))
  for (name in names(fits)) {
    expect_match(explained(fits[[name]]), name)
    for (what in setdiff(linear_topics, "interval")) {
      expect_false(grepl("NaN|\\bNA\\b", explained(fits[[name]], what)), label = paste(name, what))
    }
  }
  mean_only <- lk_lm(mpg ~ 1, mtcars)
  expect_match(explained(mean_only, "coefficients"), "is the mean of `mpg`")
  expect_equal(results_of(lk_explain(mean_only, "t_test"), "t"), t.test(mtcars$mpg)$statistic[[1]])
  expect_match(explained(lk_lm(y ~ x, list(x = 1:500, y = 1:500 + sin(1:500))), "t"), "too small")
})

test_that("a slip gets an error that names the way out", {
  fit <- sale_fit()
  expect_error(lk_explain(fit, "manova"), "must be one of")
  expect_error(lk_explain(fit, term = "cost"), "no coefficient")
  expect_error(lk_explain(fit, term = 2), "one name")
  expect_error(lk_explain(fit, "variance", term = "price"), "no part")
  expect_error(lk_explain(fit, "interval"), "newdata")
  expect_error(lk_explain(fit, "interval", data = sale), "Did you mean `newdata`")
  expect_error(lk_explain(fit, newdata = rbind(sale, sale)), "1 to 10 rows")
  expect_error(lk_explain(fit, newdata = data.frame(advertisement = NA, price = 1)), "missing")
  expect_error(lk_explain(fit, t_test), 'what = "t_test"')
  expect_error(lk_explain(fit, term = price), 'term = "price"')
  expect_error(lk_explain(fit, "price"), "coefficient with `term`")
  expect_error(lk_explain(fit, "interval", sale[1, ]), "by name")
  expect_error(lk_explain(fit, level = 0.01), "level = 0.99")
  expect_error(lk_explain(lk_vif(fit)), "fit itself")
  expect_error(lk_explain(wilcox.test(1:5)), "lk_wilcox_test")
  for (unit in c(1e300, 1e-200)) {
    expect_error(lk_explain(lk_lm(I(mpg * unit) ~ wt, mtcars)), "other units")
  }
  expect_error(lk_explain(fit, level = 95), "0.95")
  expect_error(lk_explain(fit, language = "sv"), "Finnish")
  expect_error(lk_explain(summary(fit)), "not its summary")
  expect_error(lk_explain(MASS::rlm(mpg ~ wt, mtcars)), "least squares")
  expect_error(lk_explain(lk_lm(mpg ~ factor(cyl), mtcars), term = "factor(cyl)"), "several")
  expect_error(lk_explain(lk_lm(mpg ~ 1, mtcars), "f_test"), "no F test")
})

test_that("the shaded area of a plot is the p-value", {
  withr::local_pdf(NULL)
  fit <- lk_lm(mpg ~ qsec + gear, mtcars[1:15, ])
  area <- function(tails) {
    sum(vapply(tails, function(tail) {
      sum(diff(tail$x) * (tail$density[-1] + tail$density[-nrow(tail)]) / 2)
    }, 0))
  }
  test <- lk_explain(fit, "t_test")
  expect_equal(area(plot(test, xlim = c(-20, 20))), results_of(test, "p"), tolerance = 0.005)
  test <- lk_explain(fit, "f_test")
  expect_equal(area(plot(test, xlim = c(0, 80))), results_of(test, "p"), tolerance = 0.005)
  expect_length(plot(lk_explain(lk_lm(eruptions ~ waiting, faithful), "f_test")), 0)
  expect_error(plot(lk_explain(fit, "r_squared")), "no test to plot")
})

test_that("the table of Boston's 13 predictors has the last and strongest", {
  skip_if_not_installed("MASS")
  expect_length(grep("^  lstat ", format(lk_explain(lk_lm(medv ~ ., MASS::Boston)))), 1L)
})

test_that("a long list keeps the strongest coefficients, wherever they stand", {
  withr::local_seed(1)
  d <- data.frame(matrix(rnorm(4000), 100))
  d$y <- 3 * d$X40 + rnorm(100)
  fit <- lk_lm(y ~ ., d)
  for (shown in list(lk_explain(fit), lk_explain(lk_ridge(y ~ ., d, lambda = 1), "shrinkage"))) {
    expect_length(grep("^  X40 ", format(shown)), 1L)
  }
  expect_match(explained(fit, "coefficients"), "`X40` grows.*Of the 41 coefficients, 20 are shown")
  expect_match(
    explained(sale_fit(), "coefficients"), "on average, `profit` falls by 5.191", fixed = TRUE
  )
})
