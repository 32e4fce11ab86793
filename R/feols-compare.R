#' @rdname lk_compare
#' @param reference For a fit from [lk_feols()], a string: `"feols"` for fixest's function, or
#'   `"lm"` for [lm()] with a dummy for each of up to 2,000 levels. `lm()` is held beside the usual
#'   standard errors, whichever the fit has.
#' @export
lk_compare.lk_feols <- function(x, ..., reference = c("feols", "lm")) {
  check_dots(...)
  if (match_choice(reference, c("feols", "lm")) == "lm") {
    return(compare_with_dummies(x))
  }
  check_installed("fixest")
  state <- fit_state(x)
  if (state$choice$type %in% c("given", "CR3", "HC0")) {
    x <- with_usual_errors(x)
  }
  theirs <- reference_or_nothing(reference_feols(x))
  ours <- feols_quantities(x)
  applies <- c(
    feols_accuracy = length(state$groups) > 1L,
    feols_parts = !is.null(theirs) && theirs$nparams - length(coef(theirs)) > state$rank,
    feols_r_squared = attr(x$terms, "intercept") == 0L,
    feols_rank = if (is.null(theirs)) x$multicol else length(coef(theirs)) != length(x$se)
  )
  new_comparison(
    ours, if (!is.null(theirs)) fixest_quantities(theirs, state$names) else NA * ours, "feols()",
    feols_differences()[names(which(applies))], feols_zeros(ours, length(state$names))
  )
}

feols_quantities <- function(fit) {
  state <- fit_state(fit)
  absorbed_quantities(
    fit$coeftable, state$names, state$basis$kept, sigma(fit), lk_r2(fit), df.residual(fit)
  )
}

absorbed_quantities <- function(table, names, kept, sigma, r2, df) {
  aliased <- setNames(!seq_along(names) %in% kept, names)
  c(
    summary_quantities(list(
      aliased = aliased, coefficients = table, sigma = sigma, r.squared = r2[["r2"]],
      adj.r.squared = r2[["ar2"]], df = c(NA, df)
    )),
    `within R-squared` = r2[["wr2"]]
  )
}

feols_zeros <- function(quantities, count) {
  c(1e-10 * quantities[count + seq_len(count)], numeric(length(quantities) - count))
}

# The fitted rows as plain columns: y, x1, x2, ... and the codes f1, f2, ... of the factors.
plain_columns <- function(fit) {
  x <- design_matrix(feols_design(fit))
  c(
    list(y = frame_outcome(fit$model)$target),
    numbered(lapply(seq_len(ncol(x)), function(j) x[, j]), "x"),
    numbered(lapply(fit_state(fit)$groups, `[[`, "codes"), "f")
  )
}

numbered <- function(values, letter) setNames(values, sprintf("%s%d", letter, seq_along(values)))

sum_of <- function(columns, letter) {
  paste(c(grep(paste0("^", letter), names(columns), value = TRUE), "1"), collapse = " + ")
}

reference_feols <- function(fit) {
  state <- fit_state(fit)
  choice <- state$choice
  columns <- c(plain_columns(fit), numbered(lapply(choice$clusters, `[[`, "codes"), "c"))
  columns$unit <- choice$units
  columns$time <- choice$periods
  factors <- names(numbered(state$groups, "f"))
  right <- if (length(factors) > 0L) {
    paste(sum_of(columns, "x"), "|", paste(factors, collapse = " + "))
  } else if (attr(fit$terms, "intercept") == 1L) {
    sum_of(columns[names(columns) != "x1"], "x")
  } else {
    paste(sum_of(columns, "x"), "- 1")
  }
  fixest::feols(
    as.formula(paste("y ~", right)), plain_table(columns), fixest_vcov(choice),
    weights = fit[["weights"]] %||% rep.int(1, fit$nobs),
    ssc = do.call(fixest::ssc, state$ssc[names(default_ssc)]),
    fixef.rm = "none", notes = FALSE
  )
}

fixest_vcov <- function(choice) {
  type <- choice$type
  if (type == "CR1") {
    return(reformulate(names(numbered(choice$clusters, "c"))))
  }
  if (!type %in% c("NW", "DK")) {
    return(type)
  }
  left <- if (is.null(choice$lag)) as.name(type) else call(type, choice$lag)
  reformulate(c(if (!is.null(choice$units)) "unit", "time"), left, env = asNamespace("fixest"))
}

fixest_quantities <- function(fit, names) {
  table <- fixest::coeftable(fit) %||% matrix(0, 0L, 4L)
  kept <- as.integer(sub("x", "", sub("(Intercept)", "1", rownames(table), fixed = TRUE)))
  r2 <- fixest::r2(fit, c("r2", "ar2", "wr2"))
  absorbed_quantities(as.matrix(table), names, kept, sigma(fit), r2, fit$nobs - fit$nparams)
}

compare_with_dummies <- function(fit) {
  state <- fit_state(fit)
  if (sum(cluster_counts(state$groups)) > max_dummies) {
    stop_user("The fit has more than {max_dummies} levels, which are too many for {.fn lm}.")
  }
  columns <- plain_columns(fit)
  dummies <- lapply(state$groups, function(factor) diag(factor$count)[factor$codes, , drop = FALSE])
  x <- do.call(cbind, c(dummies, columns[startsWith(names(columns), "x")]))
  reference <- summary(lm(columns$y ~ 0 + x, weights = fit[["weights"]]))
  is_slope <- seq_len(ncol(x)) > ncol(x) - length(state$names)
  theirs <- summary_quantities(list(
    aliased = setNames(reference$aliased[is_slope], state$names), sigma = reference$sigma,
    coefficients = reference$coefficients[is_slope[!reference$aliased], , drop = FALSE],
    df = reference$df
  ))
  ours <- feols_quantities(with_usual_errors(fit))[names(theirs)]
  reasons <- lm_differences()[if (!identical(is.na(ours), is.na(theirs))) "rank"]
  new_comparison(ours, theirs, "lm()", reasons, feols_zeros(ours, length(state$names)))
}
