# `x` is the model matrix, which fastglm is given ready-made. A third of the predictors matter.
glm_data <- function(n, p, family = "binomial") {
  set.seed(1)
  d <- normal_frame(n, p)
  eta <- rowSums(d[1 + seq_len(p %/% 3)]) / sqrt(p / 3)
  d$y <- switch(family,
    binomial = stats::rbinom(n, 1, stats::plogis(eta)), poisson = stats::rpois(n, exp(eta / 2))
  )
  list(d = d, x = cbind(`(Intercept)` = 1, as.matrix(d[-1])), family = match.fun(family)())
}

estimates <- function(result) coef(result)[, 1:2]

# The peers start elsewhere or stop by another rule, so their standard errors differ a little.
fit_case <- function(name, n, p, family, targets) {
  bench_case(
    name, glm_data(n, p, family), summary(lk_glm(y ~ ., family, d)),
    peer("glm", summary(glm(y ~ ., family, d)), targets[[1]]),
    peer(
      "fastglm, Cholesky", fastglm::fastglm(x, d$y, family, method = 2), targets[[2]], "fastglm",
      function(result) cbind(result$coefficients, result$se), 1e-4
    ),
    peer(
      "fixest::feglm",
      summary(fixest::feglm(formula(terms(y ~ ., data = d)), d, family, nthreads = 2)),
      targets[[3]], "fixest", function(result) result$coeftable[, 1:2], 1e-3
    ),
    value = estimates
  )
}

both_logistic <- function(n, p) {
  d <- glm_data(n, p)$d
  list(d = d, ours = lk_glm(y ~ ., binomial, d), theirs = glm(y ~ ., binomial, d))
}

grouped_counts <- function(n) {
  set.seed(1)
  d <- data.frame(g = gl(30, 1, n), h = sample(gl(5, 1, n)), x = runif(n), t = rexp(n))
  list(d = transform(d, y = stats::rpois(n, t * exp(x + as.integer(g) / 30))))
}

list(
  fit_case("logistic, 1e6 x 20", 1e6, 20, "binomial", c(25, 2, 3)),
  fit_case("logistic, 1e5 x 100", 1e5, 100, "binomial", c(6, 2, NA)),
  fit_case("Poisson, 1e5 x 100", 1e5, 100, "poisson", c(6, 2, NA)),
  bench_case(
    "Poisson with factors and an offset, 2e5 rows", grouped_counts(2e5),
    summary(lk_glm(y ~ g + h * x + offset(log(t)), poisson, d)),
    peer("glm", summary(glm(y ~ g + h * x + offset(log(t)), poisson, d))),
    value = estimates
  ),
  bench_case(
    "logistic, mtcars", list(), summary(lk_glm(am ~ wt + hp, binomial, mtcars)),
    peer("glm", summary(glm(am ~ wt + hp, binomial, mtcars))),
    value = estimates
  ),
  bench_case(
    "step backward, logistic, 5000 x 30", both_logistic(5000, 30), lk_step(ours, trace = 0),
    peer("step", step(theirs, trace = 0), 30)
  ),
  bench_case(
    "profile intervals, logistic, 5000 x 10", both_logistic(5000, 10), confint(ours),
    peer("confint", suppressMessages(confint(theirs)), package = "MASS"),
    value = identity, tolerance = 1e-5
  ),
  bench_case(
    "bootstrap, logistic, 1000 x 6, 500 replicates", both_logistic(1000, 6),
    withr::with_seed(1, lk_boot(ours, 500)),
    peer("boot::boot", withr::with_seed(1, boot::boot(d, R = 500, function(d, i) {
      coef(glm(y ~ ., binomial, d[i, ]))
    })), package = "boot"),
    value = function(result) unname(result$t)
  )
)
