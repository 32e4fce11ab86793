# Five of the predictors matter.
signal_data <- function(n, p) {
  d <- normal_frame(n, p)
  d$y <- rowSums(d[2:6]) / 4 + stats::rnorm(n)
  list(d = d, x = as.matrix(d[-1]), empty = lk_lm(y ~ 1, d), full = lk_lm(y ~ ., d))
}

# The peer conditions on the steps as well, so only the chosen columns can agree.
chosen_columns <- function(result) sort(as.numeric(gsub("\\D", "", result$table$term)))

forward_inference <- function(x, y) {
  selectiveInference::groupfsInf(
    selectiveInference::groupfs(x, y, seq_len(ncol(x)), maxsteps = 10),
    verbose = FALSE
  )
}

list(
  bench_case(
    "selective inference, 10 steps forward, 200 x 30", signal_data(200, 30),
    lk_selective(lk_step(empty, full, direction = "forward", steps = 10, k = 0, trace = 0)),
    peer(
      "groupfs with groupfsInf", forward_inference(x, d$y), 10, "selectiveInference",
      function(result) sort(as.numeric(result$vars))
    ),
    value = chosen_columns
  ),
  bench_case(
    "selective inference, backward, 200 x 30", signal_data(200, 30),
    lk_selective(lk_step(full, trace = 0)),
    value = chosen_columns
  ),
  bench_case(
    "selective inference, best subset, 200 x 30", signal_data(200, 30),
    lk_selective(lk_best(lk_regsubsets(full))),
    value = chosen_columns
  ),
  bench_case(
    "selective inference, lasso, 200 x 30", signal_data(200, 30),
    lk_selective(lk_glmnet(x, d$y, lambda = 0.1)),
    value = chosen_columns
  )
)
