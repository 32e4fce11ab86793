awkward_data <- function() {
  withr::local_seed(1)
  n <- 120
  data <- data.frame(
    x = rexp(n) + 0.5, `a b` = rnorm(n), `hinta {e}` = runif(n), c = rnorm(n), t = runif(n),
    k = sample(c(2L, 30L, 100000L), n, TRUE), dose = sample(c(0.5, 1, 1e5), n, TRUE),
    `my group` = factor(sample(c("a:b", "c d", "`"), n, TRUE)), flag = runif(n) < 0.5,
    grade = sample(c("0", "1", "2", "3+"), n, TRUE), o = ordered(sample(3, n, TRUE)),
    day = as.Date("1970-01-01") + sample(99, n, TRUE), id = paste0("r", seq_len(n)),
    wait = as.difftime(runif(n), units = "hours"), `w 1` = runif(n, 1, 2), check.names = FALSE
  )
  data$big <- bit64::as.integer64(round(runif(n, 1e9, 9e9)))
  data$`y (eur)` <- 5 + data$x + data$`a b` + rnorm(n)
  data$t[c(4, 70)] <- NA
  data
}

awkward_sides <- alist(
  x + `a b` + `hinta {e}`, `my group` * `a b`, x + grade + flag + o, day + wait + c + t,
  x + factor(k), x + factor(dose), I(big / 1e9) + sqrt(big), log(x) + offset(`a b`) + c,
  . - id - big - k - dose - t, I(x^power) + raise(`a b`), cut(x, c(0, limits$c[i], Inf)) + c,
  vapply(x, function(v) v^power, 0) + `a b`, as.numeric(`my group`) + I(`my group` == "c d")
)

# Each gives the least squares fit of `formula`, or something that predicts as it does.
interfaces <- alist(
  lk_lm(formula, data, weights = `w 1`),
  lk_lm(formula, tibble::as_tibble(data), weights = `w 1`),
  lk_lm(formula, data, weights = `w 1`, model = FALSE),
  lk_biglm(formula, split(data, rep(1:3, each = 40)), weights = `w 1`),
  lk_biglm(formula, 1:3, function(j) data[1:40 + 40 * (j - 1), ], weights = "w 1"),
  lk_gls(formula, data, covariance = 1 / `w 1`),
  lk_ridge(formula, data, lambda = 0, weights = `w 1`),
  lk_step(lk_lm(formula, data, weights = `w 1`), k = 0, trace = 0),
  lk_step(lk_biglm(formula, list(data), weights = `w 1`), k = 0, trace = 0),
  lk_glmnet(lk_lm(formula, data, weights = `w 1`), lambda = 0),
  lk_glmnet(formula, data, weights = `w 1`, lambda = 0)
)

expect_one_model <- function(interfaces) {
  data <- awkward_data()
  plain <- replace(data, "big", list(as.double(data$big)))
  for (side in awkward_sides) {
    env <- list2env(list(data = data, power = 2, i = 1, limits = data.frame(c = 1:2)))
    env$raise <- evalq(function(v) v^power, env)
    env$formula <- as.formula(call("~", quote(`y (eur)`), side), env)
    expected <- fitted(eval(bquote(lm(formula, .(plain), weights = `w 1`)), env))
    results <- lapply(interfaces, eval, env)
    for (name in c("data", "power", "i", "limits", "raise")) env[[name]] <- 3
    rows <- c("9", "2", "31")
    for (k in seq_along(results)) {
      predicted <- predict(results[[k]], droplevels(data[rows, ]))
      label <- paste(deparse1(side), "in", deparse1(interfaces[[k]]))
      testthat::expect_equal(c(unname(predicted)), unname(expected[rows]), label = label)
    }
  }
}

test_that("awkward formulas, names and types give lm's model through every interface", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("tibble")
  expect_one_model(interfaces)
})

test_that("and through pieces under every plan", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("future")
  withr::local_options(OutDec = ",", scipen = 5)
  old <- future::plan()
  withr::defer(future::plan(old))
  for (plan in c("multisession", if (future::supportsMulticore()) "multicore")) {
    future::plan(plan, workers = 2)
    expect_one_model(interfaces[5])
  }
})

