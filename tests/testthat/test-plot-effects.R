# The line and the band of each group in one panel of "effects".
drawn_effect <- function(fit, name, ...) {
  plot <- function() lk_plot(fit, "effects", terms = name, ...)
  lines <- Filter(function(call) call[[2L]] == "l", drawn(plot(), "C_plotXY"))
  bands <- drawn(plot(), "C_polygon")
  list(
    x = lines[[1L]][[1L]]$x, fit = unlist(lapply(lines, function(line) line[[1L]]$y)),
    lower = unlist(lapply(bands, function(band) band[[2L]][1:200]))
  )
}

factor_cars <- function() transform(mtcars, cyl = factor(cyl), am = factor(am))

test_that("effects are those of the effects package", {
  skip_if_not_installed("effects")
  formulas <- c(
    mpg ~ wt + log(hp) + cyl, mpg ~ poly(wt, 2) + cyl * am + qsec, log(mpg) ~ wt + hp * cyl,
    mpg ~ 0 + cyl + wt + I(wt^2)
  )
  for (formula in formulas) {
    fit <- do.call(lm, list(formula, factor_cars(), weights = quote(gear)))
    ours <- drawn_effect(fit, "wt", level = 0.9)
    theirs <- effects::Effect("wt", fit, xlevels = list(wt = ours$x), se = list(level = 0.9))
    expect_equal(ours$fit, c(theirs$fit))
    expect_equal(ours$lower, c(theirs$lower))
  }
  fit <- do.call(lm, list(mpg ~ wt * cyl + wt:am + am + hp * qsec, factor_cars()))
  ours <- drawn_effect(fit, "wt")
  theirs <- effects::Effect(c("wt", "cyl", "am"), fit, xlevels = list(wt = ours$x))
  expect_equal(ours[c("fit", "lower")], lapply(theirs[c("fit", "lower")], c))
  ours <- drawn_effect(fit, "hp")
  at <- list(hp = ours$x, qsec = quantile(mtcars$qsec, c(0.1, 0.5, 0.9), type = 1))
  expect_equal(ours$fit, c(effects::Effect(c("hp", "qsec"), fit, xlevels = at)$fit))
  fit <- do.call(lm, list(mpg ~ cyl + wt + am, factor_cars()))
  boxes <- drawn(lk_plot(fit, "effects", terms = "cyl"), "C_rect")[[1]]
  expect_equal(boxes[[4]], c(effects::Effect("cyl", fit)$upper))
})

test_that("in an additive model an effect is the mean prediction, however a factor is coded", {
  d <- transform(remedy_data(), text = letters[g], flag = b > 0, n = as.integer(g), o = ordered(g))
  fits <- list(
    lk_lm(y ~ log(a) + text + flag + b, d), lk_lm(y ~ a + factor(n) + offset(log(w)), d),
    lk_lm(y ~ a + o + cbind(b, c), d, offset = log(w)), lk_lad(y ~ a + g, d),
    lk_gls(y ~ a + g + b, d, "ar1"), lm(y ~ a + g, d, contrasts = list(g = "contr.sum")),
    lk_lm(y ~ a + cut(b, c(-9, 0, 9)) + offset(a), d)
  )
  for (fit in fits) {
    ours <- drawn_effect(fit, "a")
    expect_equal(ours$fit[[50]], mean(predict(fit, transform(d, a = ours$x[[50]]))))
  }
})

test_that("a variable that cannot be computed anew is a predictor itself", {
  d <- transform(mtcars, logged = log(hp), place = rank(wt))
  plain <- lm(mpg ~ logged + place, d)
  fit <- lk_lm(d$mpg ~ log(d$hp) + rank(wt), d)
  expect_equal(drawn_effect(fit, "log(d$hp)"), drawn_effect(plain, "logged"))
  expect_equal(drawn_effect(fit, "rank(wt)"), drawn_effect(plain, "place"))
  expect_error(lk_plot(lk_lm(d$mpg ~ log(d$hp) + sqrt(d$hp)), "effects"), "cannot be found")
})

test_that("rows of weight 0 have no part in an effect", {
  d <- transform(remedy_data(), a = replace(a, 1:9, 0))
  d$w <- as.numeric(d$a > 0 & d$g != 2)
  fit <- suppressMessages(lk_lm(y ~ b + log(a) + g + offset(c), d, weights = w))
  without <- lk_lm(y ~ b + log(a) + g + offset(c), d[d$w > 0, ])
  for (name in c("a", "b")) expect_equal(drawn_effect(fit, name), drawn_effect(without, name))
  withr::local_pdf(NULL)
  expect_silent(lk_plot(fit, option_plots$terms))
  expect_silent(lk_plot(lk_lm(y ~ log(a), d, weights = as.numeric(a > 0)), "fit"))
})

