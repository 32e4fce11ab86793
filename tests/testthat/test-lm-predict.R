test_that("predictions are lm's, on random models", {
  for_random_fits(60, seed = 6, function(ours, reference, data) {
    # With one column, lm's standard errors have no names.
    if (ours$rank < 2) {
      return()
    }
    both <- function(...) {
      expect_equal(
        suppressWarnings(predict(ours, ...)), suppressWarnings(predict(reference, ...)),
        label = deparse1(ours$call)
      )
    }
    new <- data[rownames(ours$model)[ours$model$`(weights)` %||% 1 > 0], ][c(9, 2, 5, 7), ]
    new$x[[2]] <- NA
    both()
    both(se.fit = TRUE, interval = "confidence")
    # lm misaligns padded weights here, and the offsets of omitted rows below.
    if (!inherits(ours$na.action, "exclude")) both(interval = "prediction")
    both(new, se.fit = TRUE)
    both(new, interval = "prediction", level = 0.8, weights = ~w)
    both(new[1, ], interval = "confidence", scale = 2, df = 5)
    if (is.null(ours$offset)) both(new, na.action = na.omit)
    # With aliased columns, lm's terms can be mislabelled.
    if (!anyNA(coef(ours)) && any(ours$assign > 0)) {
      both(new[-2, ], type = "terms", interval = "confidence")
      if (is.null(ours$na.action)) both(type = "terms", se.fit = TRUE)
    }
  })
})

test_that("terms that depend on all the data keep the training data's summaries", {
  formulas <- c(
    mpg ~ I(wt - mean(wt)), mpg ~ base::scale(wt), mpg ~ scale(wt) + I(scale(wt)^2),
    mpg ~ poly(scale(wt), 2), mpg ~ I(wt > median(wt)) * hp, mpg ~ offset(wt / max(wt)) + hp,
    mpg ~ cut(wt, quantile(wt), include.lowest = TRUE), mpg ~ relevel(factor(cyl), "6"),
    mpg ~ I((wt - mean(mtcars$wt)) / sd(wt))
  )
  for (formula in formulas) {
    fit <- lk_lm(formula, mtcars, subset = hp < 300)
    expect_equal(predict(fit, mtcars[1:3, ]), fitted(fit)[1:3], label = deparse1(formula))
  }
  fit <- lk_lm(mpg ~ hp, mtcars, offset = wt - mean(wt))
  expect_equal(predict(fit, mtcars[1:3, ]), fitted(fit)[1:3])
})

test_that("constants keep the value that was fitted", {
  fits <- list()
  for (k in 1:3) fits[[k]] <- lk_lm(mpg ~ poly(wt, k) + I(hp^k), mtcars)
  for (fit in fits) expect_equal(predict(fit, mtcars[1:2, ]), fitted(fit)[1:2])
})

test_that("terms that need all the rows are refused by name", {
  centre <- function(x) x - mean(x)
  terms <- c("rank(wt)", "centre(wt)", "as.numeric(factor(cyl))", "cumsum(wt)", "ave(wt, cyl)")
  for (term in terms) {
    fit <- lk_lm(reformulate(term, "mpg"), mtcars)
    expect_error(predict(fit, mtcars[1:3, ]), term, fixed = TRUE)
    expect_equal(predict(fit, mtcars), fitted(fit))
  }
  fit <- lk_lm(mpg ~ hp, mtcars, offset = rank(wt))
  expect_error(predict(fit, mtcars[1:3, ]), "all the rows")
})

test_that("looking into a term leaves the random numbers as lm does", {
  after <- function(fit) withr::with_seed(1, list(coef(fit(mpg ~ jitter(wt), mtcars)), runif(1)))
  expect_equal(after(lk_lm), after(lm))
})

