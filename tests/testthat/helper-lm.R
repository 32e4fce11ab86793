# A data frame with every kind of predictor, and some missing values if asked.
random_data <- function(n, missing = FALSE) {
  data <- data.frame(
    x = rnorm(n), z = runif(n, 1, 5), count = rpois(n, 4),
    f = factor(sample(rep_len(c("b", "a", "c"), n)), levels = c("unused", "c", "a", "b")),
    o = ordered(sample(rep_len(c("low", "mid", "high"), n)), c("low", "mid", "high")),
    text = sample(rep_len(c("north", "south"), n)), flag = sample(rep_len(c(TRUE, FALSE), n)),
    day = as.Date("1970-01-01") + sample(200, n, replace = TRUE),
    `a b` = rnorm(n), w = runif(n, 0.5, 2), off = rnorm(n),
    check.names = FALSE
  )
  data$m <- matrix(rnorm(2 * n), n)
  data$total <- data$x + data$z
  data$y <- exp(0.3 * data$x + 0.1 * data$z + rnorm(n, sd = 0.3))
  if (missing) for (name in c("x", "f", "text", "count", "y")) data[[name]][sample(n, 1)] <- NA
  data
}

random_formula <- function() {
  terms <- c(
    "x", "z", "count", "f", "o", "text", "flag", "day", "`a b`", "m", "total", "I(x^2)", "log(z)",
    "poly(z, 2)", "splines::ns(z, 3)", "x:z", "f * x", "f:text", "text / x", "o:m", "flag:x",
    "x %in% f", "offset(off)", "factor(count > 3)"
  )
  right <- c(sample(terms, sample(0:4, 1)), if (runif(1) < 0.25) "0" else "1")
  stats::reformulate(right, sample(c("y", "log(y)"), 1), env = parent.frame())
}

# Calls check(ours, reference, data) on random models, with weights, offsets, subsets, missing
# values and aliased columns.
for_random_fits <- function(times, seed, check, zero_weights = TRUE) {
  withr::local_seed(seed)
  for (i in seq_len(times)) {
    data <- random_data(sample(c(45, 70, 300), 1), missing = runif(1) < 0.4)
    has_zeros <- zero_weights && runif(1) < 0.3
    if (has_zeros) data$w[sample(nrow(data), 3)] <- 0
    extras <- alist(
      weights = w, offset = off / 2, subset = z > 1.2,
      na.action = if (has_zeros) na.omit else na.exclude
    )
    call <- as.call(c(quote(lm), random_formula(), data = quote(data), extras[runif(4) < 0.35]))
    reference <- eval(call)
    call[[1]] <- quote(lk_lm)
    check(suppressMessages(eval(call)), reference, data)
  }
}

# What an aliased column leaves in the decomposition is rounding error.
without_noise <- function(fit) {
  if (!is.null(fit$qr) && fit$rank < ncol(fit$qr$qr)) {
    noise <- seq_len(ncol(fit$qr$qr)) > fit$rank
    fit$qr$qr[seq_len(nrow(fit$qr$qr)) > fit$rank, noise] <- 0
    fit$qr$qraux[noise] <- 0
  }
  fit
}

expect_same_fit <- function(ours, reference) {
  testthat::expect_equal(
    without_noise(lk_as_lm(ours)), without_noise(reference),
    tolerance = 1e-9, label = deparse1(ours$call)
  )
}

aliased_data <- function() {
  data <- data.frame(a = c(1, 2, 4, 7, 8, 11), b = c(3, 1, 4, 1, 5, 9), y = c(2, 3, 7, 8, 12, 19))
  data$s <- data$a + data$b
  data
}

cubic_years <- function() data.frame(x = 2011:2020, y = c(3, 5, 4, 8, 9, 8, 13, 15, 21, 30))
