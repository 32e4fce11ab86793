# An unbalanced panel in no order, with effects of `id`, `year` and `firm`.
random_panel <- function(n = 300, ids = 30, years = 6, firms = 8) {
  d <- data.frame(
    id = sample(ids, n, TRUE), year = 2000 + sample(years, n, TRUE),
    firm = sample(letters[seq_len(firms)], n, TRUE), w = stats::runif(n, 0.2, 3)
  )
  d$x <- stats::rnorm(n) + d$id / 10
  d$z <- stats::rnorm(n) + d$year %% 3
  d$y <- d$x - d$z + sin(d$id) + cos(d$year) + stats::rnorm(n)
  d
}

quiet_feols <- function(...) lk_feols(..., notes = FALSE)

# The table of the slopes `x` and `z` in a summary, as a plain matrix.
slope_table <- function(summary) summary$coefficients[c("x", "z"), ]

expect_same_table <- function(fit, table, tolerance = 1e-9) {
  testthat::expect_equal(c(fit$coeftable[, 1:3]), c(table[, 1:3]), tolerance = tolerance)
}

# Workers in a chain of firms, of whom few move to the next.
thin_panel <- function() {
  withr::local_seed(2)
  n <- 20000
  id <- rep(1:2000, each = 10)
  firm <- pmin(200, (id - 1) %/% 10 + 1 + (stats::runif(n) < 0.03))
  x <- stats::rnorm(n) + firm / 20
  data.frame(y = x + firm / 10 + stats::rnorm(n), x, id, firm)
}

fatalities <- function() {
  testthat::skip_if_not_installed("AER")
  d <- get(utils::data("Fatalities", package = "AER", envir = environment()))
  d$rate <- d$fatal / d$pop * 1e4
  d$miles <- d$miles / 1000
  d$age <- stats::relevel(cut(d$drinkage, 18:22, include.lowest = TRUE, right = FALSE), "[21,22]")
  d$punish <- d$jail == "yes" | d$service == "yes"
  d
}
