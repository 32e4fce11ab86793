# The two ends of a search that need the rows: getting the factor, and fitting the chosen model.

# `frame` has the variables of every term, and the rest are arguments of fit_frame(). `fit` is a
# fit with exactly those terms, if there is one. For one from lk_biglm(), the frame has no rows.
new_search_rows <- function(frame, call, data_names = NULL, contrasts = NULL, fit = NULL,
                            keep = c(model = TRUE, x = FALSE, y = FALSE, qr = TRUE)) {
  rows <- list(
    frame = frame, call = call, data_names = data_names, keep = keep,
    contrasts = contrasts_for(frame, contrasts)
  )
  if (inherits(fit, "lk_biglm")) rows$biglm <- fit else rows$factor <- attr(fit, "lmkit")$factor
  rows
}

# The rows of `terms`, which hold those of the fit. The data that the fits have stored comes first,
# since the data's name may by now mean something else.
scope_rows <- function(fit, terms, upper = NULL) {
  if (inherits(fit, "lk_biglm")) {
    return(biglm_rows(fit, terms))
  }
  own <- fit[["model"]]
  if (is.null(own)) fitted_design(fit, own <- model.frame(fit))
  keep <- vapply(c(model = "model", x = "x", y = "y", qr = "qr"), `%in%`, NA, names(fit))
  keep[["qr"]] <- keep[["qr"]] || length(fit$coefficients) == 0L
  data_names <- c(fit_state(fit)$data_names, attr(upper, "lmkit")$data_names)
  if (identical(terms, fit$terms)) {
    return(new_search_rows(own, fit$call, data_names, fit$contrasts, fit, keep))
  }
  other <- if (inherits(upper, "lm")) upper[["model"]]
  frame <- assemble_frame(terms, c(list(own), if (has_same_rows(other, own)) list(other)))
  if (is.null(frame)) {
    frame <- extended_frame(fit, formula(terms))
    data_names <- names(evaluate_quietly(fit$call$data, NULL, environment(terms)))
  }
  contrasts <- fit$contrasts
  if (!is.null(fit$call$contrasts)) {
    given <- evaluate_quietly(fit$call$contrasts, NULL, environment(terms))
    contrasts <- c(contrasts, given[!names(given) %in% names(contrasts)])
  }
  new_search_rows(frame, fit$call, data_names, contrasts, keep = keep)
}

has_same_rows <- function(frame, own) {
  shared <- names(own)[names(own) %in% names(frame)]
  identical(attr(frame, "row.names"), attr(own, "row.names")) &&
    identical(names(frame)[1L], names(own)[1L]) &&
    identical(.subset(frame, shared), .subset(own, shared))
}

# A fit that lk_step() chose from a larger one still has the sums of all that one's terms.
biglm_rows <- function(fit, terms) {
  prototype <- fit_state(fit)$prototype
  if (anyNA(match_terms(terms, terms(fit_state(fit)$total$model$formula)))) stop_no_rows()
  widest <- biglm_subset(fit, formula(terms))
  frame <- prototype[variable_labels(widest$terms)]
  new_search_rows(`attr<-`(frame, "terms", widest$terms), fit$call, fit = fit)
}

frame_is_factor <- function(frame, terms = attr(frame, "terms")) {
  classes <- attr(terms, "dataClasses")[seq_len(length(attr(terms, "variables")) - 1L)]
  c(FALSE, classes[-1L] %in% c("factor", "ordered", "character", "logical"))
}

# Completes a space from describe_terms(), with at most one pass over the rows.
fold_space <- function(space, rows) {
  terms <- with_all_codings(attr(rows$frame, "terms"), space$varying)
  design <- frame_design(rows$frame, rows$contrasts, terms)
  factor <- if (!is.null(rows$biglm)) {
    coded_total(fit_state(rows$biglm)$total, rows$frame, design, terms)
  } else if (all(lengths(space$varying) == 0L)) {
    rows$factor
  }
  with_factor(space, factor %||% frame_factor(rows$frame, design), design$names, design$assign)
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

fit_submodel <- function(rows, formula) {
  if (!is.null(rows$biglm)) {
    return(biglm_subset(rows$biglm, formula))
  }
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
