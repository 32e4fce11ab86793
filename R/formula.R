# Reading a formula's expressions.

# The names that an expression looks up: as all.vars(), but without the `b` of `a$b`.
variable_names <- function(expression) {
  if (!any(all.names(expression) %in% c("$", "@", "::", ":::", "function"))) {
    return(all.vars(expression))
  }
  if (rlang::is_call(expression, c("::", ":::", "function"))) {
    return(NULL)
  }
  parts <- as.list(expression)[if (rlang::is_call(expression, c("$", "@"))) 2L else -1L]
  unique(unlist(lapply(parts, variable_names), use.names = FALSE))
}

# As deparse1(), which takes longer than a small test or prediction does.
expression_text <- function(expression) {
  if (is.symbol(expression)) {
    return(as.character(expression))
  }
  deparse1(expression, backtick = is.call(expression))
}

# Whether any of a terms object's `variables` is more than a name.
has_calls <- function(variables) {
  for (variable in as.vector(variables, "list")) {
    if (is.call(variable)) {
      return(TRUE)
    }
  }
  FALSE
}

# NULL on an error. The user's random numbers stay as they were.
evaluate_quietly <- function(expression, data, env) {
  seed <- globalenv()$.Random.seed
  if (!is.null(seed)) on.exit(assign(".Random.seed", seed, globalenv()))
  tryCatch(
    withCallingHandlers(
      eval(expression, data, env),
      warning = function(warning) tryInvokeRestart("muffleWarning"),
      message = function(message) tryInvokeRestart("muffleMessage")
    ),
    error = function(error) NULL
  )
}

is_own_predictor <- function(terms) {
  pattern <- attr(terms, "factors")
  length(pattern) > 0L && any(pattern[1L, ] > 0L)
}

without_own_response <- function(terms) {
  response <- terms[[2L]]
  formula <- update.formula(terms, call("~", quote(.), call("-", quote(.), response)))
  if (is_own_predictor(terms(formula))) {
    stop_user(c(
      "The response {.var {deparse1(response)}} is part of an interaction among the predictors.",
      i = "Remove it from the right side of the formula."
    ))
  }
  warn_user("The response {.var {deparse1(response)}} is dropped from among the predictors.")
  formula
}

# In a formula x^2 crosses x with itself, which leaves x.
note_idle_powers <- function(terms) {
  visit <- function(part) {
    if (!is_formula_operation(part)) {
      return()
    }
    base <- part[[2L]]
    while (rlang::is_call(base, "(")) base <- base[[2L]]
    if (rlang::is_call(part, "^") && !is_formula_operation(base) && !identical(base, quote(.))) {
      power <- deparse1(part)
      tell_user(c(
        "In a formula, {.code {power}} is the same as {.code {deparse1(base)}}.",
        i = "For the power, write {.code I({power})}."
      ), class = "lmkit_idle_power")
    }
    lapply(as.list(part)[-1L], visit)
  }
  if (any(all.names(terms) == "^")) visit(terms[[3L]])
}

is_formula_operation <- function(part) {
  rlang::is_call(part, c("+", "-", "*", "/", ":", "^", "(", "%in%"))
}
