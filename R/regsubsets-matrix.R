# From predictors `x` and a response `y` to the rows of R/search-rows.R.

# A matrix stays one variable, so that it is read in place, and `column_names` names its columns.
matrix_rows <- function(x, y, weights, intercept) {
  x <- as_predictors(x)
  check_design_size(ncol(x), "x")
  check_matrix_partner(y, "y", x)
  if (!is.null(weights)) check_matrix_partner(weights, "weights", x)
  names <- dimnames(x)[[2L]] %||% default_column_names(ncol(x))
  if (anyNA(names) || !all(nzchar(names)) || anyDuplicated.default(names) > 0L) {
    stop_user("The columns of {.arg x} must each have a name of their own, or none must have one.")
  }
  rows <- withCallingHandlers(
    if (is.matrix(x) && length(names) > 0L) {
      one_matrix_rows(x, y, weights, intercept)
    } else {
      column_rows(as.list(x), y, weights, intercept = intercept)
    },
    lmkit_error = function(error) {
      values <- if (is.matrix(x)) x else ifelse(complete.cases(x), 0, NA)
      stop_not_finite(list(x = values, y = y, weights = weights))
    }
  )
  if (is.matrix(x)) rows$column_names <- names
  rows
}

as_predictors <- function(x) {
  if (is.data.frame(x)) {
    return(x)
  }
  if (!is.atomic(x) || !(is.numeric(x) || is.logical(x))) {
    stop_user(c(
      "{.arg x} must be a formula, a numeric matrix or a data frame, not {.cls {class(x)}}.",
      i = "For example: {.code lk_regsubsets(y ~ ., data = d)}."
    ))
  }
  if (is.logical(x)) storage.mode(x) <- "integer"
  if (is.matrix(x) && !is.object(x)) x else as.matrix(x)
}

default_column_names <- function(n) if (n <= 26L) letters[seq_len(n)] else as.character(seq_len(n))

# Without and with an intercept.
matrix_terms <- lapply(c(y ~ x - 1, y ~ x), function(formula) {
  terms <- stats::terms(formula)
  `attr<-`(terms, "predvars", attr(terms, "variables"))
})

# As column_rows() for one matrix. The terms are always the same, and on small data they would take
# longer to work out than the search.
one_matrix_rows <- function(x, y, weights, intercept) {
  env <- list2env(list(x = x, y = y, weights = weights), parent = topenv())
  terms <- matrix_terms[[1L + intercept]]
  call <- call("lk_lm", formula = new_formula(terms[[2L]], terms[[3L]], env))
  columns <- list(y = y, x = x)
  if (!is.null(weights)) {
    call$weights <- quote(weights)
    columns$`(weights)` <- weights
  }
  frame <- new_frame(columns, NULL, has_response = TRUE)
  environment(terms) <- env
  attr(frame, "terms") <- `attr<-`(terms, "dataClasses", data_classes(frame))
  new_search_rows(clean_frame(frame, "na.fail"), call, "x")
}

# The rows of a formula whose variables are `columns`, which live in its environment.
column_rows <- function(columns, y, weights, offset = NULL, intercept = TRUE, response = "y") {
  names <- names(columns)
  extras <- make.unique(c(names, response, "weights", "offset"))[length(names) + 1:3]
  values <- c(columns, setNames(list(y, weights, offset), extras))
  env <- list2env(values, parent = topenv())
  like <- terms(new_formula(as.name(extras[[1L]]), as.numeric(intercept), env))
  formula <- terms_formula(as.list(seq_along(names)), lapply(names, as.name), like)
  call <- call("lk_lm", formula = formula)
  if (!is.null(weights)) call$weights <- as.name(extras[[2L]])
  if (!is.null(offset)) call$offset <- as.name(extras[[3L]])
  new_search_rows(model_frame(call, formula, NULL, "na.fail", env), call, names)
}
