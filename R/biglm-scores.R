# One piece in the second pass, reduced to the sums of its scores.

# The plan of R/biglm-plan.R, with what a piece needs of the `fit` and the `request` of `vcov`.
scoring_plan <- function(fit, request) {
  state <- fit_state(fit)
  plan <- state$total$model
  # These only lay out the columns, so their environment need not travel to the workers.
  terms <- structure(fit$terms, .Environment = baseenv(), predvars = NULL)
  plan$fit <- list(
    terms = terms, prototype = state$prototype, basis = state$basis, unit = residual_unit(state),
    solution = state$solutions[[1L]], contrasts = with_codings(fit$contrasts, state$blueprint)
  )
  plan$request <- list(type = request$type, variables = request$variables)
  if (!is.null(request$variables)) {
    columns <- c(names(state$total$kinds), names(Filter(is.name, request$variables)))
    code <- as.call(c(quote(list), unname(request$variables)))
    plan$request$workspace <- take_from_workspace(code, request$env, columns)
  }
  plan
}

# The number of `rows`, the `squares` of their residuals and their total `score`, with the `meat` of
# an HC covariance or the `cells` of R/biglm-cells.R.
score_piece <- function(plan, data) {
  found <- evaluate_piece(plan, data)$found
  rows <- observed_rows(found)
  if (length(rows) == 0L) {
    return(list(rows = 0))
  }
  positions <- if (length(rows) < row_count(data)) rows
  scores <- piece_scores(plan$fit, found$frame, positions)
  part <- list(
    rows = length(rows), squares = sum((scores$values / scores$unit)^2 / (scores$weights %||% 1))
  )
  row_names <- attr(data, "row.names")
  if (!is.null(positions)) row_names <- row_names[positions]
  if (plan$request$type %in% hc_types) {
    all_rows <- list(codes = rep.int(1L, length(rows)), count = 1L)
    names(scores$values) <- row_names
    meat <- hc_meat(scores, plan$request$type)
    return(c(part, list(score = c(cpp_sum_scores(scores, all_rows)), meat = meat)))
  }
  keys <- piece_keys(plan$request, data, positions)
  cells <- new_cells(keys, row_names, scores, plan$request$type == "CR3")
  c(part, list(score = colSums(cells$sums), cells = cells))
}

# The complete rows of the subset that have weight. `found` is from evaluate_frame().
observed_rows <- function(found) {
  rows <- seq_len(row_count(found$frame))
  unused <- c(
    scan_frame(found$frame)$incomplete, which(.subset2(found$frame, "(weights)") == 0),
    if (!is.null(found$subset)) rows[is.na(found$subset) | !found$subset]
  )
  if (length(unused) > 0L) rows[-unused] else rows
}

piece_scores <- function(fit, frame, positions) {
  names <- vapply(variable_expressions(fit$terms), expression_text, "")
  columns <- .subset(frame, c(names, intersect("(weights)", names(frame))))
  if (!is.null(positions)) columns <- lapply(columns, take_rows, positions)
  columns[names[-1L]] <- Map(as_fitted, columns[names[-1L]], fit$prototype[names[-1L]], names[-1L])
  frame <- plain_frame(columns, .set_row_names(NROW(columns[[1L]])))
  attr(frame, "terms") <- fit$terms
  design <- frame_design(frame, fit$contrasts)
  outcome <- frame_outcome(frame)
  basis <- fit$basis
  residuals <- outcome$target - cpp_predict(
    select_columns(design, basis$kept), fit$solution$coefficients, fit$solution$low_order,
    basis$shift
  )
  new_scores(design, basis, residuals * (outcome$weights %||% 1), outcome$weights, fit$unit)
}

# A piece's variable with the levels of the whole.
as_fitted <- function(x, prototype, name) {
  if (is.logical(x) != is.logical(prototype) || is_categorical(x) != is_categorical(prototype) ||
        NCOL(x) != NCOL(prototype)) {
    stop_user("{.var {name}} is {.cls {variable_kind(x)}}, which it was not in the fit.")
  }
  if (!is.factor(prototype)) {
    return(x)
  }
  x <- as_categories(x, name)
  codes <- match(levels(x), levels(prototype))[x]
  if (anyNA(codes)) {
    level <- as.character(x[which.max(is.na(codes))])
    stop_user("{.var {name}} has the new level {.val {level}}.")
  }
  structure(codes, levels = levels(prototype), class = class(prototype))
}

# The variables that name the clusters, in a form that means the same in every piece.
piece_keys <- function(request, data, positions) {
  request$env <- workspace_environment(request$workspace, new.env(parent = globalenv()))
  rows <- row_count(data)
  data <- as_doubles(piece_columns(request$variables, data, request$env), request$variables)
  sample <- list(columns = as.list(data), rows = rows, env = request$env, data = data)
  check_piece_terms(request$variables, sample)
  request_values(request, data, positions, rows)
}
