# i(f, x, ref, keep) among the predictors: a dummy for each value of f, times x if that is given.
# The frame holds f and x, and the dummies are only described, as those of a factor are.

# For each i() among the variables, by its label: the `variables` f and x, and `ref` and `keep`.
indicator_requests <- function(terms) {
  variables <- variable_expressions(terms)[-1L]
  calls <- Filter(function(variable) rlang::is_call(variable, "i", ns = c("", "fixest")), variables)
  env <- terms_environment(terms)
  if (length(calls) == 0L || !is_fixest_operator("i", env)) {
    return(list())
  }
  setNames(lapply(calls, indicator_request, env), vapply(calls, expression_text, ""))
}

indicator_request <- function(call, env) {
  arguments <- tryCatch(
    as.list(match.call(function(factor_var, var, ref, keep) NULL, call)),
    error = function(error) NULL
  )
  by <- arguments[["var"]]
  if (is.null(arguments$factor_var) || (is.name(by) && startsWith(as.character(by), "i."))) {
    stop_indicator_form()
  }
  variables <- lapply(c(arguments$factor_var, by), function(variable) {
    if (!is.language(variable)) stop_indicator_form()
    if (is_formula_operation(variable)) call("I", variable) else variable
  })
  list(variables = variables, ref = eval(arguments$ref, env), keep = eval(arguments$keep, env))
}

stop_indicator_form <- function() {
  stop_user(c(
    "Here {.fn i} takes a factor, a numeric variable, and the values {.arg ref} and {.arg keep}.",
    i = "For its other forms, use {.fn fixest::feols}."
  ), class = "lmkit_needs_fixest")
}

# What is stored of a request: the `labels` of its variables, the `levels` that were fitted, which
# of them are `kept`, and the `names` of their columns.
new_indicator <- function(request, frame, has_intercept) {
  labels <- vapply(request$variables, expression_text, "")
  f <- frame[[labels[[1L]]]]
  if (NCOL(f) != 1L) stop_indicator_form()
  levels <- sort(f[group_codes(f)$first])
  ref <- request$ref
  drops_first <- has_intercept && length(labels) == 1L && is.null(ref) && is.null(request$keep)
  if (drops_first || (isTRUE(ref) && !is.logical(f))) ref <- levels[1L]
  unknown <- ref[is.na(match_levels(ref, levels))]
  if (length(unknown) > 0L) {
    stop_user("{.var {labels[[1]]}} has no value {.val {unknown}} to be the reference.")
  }
  is_kept <- !is.na(match_levels(levels, request$keep %||% levels))
  kept <- setdiff(which(is_kept), match_levels(ref, levels))
  if (length(kept) == 0L) stop_user("No value of {.var {labels[[1]]}} is left for a dummy.")
  check_design_size(length(levels), labels[[1L]])
  names <- paste0(labels[[1L]], "::", levels[kept], if (length(labels) > 1L) ":", labels[-1L])
  list(labels = labels, levels = levels, kept = kept, names = names)
}

# It stands in a frame as a matrix with the columns' names, and carries the `parts` of the design.
indicator_variable <- function(indicator, frame) {
  values <- .subset(frame, indicator$labels)
  codes <- match_levels(values[[1L]], indicator$levels)
  if (anyNA(codes)) {
    unknown <- unique(values[[1L]][is.na(codes)])
    stop_user("{.var {names(values)[[1]]}} has values that were not fitted: {.val {unknown}}.")
  }
  for (x in values[-1L]) if (!is_number_column(x) || NCOL(x) != 1L) stop_indicator_form()
  coding <- diag(length(indicator$levels))[, indicator$kept, drop = FALSE]
  structure(
    matrix(0, 0L, ncol(coding), dimnames = list(NULL, indicator$names)),
    parts = c(list(list(codes, coding)), unname(values[-1L]))
  )
}

with_indicator_parts <- function(design, indicators) {
  design$terms <- lapply(design$terms, function(parts) {
    as.list(do.call(c, lapply(parts, function(part) attr(part, "parts") %||% list(part))))
  })
  # A matrix gives its columns its own label, and then their names if it has several.
  for (label in names(indicators)) {
    names <- indicators[[label]]$names
    design$names <- sub(label, if (length(names) == 1L) names else "", design$names, fixed = TRUE)
  }
  design
}

# A function of the user's own may have the same name.
is_fixest_operator <- function(name, env) {
  found <- get0(name, env, mode = "function")
  is.null(found) || identical(environmentName(environment(found)), "fixest")
}

# Numbers and their labels are the same levels, though 1e5 is written "1e+05".
match_levels <- function(x, levels) {
  is_plain <- function(values) is.numeric(values) && !is.object(values)
  as_number <- function(values) suppressWarnings(as.numeric(as.character(values)))
  if (is_plain(x) && is_categorical(levels) && !is.logical(levels)) levels <- as_number(levels)
  if (is_plain(levels) && is_categorical(x) && !is.logical(x)) x <- as_number(x)
  if (!identical(class(x), class(levels)) && (is.object(x) || is.object(levels))) {
    return(match(as.character(x), as.character(levels), incomparables = NA))
  }
  match(x, levels, incomparables = NA)
}
