# Numeric predictors a, b and c, a factor g, positive weights w and a response y.
remedy_data <- function(n = 60, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n, 1, 10), b = rnorm(n), g = gl(3, 1, n), w = runif(n, 0.5, 2))
  d$c <- d$a / 2 + rnorm(n)
  d$y <- 10 + 2 * d$a - d$b + as.integer(d$g) + rnorm(n)
  d
}
