# Each side draws after the same seed, so that they can be held to the same numbers.
seeded <- function(code) {
  set.seed(1)
  code
}

resamples <- function(n, times) matrix(sample.int(n, n * times, replace = TRUE), times)

boston <- function() {
  d <- MASS::Boston
  ours <- lk_lm(medv ~ ., d)
  list(d = d, ours = ours, chosen = lk_step(ours, trace = 0), x = stats::model.matrix(ours))
}

# Boot() looks for car's own objects from the formula, since it expects car to be attached.
car_boot <- function(d, times) {
  formula <- stats::as.formula("medv ~ .", asNamespace("car"))
  car::Boot(do.call(lm, list(formula, d)), R = times)
}

bare_loop <- function(x, y, times) {
  drawn <- resamples(nrow(x), times)
  list(t = t(apply(drawn, 1L, function(i) stats::.lm.fit(x[i, ], y[i])$coefficients)))
}

step_loop <- function(d, times) {
  chosen <- apply(resamples(nrow(d), times), 1L, function(i) {
    resample <- d[i, ]
    setdiff(names(d), "medv") %in% names(coef(step(lm(medv ~ ., resample), trace = 0)))
  })
  list(selected = rowMeans(chosen))
}

validate_backward <- function(d, times) {
  fit <- rms::ols(stats::reformulate(setdiff(names(d), "medv"), "medv"), d, x = TRUE, y = TRUE)
  utils::capture.output(result <- rms::validate(fit, B = times, bw = TRUE))
  result
}

lm_loop <- function(d, folds) {
  predictions <- numeric(nrow(d))
  for (fold in unique(folds)) {
    held_out <- folds == fold
    predictions[held_out] <- predict(lm(y ~ ., d[!held_out, ]), d[held_out, ])
  }
  list(predictions = cbind(predictions))
}

fit_and_search <- function(d) {
  fit <- lk_lm(y ~ ., d)
  list(d = d, fit = fit, chosen = lk_step(fit, trace = 0), folds = sample(rep_len(1:10, nrow(d))))
}

list(
  bench_case(
    "bootstrap of Boston, 2000 times", boston(), seeded(lk_boot(ours, 2000)),
    peer("car::Boot", seeded(car_boot(d, 2000)), 30, "car"),
    peer("loop of .lm.fit", seeded(bare_loop(x, d$medv, 2000)), 2),
    value = function(result) c(result$t)
  ),
  bench_case(
    "bootstrap of Boston's backward search, 1000 times", boston(), seeded(lk_boot(chosen, 1000)),
    peer("loop of step", seeded(step_loop(d, 1000)), 100),
    value = function(result) unname(result$selected)
  ),
  # rms draws other resamples and approximates the search, so only their number can agree.
  bench_case(
    "the same, beside an approximate search", boston(), lk_boot(chosen, 1000),
    peer("rms::validate", validate_backward(d, 1000), 10, "rms", function(result) result[1L, "n"]),
    value = function(result) result$R
  ),
  bench_case(
    "10-fold CV of a fit and its search, 1e5 x 50", fit_and_search(normal_frame(1e5, 50)),
    lk_cv(fit, chosen, folds = folds), peer("loop of lm, the fit alone", lm_loop(d, folds), 100),
    value = function(result) result$predictions[, 1L]
  ),
  bench_case("simulation of Boston, 1000 times", boston(), lk_simulate(ours)),
  bench_case(
    "bootstrap of Boston's cross-validated lasso, 200 times",
    list(lasso = lk_cv_glmnet(medv ~ ., MASS::Boston)), lk_boot(lasso, 200)
  )
)
