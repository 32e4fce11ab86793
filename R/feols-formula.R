# The parts of y ~ x | id + year, and what of fixest's formulas is refused.

# A list of the `terms` before the bar, the terms of `all` the variables, which start with those,
# the absorbed `factors` as the labels of their variables, and the `formulas` of both parts.
feols_parts <- function(fml, fixef, data, env) {
  formula <- as_model_formula(fml, env)
  env <- terms_environment(formula)
  sides <- bar_parts(formula[[3L]])
  if (rlang::is_call(formula[[2L]], "~")) stop_needs_fixest(tr("instruments"))
  if (length(sides) > 2L) {
    stop_user("The formula has more than one {.code |}. Join the factors with {.code +}.")
  }
  if (!is.null(fixef)) {
    if (length(sides) > 1L) {
      stop_user("Name the factors after {.code |} or in {.arg fixef}, not both.")
    }
    sides[[2L]] <- named_terms(fixef, "fixef")
  }
  check_fixest_operators(formula[[2L]], sides, env)
  absorbed <- absorbed_terms(if (length(sides) > 1L) sides[[2L]])
  linear <- new_formula(formula[[2L]], sides[[1L]], env)
  others <- if ("." %in% all.names(linear) && is.list(data)) {
    .subset(data, !names(data) %in% names(absorbed$variables))
  }
  terms <- model_terms(linear, others)
  note_idle_powers(terms)
  formulas <- list(linear = formula(terms))
  if (length(absorbed$variables) == 0L) {
    return(list(terms = terms, all = terms, factors = list(), formulas = formulas))
  }
  # The effects hold the intercept, so a factor among the predictors always has its contrasts.
  attr(terms, "intercept") <- 1L
  right <- join_calls(c(list(terms[[3L]]), absorbed$variables), "+")
  list(
    terms = terms, all = terms.formula(new_formula(terms[[2L]], right, env)),
    factors = absorbed$dimensions,
    formulas = c(formulas, fixef = new_formula(NULL, sides[[2L]], env))
  )
}

# update() puts the right side in brackets, which within it are those of a logical "or".
bar_parts <- function(code) {
  if (rlang::is_call(code, "|", n = 2L)) c(bar_parts(code[[2L]]), code[[3L]]) else list(code)
}

absorbed_terms <- function(code) {
  if (is.null(code) || (is.numeric(code) && code %in% 0:1)) {
    return(NULL)
  }
  for (variable in operands(code, c("+", ":", "^"))) check_absorbed_variable(variable)
  request_terms(code)
}

check_absorbed_variable <- function(variable) {
  if (rlang::is_call(variable, c("[", "[["))) stop_needs_fixest(tr("varying slopes"))
  if (!is.language(variable) || identical(variable, quote(.)) ||
        is_formula_operation(variable) || rlang::is_call(variable, c("offset", "|", "~"))) {
    stop_user(c(
      "{.code {deparse1(variable)}} after the {.code |} is not a variable.",
      i = "Join the factors with {.code +}, and write {.code a^b} for the pairs of two."
    ))
  }
}

# The sum of terms that are given as text. A name need not be syntactic.
named_terms <- function(names, argument) {
  if (!is.character(names) || length(names) == 0L || anyNA(names) || !all(nzchar(names))) {
    stop_user("{.arg {argument}} must be the names of variables.")
  }
  crossed <- strsplit(check_encoding(names), "^", fixed = TRUE)
  join_calls(lapply(crossed, function(parts) join_calls(lapply(parts, as.name), "^")), "+")
}

# A function of the user's own may have one of these names.
check_fixest_operators <- function(response, sides, env) {
  if (rlang::is_call(response, c("c", "list", "cbind"))) stop_needs_fixest(tr("several models"))
  code <- as.call(c(quote(c), response, sides))
  names <- all.names(code)
  if (any(names == "[") && any(endsWith(names[which(names == "[") + 1L], "."))) {
    stop_needs_fixest(tr("formula macros"))
  }
  for (name in intersect(names, names(fixest_operators))) {
    found <- get0(name, env, mode = "function")
    is_fixests <- is.null(found) || environmentName(environment(found)) == "fixest"
    if (is_fixests && sum(names == name) > sum(all.vars(code, unique = FALSE) == name)) {
      stop_fixest_operator(name)
    }
  }
}

fixest_operators <- c(
  i = "dummies", sunab = "other", l = "lags", f = "lags", d = "lags", sw = "other", sw0 = "other",
  csw = "other", csw0 = "other", mvsw = "other", .. = "other", regex = "other"
)

stop_fixest_operator <- function(name) {
  stop_user(c(
    "{.fn {name}} is an operator of fixest, which {.fn lk_feols} does not have.",
    i = switch(fixest_operators[[name]],
      dummies = "Write {.code factor(period)}, or {.code treated:factor(period)}.",
      lags = "Compute the lag as a column of the data."
    ),
    i = "For the operator itself, use {.fn fixest::feols}."
  ), class = "lmkit_needs_fixest")
}

stop_needs_fixest <- function(feature) {
  stop_user(c(
    "{.fn lk_feols} does not take this: {feature}.",
    i = "Use {.fn fixest::feols} for it."
  ), class = "lmkit_needs_fixest")
}

check_one_model <- function(arguments) {
  if (any(arguments %in% c("split", "fsplit", "split.keep", "split.drop"))) {
    stop_needs_fixest(tr("several models"))
  }
}

# The unit and the time of a panel, as expressions.
panel_variables <- function(panel) {
  if (is.null(panel)) {
    return(NULL)
  }
  if (is.character(panel)) {
    panel <- named_terms(trimws(unlist(strsplit(check_encoding(panel), ","))), "panel.id")
  } else if (inherits(panel, "formula")) {
    panel <- panel[[length(panel)]]
  }
  variables <- if (is.call(panel)) operands(panel, "+")
  if (length(variables) != 2L) {
    stop_user("{.arg panel.id} must name the unit and the time, as in {.code ~ id + year}.")
  }
  variables
}
