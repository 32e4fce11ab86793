# The model of other terms on the same rows: a part of a model's own, or with further variables.

# The model of `formula`, whose variables are all in `model`.
submodel <- function(model, formula) {
  call <- model$call
  call$formula <- formula
  part <- assemble_model(terms.formula(formula), list(model), call)
  gaps <- variables_with_gaps(model, part)
  if (length(gaps) > 0L) part$call$subset <- complete_subset(gaps, model)
  part$keep <- model$keep
  part
}

# The model of `terms`, less the rows that its further variables leave incomplete. They are taken
# from the model `other` if that has the same rows, and otherwise from the data: see find_data().
#' @export
widen.lk_model <- function(model, terms, other = NULL, env = NULL) {
  parts <- c(list(model), if (has_same_rows(other$frame, model$frame)) list(other))
  known <- unlist(lapply(parts, function(part) variable_labels(part$terms)))
  lacking <- variable_expressions(terms)[!variable_labels(terms) %in% known]
  if (length(lacking) > 0L) parts <- c(parts, list(further_variables(model, lacking, env)))
  wider <- assemble_model(terms, parts, model$call)
  wider$keep <- model$keep
  wider
}

# The model of a function of the response. `transform` writes its expression, and gives `values`.
# `constants` are the numbers that it calls by name.
with_response <- function(model, transform, values, constants = list()) {
  terms <- model$terms
  if (length(constants) > 0L) {
    environment(terms) <- list2env(constants, parent = terms_environment(terms))
  }
  frame <- model$frame
  blueprint <- model$blueprint
  if (is.name(terms[[2L]])) blueprint$inputs[[names(frame)[[1L]]]] <- frame[[1L]]
  frozen <- attr(terms, "predvars")[[2L]]
  attr(terms, "predvars")[[2L]] <- if (is_bound(frozen)) {
    bind_values(transform(frozen[[3L]]), c(frozen[[2L]], constants))
  } else {
    bind_values(transform(frozen), constants)
  }
  terms[[2L]] <- attr(terms, "variables")[[2L]] <- transform(terms[[2L]])
  label <- expression_text(terms[[2L]])
  if (length(attr(terms, "factors")) > 0L) rownames(attr(terms, "factors"))[[1L]] <- label
  blueprint$missing[[label]] <- blueprint$missing[[names(frame)[[1L]]]]
  names(frame)[[1L]] <- label
  frame[[1L]] <- values
  attr(frame, "terms") <- `attr<-`(terms, "dataClasses", vapply(frame, .MFclass, ""))
  model$call$formula <- formula(terms)
  new_model(frame, model$call, model$contrasts, blueprint)
}

has_same_rows <- function(frame, own) {
  shared <- names(own)[names(own) %in% names(frame)]
  identical(attr(frame, "row.names"), attr(own, "row.names")) &&
    identical(names(frame)[1L], names(own)[1L]) &&
    identical(.subset(frame, shared), .subset(own, shared))
}

# The `frame`, `terms` and `blueprint` of more variables for the rows of `model`, gaps and all.
further_variables <- function(model, expressions, env) {
  source <- find_data(model$frame, model$call, env) %||% own_data(model, expressions)
  formula <- new_formula(NULL, join_calls(expressions, "+"), environment(model$terms))
  found <- evaluate_frame(terms.formula(formula), source$data)
  whole <- source$found$frame %||% model$frame
  check_variable_shape(found$frame[[1L]], names(found$frame)[[1L]], whole[[1L]], names(whole)[[1L]])
  sample <- frame_sample(found, source$data)
  frozen <- start_blueprint(attr(found$frame, "terms"), NULL, sample, names(source$data))
  positions <- source$positions
  frame <- if (is.null(positions)) own_frame(found$frame) else frame_rows(found$frame, positions)
  blueprint <- with_inputs(frozen$blueprint, frame, positions, sample)
  searched <- c(attr(model$frame, "row.names"), unlist(model$blueprint$missing))
  missing <- missing_rows(found$frame, scan_frame(found$frame)$incomplete)
  blueprint$missing <- lapply(missing, intersect, searched)
  list(frame = frame, terms = frozen$terms, blueprint = blueprint)
}

# As find_data(), from what the model itself holds. It must have the columns that `expressions` use.
own_data <- function(model, expressions) {
  data <- own_variables(model)
  names <- setdiff(variable_names(as.call(c(quote(c), expressions))), names(data))
  is_lost <- names %in% model$blueprint$columns |
    vapply(lapply(names, look_up, environment(model$terms)), is.null, NA)
  if (any(is_lost)) stop_data_lost(model$call, names[is_lost])
  list(data = data)
}

