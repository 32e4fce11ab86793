# Robust and clustered standard errors of a fit from pieces, by a second pass over them.

#' @export
requested_covariance.lk_biglm <- function(fit, request) {
  if (request$type == "NW") {
    stop_user(c(
      "Newey-West errors need the whole series in order, so a fit from pieces has none.",
      i = "Cluster by long stretches of time, as in {.code vcov = ~ year}, or use {.fn lk_lm}."
    ), class = "lmkit_no_rows")
  }
  state <- fit_state(fit)
  sums <- second_pass(fit, request)
  check_pieces_unchanged(sums, fit)
  scores <- list(names = state$names, basis = state$basis, unit = residual_unit(state))
  factor <- linear_factor(fit, request$type)
  merged <- merge_scores(sums$pending, state$basis)
  if (request$type %in% hc_types) {
    meat_covariance(scores, merged, factor)
  } else {
    cell_covariance(merged, request, scores, factor)
  }
}

second_pass <- function(fit, request) {
  plan <- scoring_plan(fit, request)
  sums <- list(rows = 0, squares = 0, score = numeric(fit$rank), sizes = NULL, pending = list())
  for (origin in found_origins(fit, request$env)) {
    for_each_piece(origin$data, origin$read, function() plan, function(part, label) {
      sums <<- add_scores(sums, part, label, plan$fit$basis)
    })
  }
  sums
}

# The pieces' meats or cells wait in `pending` until they are as large as what is merged already.
add_scores <- function(sums, part, label, basis) {
  if (!is.null(part$error)) stop_second_pass(label, part$error)
  if (!isTRUE(part$rows > 0)) {
    return(sums)
  }
  totals <- c("rows", "squares", "score")
  sums[totals] <- Map(`+`, sums[totals], part[totals])
  kinds <- vapply(part$cells$keys, variable_kind, "")
  sums$kinds <- sums$kinds %||% kinds
  check_same_kinds(kinds, sums$kinds, label, stop_second_pass)
  sums$pending <- c(sums$pending, list(part$cells %||% part$meat))
  sums$sizes <- c(sums$sizes, scores_size(part$cells %||% part$meat))
  if (sum(sums$sizes) > 3 * sums$sizes[[1L]]) {
    sums$pending <- list(merge_scores(sums$pending, basis))
    sums$sizes <- scores_size(sums$pending[[1L]])
  }
  sums
}

scores_size <- function(x) nrow(if (is.matrix(x)) x else x$stand_ins$rows %||% x$sums)

merge_scores <- function(parts, basis) {
  if (is.matrix(parts[[1L]])) cpp_meat(do.call(rbind, parts)) else merge_cells(parts, basis)
}

stop_second_pass <- function(label, cause) {
  cause <- valid_text(cause)
  stop_user(c(
    "Piece {label} stopped the second pass, which these standard errors need.",
    x = "{cause}", i = "If the pieces have changed since the fit, fit the model again."
  ), class = "lmkit_piece_error")
}
