# Factors, text and logicals as codes and a coding matrix. R's contrasts() defines the coding.

# For each categorical variable: its codes, and an empty factor with its levels and contrasts.
design_factors <- function(variables, terms, contrasts) {
  types <- vapply(variables, typeof, "")
  is_categorical <- types != "double"
  if (any(is_categorical)) {
    is_categorical <- is_categorical & (types != "integer" | vapply(variables, is.factor, NA))
    is_categorical[attr(terms, "offset")] <- FALSE
  }
  factors <- variables[is_categorical]
  if (!is.null(contrasts)) check_contrasts(contrasts, names(factors))
  for (j in which(is_categorical)) {
    name <- names(variables)[[j]]
    x <- variables[[j]]
    is_used <- length(attr(terms, "factors")) > 0L && any(attr(terms, "factors")[j, ] > 0L)
    categories <- as_categories(x, name, if (is_used) attr(terms, "variables")[[j + 1L]])
    factors[[name]] <- list(
      codes = categories, is_logical = is.logical(x),
      empty = empty_factor(categories, name, contrasts[[name]], is_used)
    )
  }
  factors
}

as_categories <- function(x, name, expression) {
  if (is.factor(x)) {
    return(x)
  }
  if (NCOL(x) != 1L || !(is.logical(x) || is.character(x))) {
    stop_user(c(
      "{.var {name}} cannot be a predictor: it is {.cls {class(x)}} of type {typeof(x)}.",
      i = "Predictors are numbers, numeric matrices, dates, factors, text or logicals."
    ))
  }
  if (is.logical(x)) {
    return(structure(as.vector(x) + 1L, levels = c("FALSE", "TRUE"), class = "factor"))
  }
  categories <- factor(x)
  if (is.name(expression) || rlang::is_call(expression, c("$", "[[", "["))) {
    check_text_is_not_numbers(categories, name)
  }
  categories
}

empty_factor <- function(x, name, contrast, is_used) {
  empty <- integer()
  attributes(empty) <- list(levels = levels(x), class = "factor", contrasts = attr(x, "contrasts"))
  if (is_used && nlevels(x) < 2L) {
    stop_user(c(
      "{.var {name}} has only the level {.val {levels(x)}} in the rows that are fitted.",
      i = "A factor needs two levels or more. Leave it out of the formula."
    ))
  }
  if (is.null(contrast) || !is_used) {
    default <- as.character(getOption("contrasts"))[[1L + is.ordered(x)]]
    attr(empty, "contrasts") <- contrast %||% attr(x, "contrasts") %||% default
  } else {
    contrasts(empty, if (is.matrix(contrast)) ncol(contrast) else nlevels(x) - 1L) <- contrast
  }
  empty
}

coded_factor <- function(factor, in_full) {
  coding <- as.matrix(contrasts(factor$empty, contrasts = !in_full))
  if (nrow(coding) != nlevels(factor$empty) || !all(is.finite(coding))) {
    stop_user("Contrasts must be a matrix of finite numbers with one row for each level.")
  }
  storage.mode(coding) <- "double"
  list(codes = factor$codes, coding = coding)
}

check_contrasts <- function(contrasts, factor_names) {
  if (!is.list(contrasts) || (length(contrasts) > 0L && is.null(names(contrasts)))) {
    stop_user(c(
      "{.arg contrasts} must be a named list.",
      i = "For example: {.code contrasts = list(group = \"contr.sum\")}."
    ))
  }
  absent <- setdiff(names(contrasts), factor_names)
  if (length(absent) > 0L) {
    warn_user("{.arg contrasts} for {.var {absent}} are ignored: the model has no such factor.")
  }
}
