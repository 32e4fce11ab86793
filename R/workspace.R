# What code takes from the user's workspace, kept as it was. A `k` or a helper function has often
# changed by the time of a prediction, and a worker process never had it.

# The names that `code` looks up, each named by its mode: "function" where it is called, or "any".
free_names <- function(code, local = NULL) {
  if (is.name(code)) {
    name <- as.character(code)
    return(if (nzchar(name) && !any(name == local)) c(any = name))
  }
  if (!is.call(code)) {
    return(NULL)
  }
  head <- called_name(code)
  switch(head,
    `::` = ,
    `:::` = NULL,
    `$` = ,
    `@` = free_names(code[[2L]], local),
    `function` = free_names_in(c(as.list(code[[2L]]), code[[3L]]), c(local, names(code[[2L]]))),
    `for` = free_names_in(as.list(code)[3:4], c(local, as.character(code[[2L]]))),
    `<-` = ,
    `=` = free_names_in(as.list(code)[if (is.call(code[[2L]])) 2:3 else 3L], local),
    `{` = free_names_in_turn(as.list(code)[-1L], local),
    c(
      if (nzchar(head)) c(`function` = head) else free_names(code[[1L]], local),
      free_names_in(as.vector(code, "list")[-1L], local)
    )
  )
}

free_names_in <- function(parts, local) {
  found <- NULL
  for (k in seq_along(parts)) found <- c(found, free_names(parts[[k]], local))
  found
}

# The name of the function that a call calls, or "" if it has none.
called_name <- function(call) if (is.name(call[[1L]])) as.character(call[[1L]]) else ""

free_names_in_turn <- function(statements, local) {
  found <- NULL
  for (statement in statements) {
    found <- c(found, free_names(statement, local))
    if (rlang::is_call(statement, c("<-", "=")) && is.name(statement[[2L]])) {
      local <- c(local, as.character(statement[[2L]]))
    }
  }
  found
}

# As all.vars(), but without the `b` of `a$b` and the arguments of functions that are written out.
variable_names <- function(code) {
  if (all(is.na(match(c("$", "@", "::", ":::", "function", "{"), all.names(code))))) {
    return(all.vars(code))
  }
  found <- free_names(code)
  unique(found[names(found) == "any"])
}

# NULL for a name that has no value, as an argument that was not given has none.
look_up <- function(name, env, mode = "any") {
  tryCatch(get0(name, env, mode), error = function(error) NULL)
}

# The package that has `value` under `name`, or NULL if the value is the user's own.
home_package <- function(value, name, env) {
  home <- if (is.function(value)) environment(value) %||% .BaseNamespaceEnv else topenv(env)
  if (!isNamespace(home)) home <- .BaseNamespaceEnv
  if (identical(home[[name]], value)) environmentName(home)
}

# The names that `code` finds in `env`: `values` has copies of the user's own, and `packages` says
# where the others are from. `copies` records the functions' environments that have been copied.
take_from_workspace <- function(code, env, except = NULL, copies = new.env()) {
  found <- c(character(), free_names(code, except))
  taken <- list(values = list(), packages = character())
  seen <- NULL
  # Where a name is both, the value is kept, and R goes past it to the function.
  is_value <- names(found) == "any"
  for (k in c(seq_along(found)[is_value], seq_along(found)[!is_value])) {
    name <- found[[k]]
    if (any(name == seen) || startsWith(name, "..")) next
    seen <- c(seen, name)
    value <- look_up(name, env, names(found)[[k]])
    if (is.null(value) && !exists(name, env)) next
    package <- if (!is.null(value)) home_package(value, name, env)
    if (is.null(package)) {
      taken$values[name] <- list(own_value(used_part(value, name, code), copies))
    } else {
      taken$packages[[name]] <- package
    }
  }
  taken
}

# Of a list or an environment that is read only as `name$field`, just those fields.
used_part <- function(value, name, code) {
  if (!is.list(value) && !is.environment(value)) {
    return(value)
  }
  fields_in <- function(part) {
    if (rlang::is_call(part, "$") && identical(part[[2L]], as.name(name))) {
      return(as.character(part[[3L]]))
    }
    if (is.call(part)) unlist(lapply(as.list(part), fields_in))
  }
  fields <- fields_in(code)
  if (length(fields) < sum(all.names(code) == name) || !all(fields %in% names(value))) {
    return(value)
  }
  lapply(`names<-`(unique(fields), unique(fields)), function(field) value[[field]])
}

own_value <- function(value, copies) {
  if (typeof(value) == "closure") {
    return(own_function(value, copies))
  }
  if (is.list(value) && !is.data.frame(value)) {
    # Another model, say, is not the user's data.
    if (!is.object(value)) value[] <- lapply(value, own_value, copies)
    return(value)
  }
  own_copy(decoded_values(value))
}

# The function, with an environment of its own that holds what it finds outside itself.
own_function <- function(f, copies = new.env()) {
  home <- environment(f)
  if (isS4(f) || isNamespace(home)) {
    return(f)
  }
  known <- Find(function(copy) identical(copy$original, f), copies$functions)
  if (!is.null(known)) {
    return(known$copy)
  }
  copy <- f
  environment(copy) <- new.env(parent = home)
  # Recorded first, since a function may call itself.
  copies$functions <- c(copies$functions, list(list(original = f, copy = copy)))
  code <- call("function", formals(f), body(f))
  taken <- take_from_workspace(code, home, copies = copies)
  taken$packages <- taken$packages[taken$packages != "base"]
  workspace_environment(taken, environment(copy))
  copy
}

# Fills `env` with what take_from_workspace() has taken. A package's function is fetched when it is
# used, so that a saved result holds no copy of it.
workspace_environment <- function(taken, env) {
  list2env(as.list(taken$values), env)
  for (name in names(taken$packages)) {
    fetch <- as.function(list(call(":::", taken$packages[[name]], name)), baseenv())
    makeActiveBinding(name, fetch, env)
  }
  env
}

# `expression` with its `values` beside it. Writing them into it would not respect R's scoping.
# The result evaluates without lmkit, so other packages' predictions get the same values.
bind_values <- function(expression, values) {
  if (length(values) == 0L) expression else as.call(list(quote(base::with), values, expression))
}

is_bound <- function(expression) {
  is.call(expression) && identical(expression[[1L]], quote(base::with)) && is.list(expression[[2L]])
}

# NULL on an error. The user's random numbers stay as they were.
evaluate_quietly <- function(expression, data, env) quietly(eval(expression, data, env))

quietly <- function(code) {
  seed <- globalenv()$.Random.seed
  if (!is.null(seed)) on.exit(assign(".Random.seed", seed, globalenv()))
  tryCatch(
    withCallingHandlers(
      code,
      warning = function(warning) tryInvokeRestart("muffleWarning"),
      message = function(message) tryInvokeRestart("muffleMessage")
    ),
    error = function(error) NULL
  )
}
