#' Fit a linear model to data in pieces
#'
#' `lk_biglm()` fits data that is too large for memory, or spread over files, tables or machines.
#' Each piece is read once and reduced to a small triangular factor, and the factors are merged.
#' The result is that of [lk_lm()] on the pieces bound together.
#'
#' @details
#' A factor level or text value may first appear in any piece. Empty pieces and incomplete rows
#' are fine. A piece that cannot be read, lacks a column or changes a column's type stops the fit
#' with an error that names it.
#'
#' Terms that depend on all the rows, such as `poly(x, 2)`, `scale(x)` or `I(x - mean(x))`, are
#' refused. Write them with fixed numbers: `poly(x, 2, raw = TRUE)` or `I(x - 2000)`.
#'
#' A term must also be computable from any one piece. So to choose a baseline or labels, write
#' `factor(g, levels = )` with all the levels, in place of `relevel()` or `labels` alone.
#'
#' The rows are gone when the factor is solved, so the coefficients are not refined as
#' [lk_lm()]'s are. The two agree to about ten digits, and to seven on ill-conditioned data.
#'
#' @section Several workers:
#' Under a parallel [future::plan()], each worker calls `read` on its own pieces and sends back
#' their factors and levels. lmkit must be installed where the workers run. Factors are merged in
#' the order of `data`, so the result does not depend on the plan. If `read` draws random numbers,
#' let it call [set.seed()] itself. Pieces that are in memory already, or come from a function, are
#' folded in the calling session, which is faster than sending them.
#'
#' Progress goes to progressr if that is loaded, and otherwise to a progress bar.
#'
#' @param formula A formula. Its variables are columns of the pieces.
#' @param data,moredata The pieces, in one of three forms: a list of data frames; a vector or list
#'   of anything, such as paths or queries, that `read` takes; or a function of no arguments that
#'   returns the next data frame, and `NULL` after the last.
#' @param read A function that turns one element of `data` into a data frame, or `NULL`.
#'   `update()` uses the fit's own unless `moredata` holds data frames.
#' @param weights A column of weights: its bare name, a string or a one-sided formula. `NULL` gives
#'   equal weights.
#' @param object An `lk_biglm()` fit.
#' @param ... Must be empty.
#' @return A list of class `c("lk_biglm", "lk_lm")`. It has `print()`, `summary()`, `coef()`,
#'   `vcov()`, `confint()`, `anova()`, `drop1()`, `AIC()`, `nobs()`, `predict()` on new data,
#'   `tidy()` and `glance()`, and [lk_vif()], [lk_step()], [lk_regsubsets()], [lk_glmnet()] and
#'   [lk_ridge()] take it. What needs the rows, such as `residuals()`, is an error. Its fields
#'   `pieces` and `omitted` count the pieces and the incomplete rows.
#' @seealso `vignette("big-data", package = "lmkit")`
#' @examples
#' pieces <- split(mtcars, mtcars$cyl)
#' fit <- lk_biglm(mpg ~ wt + factor(cyl), pieces[1:2])
#' summary(update(fit, pieces[3]))
#'
#' paths <- replicate(3, tempfile(fileext = ".csv"))
#' for (k in 1:3) write.csv(pieces[[k]], paths[k])
#' lk_biglm(mpg ~ wt + factor(cyl), paths, read = read.csv)
#' unlink(paths)
#' @export
lk_biglm <- function(formula, data, read = NULL, weights = NULL, ...) {
  check_dots(...)
  if (missing(data)) stop_user("{.arg data} is missing. Give a list of data frames, for example.")
  formula <- as_model_formula(formula, parent.frame())
  model <- list(
    formula = formula, weights = weights_expression(substitute(weights), parent.frame())
  )
  total <- fold_pieces(new_piece_total(model), data, read)
  finish_biglm(total, match.call(), read)
}

#' @rdname lk_biglm
#' @export
update.lk_biglm <- function(object, moredata, read = NULL, ...) {
  check_dots(...)
  if (missing(moredata) || inherits(moredata, "formula")) {
    stop_user(c(
      "{.fn update} adds rows to a fit from pieces, and needs {.arg moredata}.",
      i = "For another formula, call {.fn lk_biglm} again."
    ))
  }
  state <- fit_state(object)
  if (is.null(read) && !is.function(moredata) && !holds_frames(moredata)) read <- state$read
  total <- fold_pieces(state$total, moredata, read)
  finish_biglm(total, object$call, state$read %||% read, formula(object))
}

weights_expression <- function(expression, env) {
  value <- if (is.name(expression)) get0(as.character(expression), env) else expression
  if (rlang::is_call(value, "~")) {
    return(value[[length(value)]])
  }
  if (rlang::is_string(value)) as.name(value) else expression
}

finish_biglm <- function(total, call, read, formula = total$model$formula) {
  if (is.null(total$factor) || total$factor$rows == 0) {
    stop_user("There are no rows to fit: {total$omitted} incomplete, in {total$pieces} piece{?s}.")
  }
  fit <- solve_total(total, whole_prototype(total), formula, call, read)
  note_idle_powers(fit$terms)
  report_fit(fit, deparse1(formula[[2L]]))
  fit
}

# The silent fit of some of the terms, on the same rows.
biglm_subset <- function(fit, formula) {
  state <- fit_state(fit)
  call <- fit$call
  call$formula <- formula <- formula(formula)
  environment(formula) <- environment(fit$terms)
  solve_total(state$total, state$prototype, formula, call, state$read)
}

# `prototype` is a model frame with no rows, whose factors have the levels of the whole. The state
# is that of R/lm-state.R, with `prototype`, `read` and the `total` of R/biglm-merge.R.
solve_total <- function(total, prototype, formula, call, read) {
  terms <- terms(formula)
  labels <- vapply(variable_expressions(terms), expression_text, "")
  frame <- plain_frame(.subset(prototype, labels), integer())
  terms <- `attr<-`(terms, "predvars", attr(terms, "variables"))
  terms <- `attr<-`(terms, "dataClasses", data_classes(frame))
  design <- frame_design(frame, terms = terms)
  factor <- coded_total(total, frame, design, terms)
  state <- new_state(cpp_solve_factor(factor, design$intercept), design)
  state$read <- read
  state[c("data_names", "prototype", "total")] <- list(names(total$kinds), prototype, total)
  rank <- length(state$basis$kept)
  df <- factor$rows - rank
  fit <- list(
    coefficients = state_coefficients(state), rank = rank, assign = design$assign,
    df.residual = if (df <= .Machine$integer.max) as.integer(df) else df,
    contrasts = design$contrasts, xlevels = design$xlevels, call = call, terms = terms,
    pieces = total$pieces, omitted = total$omitted
  )
  structure(fit, lmkit = state, class = c("lk_biglm", "lk_lm"))
}
