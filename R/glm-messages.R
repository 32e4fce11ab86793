# What the user needs to know about a generalised linear model and cannot see in its output.

report_glm <- function(fit, singular.ok = TRUE) {
  state <- attr(fit, "lmkit")
  fit <- unclass(fit)
  if (fit$control$trace && fit$iter > 0L) print_rounds(state$rounds)
  report_rank(state, singular.ok)
  if (!is.null(state$separation)) {
    warn_separation(state)
  } else if (!fit$converged) {
    warn_user(c(
      "The fit has not converged in {fit$iter} rounds, so its numbers are not final.",
      i = "Allow more, as with {.code maxit = {4 * fit$control$maxit}}."
    ), class = "lmkit_not_converged")
  }
  if (fit$boundary && fit$iter > 0L) {
    warn_user(c(
      "The fit has stopped with a mean at the edge of the family's range.",
      x = "A better fit may lie along that edge, and the standard errors do not hold there.",
      i = "The log or the logit link may have no such edge."
    ), class = "lmkit_boundary")
  }
}

# In the words of glm(trace = TRUE).
print_rounds <- function(rounds) {
  for (k in seq_along(rounds$deviance)) {
    cat("Deviance = ", rounds$full_deviance[[k]], " Iterations - ", k, "\n", sep = "")
    if (rounds$is_halved[[k]]) {
      cat("Step halved: new deviance = ", rounds$deviance[[k]], "\n", sep = "")
    }
  }
}

warn_separation <- function(state) {
  estimates <- state$separation$estimates
  perfect <- length(state$separation$rows)
  rising <- names(which(estimates > 0))
  falling <- names(which(estimates < 0))
  free <- names(which(is.na(estimates)))
  warn_user(c(
    "Separation: the model predicts {perfect} of the {state$triangle$rows} rows perfectly.",
    x = if (length(rising) > 0L) "The estimate is plus infinity for {.var {rising}}.",
    x = if (length(falling) > 0L) "The estimate is minus infinity for {.var {falling}}.",
    x = if (length(free) > 0L) "The data fix no finite estimate for {.var {free}}.",
    i = "The numbers shown for these are where the iteration stopped. Their z tests mean nothing.",
    i = "The likelihood ratio test still applies: {.code drop1(fit, test = \"LRT\")}."
  ), class = "lmkit_separation")
}
