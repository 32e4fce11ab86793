#' Analysis of variance
#'
#' `lk_aov()` is [aov()]: a linear model whose `summary()` is the ANOVA table. Go on with
#' [TukeyHSD()][TukeyHSD.lk_lm] to see which groups differ, [model.tables()] for the means and
#' effects, [lk_explain()] for the working, and [tidy()][lmkit-effect-sizes] for effect sizes. The
#' methods of [lk_lm()] apply too, and [summary.lm()] gives the coefficients.
#'
#' Groups must be factors, text or logicals. A number is fitted as a slope, so write `factor(dose)`
#' if its values are groups. A group whose rows are all incomplete is left out with a message.
#'
#' `summary()` and `model.tables()` take the terms in order, each after those before it. If the
#' groups of crossed factors are of unequal size, or there is a covariate, the order matters.
#' [`anova(fit, type = 2)`][anova.lk_lm] and `TukeyHSD()` do not depend on it.
#'
#' Strata, as in `y ~ dose + Error(subject)`, are an error: use [aov()] for them.
#'
#' @inheritParams lk_lm
#' @param projections A logical: whether the fit keeps the result of [proj()], as an attribute.
#' @param qr A logical: whether the result holds the QR decomposition.
#' @param object,x An `lk_aov()` fit.
#' @param ... For `lk_aov()`, arguments of [lk_lm()], such as `subset` and `weights`. For the
#'   methods, those of [summary.aov()], such as `split` and `intercept`.
#' @return A list of class `c("lk_aov", "aov", "lk_lm", "lm")` with the fields of [aov()]'s result.
#'   With a matrix response it is an `maov`, and has a table for each column.
#' @seealso [lk_oneway_test()] if the variances differ, [lk_kruskal_test()] for the test by ranks,
#'   and `vignette("multiple-testing")`.
#' @examples
#' bars <- setNames(stack(choco_big), c("weight", "factory"))
#' fit <- lk_aov(weight ~ factory, data = bars)
#' summary(fit)
#' model.tables(fit, "means")
#' lk_explain(fit)
#'
#' looms <- lk_aov(breaks ~ wool * tension, data = warpbreaks)
#' summary(looms)
#' plot(lk_explain(looms))
#' @export
lk_aov <- function(formula, data = NULL, projections = FALSE, qr = TRUE, contrasts = NULL, ...) {
  check_dots(..., .allow = "tol", .passed = names(formals(lk_lm)))
  check_flags(projections, qr)
  if (!missing(formula)) check_no_strata(formula)
  if (!missing(formula) && is.data.frame(formula) && is.null(data)) note_wide_table(formula)
  call <- match.call()
  fit <- aov_fit(call, parent.frame(), formula, data, contrasts, qr = qr || projections, ...)
  class(fit) <- c("lk_aov", if (inherits(fit, "mlm")) "maov", "aov", class(fit))
  if (projections) attr(fit, "projections") <- proj(fit)
  fit
}

# `...` takes the arguments that are read from the call.
aov_fit <- function(.call, .env, formula, data, contrasts, ..., na.action, model = TRUE, x = FALSE,
                    y = FALSE, qr = TRUE) {
  check_flags(model, x, y)
  keep <- c(model = model, x = x, y = y, qr = qr)
  check_comma(sys.call(sys.parent()), data)
  model <- user_model(.call, formula, data, na.action, contrasts, .env)
  note_empty_groups(model, data)
  fit <- fit_model(model, keep)
  report_fit(fit, names(model$frame)[[1L]])
  fit
}

check_no_strata <- function(formula) {
  has_strata <- function(code) {
    is.call(code) && (rlang::is_call(code, "Error") || any(vapply(as.list(code), has_strata, NA)))
  }
  text <- if (rlang::is_string(formula)) grepl("\\bError *\\(", formula, useBytes = TRUE)
  is_named <- is.call(formula) && "Error" %in% all.names(formula)
  if (isTRUE(text) || (is_named && has_strata(formula))) {
    stop_user(c(
      "{.fn lk_aov} does not fit {.code Error()} strata: use {.fn aov} for them.",
      i = "With one value of each group in each block, {.code y ~ block + group} gives its F test."
    ), class = "lmkit_error_strata")
  }
}

# lk_kruskal_test() takes the same table for a column of values from each group.
note_wide_table <- function(table) {
  if (length(table) > 1L && all(vapply(table, is.numeric, NA))) {
    tell_user(c(
      "The first column is taken as the response, and the others as its predictors.",
      i = "If each column is a group, write {.code values ~ ind, data = stack(table)}."
    ))
  }
}

