#' @name lmkit-differences
#' @order 11
#' @evalRd differences_section("Generalised linear models", glm_differences())
NULL

glm_differences <- function() {
  list(
    separation = difference(
      tr("Separation"),
      tr("glm() prints where its iteration stopped, often without a warning."),
      tr("lmkit prints that too, names the infinite estimates, and gives them an infinite limit.")
    ),
    extreme = difference(
      tr("Fitted probabilities near 0 or 1"),
      tr("glm() warns of them also when the estimates are finite and right."),
      tr("lmkit warns only of separation.")
    ),
    halving = difference(
      tr("Steps that raise the deviance"),
      tr("glm() can cycle, or run away and report that it has converged."),
      tr("lmkit then starts again, and halves such steps.")
    ),
    start = difference(
      tr("A first step outside the family's range"),
      tr("glm() stops and asks for starting values."),
      tr("lmkit starts from the mean of the response.")
    ),
    one_class = difference(
      tr("A binomial response with one class"),
      tr("glm() fits it in silence, and takes the only level of a factor for the failure."),
      tr("lmkit stops, if the model has an intercept.")
    ),
    rank = difference(
      tr("Nearly dependent columns in a generalised linear model"),
      tr("glm() keeps a column down to 1e-11 of its length, in each round's own weights."),
      tr("lmkit decides once, by the rule of lk_lm().")
    ),
    accuracy = difference(
      tr("Ill-conditioned data in a generalised linear model"),
      tr("glm() loses digits to collinearity and to large offsets."),
      tr("lmkit shifts the columns, and each round corrects the rounding of the last.")
    ),
    zero_weights = difference(
      tr("Weights of 0 in the Gaussian family"),
      tr("glm() gives an infinite AIC."),
      tr("lmkit leaves those rows out of it.")
    ),
    default_test = difference(
      tr("The analysis of deviance without a test argument"),
      tr("Before R 4.4, anova() gave no test."),
      tr("lmkit gives the test that suits the family, as newer versions of R do.")
    ),
    score = difference(
      tr("The score test with an offset or without an intercept"),
      tr("add1() counts the offset in the statistic, and it and drop1() assume an intercept."),
      tr("lmkit gives Rao's statistic in both cases.")
    ),
    worse_step = difference(
      tr("A search with an estimated dispersion"),
      tr("step() scores moves approximately, and returns its last even if that raised the AIC."),
      tr("lmkit scores them in the same way, and returns the model before such a move.")
    ),
    resample = difference(
      tr("Separation in a resample"),
      tr("boot() takes the numbers at which glm() stopped for estimates."),
      tr("lmkit counts them as infinite.")
    )
  )
}
