# drop1() and add1(): each candidate is solved from one triangle.

#' @rdname lk_lm-methods
#' @param scope A formula or a character vector: the terms to drop or add, one at a time.
#' @param scale A number: a known error variance, which turns AIC into Cp. 0 estimates it.
#' @param all.cols A logical: whether aliased columns may stand in for a dropped term.
#' @param test A string: `"none"`, `"Chisq"` or `"F"`.
#' @param k A number: the penalty for each coefficient.
#' @export
drop1.lk_lm <- function(object, scope, scale = 0, all.cols = TRUE,
                        test = c("none", "Chisq", "F"), k = 2, ...) {
  if (leaves_to_lm(object)) {
    return(NextMethod())
  }
  check_dots(..., .allow = "trace")
  check_flag(all.cols)
  labels <- attr(object$terms, "term.labels")
  scope <- terms_to_drop(object, if (missing(scope)) drop.scope(object) else scope)
  state <- fit_state(object)
  columns <- if (all.cols) seq_along(state$names) else state$basis$kept
  columns <- columns[object$assign[columns] > 0L]
  terms <- split(columns, factor(object$assign[columns], seq_along(labels)))[match(scope, labels)]
  fits <- cpp_single_term_fits(state$triangle, state$intercept, columns, terms, adding = FALSE)
  single_term_table(object, scope, fits, state$triangle$rows, adding = FALSE, scale, k, test)
}

#' @rdname lk_lm-methods
#' @param x A model matrix for the model with all of `scope`, or `NULL` to make it from the data.
#' @export
add1.lk_lm <- function(object, scope, scale = 0, test = c("none", "Chisq", "F"), x = NULL, k = 2,
                       ...) {
  if (leaves_to_lm(object)) {
    return(NextMethod())
  }
  check_dots(..., .allow = "trace")
  scope <- terms_to_add(object, if (missing(scope)) character() else scope)
  wider <- wider_columns(object, scope, x, parent.frame())
  design <- wider$design
  triangle <- model_triangle(wider$model, design, wider$terms)
  columns <- wider$own[design$assign[wider$own] > 0L]
  fits <- cpp_single_term_fits(triangle, design$intercept, columns, wider$added, adding = TRUE)
  single_term_table(object, scope, fits, triangle$rows, adding = TRUE, scale, k, test)
}

terms_to_add <- function(fit, scope) {
  check_term_scope(scope)
  if (!is.character(scope)) scope <- add.scope(fit, update.formula(fit, scope))
  if (length(scope) == 0L) {
    stop_user(c("{.arg scope} has no term to add.", i = "For example: {.code ~ . + x2 + x3}."))
  }
  scope
}

# The `model`, `terms` and `design` with all of `scope`, the fit's `own` columns in it, and those
# that each term has `added`. The design is the matrix `x` if that is given. `other` is for widen().
wider_columns <- function(fit, scope, x = NULL, env = NULL, other = NULL) {
  widest <- terms(update.formula(fit, reformulate(c(".", scope))))
  model <- model_of(fit, env)
  if (is.null(x)) {
    model <- widen(model, widest, other, env)
    design <- model$design
  } else {
    check_matrix_partner(x, "x", fit$residuals)
    design <- matrix_design(x)
    design$intercept <- attr(widest, "intercept") == 1L
  }
  used <- nrow(model$frame)
  if (used < length(fit$residuals)) {
    warn_user("Only {used} of the {length(fit$residuals)} rows are complete and used.")
  }
  column_terms <- c("", term_keys(widest))[design$assign + 1L]
  in_model <- column_terms %in% c("", term_keys(fit$terms))
  keys <- vapply(scope, function(label) term_keys(terms(reformulate(label)))[[1L]], "")
  added <- lapply(keys, function(key) which(column_terms == key & !in_model))
  list(model = model, terms = widest, design = design, own = which(in_model), added = added)
}

terms_to_drop <- function(object, scope) {
  labels <- attr(object$terms, "term.labels")
  check_term_scope(scope)
  if (!is.character(scope)) scope <- attr(terms(update.formula(object, scope)), "term.labels")
  absent <- setdiff(scope, labels)
  if (length(absent) > 0L) {
    stop_user(c("The model has no term {.var {absent}} to drop.", i = "It has {.var {labels}}."))
  }
  scope
}

check_term_scope <- function(scope) {
  has_terms <- inherits(scope, c("formula", "lm", "data.frame")) && length(scope) > 0L
  if (!has_terms && (!is.character(scope) || anyNA(scope))) {
    stop_user("{.arg scope} must be a formula, or the names of terms.")
  }
}

# The part of AIC, or with a `scale` of Cp, that is not the penalty.
information_misfit <- function(rss, n, scale) if (scale > 0) rss / scale - n else n * log(rss / n)

# `fits` has a column c(rank, residual norm) for the model, and then one for each term of `scope`.
single_term_table <- function(fit, scope, fits, n, adding, scale, k, test) {
  check_number(scale, min = 0)
  check_number(k, min = 0)
  test <- match_choice(test, c("none", "Chisq", "F"))
  rank <- fits[1L, ]
  rss <- fits[2L, ]^2
  gain <- function(values) c(NA, (values[[1L]] - values[-1L]) * if (adding) 1 else -1)
  df <- gain(-rank) + 0
  # Models of equal rank are the same model, whatever rounding says.
  rss[df %in% 0] <- rss[[1L]]
  misfit <- information_misfit(rss, n, scale)
  table <- list(Df = df, `Sum of Sq` = gain(rss) + 0, RSS = rss, misfit + k * rank)
  names(table)[[4L]] <- if (scale > 0) "Cp" else "AIC"
  larger <- if (adding) seq_along(rss) else 1L
  table <- c(table, term_tests(table, test, gain(misfit), rss[larger], n - rank[larger]))
  new_anova(table, c("<none>", scope), term_heading(fit, adding, scale))
}

term_heading <- function(fit, adding, scale) {
  c(
    if (adding) "Single term additions" else "Single term deletions",
    "\nModel:", deparse(formula(fit)), if (scale > 0) paste("\nscale: ", format(scale), "\n")
  )
}

# The columns of `test` for a table of terms. `rss` and `df` are those of each row's larger model.
term_tests <- function(table, test, misfit_gain, rss, df) {
  tested <- ifelse(table$Df > 0, table$Df, NA)
  f <- table$`Sum of Sq` / tested / (rss / df)
  switch(test,
    Chisq = list(`Pr(>Chi)` = pchisq(misfit_gain, tested, lower.tail = FALSE)),
    F = list(`F value` = f, `Pr(>F)` = pf(f, tested, df, lower.tail = FALSE))
  )
}
