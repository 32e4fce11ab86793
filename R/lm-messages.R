# What the user needs to know about a fit and cannot see in its output.

report_fit <- function(fit, response, singular.ok = TRUE) {
  state <- attr(fit, "lmkit")
  report_rank(state, singular.ok)
  solution <- state$solutions[[1L]]
  if (length(state$solutions) > 1L || !solution$exact) {
    return(invisible())
  }
  if (state_sums(state)$model == 0) {
    tell_user(
      "{.var {response}} is constant, so there is nothing to explain and R-squared is undefined.",
      class = "lmkit_constant_response"
    )
  } else {
    tell_user(c(
      "The fit is exact: the predictors give {.var {response}} without error.",
      i = "The residuals are 0, so there is no variation to test against."
    ), class = "lmkit_exact_fit")
  }
}

report_rank <- function(state, singular.ok = TRUE) {
  if (length(state$basis$aliased) > 0L) report_aliased(state, singular.ok)
  if (length(state$basis$rescued) > 0L) report_rescued(state)
}

report_aliased <- function(state, singular.ok) {
  aliased <- state$names[state$basis$aliased]
  rank <- length(state$basis$kept)
  if (singular.ok && rank == state$triangle$rows) {
    return(tell_user(c(
      "No coefficient can be estimated for {.var {aliased}}.",
      i = "The model has more columns ({length(state$names)}) than observations ({rank})."
    ), class = "lmkit_aliased"))
  }
  shown <- seq_len(min(length(aliased), 10L))
  bullets <- setNames(sprintf("{describe_aliased(%dL, state)}", shown), rep("*", length(shown)))
  if (any(state$basis$slack > 0)) bullets <- c(bullets, i = "{describe_near_dependence()}")
  if (!singular.ok) {
    stop_user(c(
      "The fit is singular: {.var {aliased}} cannot be estimated.", bullets,
      i = "Leave such terms out, or set {.code singular.ok = TRUE} to get {.code NA} for them."
    ))
  }
  tell_user(c("No coefficient can be estimated for {.var {aliased}}.", bullets), "lmkit_aliased")
}

describe_aliased <- function(k, state) {
  name <- state$names[[state$basis$aliased[[k]]]]
  sources <- state$basis$kept[state$basis$dependencies[, k] != 0]
  others <- state$names[sources]
  if (length(sources) == 0L) {
    format_text("{.var {name}} is 0 in every row.")
  } else if (state$intercept && identical(sources, 1L)) {
    format_text("{.var {name}} is constant.")
  } else {
    format_text("{.var {name}} is a linear combination of {.var {others}}.")
  }
}

describe_near_dependence <- function() {
  tr("The little that is left over may be rounding. If it is real, fit the difference itself.")
}

report_rescued <- function(state) {
  rescued <- state$names[state$basis$rescued]
  tell_user(c(
    "{.fn lm} would drop {.var {rescued}}, which the other columns nearly determine.",
    i = "What they leave is more than rounding, so it is fitted. Centring the variables helps."
  ), class = "lmkit_nearly_aliased")
}
