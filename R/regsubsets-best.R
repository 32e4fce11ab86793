#' Fit the best model of a best-subset search
#'
#' `lk_best()` picks from an [lk_regsubsets()] search the model with the best criterion, and fits it
#' to the rows that were searched. The model with no predictors takes part too.
#'
#' @details
#' If the search had the default `nvmax` and a larger model could still win, it goes on to those
#' sizes first. An `nvmax` that was given is kept to.
#'
#' With `criterion = "cv"` the search runs again within each training set, for every size unless
#' `nvmax` was given. The size whose models have the least squared error on the held-out rows wins,
#' and the result is the best model of that size on all the rows. A column that a training set
#' cannot estimate adds nothing to its predictions.
#'
#' A search by column can choose only some of a factor's columns. The fit then has contrasts with
#' just those. Where no formula can say what was chosen, as with part of an interaction, the fit's
#' variables are the chosen columns themselves, and a message says so.
#'
#' @param x A result of [lk_regsubsets()].
#' @param criterion A string: `"aic"`, `"bic"` or `"cp"` to minimise, `"adjr2"` to maximise, or
#'   `"cv"` for the least error in cross-validation.
#' @param ... Must be empty.
#' @param folds For `"cv"`, a whole number of random folds, `"loo"`, or a vector with the fold of
#'   each row, as in [lk_cv()].
#' @return An [lk_lm()] fit, or an [lk_biglm()] fit if one was searched. It keeps a record of the
#'   search, so that the search can be repeated.
#' @examples
#' subsets <- lk_regsubsets(mpg ~ ., data = mtcars)
#' summary(lk_best(subsets, "adjr2"))
#' set.seed(1)
#' lk_best(subsets, "cv")
#'
#' # Going forward, the greedy search misses the best model
#' extractAIC(lk_best(subsets))
#' extractAIC(lk_step(lk_lm(mpg ~ 1, mtcars), lk_lm(mpg ~ ., mtcars), trace = 0))
#' @export
lk_best <- function(x, criterion = c("aic", "bic", "cp", "adjr2", "cv"), ..., folds = 10) {
  check_dots(...)
  x <- check_subsets(x)
  if (is.character(criterion)) criterion <- tolower(criterion)
  criterion <- match_choice(criterion, c("aic", "bic", "cp", "adjr2", "cv"))
  record <- new_best_search(x, criterion)
  if (criterion == "cv") {
    record$group_of <- read_groups(folds, best_task(record))
    searched <- validated_subset(x, best_task(record))
    id <- 0L
  } else {
    if (!missing(folds)) stop_user("{.arg folds} is only for {.code criterion = \"cv\"}.")
    searched <- with_larger_subsets(x, criterion)
    id <- which.min(subset_losses(searched, criterion)) - 1L
  }
  fit <- subset_fit(id, searched)
  if (is.null(fit)) {
    fit <- column_fit(id, searched)
    tell_user(c(
      "No formula of the original variables gives just the chosen columns.",
      i = "The fit's variables are these columns. For whole terms, use {.code by = \"term\"}."
    ), class = "lmkit_column_fit")
  }
  report_fit(fit, names(x$rows$frame)[[1L]])
  attr(fit, "lk_best") <- c(record, list(chosen = searched$models$terms[[id + 1L]]))
  fit
}

# The record of the choice: the attribute "lk_best" of the fit.
#
#   version    see R/versions.R
#   criterion  as given to lk_best()
#   group_of   for cross-validation, the group of each row
#   chosen     the units of the space that the fit has
#   settings, space, rows   see R/regsubsets-search.R. Unless `settings$has_nvmax`, the search goes
#              past `settings$nvmax`: see with_larger_subsets()
new_best_search <- function(subsets, criterion) {
  c(
    list(version = format_version, criterion = criterion),
    unclass(subsets)[c("settings", "space", "rows")]
  )
}

# The subsets, with the one that cross-validation chooses as their only model.
validated_subset <- function(subsets, task) {
  estimate <- cpp_run_once(task$rows, task$procedure)
  if (estimate$failed) {
    stop_user(c(
      "The training sets have too few rows for this search.",
      i = "Use more folds, or {.code method = \"forward\"}."
    ))
  }
  subsets$models <- list(terms = list(estimate$chosen[, 2L]))
  subsets
}

# NULL for a fit that has no such record.
best_search <- function(fit) {
  record <- attr(fit, "lk_best", exact = TRUE)
  if (!is.null(record)) current_format(record)
}

# Up to 0.1.1, which wrote format 1, a fit from lk_best() looked like any other.
may_hide_search <- function(fit) {
  inherits(fit, "lk_lm") && !inherits(fit, "lk_step") && identical(attr(fit, "lmkit")$version, 1L)
}

subset_losses <- function(x, criterion) {
  scores <- subset_scores(x)[[criterion]]
  if (anyNA(scores)) stop_undefined_criterion(criterion)
  if (criterion == "adjr2") -scores else scores
}

