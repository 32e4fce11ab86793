# broom's tables for lk_cv(), lk_boot() and lk_simulate().

#' @export
tidy.lk_cv <- function(x, ...) new_tidy_table(current_format(x)$table)

#' @export
glance.lk_cv <- function(x, ...) {
  table <- current_format(x)$table
  best <- table[which.min(held_out_error(table)), ]
  new_tidy_table(c(
    list(best = best$model), best[2L],
    list(folds = max(x$folds), repeats = x$repeats, unpredicted = x$unpredicted, nobs = x$nobs)
  ))
}

#' @rdname lk_boot
#' @param conf.int A logical: whether `tidy()` adds the limits of `confint()`.
#' @param conf.level,conf.method A number and a string: its `level` and `type`.
#' @export
tidy.lk_boot <- function(x, conf.int = FALSE, conf.level = 0.95, conf.method = NULL, ...) {
  check_flag(conf.int)
  limits <- if (conf.int) confint(x, level = conf.level, type = conf.method)
  new_tidy_table(c(
    as.data.frame(x), if (conf.int) list(conf.low = limits[, 1L], conf.high = limits[, 2L])
  ))
}

#' @export
glance.lk_boot <- function(x, ...) {
  new_tidy_table(list(
    method = x$method, replicates = x$R, incomplete = x$incomplete,
    models = nrow(x[["models"]]) %||% 1L, nobs = NROW(x$data)
  ))
}

#' @export
tidy.lk_simulation <- function(x, ...) new_tidy_table(as.data.frame(x))

#' @export
glance.lk_simulation <- function(x, ...) {
  x <- current_format(x)
  new_tidy_table(c(
    list(experiments = nrow(x$estimates)), x[c("errors", "sigma", "level", "incomplete")]
  ))
}
