test_that("each statistic is that of its reference", {
  skip_if_not_installed("car")
  skip_if_not_installed("lmtest")
  as_test <- function(test) c(statistic = test$statistic[[1L]], p = test$p.value[[1L]])
  for (seed in 1:3) {
    d <- remedy_data(c(11, 40, 700)[[seed]], seed)
    reference <- lm(y ~ a + b + g, d)
    for_each_kernel(rows <- tested_rows(new_problem(model_of(reference))))
    curvature <- curvature_tests(rows)
    expect_equal(curvature[1:2, 1L], as_test(lmtest::resettest(reference)))
    expect_equal(curvature[["p", "b"]], anova(reference, lm(y ~ a + b + g + I(b^2), d))[2L, 6L])
    variance <- variance_tests(rows)
    overall <- lmtest::bptest(reference, ~ fitted(reference), data = d)
    expect_equal(variance[1:2, 1L], as_test(overall))
    expect_equal(variance[1:2, "g"], as_test(lmtest::bptest(reference, ~g, data = d)))
    checks <- as.data.frame(lk_diagnose(reference, time = TRUE))
    result <- function(k) c(statistic = checks$statistic[[k]], p = checks$p.value[[k]])
    expect_equal(result(3L), as_test(shapiro.test(rstandard(reference))), tolerance = 1e-6)
    outlier <- car::outlierTest(reference)
    expect_equal(result(4L), c(outlier$rstudent[1L], min(outlier$bonf.p, 1, na.rm = TRUE)),
      ignore_attr = TRUE
    )
    expect_equal(checks$statistic[[5L]], max(cooks.distance(reference)))
    expect_equal(result(6L), as_test(lmtest::bgtest(reference, type = "F")))
    expect_equal(checks$statistic[[7L]], max(car::vif(reference)[, 3L])^2)
    products <- add1(reference, ~ .^2, test = "F")$`Pr(>F)`
    expect_equal(checks$p.unadjusted[[8L]], min(products, na.rm = TRUE))
  }
})

test_that("Jarque-Bera has its closed form for two values", {
  expect_equal(jarque_bera(shape_moments(rep(0:1, 30)), 60)[["statistic"]], 60 * 4 / 24)
})

test_that("sound data are seldom flagged, and the course's faults are found", {
  withr::local_seed(1)
  share <- function(n, fault, check = NULL) {
    mean(replicate(100, {
      x <- runif(n, 0, 10)
      y <- x + fault(x, rnorm(n))
      found <- flagged_checks(lk_lm(y ~ x))
      if (is.null(check)) length(found) > 0L else check %in% found
    }))
  }
  expect_lte(share(20, function(x, e) e), 0.1)
  expect_lte(share(120, function(x, e) e), 0.1)
  expect_gte(share(120, function(x, e) replace(e, 7, 6), "outliers"), 0.9)
  expect_gte(share(120, function(x, e) e + (x - 5)^2 / 12.5, "curvature"), 0.9)
  expect_gte(share(120, function(x, e) e * (1 + x / 2), "variance"), 0.9)
})

test_that("findings name their rows and terms, and their calls run", {
  withr::local_pdf(NULL)
  d <- remedy_data(150)
  d$curve <- d$y + d$b^2
  d$fan <- d$y + d$a^2 * d$c[150:1] / 20
  d$spike <- replace(d$y, which.max(d$b), 90)
  d$drift <- d$y + 3 * sin(1:150 / 5)
  concerned <- function(formula) lk_diagnose(lm(formula, d))$concerned
  expect_identical(concerned(curve ~ a + b + g)$curvature, "b")
  expect_identical(concerned(fan ~ a + b + g)$variance, "a")
  expect_identical(concerned(spike ~ a + b + g)$outliers, as.character(which.max(d$b)))
  expect_identical(concerned(spike ~ a + b + g)$influence, as.character(which.max(d$b)))
  expect_true("serial" %in% flagged_checks(lm(drift ~ a + b + g, d), time = TRUE))
  for (response in c("curve", "fan", "spike", "drift")) {
    fit <- lm(reformulate(c("a", "b", "g"), response), d)
    checks <- as.data.frame(lk_diagnose(fit))
    for (call in na.omit(c(checks$remedy, checks$alternative))) {
      expect_false(is.null(eval(str2lang(call))))
    }
    expect_false(any(grepl("delet|remov|drop", checks$finding)))
  }
})

