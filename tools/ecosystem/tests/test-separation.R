# Separation, against the linear programs of detectseparation.

test_that("random designs have detectseparation's verdict and infinite estimates", {
  skip_if_not_installed("detectseparation")
  set.seed(1)
  for (k in 1:300) {
    n <- sample(c(8, 15, 30, 80), 1)
    d <- data.frame(x = sample(-3:3, n, TRUE), z = rnorm(n), g = sample(gl(4, 1, n)))
    d$y <- c(0, 1, rbinom(n - 2, 1, plogis(sample(0:4, 1) * d$x[-(1:2)] - 1)))
    formula <- sample(c(y ~ x + z, y ~ x + g, y ~ g + z + x, y ~ g * x), 1)[[1]]
    fit <- suppressMessages(suppressWarnings(lk_glm(formula, binomial, d)))
    if (anyNA(coef(fit))) next
    theirs <- glm(formula, binomial, d, method = detectseparation::detect_separation)
    ours <- attr(fit, "lmkit")$separation$estimates
    expect_identical(!is.null(ours), theirs$outcome)
    # It reports one separating direction. That must have each sign that all of them share.
    signed <- ours[is.infinite(ours)]
    expect_true(all(coef(theirs)[names(signed)] == signed))
    expect_true(all(names(which(is.infinite(coef(theirs)))) %in% names(ours)))
  }
})
