# Separation, against linear programs: that of detectseparation, and two for each coefficient.

# -Inf or Inf if separating directions move a coefficient only that way, NaN if both, and else 0.
# `sides` is the way in which each row's linear predictor may move: 1, -1 or 0.
infinite_by_programs <- function(x, sides) {
  reaches <- function(j, way) {
    program <- lpSolveAPI::make.lp(0, ncol(x))
    lpSolveAPI::set.bounds(program, rep(-1, ncol(x)), rep(1, ncol(x)))
    for (i in seq_along(sides)) {
      lpSolveAPI::add.constraint(program, x[i, ], c("<=", "=", ">=")[[sides[[i]] + 2]], 0)
    }
    lpSolveAPI::set.objfn(program, -way, j)
    stopifnot(solve(program) == 0)
    lpSolveAPI::get.objective(program) < -1e-7
  }
  ways <- vapply(seq_len(ncol(x)), function(j) 1 + reaches(j, -1) + 2 * reaches(j, 1), 0)
  stats::setNames(c(0, -Inf, Inf, NaN)[ways], colnames(x))
}

test_that("random designs have the verdict and the infinite estimates of the linear programs", {
  set.seed(1)
  for (k in 1:400) {
    n <- sample(c(8, 15, 30, 80), 1)
    d <- data.frame(x = sample(-3:3, n, TRUE), z = rnorm(n), g = sample(gl(4, 1, n)))
    p <- plogis(sample(0:4, 1) * d$x[-(1:2)] - 1)
    family <- sample(c("binomial", "poisson"), 1, prob = 2:1)
    d$y <- c(0, 1, if (family == "binomial") rbinom(n - 2, 1, p) else rpois(n - 2, p))
    formula <- sample(c(y ~ x + z, y ~ x + g, y ~ g + z + x, y ~ g * x), 1)[[1]]
    fit <- suppressMessages(suppressWarnings(lk_glm(formula, family, d)))
    if (anyNA(coef(fit))) next
    ours <- attr(fit, "lmkit")$separation$estimates
    sides <- if (family == "binomial") 2 * d$y - 1 else -(d$y == 0)
    exact <- infinite_by_programs(model.matrix(fit), sides)
    expect_identical(if (is.null(ours)) exact[0] else ours, exact[!is.finite(exact)])
    if (family == "binomial") {
      theirs <- glm(formula, binomial, d, method = detectseparation::detect_separation)
      expect_identical(!is.null(ours), theirs$outcome)
    }
  }
})
