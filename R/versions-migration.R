# From the formats of earlier releases to the next.

# Format 1 had no blueprints: only the `data_names` of a model, and the `kinds` of a table.
from_format_1 <- function(record, result) {
  record <- names_from_format_1(record)
  if (!is.null(.subset2(result, "terms")) && !is.null(attr(result, "lmkit"))) {
    record$blueprint <- blueprint_from_format_1(record, unclass(result))
  }
  if (!is.null(record$layout$kinds)) {
    layout <- record$layout
    types <- Map(function(kind, coding) list(kind = kind, levels = rownames(coding)),
      layout$kinds, layout$codings
    )
    names(types) <- table_labels(layout$kinds, layout$given)
    record$layout$types <- types[layout$kinds != "numeric"]
  }
  if (!is.null(record[["rows"]][["frame"]])) record$rows <- search_rows_from_format_1(record$rows)
  if (!is.null(record$basis)) record$basis$slack <- numeric(length(record$basis$aliased))
  record$version <- 2L
  record
}

names_from_format_1 <- function(record) {
  renamed <- function(fields) {
    new <- c(factor = "triangle", remainders = "low_order", fold_of = "group_of")
    is_old <- names(fields) %in% names(new)
    names(fields)[is_old] <- new[names(fields)[is_old]]
    fields
  }
  for (part in intersect(c("total", "space", "rows"), names(record))) {
    if (is.list(record[[part]])) record[[part]] <- renamed(record[[part]])
  }
  if (!is.null(record[["solutions"]])) record$solutions <- lapply(record$solutions, renamed)
  renamed(record)
}

blueprint_from_format_1 <- function(state, fit) {
  blueprint <- bare_blueprint(fit$terms, fit$call, as.character(state$data_names))
  if (!is.null(state$total$model$weights)) blueprint$weighted <- TRUE
  frame <- fit[["model"]] %||% state$prototype
  classes <- attr(fit$terms, "dataClasses")
  blueprint$types <- if (is.null(frame)) {
    kinds <- classes[!classes %in% c("numeric", "nmatrix.1")]
    Map(function(kind, name) list(kind = kind, levels = fit$xlevels[[name]]), kinds, names(kinds))
  } else {
    variable_types(frame, fit$xlevels)
  }
  blueprint
}

search_rows_from_format_1 <- function(rows) {
  terms <- attr(rows$frame, "terms")
  if (!is.null(rows$biglm)) {
    return(widen(model_of(rows$biglm), terms))
  }
  blueprint <- recover_blueprint(rows$frame, rows$call)$blueprint %||%
    bare_blueprint(terms, rows$call, as.character(rows$data_names))
  `class<-`(c(rows, list(terms = terms, blueprint = blueprint)), "lk_model")
}
