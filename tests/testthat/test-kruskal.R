test_that("Example 9.1 prints as in base R through each interface", {
  d <- course_bars()
  expect_same_output(lk_kruskal_test(weight ~ factory, d), kruskal.test(weight ~ factory, d))
  expect_same_output(lk_kruskal_test(d$weight, d$factory), kruskal.test(d$weight, d$factory))
  expect_same_output(lk_kruskal_test(choco_big), kruskal.test(choco_big))
  expect_output(print(lk_kruskal_test(choco_big)), "46.192, df = 7, p-value = 8.02e-08")
})

test_that("random data with ties, missing and infinite values match kruskal.test()", {
  set.seed(1)
  for (n in c(12, 30, 200, 5000, 30000)) {
    for (x in list(rnorm(n), sample(4L, n, TRUE), rcauchy(n)^9, 1e9 + round(runif(n), 3))) {
      x[1:4] <- c(NA, Inf, -Inf, -0)
      g <- c(rep_len(c("b", "a", "c"), n - 1), NA)
      expect_equal(base_fields(lk_kruskal_test(x, g)), kruskal.test(x, g), tolerance = 1e-8)
      present <- x[!is.na(x)]
      expect_identical(cpp_midranks(list(as.double(present)), 0), rank(present))
    }
  }
})

test_that("the formula takes subset, na.action and other kinds of data", {
  expect_equal(
    base_fields(expect_silent(lk_kruskal_test(Ozone ~ factor(Month), airquality, Month > 5))),
    kruskal.test(Ozone ~ factor(Month), airquality, Month > 5)
  )
  expect_equal(
    base_fields(lk_kruskal_test(mpg ~ cyl, as.matrix(mtcars))), kruskal.test(mpg ~ cyl, mtcars)
  )
  expect_error(lk_kruskal_test(Ozone ~ Month, airquality, na.action = na.fail), "Ozone.*missing")
  expect_error(lk_kruskal_test(mpg ~ cyl + am, mtcars), "response ~ group")
  expect_error(lk_kruskal_test(cbind(mpg, wt) ~ cyl, mtcars), "one column")
})

test_that("ordered factors, dates and durations are ranked by their order", {
  x <- c(1, 3, 2, 3, 4, 4)
  g <- gl(2, 3)
  p <- kruskal.test(x, g)$p.value
  expect_equal(lk_kruskal_test(ordered(x, labels = c("z", "y", "b", "a")), g)$p.value, p)
  day <- as.Date("2020-01-01")
  expect_equal(lk_kruskal_test(day + x, day + as.integer(g))$p.value, p)
  durations <- list(as.difftime(x[1:3], units = "hours"), as.difftime(60 * x[4:6], units = "mins"))
  expect_equal(lk_kruskal_test(durations)$p.value, p)
  expect_error(lk_kruskal_test(list(ordered(1:2), ordered(2:3))), "different scales")
})

test_that("values that differ only by rounding are tied, and whole numbers never are", {
  for (x in list(rep(c(0.1 + 0.2, 0.3), each = 3), rep(2, 6))) {
    expect_message(test <- lk_kruskal_test(x, gl(2, 3)), class = "lmkit_all_tied")
    expect_identical(unname(c(test$statistic, test$p.value)), c(0, 1))
  }
  expect_identical(cpp_midranks(list(2^53 - 5:1), 0), as.double(1:5))
  expect_identical(cpp_midranks(list(c(.Machine$double.xmax, Inf, Inf)), 0), c(1, 2.5, 2.5))
})

test_that("an empty group is dropped with a message", {
  expect_message(test <- lk_kruskal_test(list(a = 1:3, b = NA, c = 4:6, NULL)), '"b" and "4"')
  expect_equal(test$p.value, kruskal.test(list(1:3, 4:6))$p.value)
  expect_silent(lk_kruskal_test(Sepal.Width ~ Species, iris[1:100, ]))
})

test_that("a measurement given as the groups gets a warning", {
  expect_warning(test <- lk_kruskal_test(mpg ~ wt, mtcars), "`wt` makes 29 groups of 32 values")
  expect_equal(base_fields(test), kruskal.test(mpg ~ wt, mtcars))
  expect_warning(lk_kruskal_test(mtcars$cyl, mtcars$mpg), class = "lmkit_many_groups")
  expect_warning(lk_pairwise_t_test(mpg ~ wt, mtcars), "`wt` makes 29 groups")
  expect_silent(lk_kruskal_test(mpg ~ factor(wt), mtcars))
  expect_silent(lk_kruskal_test(mpg ~ carb, mtcars))
  expect_silent(lk_kruskal_test(1:20, rep(1:10, 2)))
})

test_that("bad input is refused", {
  expect_error(lk_kruskal_test(c("5", "9", "10", "11"), gl(2, 2)), "is text")
  expect_error(lk_kruskal_test(Species ~ Sepal.Width, iris), "Species.*numeric")
  expect_error(lk_kruskal_test(1:6, 1:2), "Lengths differ")
  expect_error(lk_kruskal_test(1:6, rep(1, 6)), "at least 2 groups")
  expect_error(lk_kruskal_test(numeric(), numeric()), "at least 2 groups")
  expect_error(lk_kruskal_test(1:6), "`g` is missing")
  expect_error(lk_kruskal_test(mtcars, mpg ~ cyl), "must not be given")
  expect_error(lk_kruskal_test(choco_big, exact = TRUE), class = "lmkit_unknown_argument")
})

test_that("groups as text are those of factor(), whatever the encoding", {
  word <- "p\u00e4\u00e4"
  g <- c("b", word, NA, iconv(word, "UTF-8", "latin1"), "NA", "", "b")
  expect_identical(as_grouping(g, "g"), factor(g))
  expect_identical(as_grouping(c(2, NaN, 1, NA, 2), "g"), factor(c(2, NA, 1, NA, 2)))
})

test_that("a formula's slips are caught as in a model", {
  expect_error(lk_kruskal_test(mpg ~ cyl, gear, data = mtcars), "follows a comma")
  expect_message(
    suppressWarnings(lk_wilcox_test(log(mpg - 14) ~ am, mtcars)),
    "`log(mpg - 14)` is undefined in 3 of the 32 rows",
    fixed = TRUE
  )
  expect_silent(lk_kruskal_test(log(Ozone) ~ Month, airquality))
  expect_silent(lk_kruskal_test(mpg ~ cyl, am == 1, data = mtcars))
  x <- ts(c(3, 1, 4, 1, 5, 9))
  expect_error(lk_kruskal_test(stats::lag(x, -1) ~ gl(2, 3)), "lags nothing")
})
