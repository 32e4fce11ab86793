walsh_averages <- function(x) (outer(x, x, `+`) / 2)[upper.tri(diag(length(x)), diag = TRUE)]

test_that("the selected candidates are those that sorting them all gives", {
  set.seed(1)
  for (draw in list(rnorm, function(n) sample(-2:2, n, TRUE) * 1, function(n) rcauchy(n)^21)) {
    for (n in c(1, 2, 17)) {
      samples <- list(x = draw(n), y = draw(11))
      differences <- sort(outer(samples$x, samples$y, `-`))
      expect_identical(shift_candidates(samples, FALSE)$at(seq_along(differences)), differences)
      averages <- sort(walsh_averages(samples$x))
      expect_identical(shift_candidates(samples["x"], TRUE)$at(seq_along(averages)), averages)
    }
  }
})

test_that("an untied exact interval is base R's, with the level that it achieves", {
  x <- choco_big$factory3
  y <- choco_big$factory6
  for (side in c("two.sided", "less", "greater")) {
    for (level in c(0.3, 0.95)) {
      for (paired in c(FALSE, TRUE)) {
        run <- function(test) test(x, y, side, paired = paired, conf.int = TRUE, conf.level = level)
        ours <- run(lk_wilcox_test)
        reference <- suppressWarnings(run(wilcox.test))
        expect_equal(c(ours$conf.int, ours$estimate), c(reference$conf.int, reference$estimate))
      }
    }
  }
  expect_equal(
    attr(lk_wilcox_test(x, y, conf.int = TRUE)$conf.int, "conf.level"),
    1 - 2 * pwilcox(qwilcox(0.025, 20, 20) - 1, 20, 20)
  )
})

test_that("an interval holds just the shifts that the test does not reject", {
  set.seed(2)
  for (i in 1:40) {
    x <- sample(sample(c(5, 30), 1), sample(8:14, 1), TRUE)
    y <- if (i %% 2 == 0) sample(8, 9, TRUE)
    exact <- i %% 4 < 2
    limits <- lk_wilcox_test(x, y, exact = exact, conf.int = TRUE, conf.level = 0.9)$conf.int
    tails <- function(mu) both_tails(x, y, exact = exact, mu = mu)
    expect_lte(max(tails(limits[[1]] - 0.1)[[2]], tails(limits[[2]] + 0.1)[[1]]), 0.05)
    expect_gt(min(tails(limits[[1]] + 0.1)[[2]], tails(limits[[2]] - 0.1)[[1]]), 0.05)
  }
})

test_that("a tied exact interval is that of R 4.6 in a unit that has no rounding error", {
  test <- lk_wilcox_test(mpg ~ am, mtcars, conf.int = TRUE)
  expect_equal(
    unname(c(test$p.value, test$conf.int, attr(test$conf.int, "conf.level"), test$estimate)),
    c(0.00115901150807085, -11.3, -2.9, 0.953057981377975, -6.8)
  )
})

test_that("the estimate and interval follow the unit and the sign", {
  set.seed(3)
  for (n in c(12, 70)) {
    x <- sample(40, n, TRUE)
    y <- sample(30, n, TRUE)
    for (paired in c(FALSE, TRUE)) {
      in_unit <- function(unit) {
        test <- lk_wilcox_test(x * unit, y * unit, paired = paired, conf.int = TRUE)
        c(sort(c(test$conf.int, test$estimate) / unit), attr(test$conf.int, "conf.level"))
      }
      for (unit in c(0.1, -1, 1e-9, 1e290)) expect_equal(unname(in_unit(unit)), unname(in_unit(1)))
    }
  }
})

test_that("a level that the samples cannot reach gives an infinite interval", {
  expect_identical(
    lk_wilcox_test(1:3, 4:6, conf.int = TRUE)$conf.int, structure(c(-Inf, Inf), conf.level = 1)
  )
  expect_identical(c(lk_wilcox_test(1:3, exact = FALSE, conf.int = TRUE)$conf.int), c(-Inf, Inf))
})

test_that("samples with more pairs than memory holds have an interval", {
  test <- lk_wilcox_test(1:1e5 + 7, 1:1e5, conf.int = TRUE)
  expect_identical(unname(c(test$estimate, mean(test$conf.int))), c(7, 7))
})
