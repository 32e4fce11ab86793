# From a model to the fields of glm()'s result. The attribute "lmkit" is as in R/lm-state.R, but:
#
#   triangle    has only `rows`
#   basis       is that of X'WX in the weights of the last round
#   solutions   has the coefficients and their low order parts
#   assign      the term of each column
#   start       the coefficients that the user started from, or NULL
#   rounds      list(full_deviance, deviance, is_halved): see Round in src/glm/irls.h
#   separation  NULL, or the `rows` that are predicted perfectly, and the named `estimates` that
#               are not finite: -Inf, Inf, or NaN where the data do not fix even the sign

# In the order of GlmFit::Outcome in src/glm/irls.h.
glm_outcomes <- c("converged", "not_converged", "invalid_start", "no_valid_step", "not_finite")

# What RGlm in src/r_glm.h reads.
glm_core <- function(model, family, control, response = glm_response(model, family, numeric())) {
  core <- core_family(family)
  link <- if (rlang::is_string(family[["link"]])) family$link else ""
  is_sigmoid <- link %in% c("logit", "probit", "cauchit", "cloglog")
  has_no_variance_at <- function(mu) isTRUE(quietly(family$variance(mu) == 0))
  list(
    family = core, y = response$y, weights = response$weights,
    offset = if (!is.null(model$offset)) as.double(model$offset),
    start_eta = default_start(core, response),
    epsilon = control$epsilon, maxit = control$maxit,
    reaches_zero = (is_sigmoid || link == "log") && has_no_variance_at(0),
    reaches_one = is_sigmoid && has_no_variance_at(1)
  )
}

# The silent fit. `given` may have the user's `formula` and `data`, which the result only carries.
fit_glm <- function(model, family, control, start = NULL,
                    keep = c(model = TRUE, x = FALSE, y = TRUE),
                    response = glm_response(model, family, start), given = list()) {
  model <- unclass(model)
  row_names <- model_row_names(model)
  core <- glm_core(model, family, control, response)
  result <- run_irls(model, core, start, row_names)
  state <- glm_state(result, model, core)
  state$start <- if (!is.null(start)) as.double(decoded_values(start))
  fit <- glm_fields(result, state, model, family, core, response, row_names)
  if (keep[["model"]]) {
    fit$model <- model$frame
  } else {
    state$blueprint[row_fields] <- NULL
    state$checksums <- checksums(model$frame)
  }
  described <- model_fields(model)
  fit$na.action <- described$na.action
  if (keep[["x"]]) {
    x <- design_matrix(frame_design(model$frame, model$contrasts), row_names)
    fit$x <- structure(x, assign = state$assign, contrasts = described$contrasts)
  }
  if (!keep[["y"]]) fit$y <- NULL
  fit <- c(fit, list(
    call = model$call, formula = given$formula %||% formula(model$terms), terms = model$terms,
    data = given$data %||% environment(model$terms), offset = described$offset, control = control,
    method = "glm.fit", contrasts = described$contrasts, xlevels = described$xlevels
  ))
  attr(fit, "lmkit") <- c(state, list(field_checksums = field_checksums(fit)))
  `class<-`(fit, c("lk_glm", "glm", "lm"))
}

run_irls <- function(model, core, start, row_names) {
  own <- own_start(model, core, start)
  if (!is.null(own)) core["start_eta"] <- list(own$eta)
  result <- cpp_glm(model$design, core, own$coefficients, TRUE, row_names)
  switch(glm_outcomes[[result$outcome]],
    invalid_start = stop_user(c(
      "The iteration cannot start: the first means are outside the range of the family or link.",
      i = "Give other values in {.arg start}, {.arg etastart} or {.arg mustart}."
    )),
    no_valid_step = stop_user(c(
      "No coefficients were found that keep every mean in the range of the family.",
      i = "Give such coefficients in {.arg start}, or use another link."
    )),
    not_finite = stop_too_large()
  )
  result
}

# The default start is near the responses. Where the link does not take those, it is their mean.
default_start <- function(core, response) {
  eta <- suppressWarnings(cpp_link(core, response$mustart))
  is_valid <- isTRUE(response$variance != "gaussian") ||
    suppressWarnings(cpp_working_values(core, response$y, response$weights, eta)$is_valid)
  if (is_valid && is.finite(sum(eta))) {
    return(eta)
  }
  mean <- stats::weighted.mean(response$y, response$weights %||% rep.int(1, length(eta)))
  rep.int(suppressWarnings(cpp_link(core, mean)), length(eta))
}

# The `eta` or the `coefficients` that the user has given, in glm()'s order of precedence; or NULL.
own_start <- function(model, core, start) {
  if (!is.null(eta <- start_column(model, "etastart"))) {
    return(list(eta = eta))
  }
  if (is.null(start)) {
    mu <- start_column(model, "mustart")
    return(if (!is.null(mu)) list(eta = suppressWarnings(cpp_link(core$family, mu))))
  }
  names <- model$design$names
  if (!is.numeric(start) || length(start) != length(names) || any(is.infinite(start))) {
    stop_user("{.arg start} must have one finite number for each of {.var {names}}.")
  }
  # The coefficients of another fit have NA for an aliased column.
  list(coefficients = as.double(replace(decoded_values(start), is.na(start), 0)))
}

start_column <- function(model, name) {
  values <- .subset2(model$frame, sprintf("(%s)", name))
  if (!is.null(values) && (!is.numeric(values) || NCOL(values) != 1L)) {
    stop_user("{.arg {name}} must be a numeric vector, not {.cls {class(values)}}.")
  }
  if (!is.null(values)) as.double(values)
}

