each_vcov <- c("HC0", "HC1", "HC2", "HC3", ~firm, ~ firm + year, ~ firm:g, CR3 ~ firm + year)

in_pieces <- function(d, pieces = 7L) unname(split(d, sort(rep_len(seq_len(pieces), nrow(d)))))

test_that("the second pass gives the errors of the whole", {
  d <- transform(panel_data(), twice = 2 * z, text = paste0("t", time %% 4), big = time + 1e9)
  d <- d[order(d$g, decreasing = TRUE), ]
  d$x[c(3L, 200L)] <- d$firm[[3L]] <- NA
  d$w[1:70] <- 0
  pieces <- c(in_pieces(d), list(d[0L, ]))
  formulas <- c(
    y ~ x * g + z + twice, y ~ 0 + x + text + I(z > 0) + offset(z),
    y ~ big + ordered(g) + poly(x, 2, raw = TRUE)
  )
  for (formula in formulas) {
    ours <- suppressMessages(lk_biglm(formula, pieces, weights = w, subset = time > 9))
    whole <- suppressMessages(lk_lm(formula, d, time > 9, w))
    for (vcov in each_vcov) expect_equal(vcov(ours, vcov = vcov), vcov(whole, vcov = vcov))
  }
  fields <- c("coefficients", "fstatistic", "vcov.clusters")
  expect_equal(summary(ours, vcov = ~firm)[fields], summary(whole, vcov = ~firm)[fields])
  expect_equal(confint(ours, vcov = ~firm), confint(whole, vcov = ~firm))
  expect_equal(generics::tidy(ours, TRUE, vcov = ~year), generics::tidy(whole, TRUE, vcov = ~year))
  expect_output(print(summary(ours, vcov = ~firm)), "clustered \\(CR1\\) by firm.*Pieces: 8")
})

test_that("added pieces, a chosen model and a saved fit are read again", {
  d <- transform(panel_data(), noise = sin(time))
  d$noise[[5L]] <- NA
  folder <- withr::local_tempdir()
  paths <- file.path(folder, 1:3)
  pieces <- in_pieces(d, 5L)
  Map(saveRDS, pieces[1:3], paths)
  fit <- update(lk_biglm(y ~ x + z + noise, paths, readRDS), pieces[4:5])
  chosen <- unserialize(serialize(lk_step(fit, k = 10, trace = 0), NULL))
  expect_false("noise" %in% names(coef(chosen)))
  expect_equal(vcov(chosen, vcov = ~firm), vcov(lk_lm(formula(chosen), d[-5L, ]), vcov = ~firm))
})

test_that("a cluster is the same in every piece, whatever its type there", {
  skip_if_not_installed("bit64")
  d <- panel_data()
  expected <- vcov(lk_lm(y ~ x, d), vcov = ~firm)
  with_types <- function(first, rest, vcov = ~firm) {
    pieces <- Map(function(piece, as) replace(piece, "firm", list(as(piece$firm * 100000L))),
      in_pieces(d, 3L), c(first, rest, rest)
    )
    vcov(lk_biglm(y ~ x, pieces), vcov = vcov)
  }
  expect_equal(with_types(as.integer, as.double), expected)
  expect_equal(with_types(as.integer, as.double, ~ factor(firm)), expected)
  expect_equal(with_types(as.integer, bit64::as.integer64), expected)
  expect_equal(with_types(as.character, factor), expected)
  expect_error(with_types(as.integer, as.character), "Piece 2.*character")
})

test_that("the jackknife of pieces knows what rests on one cluster", {
  d <- transform(panel_data(300L, 5L), x = x + 50)
  covariance <- function(fit) suppressMessages(vcov(fit, vcov = CR3 ~ firm))
  for (formula in c(y ~ x + I(firm == 5), y ~ x + x:I(firm == 5), y ~ x + factor(firm))) {
    expect_equal(covariance(lk_biglm(formula, in_pieces(d))), covariance(lk_lm(formula, d)))
  }
})

test_that("changed pieces are noticed, and the same rows in another order are not", {
  d <- panel_data(4000L)
  pieces <- original <- in_pieces(d)
  fit <- lk_biglm(y ~ x + g, pieces)
  expected <- vcov(fit, vcov = ~firm)
  after <- function(change, vcov = "HC1") {
    pieces[[2L]] <<- change(original[[2L]])
    vcov(fit, vcov = vcov)
  }
  nudged <- function(name) function(piece) `[<-`(piece, 5L, name, piece[5L, name] + 1e-4)
  expect_error(after(nudged("y")), "other values", class = "lmkit_pieces_changed")
  expect_error(after(nudged("x"), ~firm), "other values")
  expect_error(after(function(piece) transform(piece, y = rev(y))), "other values")
  expect_error(after(function(piece) transform(piece, x = x / 0)), class = "lmkit_error")
  expect_error(after(function(piece) piece[-1L, ]), "had 4000 rows to fit, and now 3999")
  expect_error(after(function(piece) transform(piece, g = "new")), "Piece 2.*new level")
  expect_error(after(function(piece) transform(piece, x = "a")), "Piece 2.*character")
  expect_error(after(function(piece) piece[-1L], ~firm), "Piece 2.*no column `firm`")
  expect_error(after(function(piece) transform(piece, firm = NA), ~firm), "`firm` is missing")
  pieces <- in_pieces(d[order(d$time), ])
  expect_equal(vcov(fit, vcov = ~firm), expected)
  pieces <- NULL
  expect_error(vcov(fit, vcov = "HC1"), "`pieces` no longer gives", class = "lmkit_data_lost")
})

test_that("rounding is not taken for a change", {
  d <- transform(panel_data(2000L), stamp = 1.7e9 + time, exact = 2 * x - z, year = 1990 + year)
  cubic <- y ~ year + I(year^2) + I(year^3)
  for (formula in c(y ~ stamp, I(y + 1e9) ~ x, I(y * 1e200) ~ x, exact ~ x + z, cubic)) {
    fit <- suppressMessages(suppressWarnings(lk_biglm(formula, in_pieces(d, 20L))))
    expect_length(vcov(fit, vcov = ~firm), length(coef(fit))^2)
  }
})

test_that("what cannot be read again, or computed in pieces, is refused", {
  left <- pieces <- in_pieces(panel_data())
  stream <- lk_biglm(y ~ x, function() {
    on.exit(left <<- left[-1L])
    left[1L][[1L]]
  })
  expect_error(summary(stream, vcov = "HC3"), "only once")
  fit <- lk_biglm(y ~ x, pieces)
  expect_error(summary(fit, vcov = "NW"), "whole series")
  expect_error(summary(fit, vcov = ~ cut(z, 40)), "depends on all the rows")
  outside <- seq_len(57L)
  expect_error(summary(fit, vcov = ~outside), "no column `outside`")
})

test_that("a database table is read again, with the cluster's column", {
  for (package in c("RSQLite", "dbplyr")) skip_if_not_installed(package)
  d <- panel_data()
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite(), ":memory:"))
  DBI::dbWriteTable(connection, "panel", d)
  fit <- lk_biglm(y ~ x, dplyr::tbl(connection, "panel"))
  expect_equal(vcov(fit, vcov = ~firm), vcov(lk_lm(y ~ x, d), vcov = ~firm))
  DBI::dbExecute(connection, "UPDATE panel SET y = 0 WHERE time = 1")
  expect_error(vcov(fit, vcov = ~firm), class = "lmkit_pieces_changed")
})
