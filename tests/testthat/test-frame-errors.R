test_that("bad data gets an error that names the variable and the way out", {
  short <- 1:3
  expect_condition_texts({
    lk_lm(mpg ~ wt, mtcars[0, ])
    lk_lm(mpg ~ wt + gap, transform(mtcars, gap = NA))
    lk_lm(mpg ~ wt + short, mtcars)
    lk_lm(mpg ~ wt, mtcars, weights = short)
    lk_lm(mpg ~ log(am), mtcars)
    lk_lm(mpg ~ wt, mtcars, weights = wt - 2)
    lk_lm(mpg ~ wt, mtcars, weights = 0 * wt)
    lk_lm(Sepal.Width ~ Species, iris[1:50, ])
    lk_lm(mpg ~ Wt, mtcars)
    lk_lm(mpg ~ time, mtcars)
    lk_lm(mpg ~ poly(am, 2), mtcars)
    lk_lm(mpg ~ wt, mtcars, wieghts = hp)
    lk_lm(Ozone ~ Wind, airquality, na.action = na.fail)
    lk_lm(Species ~ Sepal.Width, iris)
    lk_lm(~wt, mtcars)
    lk_lm(mpg ~ wt, as.matrix(mtcars))
    lk_lm(mpg ~ wt, df)
    lk_lm(mpg ~ wt, mtcars, model = NA)
  })
})

test_that("an infinite value in a row that is left out does no harm", {
  data <- transform(mtcars, wt = replace(wt, 3, Inf), hp = replace(hp, 3, NA))
  expect_same_fit(lk_lm(mpg ~ wt + hp, data), lm(mpg ~ wt + hp, data))
})

test_that("numbers read as text are refused, unless categories are plainly meant", {
  data <- transform(
    mtcars,
    comma = sub(".", ",", wt, fixed = TRUE), gap = replace(cyl, 5, "n/a"),
    digits = as.character(wt), code = as.character(cyl)
  )
  expect_condition_texts({
    lk_lm(mpg ~ comma, data)
    lk_lm(mpg ~ gap, data)
    lk_lm(mpg ~ digits, data)
    lk_lm(comma ~ hp, data)
  })
  expect_same_fit(lk_lm(mpg ~ factor(gap), data), lm(mpg ~ factor(gap), data))
  expect_same_fit(lk_lm(mpg ~ code, data), lm(mpg ~ code, data))
})

test_that("a design that is too large is refused by name", {
  data <- data.frame(y = sin(1:1e5), id = paste0("row", 1:1e5), a = gl(200, 500), b = gl(500, 200))
  expect_error(lk_lm(y ~ id, data), "`id` alone makes 99999")
  expect_error(lk_lm(y ~ a * b, data), "`a:b` alone")
  expect_length(coef(lk_lm(y ~ . - id - b, data)), 200)
})

test_that("the response is no predictor, and an ambiguous name is reported", {
  expect_warning(fit <- lk_lm(mpg ~ mpg + wt, mtcars), "dropped")
  expect_equal(coef(fit), coef(lm(mpg ~ wt, mtcars)))
  expect_error(lk_lm(mpg ~ mpg:wt, mtcars), "interaction")
  expect_warning(lk_lm(mpg ~ wt, cbind(mtcars, wt = 1:32)), "several columns named `wt`")
  expect_silent(lk_lm(mpg ~ wt, cbind(mtcars, mtcars)))
})

test_that("a factor with codes outside its levels is refused", {
  broken <- structure(rep(c(1L, 2L, 9L, 0L), 8), levels = c("a", "b"), class = "factor")
  expect_error(lk_lm(mtcars$mpg ~ broken), "none of its levels")
})

test_that("64-bit integers are numbers", {
  skip_if_not_installed("bit64")
  data <- transform(mtcars, hp = replace(hp, 2, NA))
  wide <- data
  wide$hp <- bit64::as.integer64(data$hp)
  expect_equal(predict(lk_lm(mpg ~ hp, wide), wide), predict(lm(mpg ~ hp, data), data))
  x <- cbind(1, mtcars$wt)
  expect_equal(coef(lk_lm_fit(x, bit64::as.integer64(mtcars$hp))), coef(lm.fit(x, mtcars$hp)))
})

