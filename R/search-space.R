# What a search chooses from: a triangle and a description of its columns, with no rows.
#
#   triangle    list(r, shift, rows) of [X y - offset]
#   intercept   whether the first column is one
#   names       the columns' names
#   labels      the terms' labels
#   members     for each term, the positions of its variables
#   has_factor  for each term, whether one of them is a factor
#   varying     for each term, the factors whose coding depends on the model's other terms
#   assign      for each column, its block. A term has 2^length(varying) blocks in a row: see Term
#               in src/search/model.h
#
# The model of R/model.R gives the triangle, and fits the model that was chosen.

# `start` and `lower` are positions of terms: the first model, and the terms that never leave.
describe_terms <- function(terms, is_factor, start = integer(), lower = integer()) {
  members <- term_members(terms)
  pattern <- attr(terms, "factors")
  space <- list(
    intercept = attr(terms, "intercept") == 1L, labels = attr(terms, "term.labels"),
    members = members, has_factor = logical(length(members)),
    varying = rep.int(list(integer()), length(members))
  )
  if (length(members) == 0L || !any(is_factor)) {
    return(space)
  }
  space$has_factor <- colSums(pattern[is_factor, , drop = FALSE]) > 0
  for (term in which(space$has_factor & (lengths(members) > 1L | !space$intercept))) {
    factors <- members[[term]][is_factor[members[[term]]]]
    varies <- vapply(factors, coding_varies, NA, term, length(factors), space, start, lower)
    space$varying[[term]] <- factors[varies]
  }
  space
}

# A factor has contrasts in a term if the rest of the term is part of an earlier term.
coding_varies <- function(factor, term, factor_count, space, start, lower) {
  rest <- setdiff(space$members[[term]], factor)
  degrees <- lengths(space$members)
  holds_rest <- vapply(space$members, function(other) all(rest %in% other), NA)
  margin <- which(holds_rest & degrees == length(rest))
  if (length(margin) == 0L) {
    return(length(rest) == 0L || sum(holds_rest & degrees == degrees[[term]]) > 1L)
  }
  comes_along <- function(model) margin %in% model || !term %in% model
  may_be_first <- !space$intercept && factor_count == 1L
  may_be_first || !comes_along(start) || !comes_along(lower)
}

# The terms with each of them repeated for every coding that it can have, all levels first.
with_all_codings <- function(terms, varying) {
  if (all(lengths(varying) == 0L)) {
    return(terms)
  }
  copies <- 2^lengths(varying)
  check_design_size(copies, attr(terms, "term.labels"))
  term <- rep.int(seq_along(varying), copies)
  coding <- sequence(copies) - 1L
  pattern <- attr(terms, "factors")[, term, drop = FALSE]
  for (j in seq_along(term)) {
    factors <- varying[[term[[j]]]]
    pattern[factors, j] <- 2L - as.integer(coding[[j]] %/% 2^(seq_along(factors) - 1L) %% 2)
  }
  `attr<-`(terms, "factors", pattern)
}

# The columns of all the terms in all their codings.
space_design <- function(space, model, terms = with_all_codings(model$terms, space$varying)) {
  if (identical(terms, model$terms)) {
    return(model$design)
  }
  frame_design(finite_frame(model$frame), model$contrasts, terms)
}

# Completes a space from describe_terms(), with at most one pass over the rows.
fold_space <- function(space, model) {
  terms <- with_all_codings(model$terms, space$varying)
  design <- space_design(space, model, terms)
  triangle <- model_triangle(model, design, terms)
  if (!all(is.finite(triangle$r))) {
    stop_user(c(
      "The data are too large to search: a product or a sum of them is infinite.",
      i = "Measure the variables in larger units."
    ), class = "lmkit_not_finite")
  }
  c(space, list(triangle = triangle, names = design$names, assign = as.integer(design$assign)))
}

frame_is_factor <- function(frame, terms = attr(frame, "terms")) {
  classes <- attr(terms, "dataClasses")[seq_len(length(attr(terms, "variables")) - 1L)]
  c(FALSE, classes[-1L] %in% c("factor", "ordered", "character", "logical"))
}
