# What every piece is read by: a list of
#
#   formula, weights, subset   the last two as expressions, or NULL
#   options    those of R's options that the model depends on
#   workspace  what the expressions take from outside the pieces: see take_from_workspace()
#   fit, request   in a second pass: see scoring_plan()
#
# Some of that depends on the columns, so the plan `is_open` until a piece has shown them. Until
# then, `named_weights` may hold the column that the weights argument names in the workspace.

new_piece_plan <- function(formula, weights, subset, env) {
  as_column <- function(value) {
    if (rlang::is_string(value)) value <- call("~", as.name(value))
    if (rlang::is_call(value, "~")) value[[length(value)]]
  }
  value <- if (is.null(as_column(weights))) evaluate_quietly(call("list", weights), NULL, env)
  is_named <- !is.null(value) && (is.null(value[[1L]]) || !is.null(as_column(value[[1L]])))
  list(
    formula = formula, weights = as_column(weights) %||% weights, subset = subset,
    options = c(label_options(), options("contrasts")), is_open = TRUE,
    named_weights = if (is_named) list(as_column(value[[1L]]))
  )
}

# `columns` are the names in a piece. As in lm(), a column wins over the workspace.
plan_for_columns <- function(plan, columns) {
  if (!isTRUE(plan$is_open)) {
    return(plan)
  }
  empty <- plain_frame(`names<-`(rep(list(logical()), length(columns)), columns), integer())
  plan$formula <- formula(model_terms(plan$formula, empty))
  if (!is.null(plan$named_weights) && !any(variable_names(plan$weights) %in% columns)) {
    plan["weights"] <- plan$named_weights
  }
  plan$is_open <- plan$named_weights <- NULL
  plan
}

plan_code <- function(plan) {
  as.call(c(
    quote(list), as.list(plan$formula)[-1L], plan$weights, plan$named_weights, plan$subset,
    unname(plan$request$variables)
  ))
}

with_workspace <- function(plan, columns) {
  plan$workspace <- take_from_workspace(plan_code(plan), environment(plan$formula), columns)
  plan
}

plan_terms <- function(plan) {
  terms <- terms.formula(plan$formula)
  environment(terms) <- workspace_environment(plan$workspace, new.env(parent = environment(terms)))
  terms
}
