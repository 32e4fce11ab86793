# drop1() and add1() of a generalised linear model. Each candidate starts from the fit as it is.

#' @rdname lk_glm-methods
#' @param scope A formula or a character vector: the terms to drop or add, one at a time.
#' @param scale A number: a known dispersion. 0 takes the fit's.
#' @param k A number: the penalty for each coefficient.
#' @export
drop1.lk_glm <- function(object, scope, scale = 0, test = c("none", "Rao", "LRT", "Chisq", "F"),
                         k = 2, ...) {
  if (leaves_to_lm(object)) {
    return(NextMethod())
  }
  check_dots(..., .allow = "trace")
  scope <- terms_to_drop(object, if (!missing(scope)) scope else drop.scope(object))
  problem <- glm_problem(object, model_of(object, parent.frame()))
  assign <- problem$design$assign
  without <- lapply(match(scope, attr(object$terms, "term.labels")), function(k) which(assign != k))
  settings <- term_settings(scale %||% 0, k, test)
  glm_term_table(object, problem, seq_along(assign), setNames(without, scope), FALSE, settings)
}

#' @rdname lk_glm-methods
#' @param x A model matrix for the model with all of `scope`, or `NULL` to make it from the data.
#' @export
add1.lk_glm <- function(object, scope, scale = 0, test = c("none", "Rao", "LRT", "Chisq", "F"),
                        x = NULL, k = 2, ...) {
  if (leaves_to_lm(object)) {
    return(NextMethod())
  }
  check_dots(..., .allow = "trace")
  scope <- terms_to_add(object, if (!missing(scope)) scope else character())
  wider <- wider_columns(object, scope, x, parent.frame())
  glm_additions(object, wider, term_settings(scale, k, test))
}

# `wider` is as from wider_columns().
glm_additions <- function(fit, wider, settings) {
  problem <- replace(glm_problem(fit, wider$model), "design", list(wider$design))
  with <- lapply(wider$added, function(columns) sort(c(wider$own, columns)))
  glm_term_table(fit, problem, wider$own, with, TRUE, settings)
}

term_settings <- function(scale, k, test) {
  check_number(scale, min = 0)
  check_number(k, min = 0)
  test <- match_choice(test, c("none", "Rao", "LRT", "Chisq", "F"))
  list(scale = scale, k = k, test = if (test == "Chisq") "LRT" else test)
}

# `others` has the columns of each term's model, by name.
glm_term_table <- function(fit, problem, current, others, adding, settings) {
  fits <- submodel_fits(problem, current, others)
  gain <- function(values) c(NA, (values[[1L]] - values[-1L]) * if (adding) 1 else -1) + 0
  df <- gain(-fits$rank)
  # Models of equal rank are the same model, whatever the iteration has left.
  deviances <- replace(fits$deviance, df %in% 0, fits$deviance[[1L]])
  rows <- sum(problem$core$weights %||% rep.int(1, problem$design$rows) > 0)
  dispersion <- glm_dispersion(fit, if (settings$scale > 0) settings$scale)
  misfit <- if (fit$family$family == "gaussian") {
    information_misfit(deviances, rows, settings$scale)
  } else {
    deviances / dispersion
  }
  aic <- misfit + settings$k * fits$rank
  aic <- aic + (fit$aic + (settings$k - 2) * fit$rank - aic[[1L]])
  table <- c(list(Df = df, Deviance = deviances), if (!all(is.na(aic))) list(AIC = aic))

  is_unit <- isTRUE(dispersion == 1)
  tests <- if (settings$test == "F") {
    if (has_unit_dispersion(fit$family)) warn_f_test(fit$family)
    larger <- if (adding) seq_along(deviances) else 1L
    table$`Sum of Sq` <- pmax(gain(deviances), 0)
    term_tests(table, "F", NULL, deviances[larger], rows - fits$rank[larger])
  } else if (settings$test == "LRT") {
    chi_squared_columns(pmax(gain(misfit), 0), df, if (is_unit) "LRT" else "scaled dev.")
  } else if (settings$test == "Rao") {
    scores <- c(NA, term_scores(problem, current, others, adding)) / dispersion
    chi_squared_columns(scores, df, if (is_unit) "Rao score" else "scaled Rao sc.")
  }
  table$`Sum of Sq` <- NULL
  new_anova(c(table, tests), c("<none>", names(others)), term_heading(fit, adding, settings$scale))
}

chi_squared_columns <- function(statistics, df, label) {
  p <- pchisq(statistics, replace(df, df <= 0, NA), lower.tail = FALSE)
  setNames(list(statistics, p), c(label, "Pr(>Chi)"))
}

term_scores <- function(problem, current, others, adding) {
  own <- if (adding) submodel_rows(problem, current)
  vapply(unname(others), function(columns) {
    smaller <- own %||% submodel_rows(problem, columns)
    score_statistic(smaller, problem$design, if (adding) columns else current)
  }, 0)
}
