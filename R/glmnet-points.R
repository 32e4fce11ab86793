# The `points` of a path as the core has them: `lambda`, `intercepts`, and the slopes as compressed
# columns (`starts`, `columns`, `slopes`). Here they become fields, and are picked and blended.

point_fields <- function(points, names, steps) {
  count <- length(steps)
  list(
    a0 = `names<-`(points$intercepts, steps), beta = new_sparse(points, list(names, steps)),
    df = points$starts[-1L] - points$starts[-count - 1L], dim = c(length(names), count),
    lambda = points$lambda, dev.ratio = points$explained
  )
}

new_sparse <- function(points, dimnames) {
  loadNamespace("Matrix")
  methods::new("dgCMatrix",
    i = points$columns, p = points$starts, x = points$slopes, Dim = lengths(dimnames),
    Dimnames = dimnames
  )
}

point_entries <- function(points, k) {
  sequence(points$starts[k + 1L] - points$starts[k], points$starts[k] + 1L)
}

stored_points <- function(fit) {
  loadNamespace("Matrix")
  size <- c(length(fit_state(fit)$layout$names), length(fit$a0))
  if (!inherits(fit$beta, "dgCMatrix") || !identical(dim(fit$beta), size)) {
    stop_user("The fields {.field a0} and {.field beta} have been changed. Fit the model again.")
  }
  list(
    intercepts = unname(fit$a0), starts = fit$beta@p, columns = fit$beta@i, slopes = fit$beta@x,
    lambda = fit$lambda[seq_along(fit$a0)], names = names(fit$a0)
  )
}

select_points <- function(points, k) {
  entries <- point_entries(points, k)
  list(
    intercepts = points$intercepts[k], starts = c(0L, cumsum(diff(points$starts)[k])),
    columns = points$columns[entries], slopes = points$slopes[entries], lambda = points$lambda[k]
  )
}

# `refits` are the points without a penalty.
with_refits <- function(fit, refits) {
  steps <- names(fit$a0)[fit$lambda %in% refits$lambda]
  fit$relaxed <- blended_fit(fit, refits, steps, 0, refits)
  `class<-`(fit, c("lk_relaxed", "lk_glmnet", "relaxed", class(fit)[-1L]))
}

# The `points` as a fit like the others. Its state says how to blend at another lambda.
blended_fit <- function(fit, points, steps, gamma, refits) {
  fields <- point_fields(points, fit_state(fit)$layout$names, steps)
  fit[names(fields)] <- fields
  fit$relaxed <- NULL
  last <- select_points(refits, utils::tail(seq_along(refits$lambda), 1L))
  attr(fit, "lmkit")$blend <- list(gamma = gamma, last = last)
  `class<-`(fit, setdiff(class(fit), c("lk_relaxed", "relaxed")))
}

# The path at one gamma. Without `extend` it has only the points that have a relaxed fit.
blend_of <- function(fit, gamma, extend = TRUE) {
  if (gamma == 1) {
    return(fit)
  }
  refits <- stored_points(fit$relaxed)
  kept <- which(extend | fit$lambda %in% refits$lambda)
  points <- select_points(stored_points(fit), kept)
  blends <- cpp_blend_points(points, refits, as.double(gamma), nrow(fit$beta))
  own <- match(points$lambda, refits$lambda, length(refits$lambda))
  blends$explained <- gamma * fit$dev.ratio[kept] + (1 - gamma) * fit$relaxed$dev.ratio[own]
  blended_fit(fit, blends, names(fit$a0)[kept], gamma, refits)
}

# `points` are new solutions with their own relaxed fits, and `blend` is from blended_fit().
blend_off_path <- function(points, blend, cols) {
  refits <- points$relaxed
  refits$starts <- c(refits$starts, length(refits$slopes) + blend$last$starts[-1L])
  for (name in c("lambda", "intercepts", "columns", "slopes")) {
    refits[[name]] <- c(refits[[name]], blend$last[[name]])
  }
  cpp_blend_points(points, refits, as.double(blend$gamma), cols)
}

check_not_refits <- function(state) {
  if (!is.null(state[["blend"]])) {
    stop_user("Give the lasso itself, not its field {.field relaxed}.")
  }
}