# The ranks past `nvmax` that can still win, given that no model fits better than the widest.
open_ranks <- function(x, criterion) {
  if (x$widest$rank <= x$nvmax || x$widest$rank >= x$nn) {
    return(NULL)
  }
  ranks <- (x$nvmax + 1):x$widest$rank
  ideal <- x
  ideal$models <- list(rank = ranks, norm = rep(x$widest$norm, length(ranks)))
  ranks[subset_losses(ideal, criterion) < min(subset_losses(x, criterion))]
}

with_larger_subsets <- function(x, criterion) {
  ranks <- if (!x$settings$has_nvmax) open_ranks(x, criterion)
  if (length(ranks) > 0L) {
    settings <- replace(x$settings, c("nbest", "nvmax"), list(1, max(ranks) - x$intercept))
    larger <- run_subsets(x$space, settings)
    x[names(larger)] <- larger
  }
  x
}

# The fit of a model in the original variables, or NULL if no formula gives just its columns.
subset_fit <- function(id, x) {
  rows <- x$rows
  if (!is.null(rows$column_names)) {
    return(column_fit(id, x))
  }
  terms <- attr(rows$frame, "terms")
  units <- x$models$terms[[id + 1L]]
  by_column <- x$settings$by == "column"
  sources <- match(x$space$sources, attr(terms, "term.labels"))
  chosen <- if (by_column) unique(sources[units]) else units
  formula <- terms_formula(term_members(terms)[chosen], variable_expressions(terms), terms)
  if (!by_column) {
    return(refit(rows, formula))
  }
  partial <- intersect(chosen, sources[-units])
  for (term in partial[attr(terms, "order")[partial] == 1L]) {
    rows <- with_fewer_contrasts(rows, term, which(sources == term) %in% units)
  }
  fit <- refit(rows, formula)
  wanted <- x$space$names[subset_columns(id, x)]
  if (identical(sort(sorted_spelling(fit_state(fit)$names)), sort(sorted_spelling(wanted)))) fit
}

# The same for a column of an interaction, in whatever order its variables are written.
sorted_spelling <- function(names) vapply(lapply(strsplit(names, ":", TRUE), sort), toString, "")

# For a factor's main effect, of whose columns only those marked in `kept` were chosen.
with_fewer_contrasts <- function(rows, term, kept) {
  design <- frame_design(rows$frame, rows$contrasts)
  part <- design$terms[[term + design$intercept]][[1L]]
  if (!is.list(part) || !has_rows(rows)) {
    return(rows)
  }
  coding <- part$coding
  colnames(coding) <- colnames(coding) %||% seq_len(ncol(coding))
  name <- names(rows$frame)[[term_members(attr(rows$frame, "terms"))[[term]]]]
  rows$contrasts <- replace(as.list(rows$contrasts), name, list(coding[, kept, drop = FALSE]))
  is_default <- rows$contrasts %in% c("contr.treatment", "contr.poly")
  rows$call$contrasts <- rows$contrasts[!is_default]
  rows
}

column_fit <- function(id, x) {
  if (!has_rows(x$rows)) {
    stop_user(c(
      "The best model has only part of a term, and a fit from pieces has whole terms.",
      i = "Search with {.code by = \"term\"}."
    ))
  }
  frame <- x$rows$frame
  positions <- setdiff(subset_columns(id, x), if (x$intercept) 1L)
  design <- select_columns(frame_design(frame, x$rows$contrasts), positions)
  values <- design_matrix(design)
  columns <- lapply(seq_along(positions), function(j) values[, j])
  names(columns) <- make.unique(x$space$names[positions])
  y <- setNames(frame_response(frame), row.names(frame))
  fit_model(column_model(
    columns, y, frame_weights(frame), frame_offset(frame), x$intercept, names(frame)[[1L]]
  ))
}

#' @rdname lk_regsubsets-methods
#' @export
predict.lk_regsubsets <- function(object, newdata, id, ...) {
  object <- check_subsets(object)
  check_subset_ids(object, if (!missing(id)) id, single = TRUE)
  if (missing(newdata)) newdata <- NULL
  names <- object$rows$column_names
  if (is.matrix(newdata) && !is.null(names)) {
    if (is.null(colnames(newdata)) && ncol(newdata) == length(names)) colnames(newdata) <- names
    newdata <- as.data.frame(decoded_values(newdata))
  }
  fit <- subset_fit(id, object)
  if (!is.null(fit)) {
    return(predict(fit, newdata, ...))
  }
  check_dots(...)
  predict_columns(id, object, newdata)
}

predict_columns <- function(id, x, newdata) {
  whole <- refit(x$rows, formula(attr(x$rows$frame, "terms")))
  rows <- prediction_rows(whole, newdata, na.pass, needs_design = TRUE)
  columns <- design_matrix(select_columns(rows$design, subset_columns(id, x)))
  offset <- if (is.null(newdata)) whole$offset else rows$offset
  predictions <- drop(columns %*% subset_coefficients(id, x)) + (offset %||% 0)
  predictions <- with_all_rows(predictions, rows)
  if (is.null(newdata)) pad_excluded(predictions, whole$na.action) else predictions
}
