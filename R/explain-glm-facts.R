# What the topics of a generalised linear model's explanation share.

# As linear_facts(). `scale` says what exp() of a coefficient multiplies: the "odds", the "risk",
# the "rate" or the "mean"; or it is "difference" for the identity link, and otherwise "link".
glm_facts <- function(fit) {
  state <- fit_state(fit)
  kept <- state$basis$kept
  family <- fit$family
  link <- family[["link"]] %||% ""
  distribution <- without_quasi(family$family)
  logged <- switch(distribution, binomial = "risk", poisson = "rate", "mean")
  list(
    fit = replace(fit, "assign", list(state$assign)), summary = summary(fit), kept = kept,
    b = unname(fit$coefficients[kept]), labels = bare_names(state$names[kept]),
    aliased = bare_names(state$names[state$basis$aliased]), response = outcome_name(fit),
    intercept = state$intercept, n = state$triangle$rows, d = length(kept) - state$intercept,
    has_offset = state$blueprint$has_offset, family = family, link = link,
    is_binomial = distribution == "binomial", is_estimated = is.null(fixed_dispersion(family)),
    scale = switch(link, logit = "odds", log = logged, identity = "difference", "link"),
    infinite = state$names[kept] %in% names(state$separation$estimates)
  )
}

# The response, or for classes the one that counts as a success.
outcome_name <- function(fit) {
  expression <- fit$terms[[2L]]
  name <- bare_names(deparse1(expression))
  if (!has_classes(fit$family)) {
    return(name)
  }
  y <- .subset2(model.frame(fit), 1L)
  if (is.factor(y)) {
    if (nlevels(y) == 2L) paste(name, "=", levels(y)[[2L]]) else paste(name, "!=", levels(y)[[1L]])
  } else if (rlang::is_call(expression, "cbind")) {
    bare_names(deparse1(expression[[2L]]))
  } else if (is.numeric(y) && !is.matrix(y) && all(y %in% 0:1)) {
    paste(name, "= 1")
  } else {
    name
  }
}

has_ratios <- function(facts) !facts$scale %in% c("difference", "link")

mean_symbol <- function(facts) if (facts$is_binomial) "pi" else "mu"

# The link as a formula of the mean, and its inverse as one of eta.
link_formula <- function(facts) {
  formula <- switch(facts$link,
    logit = "log(m / (1 - m))", log = "log(m)", identity = "m", inverse = "1 / m", sqrt = "sqrt(m)",
    cloglog = "log(-log(1 - m))", `1/mu^2` = "1 / m^2"
  )
  formula_of(formula %||% "g(m)", m = as.name(mean_symbol(facts)))
}

inverse_link_formula <- function(facts) {
  switch(facts$link,
    logit = "1 / (1 + exp(-eta))", log = "exp(eta)", identity = "eta", inverse = "1 / eta",
    sqrt = "eta^2", cloglog = "1 - exp(-exp(eta))", probit = "P(Z <= eta)",
    `1/mu^2` = "1 / sqrt(eta)"
  )
}

glm_equation <- function(facts) {
  block <- equation_of_fit(facts, most_coefficients)
  block$sides[[1L]] <- link_formula(facts)
  blocks(
    sentences(
      if (facts$is_binomial) {
        say("Here $pi$ is the probability of {event}.", event = facts$response)
      } else {
        say("Here $mu$ is the mean of {y}.", y = facts$response)
      },
      if (facts$scale == "odds") {
        say("Its odds are $pi / (1 - pi)$, and their logarithm is linear:")
      },
      if (rlang::is_call(block$sides[[1L]], "g")) {
        say("The link function $g$ is {link}.", link = facts$link)
      }
    ),
    block
  )
}

say_infinite <- function(facts, positions = seq_along(facts$b)) {
  infinite <- facts$labels[intersect(positions, which(facts$infinite))]
  if (length(infinite) > 0L) {
    say(
      "Separation leaves no finite estimate for {names}: the numbers shown mean nothing.",
      names = utils::head(infinite, 10L)
    )
  }
}

ratio_label <- function(facts) {
  switch(facts$scale,
    odds = say("odds ratio"), risk = say("risk ratio"), rate = say("rate ratio"), say("ratio")
  )
}

say_multiplied <- function(facts) {
  switch(facts$scale,
    odds = say("the odds"), risk = say("the probability"), rate = say("the expected count"),
    say("the mean")
  )
}
