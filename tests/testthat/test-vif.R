test_that("values and shape are car's", {
  skip_if_not_installed("car")
  formulas <- c(y ~ a + b + c, y ~ a + g + c, y ~ poly(a, 3) + g * b)
  for (seed in 1:3) {
    d <- remedy_data(seed = seed)
    for (formula in formulas) {
      environment(formula) <- environment()
      reference <- lm(formula, d, weights = w)
      expected <- suppressMessages(car::vif(reference))
      expect_equal(plain_vif(lk_vif(reference)), expected)
      for_each_kernel(expect_equal(plain_vif(lk_vif(lk_lm(formula, d, weights = w))), expected))
    }
  }
  fit <- lm(y ~ a * g + b + c, d)
  expect_equal(
    plain_vif(lk_vif(fit, type = "predictor")),
    suppressMessages(car::vif(fit, type = "predictor"))
  )
})

test_that("the course's example has its printed values", {
  vif <- lk_vif(lk_lm(profit ~ advertisement + price, sale))
  expect_equal(vif[1:2], c(advertisement = 2.312753, price = 2.312753), tolerance = 1e-6)
})

test_that("a factor in place of the intercept changes nothing", {
  d <- transform(mtcars, c = factor(cyl))
  vif <- lk_vif(lk_lm(mpg ~ 0 + wt + hp + c, d))
  expect_equal(unname(vif[, "GVIF"]), c(2.580877, 3.496014, 5.105811), tolerance = 1e-6)
  expect_equal(vif[, ], lk_vif(lm(mpg ~ wt + hp + c, d))[, ])
  skip_if_not_installed("car")
  expect_match(attr(lk_compare(vif), "reasons"), "stands in")
  expect_gte(min(lk_compare(lk_vif(lm(mpg ~ wt + hp + c, d)))$digits), 10)
})

test_that("without any intercept the values are uncentred, and say so", {
  vif <- lk_vif(lm(mpg ~ 0 + wt + hp, mtcars))
  expect_equal(vif[["wt"]], 1 / (1 - summary(lm(wt ~ 0 + hp, mtcars))$r.squared))
  expect_output(print(vif), "no intercept")
})

test_that("aliased terms get Inf, and a single term 1", {
  d <- transform(mtcars, s = wt + qsec, k = 3)
  expect_equal(
    plain_vif(lk_vif(lm(mpg ~ hp + wt + qsec + s + k, d))),
    c(hp = 4.921956, wt = Inf, qsec = Inf, s = Inf, k = Inf),
    tolerance = 1e-6
  )
  expect_identical(plain_vif(lk_vif(lm(mpg ~ wt, d))), c(wt = 1))
  expect_identical(plain_vif(lk_vif(lm(mpg ~ k, d))), c(k = Inf))
})

test_that("units and offsets do not matter", {
  d <- transform(mtcars, wt = wt * 1e200, hp = hp + 1e12)
  expect_equal(lk_vif(lk_lm(mpg ~ wt + hp, d))[], lk_vif(lk_lm(mpg ~ wt + hp, mtcars))[])
})

test_that("printing gives the bands, which arithmetic drops", {
  vif <- lk_vif(lk_lm(mpg ~ wt + disp + qsec + cyl + hp, mtcars))
  expect_output(print(vif), "Severe (10 and over): disp", fixed = TRUE)
  expect_identical(sqrt(vif), sqrt(plain_vif(vif)))
  expect_identical(1 / vif, 1 / plain_vif(vif))
  expect_identical(vif_bands(c(4.9, 5, 9.9, 10)), c("mild", "moderate", "moderate", "severe"))
})

test_that("a fit from pieces needs no rows", {
  d <- remedy_data()
  pieces <- split(d, rep(1:3, each = 20))
  for (formula in c(y ~ a + g + c, y ~ 0 + a + g + c)) {
    expect_equal(lk_vif(lk_biglm(formula, pieces))[, ], lk_vif(lm(formula, d))[, ])
  }
  expect_error(lk_diagnose(lk_biglm(y ~ a, pieces)), class = "lmkit_no_rows")
})

test_that("bad input is refused", {
  expect_error(lk_vif(mtcars), "least squares fit")
  expect_error(lk_vif(MASS::rlm(mpg ~ wt + hp, mtcars)), "least squares fit")
  expect_error(lk_vif(lm(mpg ~ 1, mtcars)), "no predictors")
  expect_error(lk_vif(lm(mpg ~ wt, mtcars), type = "x"), "type")
})

test_that("the values draw as a bar plot", {
  withr::local_pdf(NULL)
  expect_length(barplot(lk_vif(lk_lm(mpg ~ wt + hp, mtcars))), 2)
})
