# The fits of one call by lk_glm() and by glm().
both_glms <- function(...) {
  call <- match.call(stats::glm, sys.call())
  env <- parent.frame()
  list(
    ours = eval(`[[<-`(call, 1L, quote(lk_glm)), env),
    theirs = suppressWarnings(eval(`[[<-`(call, 1L, quote(glm)), env))
  )
}

expect_same_on <- function(fits, f, tolerance = 1e-8) {
  theirs <- suppressMessages(suppressWarnings(f(fits$theirs)))
  testthat::expect_equal(f(fits$ours), theirs, tolerance = tolerance, ignore_formula_env = TRUE)
}

printed_glm <- function(x) {
  x$call <- quote(call)
  utils::capture.output(print(x))
}

expect_same_glm <- function(fits, tolerance = 1e-8) {
  expect_same_on(fits, names)
  # Rounding error chooses the signs in the QR decomposition of a balanced design.
  apart <- c("call", "qr", "R", "effects")
  expect_same_on(fits, function(fit) unclass(fit)[!names(fit) %in% apart], tolerance)
  expect_same_on(fits, function(fit) unclass(summary(fit))[-1L], tolerance)
}

separated <- data.frame(
  g = rep(c("a", "b", "c"), each = 8),
  y = c(0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1, 0, 1, 1, 1, rep(0, 8))
)

simulated_glm_data <- function(n = 200, seed = 1) {
  withr::with_seed(seed, {
    d <- data.frame(x = rnorm(n), z = runif(n), g = gl(3, 1, n, letters[1:3]), w = rpois(n, 3) + 1)
    eta <- 0.5 * d$x - d$z + (d$g == "b") / 2
    d$yes <- rbinom(n, 1, plogis(eta))
    d$hits <- rbinom(n, d$w, plogis(eta))
    d$count <- rpois(n, exp(2 + eta / 3))
    d$size <- rgamma(n, 20, 20 / exp(1 + eta / 5))
    d
  })
}
