drifting <- withr::with_seed(1, {
  x <- rnorm(80)
  data.frame(x, y = x + c(arima.sim(list(ar = 0.8), 80)))
})

serial_status <- function(data, ...) check_of(lk_diagnose(lk_lm(y ~ x, data), ...), "serial")$status

test_that("serial correlation is judged only in a stated or evident order", {
  expect_identical(serial_status(drifting), "untested")
  expect_identical(serial_status(drifting, time = TRUE), "flagged")
  evident <- list(
    cbind(drifting, Year = 1901:1980), cbind(drifting, when = as.Date("2025-01-01") - 1:80),
    cbind(drifting, month = rep(1:10, 8), year = rep(2001:2008, each = 10)),
    `row.names<-`(drifting, as.character(1901:1980)), ts(drifting)
  )
  for (data in evident) expect_identical(serial_status(data), "flagged")
  expect_identical(serial_status(evident[[1L]], time = FALSE), "untested")
  expect_identical(serial_status(cbind(drifting, year = rep(1:20, 4))), "untested")
  expect_identical(check_of(lk_diagnose(lm(LakeHuron ~ 1)), "serial")$status, "flagged")
})

test_that("a stated time need not be sorted", {
  shuffled <- cbind(drifting, year = 1:80)[withr::with_seed(2, sample(80)), ]
  fit <- lk_lm(y ~ x, shuffled)
  diagnosis <- lk_diagnose(fit, time = ~year)
  sorted <- lk_diagnose(lk_lm(y ~ x, drifting), time = TRUE)
  expect_equal(check_of(diagnosis, "serial")$statistic, check_of(sorted, "serial")$statistic)
  expect_identical(check_of(lk_diagnose(first_remedy(diagnosis)), "serial")$status, "allowed")
  expect_error(lk_diagnose(fit, time = ~ round(x)), "no time twice")
  expect_error(lk_diagnose(fit, time = "year"), "must be a formula")
  expect_error(lk_diagnose(fit, units = ~ ifelse(x > 0, 1, NA)), "missing values")
})

test_that("repeated units point to clustered errors", {
  chicks <- lk_lm(weight ~ Time + Diet, ChickWeight)
  diagnosis <- lk_diagnose(chicks)
  expect_identical(check_of(diagnosis, diagnosis$cause)$remedy, "summary(chicks, vcov = ~Chick)")
  expect_identical(check_of(diagnosis, "serial")$status, "untested")
  expect_identical(check_of(lk_diagnose(first_remedy(diagnosis)), "units")$status, "allowed")
  expect_false("units" %in% flagged_checks(chicks, units = FALSE))
  expect_false("units" %in% flagged_checks(lm(weight ~ Time + Chick, ChickWeight)))
})

test_that("units are known by name or stated, and have the F of a one-way layout", {
  d <- withr::with_seed(3, data.frame(y = rnorm(60) + rep(2 * rnorm(15), 4), k = rep(1:15, 4)))
  expect_length(flagged_checks(lm(y ~ 1, d)), 0L)
  stated <- check_of(lk_diagnose(lm(y ~ 1, d), units = ~k), "units")
  expect_equal(stated$p.value, anova(lm(y ~ factor(k), d))$`Pr(>F)`[[1L]])
  for (name in c("patientID", "firm_id", "my subject")) {
    fit <- lm(y ~ 1, setNames(d, c("y", name)))
    diagnosis <- lk_diagnose(fit)
    expect_identical(diagnosis$concerned$units, name)
    expect_equal(unname(first_remedy(diagnosis)$vcov.clusters), 15L)
  }
})

test_that("data that have changed since the fit are not read", {
  d <- ChickWeight
  fit <- lk_lm(weight ~ Time, d)
  d$weight <- rev(d$weight)
  expect_identical(check_of(lk_diagnose(fit), "units")$status, "untested")
})

test_that("a yes or no and a count point to a generalised model", {
  manual <- lk_lm(am ~ wt, mtcars)
  expect_equal(coef(first_remedy(lk_diagnose(manual))), coef(glm(am ~ wt, binomial, mtcars)))
  insects <- lm(count ~ spray, InsectSprays)
  expect_match(family(first_remedy(lk_diagnose(insects)))$family, "poisson")
  expect_false(any(grepl("lk_lad", printed_report(lk_diagnose(manual)))))
  expect_identical(check_of(lk_diagnose(lm(dist ~ speed, cars)), "response")$status, "clear")
})

test_that("short tails need no remedy", {
  d <- withr::with_seed(4, data.frame(x = rnorm(400), e = runif(400)))
  diagnosis <- lk_diagnose(lk_lm(x + e ~ x, d))
  expect_identical(diagnosis$cause, NA_character_)
  normality <- check_of(diagnosis, "normality")
  expect_identical(c(normality$status, normality$remedy), c("harmless", NA))
})
