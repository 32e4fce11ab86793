# lm()'s `$qr` and `$effects`, in LINPACK's format. They are as large as the data and cost more
# than the whole fit, so they are computed together when one is first read. Only other packages'
# code and inherited methods read them.

lazy_qr <- function(design, y, weights, state, x_dimnames) {
  pivot <- c(state$basis$kept, state$basis$aliased)
  rank <- length(state$basis$kept)
  rows <- as.integer(state$triangle$rows)
  parts <- NULL
  part <- function(name) {
    function() {
      if (is.null(parts)) parts <<- linpack_qr(select_columns(design, pivot), y, weights, state)
      parts[[name]]
    }
  }

  has_all_rows <- rows == design$rows
  if (!is.null(x_dimnames)) {
    x_dimnames[] <- list(
      if (has_all_rows) x_dimnames[[1L]] else x_dimnames[[1L]][weights > 0],
      x_dimnames[[2L]][pivot]
    )
  }
  qr_attributes <- list(dim = c(rows, length(pivot)), dimnames = x_dimnames)
  if (has_all_rows) qr_attributes <- c(qr_attributes, design[c("assign", "contrasts")])
  labels <- function() c(design$names[state$basis$kept], character(rows - rank))
  labels <- cpp_lazy_vector(TRUE, rows, labels, list())
  effect_attributes <- if (is.matrix(y)) {
    list(dim = c(rows, ncol(y)), dimnames = list(labels, colnames(y)))
  } else {
    list(names = labels)
  }

  qr <- list(
    qr = cpp_lazy_vector(FALSE, as.double(rows) * length(pivot), part("qr"), qr_attributes),
    qraux = cpp_lazy_vector(FALSE, length(pivot), part("qraux"), list()),
    pivot = pivot, tol = 1e-7, rank = rank
  )
  class(qr) <- "qr"
  effects <- cpp_lazy_vector(FALSE, as.double(rows) * NCOL(y), part("effects"), effect_attributes)
  list(qr = qr, effects = effects)
}

linpack_qr <- function(design, y, weights, state) {
  if (state$triangle$rows * max(length(design$names), NCOL(y)) > .Machine$integer.max) {
    stop_user(c(
      "The fit is too large for base R's QR format, which holds 2^31 numbers.",
      i = "To save it, first set its {.code qr} and {.code effects} to {.code NULL}."
    ))
  }
  cpp_linpack_qr(design, y, weights, state$triangle$rows, length(state$basis$kept))
}
