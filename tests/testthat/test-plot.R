test_that("the checks share a page, and par() is left as it was", {
  fit <- lm(mpg ~ wt + hp, mtcars)
  expect_length(drawn(lk_plot(fit), "C_plot_new"), 4L)
  withr::local_pdf(NULL)
  par(mar = c(3, 3, 1, 1), cex = 0.8)
  plot(1:3)
  before <- par(no.readonly = TRUE)
  lk_plot(fit)
  expect_equal(par(no.readonly = TRUE), before)
  settings <- setdiff(names(before), coordinate_pars)
  for (which in c("vif", "coefficients", "plane")) lk_plot(fit, which)
  expect_equal(par(settings), before[settings])
})

test_that("the points are the fit's", {
  fit <- lm(mpg ~ wt + hp, mtcars, weights = gear)
  points <- drawn_points(lk_plot(fit, "residuals"))
  expect_equal(points[1:2], list(fitted(fit), weighted.residuals(fit)), ignore_attr = TRUE)
  expect_equal(drawn_points(lk_plot(fit, "qq"))$y, unname(sort(rstandard(fit))))
  expect_equal(drawn_points(lk_plot(fit, "influence"))$x, unname(hatvalues(fit)))
})

test_that("the band is the confidence interval, over the untransformed predictor", {
  fit <- lm(dist ~ poly(speed, 2), cars)
  band <- drawn(lk_plot(fit, "fit", level = 0.9), "C_polygon")[[1L]]
  expected <- predict(fit, data.frame(speed = band[[1L]][1:200]), interval = "conf", level = 0.9)
  expect_equal(band[[2L]][1:200], expected[, "lwr"], ignore_attr = TRUE)
})

test_that("many rows are thinned, and an outlier stays", {
  d <- remedy_data(5e4)
  d$y[[777]] <- 200
  fit <- lk_lm(y ~ a + b, d)
  points <- drawn_points(lk_plot(fit, "residuals"))
  expect_lt(length(points$y), 5000)
  expect_equal(max(points$y), residuals(fit)[[777]])
})

test_that("every kind of fit and predictor draws without a word", {
  withr::local_pdf(NULL)
  d <- transform(remedy_data(), day = as.Date("2024-01-01") + 1:60, a = replace(a, 2, NA))
  fits <- list(
    lk_lm(y ~ day, d), lm(y ~ g, d), lm(log(y) ~ log(a), d, na.action = na.exclude),
    lk_lad(y ~ a, d), lk_gls(y ~ a, d, "ar1"), lm(y4 ~ x4, anscombe), lm(I(2 * b) ~ b, d),
    lm(d$y ~ d$b)
  )
  for (fit in fits) {
    expect_silent(lk_plot(fit))
    expect_silent(lk_plot(fit, c("fit", "coef"), col = d$g, main = quote(beta), pch = 1))
  }
  expect_silent(lk_plot(lk_lad(y ~ a * b, d), "plane", theta = 10))
})

test_that("bad input is refused", {
  withr::local_pdf(NULL)
  fit <- lm(mpg ~ wt + factor(cyl), mtcars)
  expect_error(lk_plot(lm(mpg ~ wt + hp, mtcars), "fit"), "one predictor")
  expect_error(lk_plot(fit, "plane"), "numeric")
  expect_error(lk_plot(fit, 1), "must be .* or ")
  expect_error(lk_plot(fit, conf.level = 0.9), "level")
})

test_that("the Q-Q line goes through the quartiles, and so through the bulk of heavy tails", {
  y <- withr::with_seed(3, rt(100, 1))
  fit <- lm(y ~ 1)
  ours <- drawn(lk_plot(fit, "qq"), "C_abline")[[1L]]
  theirs <- drawn({
    qqnorm(rstandard(fit))
    qqline(rstandard(fit))
  }, "C_abline")[[1L]]
  expect_equal(ours[1:2], theirs[1:2], ignore_attr = TRUE)
})
