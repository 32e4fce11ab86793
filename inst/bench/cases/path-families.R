# glmnet runs at its defaults, at which it is a few percent from the solution. The results are
# compared by the share of the deviance left, or by the error, at the 30th penalty.

family_data <- function(n, p, family) {
  x <- matrix(stats::rnorm(n * p), n)
  signal <- drop(scale(x %*% ((-1)^(1:p) * exp(-(0:(p - 1)) / 10))))
  y <- switch(family,
    gaussian = signal + stats::rnorm(n) / 2,
    binomial = stats::rbinom(n, 1, stats::plogis(2 * signal)),
    poisson = stats::rpois(n, exp(signal / 2))
  )
  list(x = x, y = y, folds = sample(rep_len(1:10, n)))
}

path_case <- function(job, n, p, family, target) {
  force(family)
  bench_case(
    sprintf("%s, %g x %g", job, n, p), family_data(n, p, family), lk_glmnet(x, y, family),
    peer("glmnet", glmnet::glmnet(x, y, family), target, "glmnet"),
    value = function(fit) 1 - fit$dev.ratio[[30L]], tolerance = 0.02
  )
}

cv_case <- function(job, n, p, family, target, relax = FALSE) {
  force(family)
  force(relax)
  bench_case(
    sprintf("%s, %g x %g", job, n, p), family_data(n, p, family),
    lk_cv_glmnet(x, y, family = family, foldid = folds, relax = relax),
    peer(
      "cv.glmnet", glmnet::cv.glmnet(x, y, family = family, foldid = folds, relax = relax), target,
      "glmnet"
    ),
    value = function(cv) c(cv$cvm[[30L]], cv$relaxed$statlist[[1L]]$cvm[[30L]]), tolerance = 0.02
  )
}

list(
  path_case("logistic path", 1e6, 20, "binomial", 2),
  path_case("logistic path", 1e5, 100, "binomial", 2),
  path_case("logistic path", 1e4, 200, "binomial", 1),
  path_case("logistic path", 500, 1e4, "binomial", 1),
  path_case("logistic path", 200, 50, "binomial", 1),
  path_case("Poisson path", 1e4, 200, "poisson", 1),
  cv_case("logistic CV", 1e4, 200, "binomial", 2),
  cv_case("logistic CV", 500, 1e4, "binomial", 2),
  cv_case("relaxed lasso CV", 1e4, 200, "gaussian", 30, relax = TRUE)
)
