# Loops of whole fits, against which the repeated procedures are held.

resample_data <- function(n = 60) {
  data <- data.frame(
    a = rnorm(n), b = runif(n), c = rnorm(n), d = rnorm(n), f = gl(3, 1, n), w = runif(n, 0.5, 2)
  )
  data$y <- data$a + 0.4 * data$c + 0.5 * (data$f == 2) + rnorm(n)
  data
}

# `predict_from(training, held_out)` gives the predictions of one fold.
loop_predictions <- function(data, folds, predict_from) {
  predictions <- numeric(nrow(data))
  for (fold in unique(folds)) {
    held_out <- folds == fold
    predictions[held_out] <- predict_from(data[!held_out, ], data[held_out, ])
  }
  predictions
}

# `procedure` makes a result from data, and `reference` one that predict() takes.
expect_cv_as_loop <- function(data, folds, procedure, reference = procedure) {
  expected <- loop_predictions(data, folds, function(training, held_out) {
    as.vector(predict(reference(training), held_out))
  })
  expect_equal(c(lk_cv(procedure(data), folds = folds)$predictions), expected, tolerance = 1e-7)
}

# step() looks for the data by their name, so the call holds them by value.
base_step <- function(formula, data, ...) step(do.call(lm, list(formula, data)), trace = 0, ...)

with_threads <- function(threads, code) {
  withr::with_options(list(lmkit.threads = threads), withr::with_seed(1, code))
}
