# lk_feols() beside fixest, which Debian does not have.

# The call with both names: the same printed text, and the same numbers from each method.
expect_as_feols <- function(call) {
  call <- substitute(call)
  ours <- suppressMessages(eval(call, parent.frame()))
  call[[1L]] <- quote(fixest::feols)
  theirs <- suppressMessages(eval(call, parent.frame()))
  data <- eval(call[[3L]], parent.frame())
  testthat::expect_identical(utils::capture.output(ours), utils::capture.output(theirs))
  results <- function(fit) {
    list(
      coef(fit), c(unclass(vcov(fit))), c(as.matrix(confint(fit))), residuals(fit),
      fitted(fit, na.rm = FALSE), sigma(fit), predict(fit, data),
      if (!is.null(fit$fixef_vars)) unlist(nlme::fixef(fit))
    )
  }
  testthat::expect_equal(results(ours), results(theirs), tolerance = 1e-6)
  testthat::expect_gte(min(lk_compare(ours)$digits), 6)
}

test_that("the least squares examples of feols() give its output", {
  expect_as_feols(lk_feols(Sepal.Length ~ Sepal.Width + Petal.Length, iris, ~Species))
  expect_as_feols(lk_feols(Sepal.Length ~ Sepal.Width + Petal.Length | Species, iris))
  expect_as_feols(lk_feols(Sepal.Length ~ Petal.Length | Species^g, transform(iris, g = 1:10)))
  expect_as_feols(lk_feols(y ~ x1 + i(period, treat, 5) | id + period, fixest::base_did))
  expect_as_feols(lk_feols(
    log(Euros) ~ log(dist_km) | Origin + Destination + Product + Year, fixest::trade, "twoway"
  ))
  expect_as_feols(lk_feols(
    log(Euros) ~ log(dist_km) + factor(Product) | Origin^Year, fixest::trade, "cluster"
  ))
})

test_that("rows, weights, offsets and aliased columns are as in feols()", {
  d <- transform(mtcars, k = 2 * cyl, wt = replace(wt, 3, NA), w = replace(qsec, 5, 0))
  expect_as_feols(
    lk_feols(mpg ~ wt + k | cyl + carb, d, weights = ~w, offset = ~am, subset = ~ hp > 55)
  )
  expect_as_feols(lk_feols(mpg ~ wt + k + I(2 * k) + I(3 * k) + I(wt * 2) | cyl, d))
  expect_as_feols(lk_feols(mpg ~ wt | carb, d, fixef.rm = "none", cluster = d[c("am", "gear")]))
})

test_that("each kind of standard error has feols()'s corrections", {
  d <- fixest::base_did[-c(3, 14, 15, 100), ]
  lagged <- stats::as.formula("NW(3) ~ id + period", asNamespace("fixest"))
  kinds <- list("iid", "hetero", ~id, ~ id + period, "NW", "DK", lagged)
  corrections <- list(
    fixest::ssc(), fixest::ssc(K.adj = FALSE), fixest::ssc(K.fixef = "none"),
    fixest::ssc(K.fixef = "full", G.adj = FALSE), fixest::ssc(G.df = "conv", t.df = "conv")
  )
  for (kind in kinds) {
    for (ssc in corrections) {
      expect_as_feols(lk_feols(y ~ x1 | id + period, d, kind, ssc = ssc, panel.id = ~ id + period))
    }
  }
  expect_as_feols(lk_feols(y ~ x1 | id + period, d, "HC3"))
  expect_as_feols(lk_feols(mpg ~ drat + hp, transform(mtcars, time = 32:1), NW ~ time))
})

test_that("lk_compare() says why feols() differs", {
  small <- lk_compare(lk_feols(mpg / 1e6 ~ wt | cyl + gear, mtcars))
  expect_match(attr(small, "reasons"), "small units", all = FALSE)
  parts <- lk_feols(log(Euros) ~ log(dist_km) | Origin^Year + Destination^Year, fixest::trade)
  expect_match(attr(lk_compare(parts), "reasons"), "connected parts", all = FALSE)
})

test_that("modelsummary makes the table that it makes for fixest", {
  table <- function(fit) {
    d <- fixest::base_did
    fits <- list(fit(y ~ x1 | id, d), fit(y ~ x1 | id + period, d, ~id))
    modelsummary::modelsummary(
      fits, "data.frame",
      statistic = c("std.error", "conf.int"), gof_omit = "Log|Std"
    )
  }
  expect_equal(table(lk_feols), table(fixest::feols), ignore_attr = TRUE)
  fit <- lk_feols(y ~ x1 | id + period, fixest::base_did, ~id)
  expect_identical(modelsummary::get_gof(fit)$vcov.type, "by: id")
  asked <- modelsummary::modelsummary(fit, "data.frame", fmt = 6, vcov = list(~period, "HC1"))
  errors <- sqrt(c(vcov(fit, ~period), vcov(fit, "HC1")))
  expect_identical(unlist(asked[2, 4:5], use.names = FALSE), sprintf("(%.6f)", errors))
})
