#' @rdname lk_lm-methods
#' @export
anova.lk_lm <- function(object, ...) {
  if (...length() == 0L) {
    return(sequential_anova(object))
  }
  arguments <- list(object, ...)
  is_fit <- vapply(arguments, inherits, NA, c("lm", "lk_lm"))
  unknown <- (names(arguments) %||% character(length(arguments)))[!is_fit]
  unknown <- unknown[!unknown %in% c("test", "scale")]
  if (length(unknown) > 0L) stop_unknown_argument(unknown[[1L]], c("test", "scale"))
  fits <- arguments[is_fit]
  # Fits of another response are left out with a warning, as for lm.
  responses <- vapply(fits, function(fit) expression_text(fit$terms[[2L]]), "")
  compared <- which(responses == responses[[1L]])
  if (length(fits) == 1L) {
    return(sequential_anova(object))
  }
  for (k in seq_along(compared)[-1L]) check_comparable(fits, compared[c(k - 1L, k)])
  NextMethod()
}

# Each term's sum of squares is that of its entries in Q'y.
sequential_anova <- function(fit) {
  state <- fit_state(fit)
  term <- fit$assign[state$basis$kept]
  squares <- state$solutions[[1L]]$effects[term > 0L]^2
  term <- term[term > 0L]
  df <- c(rle(as.integer(term))$lengths, fit$df.residual)
  sums <- c(if (length(term) > 0L) rowsum(squares, term), state_sums(state)$residual)
  means <- sums / df
  f <- c(means[-length(means)] / means[[length(means)]], NA)
  new_anova(
    list(
      Df = df, `Sum Sq` = sums, `Mean Sq` = means, `F value` = f,
      `Pr(>F)` = pf(f, df, fit$df.residual, lower.tail = FALSE)
    ),
    c(attr(fit$terms, "term.labels")[unique(term)], "Residuals"),
    c("Analysis of Variance Table\n", paste("Response:", deparse(fit$terms[[2L]])))
  )
}

new_anova <- function(columns, row_names, heading) {
  structure(columns, row.names = row_names, class = c("anova", "data.frame"), heading = heading)
}

# The F test of two fits assumes the same observations, and one model inside the other.
check_comparable <- function(fits, pair) {
  first <- fits[[pair[[1L]]]]
  second <- fits[[pair[[2L]]]]
  if (!same_observations(first, second)) stop_other_rows(pair)
  by_size <- if (first$rank <= second$rank) list(first, second) else list(second, first)
  if (!lies_within(by_size[[1L]], by_size[[2L]])) warn_not_nested(pair)
}

stop_other_rows <- function(pair) {
  stop_user(c(
    "Models {pair[[1]]} and {pair[[2]]} were not fitted to the same rows with the same weights.",
    i = "If missing values are the cause, fit both to the rows that are complete for both."
  ))
}

warn_not_nested <- function(pair) {
  warn_user(c(
    "Models {pair[[1]]} and {pair[[2]]} are not nested, so the test between them is not valid.",
    i = "Compare them with {.fn AIC}, or test each against a model that holds both."
  ), class = "lmkit_not_nested")
}

same_observations <- function(first, second) {
  response <- function(fit) frame_response(model.frame(fit))
  weights <- function(fit) as.double(fit$weights %||% 1)
  both_omit <- !is.null(first$na.action) && !is.null(second$na.action)
  length(first$residuals) == length(second$residuals) &&
    (!both_omit || identical(names(first$residuals), names(second$residuals))) &&
    same_values(response(first), response(second)) &&
    all(abs(weights(first) - weights(second)) <= 1e-10 * weights(first))
}

# Whether the larger model's columns give those of the smaller, and the difference of the offsets.
lies_within <- function(smaller, larger) {
  larger <- as_lk_lm(larger)
  kept <- fit_state(larger)$basis$kept
  both <- frame_design(model.frame(larger), larger$contrasts)
  inner <- frame_design(model.frame(smaller), smaller$contrasts)
  # Terms that both hold, with the same values, need no pass over the rows.
  is_shared <- vapply(inner$terms, function(term) {
    any(vapply(both$terms, identical, NA, term))
  }, NA)
  gap <- (smaller$offset %||% 0) - (larger$offset %||% 0)
  if (all(is_shared) && all(gap == 0)) {
    return(TRUE)
  }
  both$terms <- c(both$terms, inner$terms)
  both <- select_columns(both, c(kept, length(both$names) + seq_along(inner$names)))
  weights <- if (!is.null(larger$weights)) as.double(larger$weights)
  factor <- cpp_fold(both, rep_len(as.double(gap), both$rows), weights)
  tested <- abs(factor$r[, seq_len(ncol(factor$r)) > length(kept), drop = FALSE])
  left <- colSums(tested[seq_len(nrow(tested)) > length(kept), , drop = FALSE])
  all(left <= 1e-7 * colSums(tested))
}
