#' @export
lk_compare.lk_lts <- function(x, ...) {
  check_dots(...)
  check_installed("robustbase")
  if (!is.null(x$weights)) {
    stop_user("{.fn robustbase::ltsReg} takes no weights, so it cannot fit this model.")
  }
  data <- reference_data(x)
  intercept <- fit_state(x)$intercept
  slopes <- if (intercept) data$x[, -1L, drop = FALSE] else data$x
  reference <- quietly({
    set.seed(1L)
    robustbase::ltsReg(slopes, data$y, intercept, x$alpha, mcd = FALSE)
  })
  is_kept <- !is.na(x$coefficients)
  quantities <- function(estimate, raw, scale) {
    squares <- sort(drop(data$y - data$x %*% raw)^2)
    c(
      `trimmed sum of squares` = sum(squares[seq_len(x$quan)]),
      labelled("estimate", estimate, names(which(is_kept))), scale = scale
    )
  }
  theirs <- if (!is.null(reference)) {
    quantities(reference$coefficients, reference$raw.coefficients, reference$scale)
  }
  new_comparison(
    quantities(x$coefficients[is_kept], x$raw.coefficients[is_kept], x$scale),
    theirs %||% numeric(), "robustbase::ltsReg()",
    lts_differences()[if (is.null(reference)) "lts_factors" else "lts_search"]
  )
}
