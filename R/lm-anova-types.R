# The tables of types II and III, in which a term's place in the formula does not matter.

anova_type <- function(type) {
  position <- if (is.atomic(type)) match(as.character(type), c(1:3, "I", "II", "III"))
  if (length(position) != 1L || is.na(position)) stop_user("{.arg type} must be 1, 2 or 3.")
  (position - 1L) %% 3L + 1L
}

# The positions of terms that are given by name or by position. `b:a` will do for `a:b`.
find_terms <- function(terms, labels) {
  key <- function(names) {
    parts <- strsplit(gsub("[ `]", "", check_encoding(names)), ":", fixed = TRUE)
    vapply(parts, function(part) paste(sort(part), collapse = ":"), "")
  }
  found <- if (is.numeric(terms)) match(terms, seq_along(labels))
  if (is.character(terms)) {
    found <- ifelse(terms %in% labels, match(terms, labels), match(key(terms), key(labels)))
  }
  if (length(found) == 0L || anyNA(found)) {
    unknown <- if (length(found) > 0L) terms[is.na(found)]
    stop_user(c(
      if (is.null(unknown)) "Name a term of the model, in quotes.",
      if (!is.null(unknown)) "There is no term {.val {unknown}}.",
      i = if (length(labels) > 0L) "There are {.val {labels}}."
    ))
  }
  unique(found)
}

# For each term, the other terms that contain it, as a:b does a.
containing_terms <- function(terms) {
  if (length(attr(terms, "term.labels")) == 0L) {
    return(list())
  }
  pattern <- attr(terms, "factors") > 0L
  wide <- which(attr(terms, "order") > 1L)
  lapply(term_members(terms), function(members) {
    holds <- colSums(pattern[members, wide, drop = FALSE]) == length(members)
    wide[holds & attr(terms, "order")[wide] > length(members)]
  })
}

# What each term adds to all the others but those `left_out` for it: a matrix of `df` and `squares`.
added_squares <- function(triangle, intercept, assign, left_out) {
  columns <- split(seq_along(assign), factor(assign, seq_along(left_out)))
  added <- matrix(0, length(left_out), 2L, dimnames = list(NULL, c("df", "squares")))
  for (terms in split(seq_along(left_out), match(left_out, unique(left_out)))) {
    model <- which(!assign %in% c(0L, left_out[[terms[[1L]]]]))
    fits <- cpp_single_term_fits(triangle, intercept, model, columns[terms], adding = FALSE)
    norms <- fits[2L, -1L]
    squares <- pmax((norms - fits[[2L]]) * (norms + fits[[2L]]), 0)
    added[terms, ] <- c(fits[[1L]] - fits[1L, -1L], squares)
  }
  added
}

type_2_anova <- function(fit) {
  state <- fit_state(fit)
  added <- added_squares(state$triangle, state$intercept, fit$assign, containing_terms(fit$terms))
  marginal_table(fit, added, attr(fit$terms, "term.labels"), "II")
}

# Under contrasts that sum to 0, a term's columns stand for its effect averaged over the factors
# that it interacts with. Under others they stand for its effect at some baseline.
type_3_anova <- function(fit) {
  check_all_estimable(fit)
  if (length(fit$contrasts) > 0L) fit <- with_centred_contrasts(fit)
  state <- fit_state(fit)
  labels <- attr(fit$terms, "term.labels")
  left_out <- vector("list", length(labels))
  added <- added_squares(state$triangle, state$intercept, fit$assign, left_out)
  if (state$intercept) {
    root <- fit$coefficients[[1L]] / unscaled_covariance(state)$standard_errors[[1L]]
    added <- rbind(c(1, root^2), added)
  }
  marginal_table(fit, added, c(if (state$intercept) "(Intercept)", labels), "III")
}

with_centred_contrasts <- function(fit) {
  check_has_rows(fit)
  model <- model_of(fit)
  contrasts <- Map(function(name, contrasts) {
    levels <- model$design$xlevels[[name]] %||% c("FALSE", "TRUE")
    if (length(levels) < 2L) {
      return(contrasts)
    }
    coding <- contrast_matrix(list(contrasts = contrasts, levels = levels))
    coding - rep(colMeans(coding), each = nrow(coding))
  }, names(model$contrasts), model$contrasts)
  fit_model(new_model(model$frame, model$call, contrasts, model$blueprint))
}

check_all_estimable <- function(fit) {
  aliased <- names(fit$coefficients)[is.na(fit$coefficients)]
  if (length(aliased) > 0L) {
    stop_user(c(
      "Type III tests need every coefficient, and {.var {aliased}} cannot be estimated.",
      i = "A combination of levels has no values, or one term follows from others.",
      i = "Use {.code type = 2}, or leave the term out."
    ))
  }
}

# In the layout of car::Anova().
marginal_table <- function(fit, added, labels, type) {
  df <- added[, "df"]
  squares <- replace(added[, "squares"], df == 0, NA)
  residual <- state_sums(fit_state(fit))$residual
  f <- squares / df / (residual / fit$df.residual)
  new_anova(
    lapply(list(
      `Sum Sq` = c(squares, residual), Df = c(df, fit$df.residual), `F value` = c(f, NA),
      `Pr(>F)` = c(pf(f, df, fit$df.residual, lower.tail = FALSE), NA)
    ), unname),
    c(labels, "Residuals"),
    c(sprintf("Anova Table (Type %s tests)\n", type), paste("Response:", deparse1(fit$terms[[2L]])))
  )
}