test_that("what cannot be estimated is not drawn", {
  fit <- suppressMessages(lk_lm(mpg ~ wt + hp + twice, transform(mtcars, twice = 2 * wt)))
  expect_true(all(is.na(drawn_effect(fit, "wt")$fit)))
  expect_equal(drawn_effect(fit, "hp"), drawn_effect(lk_lm(mpg ~ wt + hp, mtcars), "hp"))
})

test_that("the fit has a prediction band, and each group its own line over its own range", {
  lines_of <- function(...) {
    lapply(Filter(function(call) call[[2L]] == "l", drawn(lk_plot(...), "C_plotXY")), `[[`, 1L)
  }
  fit <- lm(dist ~ speed, cars)
  lines <- lines_of(fit, "fit")
  expected <- predict(fit, data.frame(speed = lines[[1]]$x), interval = "prediction")
  expect_equal(vapply(lines, `[[`, numeric(200), "y"), unname(expected))
  expect_length(lines_of(fit, "fit", interval = "confidence"), 1L)
  fit <- lm(mpg ~ factor(cyl) * wt, mtcars)
  six <- lines_of(fit, "fit")[[2]]
  expect_equal(range(six$x), range(mtcars$wt[mtcars$cyl == 6]))
  expect_equal(six$y, unname(predict(fit, data.frame(cyl = 6, wt = six$x))))
})

test_that("added variables, partial residuals and residuals are car's", {
  skip_if_not_installed("car")
  withr::local_pdf(NULL)
  fit <- do.call(lm, list(mpg ~ wt + log(hp) + cyl, factor_cars(), weights = quote(gear)))
  for (name in c("wt", "log(hp)", "cyl8")) {
    points <- drawn_points(lk_plot(fit, "added", terms = name))
    expect_equal(cbind(points$x, points$y), unname(car::avPlot(fit, name)))
  }
  for (name in c("wt", "log(hp)")) {
    theirs <- Filter(function(call) call[[2L]] == "p", drawn(car::crPlot(fit, name), "C_plotXY"))
    expect_equal(
      drawn_points(lk_plot(fit, "partial", terms = name))[1:2], theirs[[1]][[1]][1:2],
      ignore_attr = TRUE
    )
  }
  expect_equal(
    drawn_points(lk_plot(fit, "predictors", terms = "wt"))[1:2],
    drawn_points(car::residualPlot(fit, "wt"))[1:2], ignore_attr = TRUE
  )
})

test_that("a predictor's terms share a panel of partial residuals, but for interactions", {
  fit <- lm(mpg ~ wt + I(wt^2) + hp * am, factor_cars())
  expect_message(points <- drawn_points(lk_plot(fit, "partial")), "`hp` and `am`")
  expect_equal(points$y, unname(rowSums(predict(fit, type = "terms")[, 1:2]) + residuals(fit)))
  expect_error(lk_plot(fit, "partial", terms = "hp"), "interaction")
})

test_that("standardised coefficients are those of scaled data", {
  fit <- lm(mpg ~ wt + hp, mtcars)
  scaled <- lm(mpg ~ wt + hp, data.frame(scale(mtcars)))
  limits <- drawn(lk_plot(fit, "coefficients", standardize = TRUE), "C_segments")[[1]]
  expect_equal(cbind(limits[[1]], limits[[3]]), confint(scaled)[-1, ], ignore_attr = TRUE)
  expect_equal(
    drawn_points(lk_plot(lk_lad(mpg ~ wt, mtcars), "coefficients", standardize = TRUE))$x,
    coef(lk_lad(scale(mpg) ~ scale(wt), mtcars))[[2]]
  )
})

test_that("every kind of predictor gets its panels", {
  withr::local_pdf(NULL)
  d <- transform(remedy_data(),
    day = as.Date("2024-01-01") + 1:60, text = letters[g], flag = b > 0, a = replace(a, 2, NA),
    w = replace(w, 5, 0), many = gl(12, 5), z = scale(c)
  )
  d$`a b` <- d$c
  fits <- list(
    lk_lm(y ~ day + text + flag + `a b`, d),
    lm(y ~ a + g + z, d, weights = w, na.action = na.exclude),
    lm(d$y ~ d$b + d$g), lk_lm(y ~ splines::ns(a, 3) + cut(b, c(-9, 0, 9)) + factor(round(w)), d),
    lk_lm(y ~ a, d, model = FALSE), lk_lm(mpg ~ ., mtcars)
  )
  for (fit in fits) expect_silent(lk_plot(fit, option_plots$terms))
  for (formula in c(y ~ a * many, y ~ g * flag, y ~ day * text, y ~ a * g + flag)) {
    expect_silent(lk_plot(lk_lm(formula, d), c("fit", "effects"), interval = "prediction"))
  }
  x <- as.matrix(d[c("b", "c")])
  expect_length(drawn(lk_plot(lm(d$y ~ x), c("added", "partial", "predictors")), "C_plot_new"), 5L)
  expect_error(lk_plot(lm(d$y ~ x), "effects"), "matrix")
})