test_that("a name that needs backticks works in every function, on every kind of fit", {
  skip_if_not_installed("bit64")
  withr::local_pdf(NULL)
  data <- awkward_data()
  formula <- `y (eur)` ~ `a b` + `my group` + log(`hinta {e}`)
  plain <- setNames(data, make.names(names(data)))
  plain_formula <- y..eur. ~ a.b + my.group + log(hinta..e.)
  numbers <- function(x) unname(rapply(list(unclass(x)), c, c("numeric", "matrix"), how = "unlist"))
  fitters <- list(lk_lm, lm, function(f, d) lk_biglm(f, split(d, 1:2)))
  uses <- alist(
    lk_vif(fit)[], drop1(fit), anova(fit), coef(lk_step(fit, trace = 0)), coef(lk_ridge(fit)),
    coef(lk_best(lk_regsubsets(fit, by = "term"))), coef(lk_regsubsets(fit), 2)
  )
  for (fitter in fitters) {
    for (use in uses) {
      result <- function(f, d) numbers(eval(use, list(fit = fitter(f, d))))
      expect_equal(result(formula, data), result(plain_formula, plain), label = deparse1(use))
    }
    expect_output(print(lk_explain(fitter(formula, data), "t_test", "a b")), "a b")
  }
  fit <- lk_lm(`y (eur)` ~ `a b`, data)
  expect_identical(rownames(add1(fit, ~ . + `my group`)), c("<none>", "`my group`"))
  expect_silent(lk_plot(fit, "fit"))
  expect_identical(lk_diagnose(fit, data.frame(`a b` = 9, check.names = FALSE))$outside, "a b")
})

test_that("a term keeps its meaning, or predicting names it", {
  withr::local_seed(1)
  data <- data.frame(x = 1:200 + 0, g = sample(c(rep(c("a", "b"), 99), "c", "d")), y = rnorm(200))
  data$x[c(50, 77, 130)] <- NA
  fill <- function(x) replace(x, is.na(x), median(x, na.rm = TRUE))
  lump <- function(g) ifelse(table(g)[g] > 1, g, "other")
  recode <- function(x) replace(x, x %in% 101, mean(x, na.rm = TRUE))
  signs <- c(1, -1)
  terms <- c("fill(x)", "lump(g)", "recode(x)", "I(x * signs)", "ifelse(y > 0, factor(g), 0)")
  for (term in terms) {
    fit <- lk_lm(reformulate(term, "y"), data)
    expect_error(predict(fit, data[49:52, ]), "depends on all the rows", label = term)
    expect_equal(predict(fit, data)[names(fitted(fit))], fitted(fit))
  }
  c <- 3
  fit <- lk_lm(mpg ~ cut(wt, c(-Inf, c, Inf)), mtcars)
  expect_equal(predict(fit, transform(mtcars[1, ], c = 1))[[1]], 25.65)
  expect_equal(predict(lk_as_lm(fit), mtcars[1, ])[[1]], 25.65)

  withr::local_options(my_power = 2)
  raise <- function(x) x^getOption("my_power")
  fit <- lk_lm(mpg ~ raise(wt), mtcars)
  withr::local_options(my_power = 3)
  expect_error(predict(fit, mtcars), "`raise(wt)` no longer", fixed = TRUE)

  fit <- lk_lm(len ~ factor(dose), ToothGrowth)
  withr::local_options(OutDec = ",")
  expect_equal(predict(fit, ToothGrowth), fitted(fit))
})

test_that("the facts of a model come from its frame, not from its call", {
  w <- NULL
  text <- function(fit) utils::capture.output(lk_explain(fit, "normal_equations"))
  expected <- text(lk_lm(mpg ~ wt, mtcars))
  expect_identical(text(lk_lm(mpg ~ wt, mtcars, weights = w, offset = w)), expected)
  expect_equal(coef(lk_biglm(mpg ~ wt, mtcars, weights = w)), coef(lm(mpg ~ wt, mtcars)))
  w <- "qsec"
  weighted <- function(by) coef(lm(mpg ~ wt, mtcars, weights = by))
  expect_equal(coef(lk_biglm(mpg ~ wt, mtcars, weights = w)), weighted(mtcars$qsec))
  expect_equal(coef(lk_biglm(mpg ~ wt, cbind(mtcars, w = 1:32), weights = w)), weighted(1:32))
  expect_error(lk_lm(mtcars$mpg ~ mtcars$wt, method = "nonsense"), "`method` must be")
})

