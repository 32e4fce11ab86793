test_that("the effect sizes of tests are those of effectsize", {
  skip_if_not_installed("effectsize")
  x <- sleep$extra[1:10]
  y <- sleep$extra[11:20]
  expect_size <- function(test, column, reference) {
    expect_equal(tidy(test)[[column]], reference[[1]])
  }
  d <- function(...) effectsize::cohens_d(..., ci = NULL)
  expect_size(lk_t_test(x, mu = 1), "cohens.d", d(x, mu = 1))
  expect_size(lk_t_test(x, y[-1]), "cohens.d", d(x, y[-1], pooled_sd = FALSE))
  expect_size(lk_t_test(x, y[-1], var.equal = TRUE), "cohens.d", d(x, y[-1]))
  expect_size(lk_t_test(x, y, paired = TRUE), "cohens.d", d(x - y))
  r <- function(...) effectsize::rank_biserial(..., ci = NULL)
  expect_size(lk_wilcox_test(x, y), "rank.biserial", r(x, y))
  expect_size(lk_wilcox_test(c(-3, 0, 1, 2, 2, 7)), "rank.biserial", r(c(-3, 0, 1, 2, 2, 7)))
  expect_size(
    lk_kruskal_test(count ~ spray, InsectSprays), "epsilon.squared",
    effectsize::rank_epsilon_squared(count ~ spray, data = InsectSprays, ci = NULL)
  )
  expect_size(
    lk_friedman_test(VADeaths), "kendalls.w",
    suppressWarnings(effectsize::kendalls_w(VADeaths, ci = NULL))
  )
})

test_that("the shares of an ANOVA table are those of effectsize", {
  skip_if_not_installed("effectsize")
  reference <- aov(breaks ~ wool * tension, warpbreaks[-(1:4), ])
  table <- tidy(lk_aov(breaks ~ wool * tension, warpbreaks[-(1:4), ]))[1:3, ]
  share <- function(size, partial) size(reference, partial = partial, ci = NULL)[[2]]
  expect_equal(table$eta.squared, share(effectsize::eta_squared, FALSE))
  expect_equal(table$partial.eta.squared, share(effectsize::eta_squared, TRUE))
  expect_equal(table$omega.squared, share(effectsize::omega_squared, FALSE))
  expect_equal(
    tidy(lk_oneway_test(weight ~ feed, chickwts))$omega.squared,
    tidy(lk_aov(weight ~ feed, chickwts))$omega.squared[[1]]
  )
})

test_that("each pair has the effect size of its own test", {
  groups <- split(PlantGrowth$weight, PlantGrowth$group)
  wins <- mean(sign(outer(groups$trt2, groups$ctrl, `-`)))
  for (test in c(lk_dunn_test, lk_pairwise_wilcox_test)) {
    expect_equal(tidy(test(weight ~ group, PlantGrowth))$rank.biserial[[2]], wins)
  }
  d <- (mean(groups$trt2) - mean(groups$ctrl)) / sigma(lm(weight ~ group, PlantGrowth))
  expect_equal(tidy(lk_pairwise_t_test(weight ~ group, PlantGrowth))$cohens.d[[2]], d)
  expect_equal(tidy(TukeyHSD(lk_aov(weight ~ group, PlantGrowth)))$cohens.d[[2]], d)
})

test_that("broom's columns come first, unchanged", {
  skip_if_not_installed("broom")
  for (call in alist(
    t.test(len ~ supp, ToothGrowth), t.test(sleep$extra), aov(yield ~ N * P, npk),
    kruskal.test(weight ~ group, PlantGrowth), friedman.test(VADeaths),
    oneway.test(weight ~ group, PlantGrowth), pairwise.t.test(chickwts$weight, chickwts$feed),
    wilcox.test(c(1, 4, 6), c(2, 3, 9, 11), conf.int = TRUE, conf.level = 0.8)
  )) {
    expected <- suppressMessages(broom::tidy(eval(call)))
    call[[1]] <- as.name(paste0("lk_", chartr(".", "_", call[[1]])))
    expect_equal(c(tidy(eval(call)))[seq_along(expected)], lapply(expected, unname))
  }
})

test_that("standardised coefficients and partial correlations follow their definitions", {
  table <- tidy(lk_lm(mpg ~ wt + hp + qsec, mtcars), effect.sizes = TRUE)
  scaled <- coef(lm(mpg ~ wt + hp + qsec, data.frame(scale(mtcars))))
  expect_equal(table$std.estimate, c(NA, unname(scaled[-1])))
  rest <- residuals(lm(cbind(mpg, wt) ~ hp + qsec, mtcars))
  expect_equal(table$partial.cor[[2]], cor(rest)[1, 2])
  expect_equal(table$part.cor[[2]], cor(mtcars$mpg, rest[, "wt"]))
  repeated <- mtcars[rep(1:32, mtcars$carb), ]
  formula <- mpg ~ wt + I(2 * wt) + factor(cyl)
  suppressMessages(expect_equal(
    tidy(lk_lm(formula, mtcars, weights = carb), effect.sizes = TRUE)[6:8],
    tidy(lk_lm(formula, repeated), effect.sizes = TRUE)[6:8]
  ))
})