# The model of `terms` from the variables of `parts`, which have the same rows. The weights, the
# offset and the record of missing values are those of the first.
assemble_model <- function(terms, parts, call) {
  first <- parts[[1L]]
  columns <- classes <- predvars <- labels <- NULL
  for (part in parts) {
    own <- seq_len(length(attr(part$terms, "variables")) - 1L)
    labels <- c(labels, variable_labels(part$terms))
    columns <- c(columns, .subset(part$frame, own))
    classes <- c(classes, attr(part$terms, "dataClasses")[own])
    predvars <- c(predvars, as.list(attr(part$terms, "predvars"))[-1L])
  }
  at <- match(variable_labels(terms), labels)
  extras <- -seq_len(length(attr(first$terms, "variables")) - 1L)
  attr(terms, "predvars") <- as.call(c(quote(list), predvars[at]))
  terms <- `attr<-`(terms, "dataClasses", c(classes[at], attr(first$terms, "dataClasses")[extras]))
  frame <- c(columns[at], .subset(first$frame, extras))
  attributes(frame) <- list(
    names = names(frame), terms = terms, row.names = .row_names_info(first$frame, 0L),
    class = "data.frame", na.action = attr(first$frame, "na.action")
  )
  blueprint <- assemble_blueprint(frame, parts, call)
  if (length(parts) > 1L) {
    complete <- without_incomplete_rows(frame, blueprint)
    frame <- complete$frame
    blueprint <- complete$blueprint
  }
  contrasts <- c(first$contrasts, first$blueprint$contrasts)
  contrasts <- contrasts[!duplicated(names(contrasts)) & names(contrasts) %in% names(frame)]
  new_model(frame, call, if (length(contrasts) > 0L) contrasts, blueprint)
}

assemble_blueprint <- function(frame, parts, call) {
  joined <- function(values) {
    values <- do.call(c, values)
    values[!duplicated(names(values) %||% values)]
  }
  blueprint <- parts[[1L]]$blueprint
  for (field in if (length(parts) > 1L) c(
    "columns", "variables", "input_types", "packages", "probes", "options", "missing", "workspace"
  )) {
    blueprint[[field]] <- joined(lapply(parts, function(part) part$blueprint[[field]]))
  }
  used <- all.vars(as.call(c(as.list(attr(attr(frame, "terms"), "variables")), frame_extras(call))))
  blueprint$variables <- blueprint$variables[blueprint$variables %in% used]
  needed <- blueprint$variables[!blueprint$variables %in% names(frame)]
  inputs <- if (length(needed) > 0L) joined(lapply(parts, function(part) c(own_variables(part))))
  blueprint$inputs <- inputs[names(inputs) %in% needed]
  blueprint$workspace <- blueprint$workspace[names(blueprint$workspace) %in% used]
  blueprint$types <- NULL
  blueprint
}

# The rows that go are added to those that the frame has recorded as left out.
without_incomplete_rows <- function(frame, blueprint) {
  earlier <- attr(frame, "na.action")
  chosen <- choose_rows(frame, NULL, if (inherits(earlier, "exclude")) "na.exclude" else "na.omit")
  if (!is.null(chosen$positions)) {
    later <- attr(chosen$frame, "na.action")
    later[] <- setdiff(seq_len(row_count(frame) + length(earlier)), earlier)[later]
    omitted <- sort(c(unclass(earlier), unclass(later)))
    chosen$frame <- `attr<-`(chosen$frame, "na.action", `class<-`(omitted, class(later)))
    if (is.null(blueprint$positions)) {
      own <- own_variables(list(frame = frame, blueprint = blueprint))
      blueprint$workspace <- .subset(own, !names(own) %in% blueprint$columns)
    }
    blueprint$inputs <- lapply(blueprint$inputs, take_rows, chosen$positions)
    blueprint$positions <- (blueprint$positions %||% seq_len(row_count(frame)))[chosen$positions]
  }
  list(frame = chosen$frame, blueprint = blueprint)
}

# The variables of `model` that are not in `part` and yet cost it rows. Where it is not known which
# rows each one lacks, any of them may.
variables_with_gaps <- function(model, part) {
  if (is.null(attr(part$frame, "na.action"))) {
    return(list())
  }
  variables <- variable_expressions(model$terms)
  labels <- names(model$frame)[seq_along(variables)]
  missing <- model$blueprint$missing
  lost_anyway <- unlist(missing[names(missing) %in% names(part$frame)])
  is_known <- all(names(attr(part$frame, "na.action")) %in% unlist(missing))
  costs_rows <- vapply(labels, function(label) !all(missing[[label]] %in% lost_anyway), NA)
  variables[!labels %in% names(part$frame) & (costs_rows | !is_known)]
}

# The `subset` with which update() keeps to the rows of `model`.
complete_subset <- function(variables, model) {
  complete <- as.call(c(quote(complete.cases), variables))
  subset <- model$call$subset
  if (is.null(subset)) {
    return(complete)
  }
  switch(model$blueprint$subset %||% "unknown",
    logical = call("&", subset, complete),
    numeric = bquote(na.omit(ifelse(.(complete), seq_along(.(complete)), NA)[.(subset)])),
    row.names(model$frame)
  )
}