test_that("64-bit integers mean the same before bit64 is loaded, and in matrices", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("callr")
  skip_if_not_installed("broom")
  plain <- data.frame(v = c(1.5, 2.25, 3.1, 4.9, 7) * 1e9, y = c(3.1, 4.4, 6.3, 9.7, 14.1))
  data <- transform(plain, v = bit64::as.integer64(v))
  path <- withr::local_tempfile()
  saveRDS(data, path)
  first <- callr::r(function(path) coef(lmkit::lk_lm(y ~ I(v / 1e9), readRDS(path))), list(path))
  expect_equal(first, coef(lm(y ~ I(v / 1e9), plain)))
  fit <- lk_lm(y ~ poly(v, 2), data)
  expect_equal(augment(fit, newdata = data)$.fitted, unname(fitted(lm(y ~ poly(v, 2), plain))))

  x <- cbind(1, plain$v)
  wide <- `dim<-`(bit64::as.integer64(x), dim(x))
  expect_equal(coef(lk_lm_fit(wide, data$y)), coef(lm.fit(x, data$y)))
  expect_equal(predict(lk_glmnet(wide, data$y), wide), predict(lk_glmnet(x, data$y), x))

  data$v <- bit64::as.integer64("1700000000000000000") + c(1L, 1L, 2L, 2L, 5L)
  steps <- c(0, 0, 1, 1, 4)
  expect_equal(fitted(lk_lm(y ~ I(v - min(v)), data)), fitted(lm(y ~ steps, plain)))
  expect_equal(fitted(lk_lm(y ~ factor(v), data)), fitted(lm(y ~ factor(steps), plain)))
})

test_that("a variable that the formula takes out asks nothing of new data", {
  data <- data.frame(mtcars[c("mpg", "wt")], id = paste0("c", 1:32), odd = c(Inf, 2:31, NA))
  fit <- lk_lm(mpg ~ . - id - odd, data[1:25, ])
  expected <- predict(lm(mpg ~ wt, data[1:25, ]), data[26:32, ])
  expect_equal(predict(fit, data[26:32, ]), expected)
  expect_equal(predict(fit, data[26:32, "wt", drop = FALSE]), expected)
})

test_that("a row without weight may hold infinite values", {
  withr::local_pdf(NULL)
  data <- withr::with_seed(1, data.frame(x = 0:19, z = rnorm(20), y = c(1, 0, rexp(18))))
  data$w <- as.numeric(data$x > 0 & data$y > 0)
  formula <- log(y) ~ log(x) + z
  fit <- lk_lm(formula, data, weights = w)
  expect_equal(fit[1:3], lm(formula, data, weights = w)[1:3])
  without <- lk_lm(formula, data[-(1:2), ], weights = w)
  uses <- alist(
    coef(summary(fit, vcov = "HC3")), cooks.distance(fit), dfbetas(fit), drop1(fit), AIC(fit),
    lk_diagnose(fit)$checks$statistic, coef(lk_step(fit, trace = 0)), coef(lk_ridge(fit)),
    coef(summary(lk_lad(fit))), deviance(lk_lad(fit)), lk_plot(fit)$rank
  )
  for (use in uses) expect_equal(eval(use), eval(use, list(fit = without)), label = deparse1(use))
  expect_equal(coef(lk_biglm(formula, split(data, 1:2), weights = w)), coef(without))
  expect_error(lk_lm(formula, data, weights = w + (x == 0)), "`log(x)` has infinite", fixed = TRUE)
})