test_that("numbers with a unit, and dates, are not taken for categories", {
  data <- transform(mtcars, kg = paste(wt, "kg"), day = format(as.Date("2025-01-01") + 1:32))
  expect_error(lk_lm(mpg ~ kg, data), "looks like numbers")
  expect_error(lk_lm(mpg ~ day, data), "as.Date")
  expect_silent(lk_lm(mpg ~ size, transform(data, size = paste(cyl, "cylinders"))))
})

test_that("codes that SPSS declares missing are missing", {
  skip_if_not_installed("haven")
  coded <- clean <- mtcars
  clean$wt[3] <- clean$mpg[5] <- clean$am[8] <- NA
  coded$wt <- haven::labelled_spss(replace(mtcars$wt, 3, 99), na_values = 99)
  coded$mpg <- haven::labelled_spss(replace(mtcars$mpg, 5, -9), na_range = c(-Inf, -1))
  coded$am <- haven::labelled_spss(replace(mtcars$am, 8, 9), c(manual = 1), na_values = 9)
  reference <- lm(mpg ~ wt + am, clean)
  expect_equal(coef(lm(mpg ~ wt + am, coded)), coef(reference))
  expect_equal(predict(lk_lm(mpg ~ wt + am, coded), coded), predict(reference, clean))
  expect_equal(coef(lk_biglm(mpg ~ wt + am, split(coded, 1:2))), coef(reference))
  expected <- kruskal.test(mpg ~ am, clean)$p.value
  expect_equal(lk_kruskal_test(mpg ~ am, coded)$p.value, expected)
  expect_equal(lk_kruskal_test(coded$mpg, coded$am)$p.value, expected)
  expect_equal(lk_kruskal_test(mpg ~ am, coded, subset = hp > 0)$p.value, expected)
  expect_equal(coef(lk_gls(qsec ~ hp, coded, wt)), coef(lm(qsec ~ hp, clean, weights = 1 / wt)))
  expect_error(lk_lm_fit(cbind(1, coded$hp), coded$mpg), "missing or infinite value in row 5")
})

test_that("labelled columns and 64-bit integers can be groups", {
  skip_if_not_installed("haven")
  skip_if_not_installed("bit64")
  expected <- unname(pairwise.t.test(mtcars$mpg, mtcars$gear)$p.value)
  groupings <- list(
    haven::labelled(mtcars$gear, c(three = 3)), bit64::as.integer64(mtcars$gear - 5),
    haven::labelled(letters[mtcars$gear], c(three = "c"))
  )
  for (g in groupings) expect_equal(unname(lk_pairwise_t_test(mtcars$mpg, g)$p.value), expected)
})

test_that("text in the wrong encoding is fitted, and named where it cannot be shown", {
  skip_if_not(l10n_info()[["UTF-8"]])
  data <- transform(mtcars, weather = ifelse(am == 1, "py\xf6rre", "halla"))
  fit <- lk_lm(mpg ~ weather, data)
  expect_equal(coef(fit), coef(lm(mpg ~ weather, data)))
  expect_error(lk_explain(fit), "py\u00f6rre.*wrong encoding")
  expect_error(lk_biglm(mpg ~ weather, split(data, 1:2)), "fileEncoding")
})

test_that("weights that come through dots get the way out", {
  expect_error(lapply(list(mpg ~ hp), lk_lm, data = mtcars, weights = wt), "in the call itself")
})

test_that("the matrix interfaces read 64-bit integers and SPSS columns by their meaning", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("haven")
  x <- mtcars[c("wt", "hp")]
  y <- mtcars$carb
  wide_x <- transform(x, hp = bit64::as.integer64(hp))
  wide_y <- bit64::as.integer64(y)
  path <- lk_glmnet(x, y)
  expect_equal(coef(lk_glmnet(wide_x, wide_y, weights = wide_y^0)), coef(path))
  expect_equal(predict(path, wide_x), predict(path, x))
  expect_equal(coef(lk_regsubsets(wide_x, wide_y), 2), coef(lk_regsubsets(x, y), 2))
  fitted <- function(offset) lk_lm_fit(as.matrix(x), mtcars$mpg, offset)$fitted.values
  expect_equal(fitted(wide_y), fitted(y))
  coded <- haven::labelled_spss(y, na_values = 8)
  expect_error(lk_glmnet(x, coded), "missing or infinite value in row 31")
  expect_error(lk_glmnet(cbind(x, coded), mtcars$mpg), "row 31 of column `coded`")
  expect_error(lk_regsubsets(x, coded), "row 31")
})
