#' @export
lk_compare.lk_regsubsets <- function(x, ...) {
  check_dots(...)
  x <- check_subsets(x)
  check_has_rows(x$rows)
  if (x$settings$by == "term") {
    return(compare_term_subsets(x))
  }
  check_installed("leaps")
  quantities <- function(summary) {
    size <- rownames(summary$which)
    model <- paste0("size ", size, " (", place_in_size(size), ")")
    labels <- rep(c("RSS", "adjusted R-squared", "Cp", "BIC"), each = length(size))
    setNames(unlist(summary[c("rss", "adjr2", "cp", "bic")]), paste(labels, model))
  }
  new_comparison(
    quantities(summary(x)), quantities(reference_subsets(x)), "regsubsets()", subsets_reasons(x)
  )
}

reference_subsets <- function(x) {
  frame <- x$rows$frame
  columns <- design_matrix(frame_design(frame, x$rows$contrasts))
  settings <- x$settings
  search <- function() {
    summary(leaps::regsubsets(
      columns[, x$intercept + seq_along(x$shown), drop = FALSE], frame_response(frame),
      weights = frame_weights(frame) %||% rep(1, nrow(frame)),
      nbest = min(x$nbest, max(table(x$models$rank))), nvmax = x$nvmax - x$intercept,
      force.in = settings$forced, force.out = setdiff(x$shown, c(settings$forced, settings$free)),
      intercept = x$intercept, method = x$method, really.big = TRUE, nested = settings$nested
    ))
  }
  tryCatch(
    utils::capture.output(reference <- suppressWarnings(search())),
    error = function(error) stop_reference_failed("regsubsets", error)
  )
  reference
}

# leaps has no search by term, so the best model of each size is held beside lm().
compare_term_subsets <- function(x) {
  best <- which(!duplicated(x$models$rank))
  fits <- lapply(best - 1L, function(id) reference_lm(subset_fit(id, x)))
  names <- paste("RSS size", x$models$rank[best] - x$intercept)
  new_comparison(
    setNames(x$models$norm[best]^2, names), setNames(vapply(fits, deviance, 0), names), "lm()",
    search_differences()["exact"[x$widest$norm == 0]]
  )
}

subsets_reasons <- function(x) {
  weights <- frame_weights(x$rows$frame)
  applies <- c(
    offset = !is.null(frame_offset(x$rows$frame)), zero_weights = any(weights == 0),
    exact = x$full$norm == 0 && x$full$rank < x$nn, dependent = x$full$rank < x$np,
    forced_out = any(x$force.out), total = !is.null(weights) && !x$intercept,
    greedy = x$method == "seqrep" || (x$method != "exhaustive" && !x$settings$nested)
  )
  search_differences()[names(which(applies))]
}