test_that("labels cover neither points nor each other", {
  withr::local_seed(1)
  for (k in 1:20) {
    points <- matrix(rnorm(120, 2, 0.3), 60)
    points <- points[order(-rowSums((points - 2)^2)), ]
    places <- stats::na.omit(place_labels(points, rep(0.5, 8), 0.1, c(4, 4))[, 1:2])
    gaps <- function(others, j) abs(outer(places[, j], others[, j], "-"))
    expect_false(any(1:3 %in% attr(places, "na.action")))
    expect_false(any(gaps(points, 1) < 0.25 & gaps(points, 2) < 0.05))
    expect_identical(sum(gaps(places, 1) < 0.5 & gaps(places, 2) < 0.1), nrow(places))
  }
})

test_that("options are checked, but what another package forwards is passed over", {
  withr::local_pdf(NULL)
  fit <- lk_lm(mpg ~ wt + hp, mtcars)
  expect_error(lk_plot(fit, "effects", terms = "qsec"), "no panel")
  expect_error(lk_plot(fit, "effects", terms = wt), "in quotes")
  expect_error(lk_plot(fit, terms = "wt"), "only for")
  expect_error(lk_plot(fit, "coefficients", standardise = TRUE), "Did you mean `standardize`")
  expect_error(lk_plot(lk_lad(fit), "effects", interval = "prediction"), "least squares")
  expect_error(lk_plot(lk_lm(mpg ~ 1, mtcars), "effects"), "no predictors")
  expect_error(lk_plot(lk_lm(mpg ~ wt + offset(hp), mtcars), "fit"), "offset")
  forward <- function(x) plot(x, ask = FALSE, main = "Theirs")
  environment(forward) <- asNamespace("stats")
  titles <- drawn(forward(lk_lad(fit)), "C_title")
  expect_identical(titles[[1]][[1]], "Theirs")
  expect_error(plot(lk_lad(fit), ask = FALSE), "no argument")
})

test_that("the effects of a GLM are those of the effects package, on the response's scale", {
  skip_if_not_installed("effects")
  d <- simulated_glm_data()
  models <- list(
    list(yes ~ x * g + z, binomial()), list(cbind(hits, w - hits) ~ x + g, binomial("probit")),
    list(count ~ x + z + g, poisson(), offset = quote(log(w))), list(count ~ x + g, quasipoisson()),
    list(I(count + 1) ~ x + z, Gamma())
  )
  for (model in models) {
    fit <- do.call(glm, c(model, list(data = d, control = list(epsilon = 1e-13))))
    ours <- drawn_effect(fit, "x")
    focal <- c("x", if ("x:g" %in% labels(terms(fit))) "g")
    theirs <- effects::Effect(focal, fit, xlevels = list(x = ours$x))
    expect_equal(ours$fit, c(fit$family$linkinv(theirs$fit)), tolerance = 1e-6)
    expect_equal(ours$lower, c(fit$family$linkinv(theirs$lower)), tolerance = 1e-6)
  }
})

test_that("the points of a GLM are its own", {
  d <- simulated_glm_data()
  fit <- glm(cbind(hits, w - hits) ~ x + g, binomial, d, epsilon = 1e-13)
  points <- function(...) unname(drawn_points(lk_plot(fit, ...))[1:2])
  expect_equal(points("fit"), list(d$x, d$hits / d$w))
  expect_equal(points("residuals"), list(predict(fit), resid(fit, "pearson")), ignore_attr = TRUE)
  expect_equal(
    points("influence"), list(hatvalues(fit), rstandard(fit, type = "pearson")),
    ignore_attr = TRUE, tolerance = 1e-6
  )
  expect_equal(points("partial", terms = "x")[[2]], unname(resid(fit, "partial")[, "x"]))
  added <- points("added", terms = "x")
  expect_equal(added[[1]], unname(resid(lm(x ~ g, d, weights = fit$weights))), tolerance = 1e-6)
  fit <- lk_glm(yes ~ x + z, binomial, d)
  expect_equal(
    points("coefficients", standardize = TRUE)[[1]],
    unname(coef(glm(yes ~ scale(x) + scale(z), binomial, d))[-1])
  )
  withr::local_pdf(NULL)
  expect_length(drawn(lk_plot(fit), "C_plot_new"), 3L)
  expect_silent(lk_plot(suppressWarnings(lk_glm(y ~ g, binomial, separated)), c("coef", "effects")))
  expect_silent(lk_plot(fit, c("plane", "predictors")))
  expect_error(lk_plot(fit, "effects", interval = "prediction"), "least squares")
})

test_that("a trimmed fit shows the rows that it set aside, on its own scale", {
  fit <- lk_lts(stack.loss ~ ., stackloss)
  expect_equal(drawn_points(lk_plot(fit, "qq"))$y, unname(sort(fit$resid)))
})
