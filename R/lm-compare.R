#' @export
lk_compare.lk_lm <- function(x, ...) {
  check_dots(...)
  reference <- reference_lm(x)
  ours <- summary_quantities(summary(x))
  new_comparison(
    ours, summary_quantities(suppressWarnings(summary(reference))), "lm()",
    lm_reasons(x, reference), rounding_zeros(ours, x)
  )
}

#' @export
lk_compare.lk_mlm <- function(x, ...) {
  check_dots(...)
  reference <- reference_lm(x)
  quantities <- function(fit) unlist(lapply(suppressWarnings(summary(fit)), summary_quantities))
  new_comparison(quantities(x), quantities(reference), "lm()", lm_reasons(x, reference))
}

# The stored frame is the very data that was fitted, with its weights and offset.
reference_lm <- function(fit) {
  frame <- model.frame(fit)
  # The summary of an lm cannot square residuals that are durations or dates.
  frame[[1L]] <- unclass(frame[[1L]])
  lm(frame, contrasts = with_codings(fit$contrasts, fit_blueprint(fit)))
}

summary_quantities <- function(summary) {
  terms <- names(summary$aliased)
  column <- function(j, label) {
    values <- rep(NA_real_, length(terms))
    values[!summary$aliased] <- summary$coefficients[, j]
    setNames(values, paste(label, terms, recycle0 = TRUE))
  }
  c(
    column(1L, "estimate"), column(2L, "std. error"), column(4L, "p-value"),
    sigma = summary$sigma, `R-squared` = summary$r.squared,
    `adjusted R-squared` = summary$adj.r.squared, `F statistic` = summary$fstatistic[[1L]],
    `residual df` = summary$df[[2L]]
  )
}

# In a balanced design an estimate can be exactly 0, and then neither program has a digit of it.
rounding_zeros <- function(quantities, fit) {
  p <- length(fit$coefficients)
  c(1e-10 * quantities[p + seq_len(p)], numeric(2L * p), rep(1e-14, length(quantities) - 3L * p)) *
    (names(quantities) != "sigma")
}

lm_reasons <- function(fit, reference) {
  state <- fit_state(fit)
  is_exact <- any(vapply(state$solutions, `[[`, NA, "exact"))
  is_constant <- is_exact && state_sums(state)$model == 0
  applies <- c(
    rank = !identical(is.na(coef(fit)), is.na(coef(reference))),
    offset = !is.null(fit$offset) && getRversion() < "4.3",
    constant = is_constant,
    exact = is_exact && !is_constant
  )
  # lm() works on the columns as they are, so their offsets count against it.
  columns <- c(state$basis$kept, length(state$names) + 1L)
  sizes <- colSums(abs(cpp_unshifted(state$triangle)))[columns]
  own <- c(abs(diag(state$basis$r)), state$solutions[[1L]]$residual_norm)
  condition <- max(state$basis$condition, sizes / own, na.rm = TRUE)
  applies[["accuracy"]] <- !any(applies) && condition > 1e3
  lm_differences()[names(which(applies))]
}
