test_that("slips that lm fits in silence are named", {
  x <- ts(c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3))
  y <- ts(c(0, 2 * x[-10]) + c(0.1, -0.1))
  earlier <- stats::lag(x, -1)
  expect_condition_texts({
    lk_lm(y ~ stats::lag(x, -1))
    lk_lad(profit ~ log(lag(price)), sale)
    lk_lm(y ~ earlier)
    lk_lm(profit ~ advertisement, price, data = sale)
    lk_regsubsets(mpg ~ wt + hp, cyl, data = mtcars)
    lk_lm(mpg ~ wt, mtcars, qsec)
    lk_lm(mpg ~ wt, mtcars, subset = am)
    suppressWarnings(lk_lm(log(profit) ~ price, sale))
    lk_lm(mpg ~ cut(hp, c(60, 100, 200)), mtcars)
    suppressWarnings(lk_biglm(log(profit) ~ price, split(sale, 1:2)))
  })
  expect_error(lk_biglm(profit ~ stats::lag(price), sale), "lags nothing")
  expect_error(lk_lm(data = mtcars, mpg ~ wt, gear + carb), "mpg ~ wt + gear + carb", fixed = TRUE)
  expect_error(lk_lm(mpg ~ wt, mtcars, gear), "no row numbers")
})

test_that("the same arguments are silent where they are meant", {
  x <- ts(c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3))
  y <- ts(sin(1:10))
  expect_silent(lk_lm(y ~ before, ts.intersect(y, before = stats::lag(x, -1))))
  expect_silent(lk_lm(diff(y) ~ I(x - stats::lag(x, -1))))
  expect_silent(lk_lm(y ~ stats::lag(x, 0) + time(y)))
  expect_silent(lk_lm(window(y, 2) ~ window(stats::lag(x, -1), end = 10)))
  expect_silent(lk_lm(mpg ~ c(NA, head(wt, -1)) + ifelse(hp > 300, NA, hp), mtcars))
  expect_silent(lk_lm(log(Ozone) ~ sqrt(Solar.R), airquality))
  cars <- transform(mtcars, heavy = wt > 3)
  expect_same_fit(lk_lm(mpg ~ wt, heavy, data = cars), lm(mpg ~ wt, heavy, data = cars))
  for (rows in list(c(3, 3, 1, 9, 9), -(1:4), seq(1, 32, 2.5), rownames(cars)[9:3])) {
    expect_same_fit(lk_lm(mpg ~ wt, cars, rows), lm(mpg ~ wt, cars, rows))
  }
})

test_that("codes are categories, and misread numbers are not, as text or as a factor", {
  withr::local_seed(1)
  categories <- list(
    c("0", "1", "2", "3+"), c("1", "2", "3a", "3b"), c("K", 1:12), c("18-24", "25-34", "35+"),
    c("00100", "00250", "33100"), c("1", "2", "3", "unknown"), c("1.0", "1.1", "2.0b"),
    c(18:64, "65+")
  )
  numbers <- list(
    c(50:99, "?"), c(50:99, ""), c(1:50 / 4, "#DIV/0!"), c(1:60 / 10, "<0.1"), paste0(1:30, ",5"),
    paste(1:240, "kg"), paste0(1:30, " 000")
  )
  for (as_column in c(identity, factor)) {
    data_of <- function(values) data.frame(y = rnorm(240), v = as_column(rep_len(values, 240)))
    for (data in lapply(categories, data_of)) {
      expect_same_fit(expect_silent(lk_lm(y ~ v, data)), lm(y ~ v, data))
      expect_silent(lk_biglm(y ~ v, split(data, 1:2)))
    }
    for (data in lapply(numbers, data_of)) {
      expect_error(lk_lm(y ~ v, data), "looks like numbers")
      expect_error(lk_biglm(y ~ v, split(data, 1:2)), "looks like numbers")
      expect_error(lk_glmnet(data["v"], data$y), "looks like numbers")
    }
  }
  expect_silent(lk_lm(accel ~ station, attenu))
  expect_silent(lk_lm(mpg ~ hp, transform(mtcars, hp = factor(hp))))
})

test_that("a file that was read wrongly is named as the cause", {
  read <- function(...) utils::read.csv(text = c(...))
  whole <- read("mpg;cyl;hp", "21;6;110", "23;4;93", "19;8;175")
  commas <- read("mpg;cyl;hp", "21,4;6;110", "22,8;4;93", "18,7;8;175")
  expect_condition_texts({
    lk_lm(mpg ~ cyl, whole)
    lk_lm(hp ~ ., commas)
    lk_lm(mpg ~ cyl, read("mpg\tcyl", "21\t6", "23\t4"))
    lk_lm(mpg ~ cyl, read("Cars,", ",", "mpg,cyl", "21,6"))
    lk_biglm(mpg ~ cyl, list(whole))
    predict(lk_lm(mpg ~ cyl, mtcars), whole)
  })
})
