# lk_boot() beside boot::boot(), which draws the same samples and fits them with the references.

#' @export
lk_compare.lk_boot <- function(x, ...) {
  check_dots(...)
  check_installed("boot")
  task <- fit_state(x)$task
  is_search <- procedure_name(task) == "step"
  refit <- if (is_search) reference_search(task) else reference_fit(task)
  reference <- with_random_state(x$seed, reference_boot(x, refit))$t
  quantities <- if (is_search) {
    function(shares) setNames(shares, paste("share with", task$labels))
  } else {
    function(t) {
      setNames(
        c(column_means(t), column_spreads(t)),
        c(paste("mean of", names(x$t0)), paste("std. error", names(x$t0)))
      )
    }
  }
  tested <- which(!is.na(x[["p.value"]]))
  p_values <- function(values) labelled("p-value", values, names(tested))
  new_comparison(
    c(quantities(if (is_search) x$selected else x$t), p_values(x[["p.value"]][tested])),
    c(
      quantities(if (is_search) colMeans(reference) else reference),
      p_values(vapply(tested, reference_wild_test, 0, x))
    ),
    "boot::boot()",
    c(
      if (x$incomplete > 0L) boot_differences(), if (is_search) search_differences()["ties"],
      if (isTRUE(x[["separated"]] > 0L)) glm_differences()["resample"]
    )
  )
}

# `refit` takes the positions of a sample's rows, and the response of all the rows less the offset.
reference_boot <- function(x, refit) {
  state <- fit_state(x)
  rows <- state$task$rows
  with_errors <- function(errors) {
    refit(seq_along(rows$y), c(new_responses(state$own$predictions, errors, rows$weights)))
  }
  switch(x$method,
    case = boot::boot(rows$y, function(y, i) refit(i, y), x$R),
    residual = boot::boot(x$data, function(errors, i) with_errors(errors[i]), x$R),
    wild = reference_wild(x, x$data, with_errors)
  )
}

reference_wild <- function(x, residuals, statistic) {
  state <- fit_state(x)
  groups <- state[["groups"]]
  boot::boot(residuals, statistic, x$R, "parametric", ran.gen = function(errors, mle) {
    errors * if (is.null(groups)) {
      sample(c(-1, 1), length(errors), replace = TRUE)
    } else {
      wild_multipliers(groups$count, 1L)[observed_codes(groups, state$task)]
    }
  })
}

# The p-value of coefficient j, with each sample made and fitted in full.
reference_wild_test <- function(j, x) {
  state <- fit_state(x)
  task <- state$task
  weighted <- function(values) scaled_by_weight(values, task)
  kept <- which(!is.na(x$t0))
  design <- apply(design_matrix(select_columns(task$rows$x, kept)), 2L, weighted)
  j <- match(j, kept)
  whole <- qr(design)
  influence <- drop(design %*% chol2inv(qr.R(whole))[, j])
  restricted <- lm.fit(design[, -j, drop = FALSE], weighted(task$rows$y))
  codes <- observed_codes(state$groups, task)
  statistic <- function(errors) {
    y <- restricted$fitted.values + errors
    qr.coef(whole, y)[[j]] / sqrt(sum(rowsum(influence * qr.resid(whole, y), codes)^2))
  }
  result <- with_random_state(x$seed, reference_wild(x, restricted$residuals, statistic))
  mean(abs(c(result$t0, result$t)) >= abs(result$t0) * (1 - 1e-7))
}

reference_fit <- function(task) {
  if (is_glm_task(task)) {
    return(reference_glm_fit(task))
  }
  kind <- task$procedure$kind
  if (!kind %in% c("least_squares", "lad")) stop_no_boot_reference()
  if (kind == "lad") check_installed("quantreg")
  fit <- if (kind == "lad") function(x, y, w) quantreg::rq.wfit(x, y, weights = w) else lm.wfit
  x <- design_matrix(task$rows$x)
  weights <- task_weights(task)
  function(i, y) {
    reference_or_nothing(fit(x[i, , drop = FALSE], y[i], weights[i]))$coefficients %||%
      rep.int(NA_real_, ncol(x))
  }
}

# Whether step() chooses each term.
reference_search <- function(task) {
  if (task$search$criterion == "adjr2") stop_no_boot_reference()
  function(i, y) {
    search <- task$search
    frame <- task$frame
    if (!is_glm_task(task)) frame[[1L]] <- y + (task$response - task$rows$y)
    search$rows$frame <- `attr<-`(frame_rows(frame, i), "terms", attr(frame, "terms"))
    plain <- plain_search(search)
    chosen <- match_terms(reference_step(search, plain)$terms, terms(plain$formula(TRUE)))
    as.double(seq_along(task$labels) %in% chosen)
  }
}

stop_no_boot_reference <- function() {
  stop_user(c(
    "This procedure has no reference that {.fn boot::boot} could repeat.",
    i = "Least squares, {.fn lk_lad} and a stepwise search by AIC or BIC can be compared."
  ))
}

# The user's own random numbers go on afterwards as if nothing had been drawn.
with_random_state <- function(state, code) {
  global <- globalenv()
  before <- random_state()
  on.exit(global$.Random.seed <- before)
  global$.Random.seed <- state
  code
}
