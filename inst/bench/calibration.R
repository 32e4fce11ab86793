# How often lk_diagnose() flags data that meet the assumptions, and how often it finds a fault.
# ?lk_diagnose states the figures.
#
#   Rscript inst/bench/calibration.R [reports]

library(lmkit)

reports <- as.integer(c(commandArgs(trailingOnly = TRUE), 2000)[[1L]])

designs <- list(
  `one predictor` = function(n) data.frame(x = runif(n, 0, 10)),
  `three predictors` = function(n) data.frame(x = runif(n, 0, 10), z = rnorm(n), v = rnorm(n)),
  `skewed, with a factor` = function(n) {
    data.frame(x = runif(n, 0, 10), z = rlnorm(n), g = sample(gl(3, 1, n)))
  }
)

# The errors have standard deviation 1 unless the fault changes it.
faults <- list(
  outliers = function(x, errors) replace(errors, sample.int(length(x), 1L), 6),
  curvature = function(x, errors) errors + (x - 5)^2 / 12.5,
  variance = function(x, errors) errors * (1 + x / 2)
)

share_flagged <- function(design, n, check = NULL, times = reports) {
  set.seed(1)
  mean(replicate(times, {
    data <- design(n)
    errors <- if (is.null(check)) rnorm(n) else faults[[check]](data$x, rnorm(n))
    data$y <- 1 + rowSums(data.matrix(data)) + errors
    checks <- as.data.frame(lk_diagnose(lk_lm(y ~ ., data)))
    if (is.null(check)) any(checks$flagged) else checks$flagged[checks$check == check]
  }))
}

percentages <- 100 * vapply(designs, function(design) {
  c(
    `no fault, n = 20` = share_flagged(design, 20),
    `no fault, n = 120` = share_flagged(design, 120),
    `no fault, n = 100000` = share_flagged(design, 1e5, times = reports %/% 4),
    vapply(names(faults), share_flagged, 0, design = design, n = 120)
  )
}, numeric(6))
print(round(percentages, 1))
