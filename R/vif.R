#' Variance inflation factors
#'
#' `lk_vif()` is `car::vif()`: how many times larger the variance of each coefficient is than it
#' would be if its predictor were uncorrelated with the others. That is `1 / (1 - R^2)`, where
#' `R^2` comes from regressing the predictor on the others.
#'
#' @details
#' A term with several columns, such as a factor, gets the generalised factor, GVIF. Printing adds
#' a band to each term: under 5 is mild, 5 to 10 moderate, and 10 or more severe. The band of a
#' GVIF is that of `GVIF^(1/Df)`, which is on the scale of a single column.
#'
#' A term that follows exactly from the others gets `Inf`, and the only term of a model gets 1.
#' If the model has no intercept but a factor stands in for one, the values are those of the same
#' model with an intercept. Otherwise they are measured about zero, and the printout says so.
#'
#' For a generalised linear model the rows have the fit's working weights, as in `car::vif()`.
#'
#' @param fit A fit from [lk_lm()], [lm()], [lk_glm()] or [glm()].
#' @param type A string: `"terms"`, or `"predictor"` to take each variable together with its powers
#'   and with all that it interacts with.
#' @param ... Must be empty.
#' @return A named numeric vector, or if any term has several columns a matrix with the columns
#'   `GVIF`, `Df` and `GVIF^(1/(2*Df))`. With `type = "predictor"` the matrix is a data frame that
#'   also names the interactions. Each has the further class `lk_vif`, for printing.
#' @seealso [lk_diagnose()], [lk_plot()]
#' @examples
#' lk_vif(lk_lm(profit ~ advertisement + price, data = sale))
#' lk_vif(lk_lm(mpg ~ wt + hp + factor(cyl), data = mtcars))
#' lk_vif(lk_lm(mpg ~ wt * hp + qsec, data = mtcars), type = "predictor")
#' @export
lk_vif <- function(fit, type = c("terms", "predictor"), ...) {
  check_dots(...)
  type <- match_choice(type, c("terms", "predictor"))
  columns <- vif_columns(fit)
  labels <- attr(fit$terms, "term.labels")
  if (length(labels) == 0L) {
    stop_user("The model has no predictors, so there is no collinearity to measure.")
  }
  groups <- if (type == "terms") {
    setNames(as.list(seq_along(labels)), labels)
  } else {
    predictor_groups(fit$terms)
  }
  values <- inflation_table(columns, groups)
  if (all(values[, "Df"] == 1)) {
    values <- setNames(values[, "GVIF"], rownames(values))
  } else if (type == "predictor") {
    values <- data.frame(values, attr(groups, "relatives"), check.names = FALSE)
  }
  notes <- c(
    if (!columns$intercept) "uncentred",
    if (type == "terms" && any(attr(fit$terms, "order") > 1L)) "interactions"
  )
  class(values) <- c("lk_vif", class(values))
  source <- c(comparison_source(fit), if (is_glm(fit)) unclass(fit)[c("family", "control")])
  structure(values, notes = notes, source = source)
}

# The basis of a fit's columns, the term of each column, and whether the first is an intercept.
# No row is read.
vif_columns <- function(fit) {
  if (is_glm(fit)) fit <- last_least_squares(as_lk_glm(fit, "fit"))
  intercept <- is.list(fit) && identical(attr(fit$terms, "intercept"), 1L)
  if (identical(class(fit), "lm") && intercept && !is.null(fit$qr) && !anyNA(fit$coefficients)) {
    basis <- list(r = unname(qr.R(fit$qr)), kept = seq_len(fit$rank))
    return(list(basis = basis, assign = fit$assign, intercept = TRUE))
  }
  if (!inherits(fit, c("lk_mlm", "lk_glm"))) fit <- as_lk_lm(fit)
  state <- fit_state(fit)
  stand_in <- if (!intercept) intercept_stand_in(fit$terms)
  if (is.null(stand_in)) {
    return(list(basis = state$basis, assign = fit$assign, intercept = intercept))
  }
  cells <- which(fit$assign == stand_in)
  own <- seq_len(length(state$names) + 1L)
  coding <- column_coding(from = c(cells, own), to = c(rep.int(1L, length(cells)), own + 1L))
  basis <- cpp_solve_triangle(recode_triangle(state$triangle, coding, max(own) + 1L), TRUE)$basis
  list(basis = basis, assign = c(0L, fit$assign), intercept = TRUE)
}

