# Reading and writing terms objects.

variable_expressions <- function(terms) as.list(attr(terms, "variables"))[-1L]

variable_labels <- function(terms) as.character(attr(terms, "variables"))[-1L]

terms_environment <- function(terms) environment(terms) %||% globalenv()

# For each term, the positions of its variables.
term_members <- function(terms) {
  pattern <- attr(terms, "factors")
  if (length(pattern) == 0L) {
    return(list())
  }
  at <- which(pattern > 0L) - 1L
  variable <- at %% nrow(pattern) + 1L
  if (length(at) == ncol(pattern)) {
    return(as.list(variable))
  }
  unname(split(variable, at %/% nrow(pattern)))
}

# The positions of the variables that the formula takes out again, as y ~ . - id does. They have a
# say in which rows are complete, and in nothing else.
idle_variables <- function(terms) {
  pattern <- attr(terms, "factors")
  is_idle <- if (length(pattern) > 0L) {
    .rowSums(pattern, nrow(pattern), ncol(pattern)) == 0
  } else {
    rep.int(TRUE, length(attr(terms, "variables")) - 1L)
  }
  is_idle[c(attr(terms, "response"), attr(terms, "offset"))] <- FALSE
  which(is_idle)
}

# The terms of what new data must hold: as delete.response(), and without the idle variables.
predictor_terms <- function(terms) {
  terms <- delete.response(terms)
  idle <- idle_variables(terms)
  if (length(idle) == 0L) {
    return(terms)
  }
  for (name in c("variables", "predvars")) attr(terms, name) <- attr(terms, name)[-(idle + 1L)]
  pattern <- attr(terms, "factors")
  if (length(pattern) > 0L) attr(terms, "factors") <- pattern[-idle, , drop = FALSE]
  offsets <- attr(terms, "offset")
  if (!is.null(offsets)) attr(terms, "offset") <- offsets - findInterval(offsets, idle)
  terms
}

# Labels that do not depend on the order of an interaction's variables.
term_keys <- function(terms) {
  pattern <- attr(terms, "factors")
  vapply(seq_along(attr(terms, "term.labels")), function(j) {
    paste(sort(enc2utf8(rownames(pattern)[pattern[, j] > 0L]), method = "radix"), collapse = ":")
  }, "")
}

# The positions in `whole` of the terms of `part`, with NA for those that it lacks.
match_terms <- function(part, whole) {
  keys <- function(terms) {
    if (all(attr(terms, "order") == 1L)) attr(terms, "term.labels") else term_keys(terms)
  }
  match(keys(part), keys(whole))
}

# The formula that update() would write for some terms, each given by the positions of its
# `variables`. The response, the offsets, the intercept and the environment are those of `like`.
terms_formula <- function(members, variables, like) {
  parts <- variables[vapply(members, `[[`, 0L, 1L)]
  for (k in which(lengths(members) > 1L)) parts[[k]] <- join_calls(variables[members[[k]]], ":")
  parts <- c(parts, variable_expressions(like)[attr(like, "offset")])
  right <- if (length(parts) > 0L) join_calls(parts, "+") else 1
  if (attr(like, "intercept") == 0L) right <- call("-", right, 1)
  new_formula(like[[2L]], right, environment(like))
}

join_calls <- function(parts, operator) {
  joined <- parts[[1L]]
  for (part in parts[-1L]) joined <- call(operator, joined, part)
  joined
}

# `left` may be NULL.
new_formula <- function(left, right, env) {
  formula <- as.call(c(quote(`~`), left, right))
  `attributes<-`(formula, list(class = "formula", .Environment = env))
}
