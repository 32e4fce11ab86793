# What lk_lad(), lk_lts() and lk_gls() share. Their fits carry the state of R/lm-state.R, with a
# solution that may hold no more than `coefficients` and `low_order`.

check_single_response <- function(model) {
  if (is.matrix(model$y)) stop_user("The response and the offset must each be a single column.")
}

# `triangle` is that of the rows after whatever the method does to them. If that is more than
# weighting, `original` is the triangle from before.
remedy_state <- function(triangle, design, original = NULL) {
  if (!all(is.finite(triangle$r))) stop_too_large()
  state <- new_state(cpp_solve_triangle(triangle, design$intercept, original), design)
  if (length(state$basis$kept) == 0L) {
    stop_user(c("The model has no coefficient to estimate.", i = "Add an intercept or a term."))
  }
  state
}

# Without the offset.
linear_predictor <- function(design, state) {
  solution <- state$solutions[[1L]]
  design <- select_columns(design, state$basis$kept)
  cpp_predict(design, solution$coefficients, solution$low_order, state$basis$shift)
}

new_remedy <- function(class, model, state) {
  report_rank(state)
  kept <- select_columns(model$design, state$basis$kept)
  rows <- cpp_residuals(kept, model$target, state$solutions[[1L]], state$basis$shift)
  if (!is.null(model$offset)) rows$fitted <- rows$fitted + model$offset
  names(rows$fitted) <- names(rows$residuals) <- model_row_names(model)
  rank <- length(state$basis$kept)
  fit <- list(
    coefficients = state_coefficients(state), residuals = rows$residuals,
    fitted.values = rows$fitted, rank = rank,
    df.residual = as.integer(state$triangle$rows) - rank, assign = model$design$assign
  )
  fit <- c(with_infinite_rows(fit, model), model_fields(model), list(model = model$frame))
  attr(fit, "lmkit") <- c(state, list(blueprint = model$blueprint))
  `class<-`(fit, c(class, "lk_remedy"))
}
