# The analysis of deviance.

#' @rdname lk_glm-methods
#' @param test A string: `"LRT"` or `"Chisq"` for the likelihood ratio test, `"Rao"` for the score
#'   test, or `"F"` where the dispersion is estimated. `anova()` also takes `"Cp"`, and `FALSE` for
#'   no test; by default it takes the test that suits the family, as R does from 4.4 on.
#' @export
anova.lk_glm <- function(object, ..., dispersion = NULL, test = NULL) {
  others <- list(...)
  is_fit <- vapply(others, is.list, NA)
  fits <- unname(c(list(object), others[is_fit]))
  is_plain <- function(fit) is_glm(fit) && !is_edited(fit)
  if (all(vapply(fits, inherits, NA, "glm")) && !all(vapply(fits, is_plain, NA))) {
    return(NextMethod())
  }
  if (!all(is_fit) && !is_forwarded()) {
    stop_unknown_argument(names(others)[!is_fit][1L] %||% "", c("dispersion", "test"))
  }
  fits <- fits_of_one_response(fits)
  largest <- fits[[which.min(vapply(fits, `[[`, 0, "df.residual"))]]
  test <- deviance_test(test, largest, dispersion)
  table <- if (length(fits) == 1L) {
    sequential_deviances(object, test, parent.frame())
  } else {
    compared_deviances(fits, test, parent.frame())
  }
  if (test == "none") {
    return(table)
  }
  df <- if (is.null(fixed_dispersion(largest$family))) largest$df.residual else Inf
  if (test == "F" && df == Inf) warn_f_test(largest$family)
  scale <- glm_dispersion(largest, dispersion)
  tested <- stat.anova(table, test, scale, df, largest$df.residual + largest$rank)
  structure(tested, heading = attr(table, "heading"), class = class(table))
}

fits_of_one_response <- function(fits) {
  for (k in which(!vapply(fits, inherits, NA, "glm"))) {
    stop_user(c(
      "Model {k} is {.cls {class(fits[[k]])}}, not a fit from {.fn lk_glm} or {.fn glm}.",
      i = "Compare fits of different kinds with {.fn AIC}."
    ))
  }
  responses <- vapply(fits, function(fit) expression_text(fit$terms[[2L]]), "")
  is_same <- responses == responses[[1L]]
  if (!all(is_same)) {
    compared <- which(is_same)
    warn_user("Fits of {.var {unique(responses[-compared])}} are left out: the response differs.")
  }
  fits[is_same]
}

deviance_test <- function(test, fit, dispersion) {
  family <- fit$family
  is_fixed <- !is.null(fixed_dispersion(family))
  if (is.null(test)) {
    has_f <- !is.null(family[["dispersion"]]) || startsWith(family$family, "quasi") ||
      family$family %in% names(native_variances)
    test <- if (is_fixed || !is.null(dispersion)) "Chisq" else if (has_f) "F" else FALSE
  }
  if (isFALSE(test)) test <- "none"
  test <- match_choice(test, c("Rao", "LRT", "Chisq", "F", "Cp", "none"))
  if (test == "F" && !is_fixed && fit$df.residual == 0L) "none" else test
}

warn_f_test <- function(family) {
  warn_user(c(
    "The F test is for an estimated dispersion, and that of the {family$family} family is fixed.",
    i = "Use {.code test = \"LRT\"}, or a quasi family."
  ), class = "lmkit_f_test")
}

sequential_deviances <- function(fit, test, env) {
  labels <- attr(fit$terms, "term.labels")
  df <- fit$df.null
  deviances <- fit$null.deviance
  if (length(labels) > 0L) {
    problem <- glm_problem(fit, model_of(fit, env))
    models <- lapply(c(0L, seq_along(labels)), function(k) which(problem$design$assign <= k))
    ends <- c(1L, length(models))
    fits <- submodel_fits(problem, models[[ends[[2L]]]], models[-ends])
    df <- c(df, as.integer(fit$df.residual + fit$rank - fits$rank[-1L]), fit$df.residual)
    deviances <- c(deviances, fits$deviance[-1L], fit$deviance)
  }
  table <- list(
    Df = c(NA, -diff(df)), Deviance = c(NA, pmax(0, -diff(deviances))), `Resid. Df` = df,
    `Resid. Dev` = deviances
  )
  if (test == "Rao") {
    table$Rao <- c(NA, vapply(seq_along(labels), function(k) {
      score_statistic(submodel_rows(problem, models[[k]]), problem$design, models[[k + 1L]])
    }, 0))
  }
  new_anova(table, c("NULL", labels), paste0(
    "Analysis of Deviance Table\n\nModel: ", fit$family$family, ", link: ", fit$family$link,
    "\n\nResponse: ", as.character(attr(fit$terms, "variables"))[[2L]],
    "\n\nTerms added sequentially (first to last)\n\n"
  ))
}

compared_deviances <- function(fits, test, env) {
  df <- vapply(fits, `[[`, 0, "df.residual")
  deviances <- vapply(fits, `[[`, 0, "deviance")
  table <- list(
    `Resid. Df` = df, `Resid. Dev` = deviances, Df = c(NA, -diff(df)),
    Deviance = c(NA, -diff(deviances))
  )
  pairs <- lapply(seq_along(fits)[-1L], function(k) c(k - 1L, k))
  for (pair in pairs) check_comparable_glms(fits, pair, !test %in% c("none", "Cp"), env)
  if (test == "Rao") {
    table$Rao <- c(NA, vapply(pairs, function(pair) {
      by_size <- fits[pair[order(-df[pair])]]
      design <- model_of(by_size[[2L]], env)$design
      centred <- attr(by_size[[1L]]$terms, "intercept") == 1L
      score <- score_statistic(by_size[[1L]], design, seq_along(design$names), centred)
      if (diff(df[pair]) > 0) -score else score
    }, 0))
  }
  models <- vapply(fits, function(fit) paste(deparse(formula(fit)), collapse = "\n"), "")
  numbers <- seq_along(fits)
  new_anova(table, as.character(numbers), c(
    "Analysis of Deviance Table\n", paste0("Model ", format(numbers), ": ", models, collapse = "\n")
  ))
}

# The test of two fits assumes the same observations, and one model inside the other.
check_comparable_glms <- function(fits, pair, is_tested, env) {
  two <- fits[pair][order(-vapply(fits[pair], `[[`, 0, "df.residual"))]
  has_y <- !is.null(two[[1L]][["y"]]) && !is.null(two[[2L]][["y"]])
  observed <- lapply(two, function(fit) as.double(c(fit$prior.weights, if (has_y) fit$y)))
  is_same_order <- same_values(observed[[1L]], observed[[2L]])
  both_omit <- !is.null(two[[1L]]$na.action) && !is.null(two[[2L]]$na.action)
  if ((both_omit && !setequal(names(two[[1L]]$residuals), names(two[[2L]]$residuals))) ||
        (!is_same_order && !same_values(sort(observed[[1L]]), sort(observed[[2L]])))) {
    stop_other_rows(pair)
  }
  if (!is_tested || two[[1L]]$df.residual == two[[2L]]$df.residual) {
    return(invisible())
  }
  kinds <- lapply(two, function(fit) sub("^quasi", "", c(fit$family$family, fit$family$link)))
  if (!identical(kinds[[1L]], kinds[[2L]])) {
    warn_not_nested(pair)
  } else if (!is_same_order) {
    check_nested_terms(fits, pair)
  } else if (!lies_within(two[[1L]], as_lk_glm(two[[2L]], env = env))) {
    warn_not_nested(pair)
  }
}
