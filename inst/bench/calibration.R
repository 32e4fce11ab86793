# How often lk_diagnose() flags data that meet the assumptions, and how often it gives a fault as
# the likeliest cause.
#
#   Rscript inst/bench/calibration.R [reports]

library(lmkit)

reports <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000)[[1L]])

designs <- list(
  `one predictor` = function(n) data.frame(x = runif(n, 0, 10)),
  `three predictors` = function(n) data.frame(x = runif(n, 0, 10), z = rnorm(n), v = rnorm(n)),
  `skewed, with a factor` = function(n) {
    data.frame(x = runif(n, 0, 10), z = rlnorm(n), g = sample(gl(3, 1, n)))
  }
)

# Each changes data whose errors `e` have standard deviation 1, and is named by its check.
faults <- list(
  `outliers: one of 6 sd` = function(d, e) within(d, y[1L] <- y[1L] - e[1L] + 6),
  `outliers: a tenth, far out` = function(d, e) within(d, x[1:12] <- 25 + x[1:12] / 10),
  `curvature: 2 sd deep` = function(d, e) within(d, y <- y + (x - 5)^2 / 12.5),
  `interaction` = function(d, e) if (!is.null(d$z)) within(d, y <- y + x * z / 4),
  `variance: sixfold` = function(d, e) within(d, y <- y + e * x / 2),
  `response: exponential` = function(d, e) within(d, y <- exp(y / 4)),
  `serial: 0.5` = function(d, e) within(d, y <- y - e + c(stats::filter(e, 0.5, "recursive"))),
  `units: 0.5` = function(d, e) within(d, y <- y + rnorm(max(id))[id])
)

# The columns `year` and `id` are not in the model, and make sure that every check is made.
cause_of <- function(design, n, fault = function(d, e) d) {
  data <- design(n)
  formula <- reformulate(names(data), "y")
  errors <- rnorm(n)
  data$y <- 1 + rowSums(data.matrix(data)) + errors
  data <- fault(cbind(data, year = seq_len(n), id = seq_len(n / 4)), errors)
  if (is.null(data)) NULL else lk_diagnose(lk_lm(formula, data))$cause
}

glm_cause_of <- function(design, n, family) {
  data <- design(n)
  link <- (data$x - 5) / 4
  data$y <- if (family == "poisson") rpois(n, exp(link + 1)) else rbinom(n, 1, plogis(link))
  lk_diagnose(suppressWarnings(lk_glm(y ~ ., family, data)))$cause
}

percentages <- 100 * vapply(designs, function(design) {
  set.seed(1)
  flagged <- function(times, cause, ...) {
    mean(!is.na(vapply(seq_len(times), function(k) cause(design, ...), "")))
  }
  named <- vapply(names(faults), function(name) {
    causes <- unlist(replicate(reports %/% 4, cause_of(design, 120, faults[[name]])))
    mean(causes %in% sub(":.*", "", name))
  }, 0)
  c(
    `sound, n = 20` = flagged(reports, cause_of, 20),
    `sound, n = 120` = flagged(reports, cause_of, 120),
    `sound, n = 20000` = flagged(reports %/% 4, cause_of, 2e4),
    `sound logistic, n = 120` = flagged(reports %/% 2, glm_cause_of, 120, "binomial"),
    `sound Poisson, n = 120` = flagged(reports %/% 2, glm_cause_of, 120, "poisson"),
    named
  )
}, numeric(13))
print(round(percentages, 1))