# The fit with what an lk_lm has of its weighted columns. Without an intercept that takes a pass.
last_least_squares <- function(fit) {
  state <- fit_state(fit)
  if (!state$intercept) {
    state$triangle <- cpp_fold(fitted_design(fit), numeric(length(fit$weights)), fit$weights)
  }
  structure(linear_part(fit), lmkit = state)
}

# The first term that has a column for each cell of its factors, so that they add up to 1.
intercept_stand_in <- function(terms) {
  kinds <- attr(terms, "dataClasses")[seq_len(NROW(attr(terms, "factors")))]
  is_factor <- kinds %in% c("factor", "ordered", "character", "logical")
  pattern <- coding_pattern(terms, is_factor)
  in_full <- which(colSums(pattern == 1L | (pattern == 2L & !is_factor)) == 0)
  if (length(in_full) > 0L) in_full[[1L]]
}

# For each term, the names of the data that it is made of.
term_variables <- function(terms) {
  variables <- as.list(attr(terms, "variables"))[-1L]
  used <- lapply(variables, function(variable) {
    if (any(all.names(variable) %in% c("$", "[[", "["))) deparse1(variable) else all.vars(variable)
  })
  pattern <- attr(terms, "factors")
  lapply(seq_len(ncol(pattern)), function(j) {
    unique(unlist(used[pattern[, j] > 0L])) %||% colnames(pattern)[[j]]
  })
}

# For each variable, the terms that hold only it and the variables that it shares a term with.
predictor_groups <- function(terms) {
  used <- term_variables(terms)
  term <- rep.int(seq_along(used), lengths(used))
  name <- unlist(used)
  predictors <- setNames(nm = unique(name))
  related <- lapply(predictors, function(x) union(x, unlist(used[term[name == x]])))
  listed <- function(names) if (length(names) > 0L) toString(names) else "--  "
  structure(
    lapply(related, function(names) setdiff(seq_along(used), term[!name %in% names])),
    relatives = list(
      `Interacts With` = vapply(related, function(names) listed(names[-1L]), ""),
      `Other Predictors` = vapply(related, function(names) listed(setdiff(predictors, names)), "")
    )
  )
}

# `groups` is a named list of sets of terms. With G = X'X for the centred columns, the GVIF of a
# group is the determinant of its block of G times that of its block of the inverse of G.
inflation_table <- function(columns, groups) {
  slopes <- columns$assign[columns$basis$kept] > 0L
  term <- columns$assign[columns$basis$kept][slopes]
  r <- unit_columns(columns$basis$r[slopes, slopes, drop = FALSE])
  inverse <- cpp_unscaled_covariance(list(r = r, shift = numeric(ncol(r))))$matrix
  log_det <- function(x) determinant(x)$modulus[[1L]]
  dependent <- dependent_terms(columns)
  table <- vapply(groups, function(group) {
    own <- which(term %in% group)
    crosses <- vapply(dependent, function(set) any(set %in% group) && !all(set %in% group), NA)
    if (length(own) == 0L || any(crosses)) {
      return(c(Inf, sum(columns$assign %in% group)))
    }
    if (length(own) == length(term)) {
      return(c(1, length(own)))
    }
    if (length(own) == 1L) {
      return(c(max(inverse[own, own], 1), 1))
    }
    c(exp(max(log_det(crossprod(r[, own])) + log_det(inverse[own, own]), 0)), length(own))
  }, c(GVIF = 0, Df = 0))
  cbind(t(table), `GVIF^(1/(2*Df))` = table[1L, ]^(1 / (2 * table[2L, ])))
}

# For each aliased column, the terms that take part in its dependence.
dependent_terms <- function(columns) {
  basis <- columns$basis
  unique(lapply(seq_along(basis$aliased), function(k) {
    setdiff(columns$assign[c(basis$aliased[[k]], basis$kept[basis$dependencies[, k] != 0])], 0L)
  }))
}
