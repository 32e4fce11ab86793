# The model of a fit from pieces. It is that of R/model.R with a frame of no rows, and in their
# place the `total` of R/biglm-total.R, the `prototype` of R/biglm-levels.R and the function to
# `read` by.

# `formula` has some of the terms of the total.
piece_model <- function(total, prototype, formula, call, read) {
  plan <- total$model
  old <- options(plan$options)
  on.exit(options(old))
  terms <- terms(formula)
  expressions <- variable_expressions(terms)
  frame <- .subset(prototype, vapply(expressions, expression_text, ""))
  frame <- plain_frame(lapply(frame, with_labels), integer())
  bound <- lapply(expressions, bind_workspace, plan$workspace)
  attr(terms, "predvars") <- as.call(c(quote(list), bound))
  attr(frame, "terms") <- `attr<-`(terms, "dataClasses", vapply(frame, .MFclass, ""))
  model <- new_model(frame, call, NULL, piece_blueprint(total, terms))
  `class<-`(c(model, list(total = total, prototype = prototype, read = read)), "lk_piece_model")
}

piece_blueprint <- function(total, terms) {
  plan <- total$model
  within_calls <- total$examples[!names(total$examples) %in% names(total$kinds)]
  inputs <- do.call(c, lapply(unname(within_calls), function(examples) c(bind_examples(examples))))
  list(
    columns = names(total$kinds), variables = intersect(all.vars(terms), names(total$kinds)),
    input_types = input_types(Filter(Negate(is.logical), inputs[!duplicated(names(inputs))])),
    weighted = !is.null(plan$weights), has_offset = !is.null(attr(terms, "offset")),
    packages = plan$workspace$packages, options = plan$options
  )
}

#' @export
has_rows.lk_biglm <- function(x) FALSE

#' @export
has_rows.lk_piece_model <- function(x) FALSE

#' @export
model_of.lk_biglm <- function(fit, env = NULL) {
  state <- fit_state(fit)
  model <- piece_model(state$total, state$prototype, formula(fit), fit$call, state$read)
  model$triangle <- state$triangle
  model
}

# A fit that lk_step() chose from a larger one still has the sums of all that one's terms.
#' @export
widen.lk_piece_model <- function(model, terms, other = NULL, env = NULL) {
  if (anyNA(match_terms(terms, terms(model$total$model$formula)))) stop_no_rows()
  formula <- `environment<-`(formula(terms), environment(model$terms))
  piece_model(model$total, model$prototype, formula, model$call, model$read)
}

#' @export
refit.lk_piece_model <- function(model, formula) {
  call <- model$call
  call$formula <- formula <- formula(formula)
  environment(formula) <- environment(model$terms)
  fit_total(piece_model(model$total, model$prototype, formula, call, model$read))
}

#' @export
model_triangle.lk_piece_model <- function(model, design = model$design, terms = model$terms) {
  known <- if (identical(terms, model$terms)) model[["triangle"]]
  known %||% coded_total(model$total, .subset(model$prototype, names(model$frame)), design, terms)
}

# The state is that of R/lm-state.R, with the model's `total`, `prototype` and `read`.
fit_total <- function(model) {
  design <- model$design
  triangle <- model_triangle(model)
  state <- new_state(cpp_solve_triangle(triangle, design$intercept), design)
  state <- c(state, model[c("blueprint", "total", "prototype", "read")])
  rank <- length(state$basis$kept)
  df <- triangle$rows - rank
  fit <- list(
    coefficients = state_coefficients(state), rank = rank, assign = design$assign,
    df.residual = if (df <= .Machine$integer.max) as.integer(df) else df,
    contrasts = design$contrasts, xlevels = design$xlevels, call = model$call, terms = model$terms,
    pieces = model$total$pieces, omitted = model$total$omitted
  )
  structure(fit, lmkit = state, class = c("lk_biglm", "lk_lm"))
}
