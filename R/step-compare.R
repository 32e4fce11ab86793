#' @export
lk_compare.lk_step <- function(x, ...) {
  check_dots(...)
  search <- step_search(x)
  check_has_rows(search$rows)
  plain <- plain_search(search)
  if (search$criterion == "adjr2") {
    return(compare_adjusted_steps(search, plain))
  }
  reference <- reference_step(search, plain)
  labels <- attr(search$scope$terms, "term.labels")
  quantities <- function(anova, model) {
    c(
      by_step(anova[[6L]], score_label(search)),
      by_step(anova$`Resid. Dev`, if (is_glm_search(search)) "deviance" else "RSS"),
      by_step(anova$`Resid. Df`, "residual df"),
      setNames(seq_along(labels) %in% model, paste("has", labels, recycle0 = TRUE))
    )
  }
  new_comparison(
    quantities(x$anova, step_model(search, nrow(search$path))),
    quantities(reference$anova, match_terms(reference$terms, terms(plain$formula(TRUE)))),
    "step()", step_reasons(x, search)
  )
}

by_step <- function(values, label) setNames(values, paste(label, "at step", seq_along(values) - 1L))

# The searched rows with the variables named v1, v2, ..., so that step() needs no other data.
plain_search <- function(search) {
  frame <- search$rows$frame
  terms <- attr(frame, "terms")
  names <- paste0("v", seq_along(variable_labels(terms)))
  data <- list2env(setNames(.subset(frame, seq_along(names)), names), parent = topenv())
  data$w <- frame_weights(frame)
  data$o <- frame_offset(frame)
  like <- terms(new_formula(quote(v1), as.numeric(attr(terms, "intercept")), data))
  members <- term_members(terms)
  formula <- function(model) terms_formula(members[model], lapply(names, as.name), like)
  extras <- list(weights = quote(w), offset = quote(o))[c(!is.null(data$w), !is.null(data$o))]
  contrasts <- search$rows$contrasts
  if (!is.null(contrasts)) {
    extras$contrasts <- setNames(contrasts, names[match(names(contrasts), names(frame))])
  }
  fitter <- if (is_glm_search(search)) quote(glm) else quote(lm)
  if (is_glm_search(search)) extras <- c(extras, search[c("family", "control")])
  fit <- function(model) suppressWarnings(eval(as.call(c(fitter, formula(model), extras))))
  list(formula = formula, fit = fit)
}

reference_step <- function(search, plain) {
  scope <- search$scope
  bounds <- list(lower = plain$formula(scope$lower), upper = plain$formula(scope$addable))
  tryCatch(
    suppressWarnings(step(
      plain$fit(scope$start), bounds, search$scale, search$direction,
      trace = 0, steps = min(search$steps, 1e5), k = search$k
    )),
    error = function(error) stop_reference_failed("step", error)
  )
}

# step() has no such criterion, so each model on the way is held beside lm().
compare_adjusted_steps <- function(search, plain) {
  reference <- vapply(seq_len(nrow(search$path)), function(step) {
    fit <- plain$fit(step_model(search, step))
    c(suppressWarnings(summary(fit))$adj.r.squared, deviance(fit))
  }, c(0, 0))
  quantities <- function(score, rss) c(by_step(score, score_label(search)), by_step(rss, "RSS"))
  new_comparison(
    quantities(search$path$score, search$path$rss), quantities(reference[1L, ], reference[2L, ]),
    "lm()", lm_differences()[c("offset"[!is.null(frame_offset(search$rows$frame))])],
    zero = rep(c(1e-14, 0), each = ncol(reference))
  )
}

step_reasons <- function(fit, search) {
  frame <- search$rows$frame
  scope <- search$scope
  space <- describe_terms(attr(frame, "terms"), frame_is_factor(frame), scope$start, scope$lower)
  scores <- split(search$candidates$score, search$candidates$step)
  is_tied <- function(score) length(score) > 1L && isTRUE(all.equal(score[[1L]], score[[2L]], 1e-9))
  applies <- c(
    zero_weights = any(fit$weights == 0), recoding = any(lengths(space$varying) > 0L),
    exact = any(search$path$rss == 0), saturated = search$ran_out_of_rows,
    ties = any(vapply(scores, is_tied, NA))
  )
  c(search_differences()[names(which(applies))], if (is_glm(fit)) {
    is_estimated <- is.null(fixed_dispersion(fit$family))
    c(glm_reasons(fit, reference_of_glm(fit)), if (is_estimated) glm_differences()["worse_step"])
  } else {
    lm_reasons(fit, reference_lm(fit))
  })
}
