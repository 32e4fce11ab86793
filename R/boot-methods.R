# Summaries and intervals from the replicates of lk_boot().

#' @export
as.data.frame.lk_boot <- function(x, row.names = NULL, optional = FALSE, ...) {
  table <- list(
    term = names(x$t0), estimate = x$t0, bias = column_means(x$t) - x$t0,
    std.error = column_spreads(x$t)
  )
  if (!is.null(x[["selected"]])) table$selected <- column_means(x$t != 0)
  table$p.value <- x[["p.value"]]
  plain_table(lapply(table, unname))
}

#' @export
coef.lk_boot <- function(object, ...) object$t0

#' @export
vcov.lk_boot <- function(object, ...) stats::cov(object$t, use = "pairwise.complete.obs")

#' @rdname lk_boot
#' @param object,x A result of `lk_boot()`.
#' @param parm A vector of the names or positions of coefficients. The default is all of them.
#' @param level A number between 0 and 1: the confidence level.
#' @param type A string: `"percentile"`, or `"bca"` to correct it for bias and skewness. For
#'   least squares with `cluster` there is also `"inverted"`, which is then the default.
#' @export
confint.lk_boot <- function(object, parm, level = 0.95, type = NULL, ...) {
  check_dots(..., .instead = c(conf = "level", method = "type", index = "parm"))
  check_level(level)
  # car::Confint() passes all of its own choices.
  if (is.character(type)) type <- tolower(type[1L])
  tests <- fit_state(object)[["tests"]]
  type <- match_choice(type, c(if (!is.null(tests)) "inverted", "percentile", "bca"))
  columns <- seq_along(object$t0)
  if (!missing(parm)) columns <- coefficient_positions(parm, names(object$t0))
  tails <- (1 + c(-level, level)) / 2
  limits <- if (type == "inverted") {
    mapply(inverted_limits, tests[columns], object$t0[columns], level)
  } else {
    percentile_limits(object, columns, tails, type)
  }
  `dimnames<-`(t(limits), list(names(object$t0)[columns], tail_labels(tails)))
}

# A column for each coefficient.
percentile_limits <- function(object, columns, tails, type) {
  levels <- matrix(tails, length(object$t0), 2L, byrow = TRUE)
  if (type == "bca") levels <- bca_levels(object, tails)
  counts <- colSums(!is.na(object$t))
  ranks <- ((counts + 1) * pmin(levels, 1 - levels))[columns[counts[columns] > 0], ]
  if (any(ranks < 1 - 1e-9, na.rm = TRUE)) {
    warn_user(c(
      "There are too few replicates for this level, so a limit is the most extreme of them.",
      i = "Raise {.arg R}."
    ), class = "lmkit_few_replicates")
  }
  vapply(columns, function(j) {
    replicate_quantiles(object$t[, j], levels[j, ], object[["infinite"]][, j] %||% c(0, 0))
  }, c(0, 0))
}

coefficient_positions <- function(chosen, names, name = deparse(substitute(chosen))) {
  positions <- if (is.character(chosen)) match(chosen, names) else if (is.numeric(chosen)) chosen
  if (length(positions) == 0L || !all(positions %in% seq_along(names))) {
    stop_user("{.arg {name}} must be names or positions of the coefficients: {.var {names}}.")
  }
  as.integer(positions)
}

# The k-th of R replicates stands at k / (R + 1), with the normal scale between them.
# `infinite` counts the further replicates that are below and above all the `values`.
replicate_quantiles <- function(values, levels, infinite = c(0, 0)) {
  values <- sort.int(values)
  count <- length(values)
  if (count < 2L) {
    return(rep.int(NA_real_, length(levels)))
  }
  places <- (infinite[[1L]] + seq_len(count)) / (count + sum(infinite) + 1)
  limits <- stats::approx(qnorm(places), values, qnorm(levels), rule = 2)$y
  limits[infinite[[1L]] > 0 & levels < places[[1L]]] <- -Inf
  replace(limits, infinite[[2L]] > 0 & levels > places[[count]], Inf)
}

# The levels at which BCa reads the replicates: a row for each coefficient.
bca_levels <- function(x, tails) {
  # Ties, such as the zeros of a search, count half. So the bias is finite if anything is tied.
  below <- (sign(rep(x$t0, each = nrow(x$t)) - x$t) + 1) / 2
  infinite <- x[["infinite"]] %||% matrix(0, 2L, ncol(below))
  counts <- colSums(!is.na(below)) + colSums(infinite)
  bias <- qnorm((colSums(below, na.rm = TRUE) + infinite[1L, ]) / replace(counts, counts == 0, NA))
  z <- outer(bias, qnorm(tails), `+`)
  pnorm(bias + z / pmax(1 - accelerations(x) * z, 0))
}

max_jackknife_groups <- 1000L

accelerations <- function(x) {
  if (x$method != "case") {
    return(skewness(x$t, column_means(x$t)) / 6)
  }
  state <- fit_state(x)
  task <- state$task
  group_of <- rep_len(seq_len(max_jackknife_groups), length(task$rows$y))
  if (max(group_of) < 2L) {
    return(0)
  }
  replicates <- cpp_repeat_without_groups(task$rows, list(task$procedure), group_of)[[1L]]
  left_out <- coefficient_matrix(replicates, task, state$own)
  -skewness(left_out, x$t0) / (6 * sqrt(colSums(!is.na(left_out))))
}

# Of each column about its centre. 0 for one that does not vary.
skewness <- function(x, centers) {
  spreads <- column_spreads(x, centers, lost = 0)
  values <- column_means(((x - rep(centers, each = nrow(x))) / rep(spreads, each = nrow(x)))^3)
  replace(values, is.na(values), 0)
}
