# Only the first `signals` of the predictors matter.
sparse_frame <- function(n, p, signals) {
  d <- normal_frame(n, p)
  d$y <- rowSums(d[1 + seq_len(signals)]) / 4 + stats::rnorm(n)
  d
}

# Every pair of predictors has correlation 0.5, or neighbours have 0.7.
correlated_frame <- function(kind, p, seed, n = 1000) {
  set.seed(seed)
  correlation <- if (kind == "equal") 0.5 + diag(0.5, p) else stats::toeplitz(0.7^(1:p - 1))
  x <- matrix(stats::rnorm(n * p), n) %*% chol(correlation)
  effects <- stats::rnorm(p, sd = 0.4) * (stats::runif(p) < 0.5)
  data.frame(y = drop(x %*% effects) + stats::rnorm(n), x)
}

# Each function starts from its own kind of fit.
both_fits <- function(d) {
  list(
    d = d, ours = list(empty = lk_lm(y ~ 1, d), full = lk_lm(y ~ ., d)),
    theirs = list(empty = lm(y ~ 1, d), full = lm(y ~ ., d))
  )
}

step_case <- function(name, data, target, search) {
  eval(bquote(bench_case(
    name, both_fits(.(substitute(data))), .(search)(lk_step, ours, d),
    peer("step", .(search)(step, theirs, d), target)
  )))
}

# step() looks for the data `d` in its caller.
backward <- function(step, fits, d) step(fits$full, trace = 0)
both_ways <- function(step, fits, d) {
  step(fits$empty, list(lower = fits$empty, upper = fits$full), direction = "both", trace = 0)
}
course_frame <- function() {
  data.frame(y = mtcars$mpg, cyl = factor(mtcars$cyl, c(6, 4, 8)), mtcars[3:7])
}

exhaustive_case <- function(kind, p, seed) {
  bench_case(
    sprintf("exhaustive, %s correlation, p = %d, seed %d", kind, p, seed),
    list(d = correlated_frame(kind, p, seed)), lk_regsubsets(y ~ ., d, nvmax = NULL),
    peer(
      "lmSubsets::lmSubsets", lmSubsets::lmSubsets(y ~ ., d), 2, "lmSubsets",
      function(result) stats::na.omit(result$submodel$RSS)
    ),
    value = subset_rss
  )
}

subset_rss <- function(result) summary(result)$rss
designs <- expand.grid(
  seed = 1:2, p = c(40, 50, 60), kind = c("decaying", "equal"),
  stringsAsFactors = FALSE
)

c(
  list(
    step_case("step backward, 5000 x 50", sparse_frame(5000, 50, 10), 500, backward),
    step_case("step both ways, 5000 x 50", sparse_frame(5000, 50, 10), 100, both_ways),
    step_case("step on the course's mtcars", course_frame(), 5, both_ways),
    bench_case(
      "step backward with the first fit, 1e5 x 500", list(d = sparse_frame(1e5, 500, 50)),
      lk_step(lk_lm(y ~ ., d), trace = 0)
    ),
    bench_case(
      "step both ways with the first fit, 1e5 x 500", list(d = sparse_frame(1e5, 500, 50)),
      lk_step(lk_lm(y ~ 1, d), stats::reformulate(names(d)[-1]), trace = 0)
    ),
    bench_case(
      "drop1 with 1,000 terms, 2,000 rows", list(fit = lk_lm(y ~ ., normal_frame(2000, 1000))),
      drop1(fit), peer("one step of lk_step", lk_step(fit, steps = 1, trace = 0), 1 / 3, "lmkit"),
      value = function(result) if (is.data.frame(result)) result$RSS[[1]] else result$anova[1, 5]
    ),
    bench_case(
      "subsets forward, 1e5 x 100", list(d = normal_frame(1e5, 100)),
      lk_regsubsets(y ~ ., d, nvmax = 100, method = "forward"),
      peer(
        "leaps::regsubsets", leaps::regsubsets(y ~ ., d, nvmax = 100, method = "forward"), 10,
        "leaps"
      ),
      value = subset_rss
    ),
    bench_case(
      "subsets of mtcars", list(), summary(lk_regsubsets(mpg ~ ., mtcars)),
      peer("leaps::regsubsets", summary(leaps::regsubsets(mpg ~ ., mtcars)), package = "leaps"),
      value = function(result) result$rss
    )
  ),
  unname(Map(exhaustive_case, designs$kind, designs$p, designs$seed))
)