glm_state <- function(result, model, core) {
  design <- model$design
  rows <- if (is.null(core$weights)) design$rows else sum(core$weights > 0)
  infinite <- setNames(result$separation$infinite, design$names[result$basis$kept])
  list(
    version = format_version, names = design$names, intercept = design$intercept,
    triangle = list(rows = rows), basis = result$basis, solutions = list(result$solution),
    assign = design$assign, rounds = result$rounds, blueprint = model$blueprint,
    separation = if (length(result$separation$rows) > 0L) {
      list(rows = result$separation$rows, estimates = infinite[!is.finite(infinite)])
    }
  )
}

# The fields that glm.fit() returns, in its order.
glm_fields <- function(result, state, model, family, core, response, row_names) {
  rank <- length(state$basis$kept)
  rows <- as.integer(state$triangle$rows)
  is_empty <- length(state$names) == 0L
  coefficients <- state_coefficients(state)
  values <- result$rows
  if (!model$is_finite) values <- with_infinite_predictors(values, model, family, coefficients)
  lazy <- if (!is_empty) lazy_glm_qr(model$design, core, values, state, row_names)
  weights <- `names<-`(core$weights %||% rep.int(1, length(core$y)), row_names)
  y <- core$y
  misfit <- glm_misfit(family, core, response, result$deviance, values$mu)
  list(
    coefficients = coefficients, residuals = values$residuals, fitted.values = values$mu,
    effects = lazy$effects, R = lazy$R, rank = rank, qr = lazy$qr, family = family,
    linear.predictors = values$eta, deviance = result$deviance, aic = misfit + 2 * rank,
    null.deviance = null_deviance(result, model$design, core),
    iter = if (is_empty) 0L else length(result$rounds$deviance),
    weights = values$weights, prior.weights = weights, df.residual = rows - rank,
    df.null = rows - state$intercept, y = `names<-`(y, row_names),
    converged = glm_outcomes[[result$outcome]] == "converged",
    boundary = result$boundary || is_empty
  )
}

with_infinite_predictors <- function(values, model, family, coefficients) {
  idle <- model$weights == 0
  eta <- values$eta[idle] <- c(unweighted_predictor(model, coefficients))
  values$mu[idle] <- family$linkinv(eta)
  values$residuals[idle] <- 0
  values
}

null_deviance <- function(result, design, core) {
  if (design$intercept && is.null(core$offset)) {
    return(result$mean_deviance)
  }
  if (!design$intercept) {
    eta <- core$offset %||% numeric(design$rows)
    return(cpp_working_values(core$family, core$y, core$weights, eta)$deviance)
  }
  core$start_eta <- result$rows$eta
  null <- cpp_glm(select_columns(design, 1L), core, NULL, FALSE, NULL)
  if (glm_outcomes[[null$outcome]] %in% c("converged", "not_converged")) null$deviance else NaN
}

# The AIC without the penalty for the coefficients. Only a family's own function reads `mu`.
glm_misfit <- function(family, core, response, deviance, mu) {
  is_standard <- has_standard_likelihood(family, core, response)
  if (is_standard && response$fraction == 0) {
    trials <- if (max(response$trials, 0) > 1) response$trials
    return(cpp_glm_misfit(core, trials, deviance) + if (has_unit_dispersion(family)) 0 else 2)
  }
  if (is_standard && family$family == "poisson") {
    return(Inf)
  }
  if (!is.function(family$aic)) {
    return(NA_real_)
  }
  ones <- rep.int(1, length(core$y))
  family$aic(core$y, response$trials %||% ones, mu, core$weights %||% ones, deviance)
}

has_standard_likelihood <- function(family, core, response) {
  core$family$is_native && identical(response$variance, family$family) &&
    has_functions_of(family, stats_family(family$family), "aic")
}

has_unit_dispersion <- function(family) family$family %in% c("binomial", "poisson")

# NULL if the family leaves the dispersion to be estimated.
# Families say so themselves from R 4.3 on.
fixed_dispersion <- function(family) {
  own <- family[["dispersion"]] %||% NA
  if (!is.na(own)) own else if (has_unit_dispersion(family)) 1
}

# `$qr`, `$R` and `$effects` of the last weighted least squares problem: see R/lm-qr.R.
lazy_glm_qr <- function(design, core, values, state, row_names) {
  core$start_eta <- NULL
  working_response <- cpp_lazy_vector(FALSE, design$rows, function() {
    eta <- values$previous_eta
    residuals <- cpp_working_values(core$family, core$y, core$weights, eta)$residuals
    eta - (core$offset %||% 0) + residuals
  }, list())
  design[c("assign", "contrasts")] <- list(NULL)
  lazy <- lazy_qr(design, working_response, values$weights, state, list(row_names, design$names))
  qr <- lazy$qr
  size <- length(qr$pivot)
  triangle <- function() {
    r <- diag(size)
    top <- seq_len(min(size, nrow(qr$qr)))
    r[top, ] <- qr$qr[top, ]
    c(r * upper.tri(r, diag = TRUE))
  }
  shape <- list(dim = c(size, size), dimnames = rep(list(design$names[qr$pivot]), 2L))
  fields <- c(unclass(qr)[c("qr", "rank", "qraux", "pivot")], tol = min(1e-7, core$epsilon / 1000))
  list(
    effects = lazy$effects, R = cpp_lazy_vector(FALSE, size^2, triangle, shape),
    qr = `class<-`(fields, "qr")
  )
}
