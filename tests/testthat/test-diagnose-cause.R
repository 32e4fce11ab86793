faulty <- function(fault, n = 150) {
  d <- data.frame(x = runif(n, 0, 10), z = rnorm(n), g = gl(3, 1, n), e = rnorm(n))
  d$y <- eval(fault, c(d, list(mu = 20 + d$x + d$z, n = n)))
  d
}

test_that("each fault is named as the cause, and its remedy clears the report", {
  withr::local_seed(1)
  faults <- alist(
    curvature = mu + e + (x - 5)^2 / 4, interaction = mu + e + x * z / 2,
    variance = mu + e * c(1, 1, 4)[g], outliers = mu + replace(e, 7, 9),
    response = exp((x + z + e) / 3), serial = mu + c(filter(e, 0.7, "recursive"))
  )
  for (cause in names(faults)) {
    outcomes <- replicate(6, {
      d <- cbind(faulty(faults[[cause]]), year = 1:150)
      fit <- lk_lm(y ~ x + z + g, d)
      diagnosis <- lk_diagnose(fit)
      c(identical(diagnosis$cause, cause), is.na(lk_diagnose(first_remedy(diagnosis))$cause))
    })
    expect_gte(sum(outcomes[1L, ]), 5, label = cause)
    expect_gte(sum(outcomes[2L, ]), 4, label = paste("the remedy of", cause))
  }
})

test_that("the pair that interacts is named, also among too many to test", {
  withr::local_seed(2)
  d <- data.frame(matrix(rnorm(3000 * 25, 5), 3000), g = gl(4, 1, 3000), w = runif(3000, 1, 2))
  for (pair in list(c("X7", "X21"), c("X3", "g"))) {
    d$y <- d[[pair[[1L]]]] * as.numeric(d[[pair[[2L]]]]) / 5 + rnorm(3000) / sqrt(d$w)
    fit <- lk_lm(y ~ . - w, d, weights = w)
    diagnosis <- lk_diagnose(fit)
    expect_identical(diagnosis$concerned$interaction, paste(pair, collapse = ":"))
    check <- check_of(diagnosis, "interaction")
    expect_equal(check$statistic, anova(fit, first_remedy(diagnosis))$F[[2L]])
    expect_equal(check$p.value / check$p.unadjusted, choose(26, 2))
  }
})

test_that("terms that share a variable or a term are no absent pair", {
  pairs <- absent_pairs(terms(y ~ a + I(a^2) + b + c + b:c))
  expect_identical(apply(pairs, 2L, toString), c("1, 3", "2, 3", "1, 4", "2, 4"))
})

test_that("a GLS fit is checked on its normalised residuals", {
  huron <- data.frame(level = replace(c(LakeHuron), 40, NA), year = 1875:1972)
  root <- chol(0.5^abs(outer(1:50, 1:50, "-")))
  fits <- list(
    lk_gls(level ~ year, huron, "ar1"), lk_gls(dist ~ speed, cars, "power"),
    lk_gls(dist ~ speed, cars, speed), lk_gls(dist ~ speed, cars, crossprod(root))
  )
  for (fit in fits) {
    qq <- lk_diagnose(fit)$evidence$normality
    expect_gt(cor(qq$y, sort(residuals(fit, "normalized"))), 0.999)
  }
  expect_identical(check_of(lk_diagnose(fits[[1L]]), "serial")$status, "clear")
  weighted <- lk_diagnose(lm(dist ~ speed, cars, weights = 1 / speed))
  expect_equal(lk_diagnose(fits[[3L]])$checks$statistic[1:6], weighted$checks$statistic[1:6])
})

test_that("ridge regression and Box-Cox are taken too", {
  economy <- lk_lm(Employed ~ ., longley)
  ridge <- first_remedy(lk_diagnose(economy))
  expect_identical(check_of(lk_diagnose(ridge), "collinearity")$status, "allowed")
  power <- lk_boxcox(lk_lm(Volume ~ Girth + Height, trees), plotit = FALSE)
  expect_identical(lk_diagnose(power)$cause, NA_character_)
})

test_that("the report has one cause, one call, the level and the dropped rows", {
  ozone <- lk_lm(Ozone ~ Solar.R + Wind + Temp, airquality)
  report <- printed_report(lk_diagnose(ozone))
  expect_match(report, "missing values: 42. Likeliest cause: form of the response.", fixed = TRUE)
  expect_length(gregexpr("Try:", report)[[1L]], 1L)
  expect_match(report, "follow from it: non-normality, outliers.*level 0.01")
  report <- printed_report(lk_diagnose(sale_fit()))
  expect_match(report, "Breusch-Pagan = 0.645 0.42 0.84", fixed = TRUE)
  expect_match(report, "0.05 would show signs of these: non-normality", fixed = TRUE)
  expect_false(grepl("\\bok\\b", report))
})