test_that("levels are matched by their labels", {
  fit <- lk_lm(breaks ~ tension, warpbreaks)
  means <- c(36.38889, 26.38889, 21.66667)
  new <- data.frame(tension = c("L", "M", "H"))
  expect_equal(unname(predict(fit, new)), means, tolerance = 1e-6)
  expect_error(predict(fit, data.frame(tension = "X")), "new level \"X\"")
  fit <- lk_lm(mpg ~ cyl, course_cars())
  expect_equal(predict(fit, data.frame(cyl = 6))[[1]], mean(mtcars$mpg[mtcars$cyl == 6]))
})

test_that("new data is never silently ignored", {
  fit <- lk_lm(mpg ~ wt + hp, mtcars)
  hp <- c(0, 0)
  expect_condition_texts({
    predict(fit, data.frame(wt = 2:3, HP = c(100, 200)))
    predict(fit, data = mtcars)
    predict(fit, new_data = mtcars)
    predict(fit, mtcars, interval = "confidence", conf.level = 0.99)
    predict(fit, data.frame(wt = "2", hp = 100))
    predict(fit, c(2, 100))
    predict(lk_lm(mtcars$mpg ~ mtcars$wt), mtcars)
    predict(lk_lm(mpg ~ wt, mtcars, offset = mtcars$hp), mtcars[1, ])
  })
  x <- mtcars$wt
  y <- mtcars$mpg
  expect_error(predict(lk_lm(y ~ x), mtcars), "no column `x`")
  power <- 2
  fit <- lk_lm(mpg ~ I(wt^power) + x, mtcars)
  expect_equal(predict(fit, mtcars), fitted(fit))
})

test_that("dates and durations keep their units", {
  data <- data.frame(day = as.Date("2025-01-01") + 0:9, y = sin(1:10))
  data$wait <- as.difftime(c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3), units = "hours")
  fit <- lk_lm(y ~ day + wait, data)
  units(data$wait) <- "mins"
  expect_equal(predict(fit, data), fitted(fit))
  expect_error(predict(fit, transform(data, day = as.POSIXct(day))), "fitted as <Date>")
})

test_that("new data may be empty or wholly missing", {
  fit <- lk_lm(mpg ~ wt + factor(cyl), mtcars)
  expect_identical(dim(predict(fit, mtcars[0, ], interval = "confidence")), c(0L, 3L))
  expect_identical(predict(fit, data.frame(wt = NA, cyl = 4)), c(`1` = NA_real_))
})

test_that("rows that an aliased fit cannot estimate are NA, whatever the order of the terms", {
  new <- data.frame(a = 1, b = 1, s = c(2, 50))
  for (formula in c(y ~ a + b + s, y ~ s + a + b)) {
    fit <- suppressMessages(lk_lm(formula, aliased_data()))
    expect_warning(values <- predict(fit, new, interval = "confidence"), "estimated: 2")
    expect_equal(values[1, "fit"], 1.111178, tolerance = 1e-6)
    expect_true(all(is.na(values[2, ])))
    expect_silent(predict(fit, new[1, ]))
    expect_identical(attr(predict(fit, new, rankdeficient = "non-estim"), "non-estim"), c(`2` = 2L))
  }
  cells <- warpbreaks[warpbreaks$wool == "A" | warpbreaks$tension != "L", ]
  fit <- suppressMessages(lk_lm(breaks ~ wool * tension, cells))
  missing <- is.na(predict(fit, warpbreaks, rankdeficient = "NA"))
  expect_identical(unname(missing), warpbreaks$wool == "B" & warpbreaks$tension == "L")
})

test_that("only categories that are written out count as independent of the other rows", {
  fixed <- alist(
    cut(x, c(-1, 0, 5)), cut(log(x), right = FALSE, breaks = c(0, 1)), g %in% c("a", "b"),
    factor(g, levels = c("b", "a"), labels = c("B", "A"))
  )
  open <- alist(
    cut(x, 3), cut(x, c(3)), cut(x, c(0, median(x), 9)), cut(rank(x), c(0, 5)), g %in% c(h, "a"),
    factor(g, labels = c("A", "B"))
  )
  expect_true(all(vapply(fixed, is_plainly_rowwise, NA)))
  expect_false(any(vapply(open, is_plainly_rowwise, NA)))
})