test_that("a fit stands for its model and rows", {
  fit <- (function(d) lm(mpg ~ wt, d, subset = cyl > 4, offset = hp / 50))(mtcars)
  expect_equal(coef(lk_lm(fit)), coef(fit))
  formula <- mpg ~ wt + offset(hp / 50)
  expect_equal(coef(lk_lad(fit)), coef(lk_lad(formula, mtcars, cyl > 4)))
  expect_equal(coef(lk_gls(fit, covariance = wt)), coef(lk_gls(formula, mtcars, wt, cyl > 4)))
  expect_equal(predict(lk_ridge(fit, lambda = 0), mtcars), predict(fit, mtcars))
  expect_identical(update(lk_lad(fit), . ~ . + qsec)$rank, 3L)
})

test_that("a message is worded only when it is read", {
  worded <- 0
  count <- function() worded <<- worded + 1
  suppressMessages(tell_user("{count()}"))
  suppressWarnings(warn_user("{count()}"))
  expect_identical(worded, 0)
  expect_identical(rlang::catch_cnd(tell_user("{count()}"))$message, "1\n")
})

test_that("unusual scripts that are valid for lm give its results", {
  name <- "wt"
  x <- as.matrix(mtcars[2:4])
  days <- data.frame(y = mtcars$mpg, day = as.Date("2024-01-01") + 1:32)
  days$time <- as.POSIXct(format(days$day), "UTC")
  scripts <- alist(
    coef(fit(mpg ~ wt, mtcars, subset = c(TRUE, FALSE, FALSE))),
    anova(fit(mpg ~ wt, mtcars), fit(mpg ~ wt + hp, mtcars[32:1, ])),
    predict(fit(mpg ~ factor(cyl), mtcars), data.frame(cyl = factor(6))),
    predict(fit(mpg ~ get(name) + I(hp * eval(as.name(name))), mtcars), mtcars[1:2, ]),
    predict(fit(mpg ~ wt + x[, 1], mtcars), transform(mtcars, wt = 3)),
    predict(fit(y ~ as.Date(time), days), data.frame(time = as.Date("2024-01-05"))),
    predict(fit(y ~ as.numeric(day), days), data.frame(day = 19730)),
    add1(fit(mpg ~ jitter(wt, 1e-9), mtcars), ~ . + hp, test = "F")$`F value`
  )
  for (script in scripts) {
    expected <- eval(script, list(fit = lm))
    expect_equal(expect_silent(eval(script, list(fit = lk_lm))), expected, label = deparse1(script))
  }
  expect_error(predict(lk_lm(mpg ~ rank(get(name)), mtcars), mtcars[1:2, ]), "all the rows")
  fit <- lk_lm(y ~ as.numeric(day), days)
  expect_equal(predict(fit, data.frame(day = days$time)), fitted(fit))
  expect_identical(lk_regsubsets(cbind(x, x^2, x[, 1]^3), mtcars$mpg, nvmax = 7 / 2)$nvmax, 4)
  sizes <- function(dfmax) lk_glmnet(x, mtcars$mpg, dfmax = dfmax)$df
  expect_identical(sizes(3 / 2), sizes(1))
})

test_that("names with letters that the session's encoding lacks work as in lm", {
  withr::local_locale(LC_CTYPE = "C")
  data <- setNames(mtcars[c("mpg", "wt")], c("y", "p\u00e4iv\u00e4"))
  for (fitter in c(lk_lm, lk_biglm)) {
    predicted <- suppressWarnings(predict(fitter(y ~ ., data), data))
    expect_equal(predicted, fitted(lm(mpg ~ wt, mtcars)))
  }
})

test_that("an offset whose data is gone is tried on the new rows", {
  adopted <- function(offset) {
    fit <- eval(bquote(lm(mpg ~ wt, gone, offset = .(offset))), list(gone = mtcars))
    environment(fit$terms) <- environment(attr(fit$model, "terms")) <- globalenv()
    lk_lm(fit)
  }
  fit <- adopted(quote(as.numeric(hp)))
  expect_equal(predict(fit, mtcars[1, ]), fitted(fit)[1])
  expect_error(predict(adopted(quote(hp - mean(hp))), mtcars[1, ]), "all the rows")
})
