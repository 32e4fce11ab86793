# What a fit keeps beyond lm()'s fields: the attribute "lmkit", plain R data of the triangle's size.
#
#   version    see R/versions.R
#   names      the model's columns
#   intercept  whether the first of them is one
#   triangle   list(r, shift, rows, profile) of [X y - offset]; see src/linalg/triangle.h
#   basis      list(kept, aliased, r, shift, dependencies, slack, rescued, condition); see
#              Basis in src/linalg/rank.h
#   solutions  for each response, list(coefficients, low_order, effects, residual_norm, exact)
#              of the kept columns; see src/ols/solution.h
#   blueprint  see R/blueprint.R
#   series     see R/lm-series.R
#   checksums  of the frame's variables, if the fit does not keep its frame

new_state <- function(result, design) {
  list(
    version = format_version, names = design$names, intercept = design$intercept,
    triangle = result$triangle, basis = result$basis, solutions = result$solutions
  )
}

# With NA for the aliased columns; a matrix if the response `y` is one.
state_coefficients <- function(state, y = NULL) {
  coefficients <- rep.int(NA_real_, length(state$names) * length(state$solutions))
  dim(coefficients) <- c(length(state$names), length(state$solutions))
  coefficients[state$basis$kept, ] <- cpp_solution_values(state$solutions, "coefficients")
  names <- if (length(state$names) > 0L) state$names
  if (!is.matrix(y)) {
    return(`names<-`(c(coefficients), names))
  }
  `dimnames<-`(coefficients, list(names, colnames(y)))
}

# The weighted sums of squares: `model` is about the mean if there is an intercept.
state_sums <- function(state) {
  solution <- state$solutions[[1L]]
  effects <- if (state$intercept) solution$effects[-1L] else solution$effects
  list(model = sum(effects^2), residual = solution$residual_norm^2)
}

residual_sd <- function(fit) fit_state(fit)$solutions[[1L]]$residual_norm / sqrt(fit$df.residual)

# `matrix` is (X'WX)^-1 of the kept columns. `roots` are the roots of its diagonal, which are in
# the range of doubles even where the diagonal is not.
unscaled_covariance <- function(state) {
  covariance <- cpp_unscaled_covariance(state$basis)
  names <- state$names[state$basis$kept]
  if (length(names) > 0L) dimnames(covariance$matrix) <- list(names, names)
  covariance
}
