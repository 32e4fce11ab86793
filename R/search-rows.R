# The two ends of a search that need the rows: getting the factor, and fitting the chosen model.

frame_is_factor <- function(frame, terms = attr(frame, "terms")) {
  classes <- attr(terms, "dataClasses")[seq_len(length(attr(terms, "variables")) - 1L)]
  c(FALSE, classes[-1L] %in% c("factor", "ordered", "character", "logical"))
}

# Completes a space from describe_terms() with one pass over the rows.
fold_space <- function(space, frame, contrasts = NULL) {
  design <- frame_design(frame, contrasts, with_all_codings(attr(frame, "terms"), space$varying))
  with_factor(space, frame_factor(frame, design), design$names, design$assign)
}

# The frame of `terms` from the columns of frames with the same rows, or NULL if they lack one.
# The weights, the offset and the record of missing values are those of the first.
assemble_frame <- function(terms, frames) {
  sources <- lapply(frames, attr, "terms")
  labels <- lapply(sources, variable_labels)
  at <- match(variable_labels(terms), unlist(labels))
  if (anyNA(at)) {
    return(NULL)
  }
  columns <- classes <- predvars <- NULL
  for (k in seq_along(frames)) {
    own <- seq_along(labels[[k]])
    columns <- c(columns, .subset(frames[[k]], own))
    classes <- c(classes, attr(sources[[k]], "dataClasses")[own])
    predvars <- c(predvars, as.list(attr(sources[[k]], "predvars"))[-1L])
  }
  extras <- -seq_along(labels[[1L]])
  frame <- c(columns[at], .subset(frames[[1L]], extras))
  attr(terms, "predvars") <- as.call(c(quote(list), predvars[at]))
  classes <- c(classes[at], attr(sources[[1L]], "dataClasses")[extras])
  attributes(frame) <- list(
    names = names(frame), terms = `attr<-`(terms, "dataClasses", classes),
    row.names = .row_names_info(frames[[1L]], 0L), class = "data.frame",
    na.action = attr(frames[[1L]], "na.action")
  )
  frame
}

# `rows` is list(frame, call, contrasts, data_names, keep): the frame that was searched, and the
# other arguments of fit_frame().
fit_submodel <- function(rows, formula) {
  frame <- assemble_frame(terms.formula(formula), list(rows$frame))
  call <- rows$call
  call$formula <- formula
  gaps <- variables_with_gaps(rows, frame)
  if (length(gaps) > 0L) call$subset <- complete_subset(gaps, rows)
  fit_frame(frame, call, contrasts_for(frame, rows$contrasts), rows$data_names, rows$keep)
}

contrasts_for <- function(frame, contrasts) {
  used <- names(contrasts) %in% names(frame)
  if (any(used)) contrasts[used]
}

evaluate_in_data <- function(expression, rows) {
  env <- environment(attr(rows$frame, "terms"))
  evaluate_quietly(expression, evaluate_quietly(rows$call$data, NULL, env), env)
}

# The variables that are not in `frame` and yet cost it rows. Without the data, any of them may.
variables_with_gaps <- function(rows, frame) {
  if (is.null(attr(frame, "na.action"))) {
    return(list())
  }
  searched <- attr(rows$frame, "terms")
  is_used <- variable_labels(searched) %in% variable_labels(attr(frame, "terms"))
  variables <- variable_expressions(searched)
  is_complete <- function(parts) evaluate_in_data(complete_cases_call(parts), rows)
  usable <- is_complete(variables[is_used])
  Filter(function(variable) {
    complete <- is_complete(list(variable))
    is.null(usable) || length(complete) != length(usable) || any(usable & !complete)
  }, variables[!is_used])
}

complete_cases_call <- function(variables) as.call(c(quote(complete.cases), variables))

# The `subset` with which update() keeps to the rows that were searched.
complete_subset <- function(variables, rows) {
  complete <- complete_cases_call(variables)
  subset <- rows$call$subset
  value <- evaluate_in_data(subset, rows)
  if (is.null(subset)) {
    complete
  } else if (is.character(value)) {
    row.names(rows$frame)
  } else if (is.numeric(value)) {
    bquote(na.omit(ifelse(.(complete), seq_along(.(complete)), NA)[.(subset)]))
  } else {
    call("&", subset, complete)
  }
}