test_that("weights of 0, units and offsets in a predictor change nothing", {
  d <- transform(remedy_data(), w = replace(w, c(1, 9), 0), a = round(a))
  statistics <- function(data) lk_diagnose(lk_lm(y ~ a + b, data, weights = w))$checks$statistic
  expect_equal(statistics(d), statistics(d[d$w > 0, ]))
  expect_equal(statistics(d), statistics(transform(d, a = a + 1e10, b = b / 1e200, y = y / 1e200)))
})

test_that("checks that cannot be made are not flagged", {
  unmade <- function(fit) with(lk_diagnose(fit)$checks[c(1:5, 7), ], check[status == "untested"])
  expect_identical(unmade(lm(breaks ~ tension, warpbreaks)), "curvature")
  expect_identical(unmade(lm(mpg ~ am, mtcars)), "curvature")
  expect_identical(unmade(lm(mpg ~ 1, mtcars)), c("curvature", "variance", "collinearity"))
  expect_length(unmade(lm(I(2 * wt) ~ wt, mtcars)), 5L)
  expect_length(unmade(lm(mpg ~ wt, mtcars[1:3, ])), 5L)
})

test_that("the report speaks of leverage 1, collinearity and an uncentred R-squared", {
  fourth <- subset(lk_diagnose(lm(y4 ~ x4, anscombe))$checks, flagged)
  expect_identical(c(fourth$check, fourth$test, fourth$concerns), c("influence", "leverage", "8"))
  collinearity <- lk_diagnose(lm(Employed ~ ., longley))$checks[7L, ]
  expect_true(collinearity$flagged)
  expect_s3_class(eval(str2lang(collinearity$remedy)), "lk_ridge")
  expect_false("collinearity" %in% flagged_checks(lm(dist ~ speed + I(speed^2), cars)))
  expect_output(print(lk_diagnose(lm(breaks ~ 0 + tension, warpbreaks))), "uncentred")
})

test_that("new rows are marked by range and by leverage", {
  fit <- lm(profit ~ advertisement + price, sale)
  new <- data.frame(advertisement = c(6, 9, 11, NA), price = c(3, 4.7, 1, 2))
  marks <- lk_diagnose(fit, new)
  expect_identical(marks$flagged, c(FALSE, TRUE, TRUE, NA))
  expect_identical(marks$outside, c("", "", "advertisement", ""))
  expect_equal(marks$leverage, unname(predict(fit, new, se.fit = TRUE)$se.fit / sigma(fit))^2)
  expect_output(print(marks), "2 of the 4")
  expect_false(any(lk_diagnose(fit, sale)$flagged))
  expect_error(lk_diagnose(fit, new[1]), "price")
  degree <- 2
  curved <- lk_lm(dist ~ poly(speed, degree), cars)
  expect_identical(lk_diagnose(curved, data.frame(speed = c(10, 26)))$outside, c("", "speed"))
})

test_that("the square that is suggested for timestamps can be estimated", {
  data <- data.frame(t = as.POSIXct("2025-06-01", tz = "UTC") + 10 * (1:60))
  data$y <- sin(1:60) + (1:60)^2 / 50
  square <- "I((as.numeric(t) - 1748736010)^2)"
  expect_output(print(lk_diagnose(lk_lm(y ~ t, data))), square, fixed = TRUE)
  expect_false(anyNA(coef(lk_lm(reformulate(c("t", square), "y"), data))))
})