# Levels that the data never had, or that `subset` leaves out, are no surprise to the user.
note_empty_groups <- function(model, data) {
  omitted <- names(attr(model$frame, "na.action"))
  if (length(omitted) == 0L || !is.data.frame(data)) {
    return(invisible())
  }
  rows <- match(omitted, row.names(data))
  for (name in intersect(names(model$design$xlevels), names(data))) {
    empty <- setdiff(as.character(data[[name]][rows]), c(model$design$xlevels[[name]], NA))
    if (length(empty) > 0L) tell_empty_groups(empty)
  }
}

#' @rdname lk_aov
#' @export
summary.lk_aov <- function(object, ...) {
  check_dots(..., .passed = c("intercept", "split", "expand.split", "keep.zero.df"))
  summary.aov(condensed_aov(object), ...)
}

#' @rdname lk_aov
#' @export
print.lk_aov <- function(x, ...) {
  print(condensed_aov(x), ...)
  invisible(x)
}

# All that base R reads to lay out its tables, from the triangle: one row stands for the residuals.
condensed_aov <- function(fit) {
  if (leaves_to_lm(fit) || fit$rank == 0L) {
    return(`class<-`(fit, setdiff(class(fit), "lk_aov")))
  }
  state <- fit_state(fit)
  basis <- state$basis
  r <- basis$r
  r[1L, ] <- r[1L, ] + r[[1L]] * basis$shift
  effects <- matrix(cpp_solution_values(state$solutions, "effects"), fit$rank)
  effects[1L, ] <- r[1L, ] %*% as.matrix(fit$coefficients)[basis$kept, , drop = FALSE]
  norms <- rbind(vapply(state$solutions, `[[`, 0, "residual_norm"))
  colnames(norms) <- colnames(fit$coefficients)
  fields <- c("coefficients", "rank", "assign", "df.residual", "na.action", "call", "terms")
  structure(
    c(.subset(fit, intersect(fields, names(fit))), list(
      effects = effects, residuals = norms, fitted.values = norms,
      qr = list(qr = r, pivot = c(basis$kept, basis$aliased))
    )),
    class = c("aov", "lm")
  )
}

#' @export
vcov.lk_aov <- function(object, complete = FALSE, ...) {
  vcov(without_aov(object), complete = complete, ...)
}

# model.tables() averages these: the part of the fitted values that each term adds.
#' @export
proj.lk_lm <- function(object, onedf = FALSE, unweighted.scale = FALSE, ...) {
  if (leaves_to_lm(object) || object$rank == 0L) {
    return(NextMethod())
  }
  check_flags(onedf, unweighted.scale)
  state <- fit_state(object)
  kept <- state$basis$kept
  parts <- c("(Intercept)", attr(object$terms, "term.labels"))[object$assign[kept] + 1L]
  if (onedf) parts <- make.unique(state$names[kept])
  belongs <- outer(parts, unique(parts), `==`)
  b <- backsolve(state$basis$r, state$solutions[[1L]]$effects * belongs)
  b[1L, ] <- b[1L, ] - colSums(b * state$basis$shift)
  result <- cpp_predict(select_columns(fitted_design(object), kept), b, 0 * b, state$basis$shift)
  df <- setNames(colSums(belongs), unique(parts))
  if (object$df.residual > 0L) {
    result <- cbind(result, object$residuals)
    df <- c(df, Residuals = object$df.residual)
  }
  if (!is.null(object$weights) && !unweighted.scale) result <- result * sqrt(object$weights)
  structure(
    result,
    dimnames = list(names(object$residuals), names(df)), df = df, formula = object$call$formula,
    onedf = onedf, unweighted.scale = if (!is.null(object$weights)) unweighted.scale
  )
}

#' @export
model.tables.lk_lm <- function(x, ...) {
  check_has_rows(x)
  class(x) <- union("aov", setdiff(class(x), c("lk_step", "lk_aov")))
  frame <- frame_for_tables(stored_frame(x), x$terms)
  if (!identical(frame, stored_frame(x))) x$model <- frame
  model.tables(x, ...)
}

#' @export
model.tables.lk_aov <- model.tables.lk_lm

# Base R's method does not count a logical as a factor, and looks odd names up with their backticks.
frame_for_tables <- function(frame, terms) {
  written <- rownames(attr(terms, "factors"))
  for (j in seq_along(written)[-1L]) {
    if (is.logical(frame[[j]])) frame[[j]] <- factor(frame[[j]])
    if (written[[j]] != names(frame)[[j]]) frame[[written[[j]]]] <- frame[[j]]
  }
  frame
}
