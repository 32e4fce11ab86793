# From lk_step()'s `scope` to the terms that the search may use.

# list(lower, upper), each a formula, a fit or NULL.
scope_bounds <- function(scope) {
  if (!is.list(scope) || inherits(scope, c("lm", "lk_lm"))) {
    return(list(upper = scope))
  }
  names <- names(scope) %||% character(length(scope))
  if (is.data.frame(scope) || !all(names %in% c("lower", "upper"))) {
    stop_user(c(
      "A list as {.arg scope} must name its parts {.field lower} and {.field upper}.",
      i = "For example: {.code scope = list(lower = ~ x1, upper = ~ x1 + x2 + x3)}."
    ))
  }
  scope
}

# A dot stands for the model that the search starts from.
bound_terms <- function(bound, start) {
  if (is.list(bound) && inherits(bound[["terms"]], "terms")) {
    return(bound[["terms"]])
  }
  if (rlang::is_string(bound)) bound <- tryCatch(as.formula(bound), error = function(error) NULL)
  if (!inherits(bound, "formula")) {
    stop_user(c(
      "{.arg scope} must be a formula, or a list of two formulas or fits.",
      i = "For example: {.code scope = ~ x1 + x2 + x3}."
    ))
  }
  right <- do.call(substitute, list(bound[[length(bound)]], list(. = call("(", start[[3L]]))))
  terms <- terms.formula(new_formula(start[[2L]], right, environment(start)))
  if (is_own_predictor(terms)) terms.formula(without_own_response(terms)) else terms
}

# `terms` has all the terms that a model may have; the other parts are positions in it.
read_scope <- function(bounds, start) {
  upper <- if (!is.null(bounds$upper)) bound_terms(bounds$upper, start)
  has_upper <- length(attr(upper, "term.labels")) > 0L
  terms <- widest_terms(if (has_upper) upper else start, start)
  scope <- list(terms = terms, start = match_terms(start, terms), lower = integer())
  if (anyNA(scope$start)) {
    outside <- attr(start, "term.labels")[is.na(scope$start)]
    stop_user(c(
      "The model has {.var {outside}}, which the upper bound of {.arg scope} lacks.",
      i = "A dot stands for the model's terms, as in {.code scope = ~ . + x3}."
    ))
  }
  if (!is.null(bounds$lower)) {
    lower <- bound_terms(bounds$lower, start)
    scope$lower <- match_terms(lower, terms)
    outside <- attr(lower, "term.labels")[!scope$lower %in% scope$start]
    if (length(outside) > 0L) {
      stop_user(c(
        "The lower bound of {.arg scope} has {.var {outside}}, which the model lacks.",
        i = "Start from a model that has every term of the lower bound."
      ))
    }
  }
  scope$addable <- if (has_upper) seq_along(attr(terms, "term.labels")) else integer()
  scope
}

# The terms of `upper`, with the response, offsets and intercept of `start`.
widest_terms <- function(upper, start) {
  is_same <- identical(attr(upper, "term.labels"), attr(start, "term.labels"))
  if (is_same && !is.unsorted(attr(start, "order"))) {
    return(start)
  }
  formula <- terms_formula(term_members(upper), variable_expressions(upper), start)
  # A variable that the formula takes out again, as in y ~ . - x, has had its say on the rows.
  idle <- -c(1L, attr(start, "offset"), unlist(term_members(start)))
  in_upper <- variable_labels(upper)[unlist(term_members(upper))]
  for (variable in variable_expressions(start)[idle][!variable_labels(start)[idle] %in% in_upper]) {
    formula[[3L]] <- call("-", formula[[3L]], variable)
  }
  terms.formula(formula)
}
