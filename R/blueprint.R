# The blueprint of a model: the facts that its frame and terms do not show, by which new data is
# prepared in the same way and the model is fitted again. It is plain data, and shares none with
# the user. A "row variable" is a name in the model that has a value for each row.
#
#   columns      the names that the data had
#   variables    the row variables
#   types        see variable_types(), for the frame's variables
#   input_types  the same for the row variables within calls, with NULL for a plain number
#   offset       the offset argument, frozen as the terms' "predvars" are: see R/freeze.R
#   weighted, has_offset
#   classes      TRUE if the response may be a factor
#   packages     for each function in the variables, its package
#   probes       by variable: see new_probe()
#   options      those of R's options that turn numbers into labels
#   contrasts    the argument as it was given
#   codings      see own_contrasts()
#   is_bare      TRUE if it was made without the data, and lacks what follows
#   rows         how many rows the variables had
#   positions    which of them are fitted, or NULL for all
#   subset       the type of the subset argument's value
#   missing      see choose_rows()
#   inputs       the row variables that are not in the frame, for the frame's rows
#   workspace    if some rows are not fitted, the row variables that are no `columns`, for all rows

row_fields <- c("positions", "missing", "inputs", "workspace")

label_options <- function() options("OutDec", "scipen", "digits")

# The `sample` of R/rowwise.R for a result of evaluate_frame().
frame_sample <- function(found, data) {
  env <- if (is.environment(data)) data else terms_environment(attr(found$frame, "terms"))
  values <- found$values
  rows <- row_count(found$frame)
  is_column <- match(names(values), if (is.list(data)) names(data), 0L) > 0L
  has_rows <- is_column & is.data.frame(data)
  for (j in seq_along(values)[!has_rows]) {
    x <- values[[j]]
    has_rows[[j]] <- (is.atomic(x) || is.list(x)) && !is.data.frame(x) && NROW(x) == rows
    if (is_column[[j]] && !has_rows[[j]]) env <- list2env(values[j], parent = env)
  }
  list(columns = values[has_rows], rows = rows, env = env, data = data)
}

# A list of the frozen `terms` and the `blueprint`, so far without what depends on the chosen rows.
# `terms` are those that model.frame() gave, and `extras` as from frame_extras().
start_blueprint <- function(terms, extras, sample, columns) {
  blueprint <- c(outcome_facts(terms, extras$offset), list(
    columns = own_copy(as.character(columns)), variables = names(sample$columns), rows = sample$rows
  ))
  predvars <- c(as.vector(attr(terms, "predvars"), "list")[-1L], list(blueprint$offset))
  calls <- NULL
  for (j in seq_along(predvars)) {
    if (is.call(predvars[[j]]) && !is_frozen(predvars[[j]])) calls <- c(calls, j)
  }
  if (length(calls) == 0L) {
    return(list(terms = terms, blueprint = blueprint))
  }
  written <- c(variable_expressions(terms), list(blueprint$offset))
  frozen <- lapply(calls, function(j) {
    if (j == attr(terms, "response")) {
      return(freeze_response(predvars[[j]], sample))
    }
    freeze_variable(predvars[[j]], sample, prepared = !identical(predvars[[j]], written[[j]]))
  })
  last <- length(predvars)
  predvars[calls] <- lapply(frozen, `[[`, "expression")
  attr(terms, "predvars") <- as.call(c(quote(list), predvars[-last]))
  blueprint["offset"] <- predvars[last]
  labels <- c(names(attr(terms, "dataClasses"))[seq_len(last - 1L)], "(offset)")
  probes <- `names<-`(lapply(frozen, `[[`, "probe"), labels[calls])
  inputs <- columns_in(as.call(c(quote(list), written[calls])), sample)
  list(terms = terms, blueprint = c(blueprint, list(
    packages = unlist(lapply(frozen, `[[`, "packages")), options = label_options(),
    probes = probes[lengths(probes) > 0L],
    input_types = own_copy(input_types(inputs))
  )))
}

# The frame tells, and not the call: an argument such as `weights = w` may stand for NULL.
outcome_facts <- function(terms, offset) {
  has <- c("(weights)", "(offset)") %in% names(attr(terms, "dataClasses"))
  list(
    weighted = has[[1L]], has_offset = has[[2L]] || !is.null(attr(terms, "offset")),
    offset = if (has[[2L]]) offset %||% quote(`(offset)`)
  )
}

# Terms that come from another fit have been through this already.
is_frozen <- function(expression) is_bound(expression) || needs_whole_data(expression)

input_types <- function(inputs) `names<-`(variable_types(inputs)[names(inputs)], names(inputs))

# Adds the copies of the row variables that `frame`, which has the rows at `positions`, lacks.
with_inputs <- function(blueprint, frame, positions, sample, extras = NULL) {
  columns <- sample$columns
  inputs <- columns[!names(columns) %in% names(frame)]
  # A column that is given as the weights or the offset is in the frame under another name.
  renamed <- list()
  for (name in names(extras)) {
    if (!is.name(extras[[name]])) next
    renamed[[as.character(extras[[name]])]] <- .subset2(frame, sprintf("(%s)", name))
  }
  if (length(inputs) > 0L) {
    others <- inputs[!names(inputs) %in% names(renamed)]
    others <- if (is.null(positions)) cpp_copy(others) else lapply(others, take_rows, positions)
    blueprint$inputs <- c(others, renamed[names(renamed) %in% names(inputs)])
  }
  if (!is.null(positions)) {
    blueprint$positions <- positions
    blueprint$workspace <- cpp_copy(columns[!names(columns) %in% blueprint$columns])
  }
  blueprint
}

# The blueprint of a frame whose data cannot be had. A name that is not a variable of the frame is
# taken for a row variable, unless it stands for a single value.
bare_blueprint <- function(terms, call, columns = NULL) {
  names <- variable_names(as.call(c(quote(c), variable_expressions(terms), call[["offset"]])))
  is_single <- function(name) length(look_up(name, terms_environment(terms))) == 1L
  is_plain <- names %in% as.character(Filter(is.name, variable_expressions(terms)))
  variables <- c(names[is_plain], names[!is_plain][!vapply(names[!is_plain], is_single, NA)])
  facts <- outcome_facts(terms, call[["offset"]])
  if (!is_plainly_rowwise(facts$offset)) facts$offset <- mark_whole_data(facts$offset)
  c(facts, list(
    is_bare = TRUE, columns = columns %||% if (!is.null(call[["data"]])) variables,
    variables = union(columns, variables)
  ))
}

# The row variables for the rows of the frame, as far as they are known.
own_variables <- function(model) {
  is_variable <- names(model$frame) %in% model$blueprint$variables
  known <- c(.subset(model$frame, is_variable), model$blueprint$inputs)
  plain_frame(known[!duplicated(names(known))], .row_names_info(model$frame, 0L))
}

# The matrices of those `contrasts` that name a function outside stats, which may not stay as it is.
own_contrasts <- function(design) {
  codings <- list()
  for (name in names(design$contrasts)) {
    contrasts <- design$contrasts[[name]]
    if (!is.character(contrasts) || !is.null(environment(contr.sum)[[contrasts]])) next
    levels <- design$xlevels[[name]] %||% c("FALSE", "TRUE")
    codings[[name]] <- contrast_matrix(list(contrasts = contrasts, levels = levels))
  }
  codings
}
