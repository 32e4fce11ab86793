test_that("a one-way analysis is worked from the means", {
  bars <- course_bars()
  table <- anova(lm(weight ~ factory, bars))
  explanation <- lk_explain(lk_aov(weight ~ factory, bars))
  expect_arithmetic(explanation, 9)
  expect_equal(c(results_of(explanation, "SSB"), results_of(explanation, "SSW")), table$`Sum Sq`)
  expect_equal(results_of(explanation, "F"), table$`F value`[[1]])
  expect_equal(results_of(explanation, "eta^2"), summary(lm(weight ~ factory, bars))$r.squared)
  expect_equal(explanation$test$p, table$`Pr(>F)`[[1]])
  for (same in list(
    lk_explain(aov(weight ~ factory, bars)), lk_explain(lm(weight ~ factory, bars), "anova"),
    lk_explain(lk_oneway_test(weight ~ factory, bars, var.equal = TRUE))
  )) {
    expect_identical(format(same), format(explanation))
  }
  expect_no_match(explained(lk_lm(weight ~ factory, bars)), "slope")
  expect_match(explained(lk_aov(weight ~ factory, bars), "r_squared"), "^The coefficient")
  expect_match(explained(lk_aov(weight ~ factory, bars), language = "fi"), "^Yksisuuntainen")
})

test_that("any design's working arrives at the table of lm()", {
  withr::local_seed(1)
  data <- data.frame(a = gl(3, 12), b = gl(2, 2, 36), x = rnorm(36), y = 50 + rnorm(36))
  for (rows in list(1:36, -(1:3), -c(1, 2, 5, 6, 9, 10), -(2:12))) {
    for (formula in c(y ~ a, y ~ a + b, y ~ b * a, y ~ x * a, y ~ 0 + a, y ~ a / b)) {
      table <- anova(lm(formula, data[rows, ]))
      explanation <- lk_explain(suppressMessages(lk_aov(formula, data[rows, ])))
      expect_arithmetic(explanation, 3)
      expect_equal(results_of(explanation, "F"), c(na.omit(table$`F value`)))
    }
  }
})

test_that("a two-way analysis has the cell means, and their plot", {
  withr::local_pdf(NULL)
  explanation <- lk_explain(lk_aov(breaks ~ wool * tension, warpbreaks))
  expect_arithmetic(explanation, 11)
  means <- with(warpbreaks, tapply(breaks, list(tension = tension, wool = wool), mean))
  expect_equal(plot(explanation), means)
  expect_equal(plot(explanation, across = "wool", main = "Looms"), t(means))
  expect_error(plot(explanation, across = "loom"), "must be")
  expect_match(knitted(explanation), "\\omega^{2}", fixed = TRUE)
  expect_match(explained(lk_aov(breaks ~ wool * tension, warpbreaks[-1, ])), "unequal size")
})

test_that("tables of each type are explained from their own numbers", {
  fit <- lk_lm(breaks ~ wool * tension, warpbreaks[-(1:4), ])
  for (type in 1:3) {
    table <- anova(fit, type = type)
    explanation <- lk_explain(table)
    expect_arithmetic(explanation, 7)
    expect_equal(results_of(explanation, "F"), table[c(labels(terms(fit))), "F value"])
  }
  expect_error(lk_explain(drop1(fit, test = "F")), "f_test")
  expect_error(lk_explain(anova(fit)[1:2, ]), "whole result")
})

test_that("the F test of nested models is that of anova()", {
  fits <- lapply(c(mpg ~ wt, mpg ~ wt + factor(cyl), mpg ~ wt + factor(cyl) + hp), lk_lm, mtcars)
  for (models in list(1:2, 2:1, 1:3)) {
    table <- do.call(anova, lapply(fits[models], lk_as_lm))
    explanation <- lk_explain(do.call(anova, fits[models]))
    expect_arithmetic(explanation, 5)
    expect_equal(results_of(explanation, "F"), table$F[-1])
    expect_equal(results_of(explanation, "p"), table$`Pr(>F)`[-1])
    expect_match(paste(format(explanation), collapse = " "), "smaller model is `mpg ~ wt`")
  }
  expect_arithmetic(lk_explain(anova(fits[[1]], fits[[2]], scale = 4)), 3)
  expect_error(lk_explain(anova(fits[[1]], fits[[1]])), "no F test")
})

test_that("the F test of a term is that of the model without it", {
  fit <- lk_lm(mpg ~ factor(cyl) + wt + hp, mtcars, weights = qsec)
  without <- function(...) anova(lm(..., mtcars, weights = qsec), lk_as_lm(fit))$F[[2]]
  explanation <- lk_explain(fit, "f_test", term = "factor(cyl)")
  expect_arithmetic(explanation, 5)
  expect_equal(results_of(explanation, "F"), without(mpg ~ wt + hp))
  both <- lk_explain(fit, "f_test", term = c("hp", "factor(cyl)"))
  expect_equal(results_of(both, "F"), without(mpg ~ wt))
  looms <- lk_aov(breaks ~ wool * tension, warpbreaks[-(1:4), ])
  expect_equal(
    results_of(lk_explain(looms, term = "wool"), "F"),
    anova(lm(breaks ~ tension * wool, warpbreaks[-(1:4), ]))["wool", "F value"]
  )
  expect_error(lk_explain(fit, "f_test", term = "cyl"), "factor(cyl)", fixed = TRUE)
})

test_that("the user's names stay text in HTML, Word and LaTeX", {
  data <- setNames(warpbreaks, odd_names[c(3, 1, 4)])
  levels(data[[2]]) <- c("<i>x_1", "$y$ | 5%")
  fit <- lk_aov(stats::as.formula(call("~", as.name(odd_names[[3]]), quote(.^2))), data)
  explanations <- list(
    lk_explain(fit), lk_explain(update(fit, subset = -1)), lk_explain(TukeyHSD(fit)),
    lk_explain(anova(update(fit, . ~ 1), fit)), lk_explain(lk_oneway_test(len ~ dose, ToothGrowth)),
    lk_explain(lk_friedman_test(VADeaths)), lk_explain(lk_dunn_test(data[[1]], data[[2]]))
  )
  markdown <- paste(vapply(explanations, knitted, ""), collapse = "\n\n")
  html <- through_pandoc(markdown, "html", "--mathml")
  expect_match(html, "&lt;i&gt;x_1", fixed = TRUE)
  expect_no_match(html, "<[bi]>")
  expect_match(through_pandoc(markdown, "docx"), "<m:oMath>", fixed = TRUE)
  expect_match(through_pandoc(markdown, "latex"), "5\\%", fixed = TRUE)
})
