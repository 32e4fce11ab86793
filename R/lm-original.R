# Predictions on the original scale of a transformed response.

check_original_request <- function(se.fit, type) {
  if (se.fit || type == "terms") {
    stop_user(c(
      "{.arg se.fit} and {.code type = \"terms\"} belong to the scale that was fitted.",
      i = "With {.arg original}, ask for an {.arg interval}."
    ))
  }
}

# A list of `inverse`, the function that undoes the left side of the formula, and `has_pole`, which
# says that it is infinite somewhere.
response_inverse <- function(fit) {
  expression <- fit$terms[[2L]]
  constants <- response_constants(fit)
  steps <- list()
  values <- if (is.null(fit[["model"]])) numeric() else frame_response(fit$model)
  while (is.call(expression) && !rlang::is_call(expression, c("$", "[[", "["))) {
    step <- inverse_step(expression, constants)
    if (is.null(step) || (!is.null(step$power) && any(values / step$sign < 0))) {
      stop_user(c(
        "{.code {deparse1(expression)}} cannot be undone.",
        i = "{.arg original} knows logarithms, powers of positive values, and constant terms."
      ))
    }
    steps <- c(steps, list(step))
    values <- step$undo(values)
    expression <- step$inner
  }
  list(
    inverse = function(values) Reduce(function(values, step) step$undo(values), steps, values),
    has_pole = any(unlist(lapply(steps, `[[`, "power")) < 0)
  )
}

# The single numbers that the response names, such as lambda in I(y^lambda), as they were fitted.
response_constants <- function(fit) {
  response <- attr(fit$terms, "predvars")[[2L]]
  values <- if (is_bound(response)) {
    response[[2L]]
  } else {
    names <- setdiff(variable_names(response), fit_blueprint(fit)$variables)
    lapply(setNames(nm = names), look_up, environment(fit$terms))
  }
  values <- Filter(function(value) is.numeric(value) && length(value) == 1L, values)
  # A model that was made without its data has not kept them, and they may have changed.
  is_doubtful <- length(values) > 0L && isTRUE(fit_blueprint(fit)$is_bare)
  if (is_doubtful && is.null(find_data(stored_frame(fit), fit$call))) stop_data_changed()
  values
}

# The outermost operation's inverse, and the expression within it. NULL if it has no inverse.
inverse_step <- function(call, constants) {
  parts <- as.list(call)[-1L]
  varies <- vapply(parts, function(part) !all(all.vars(part) %in% names(constants)), NA)
  if (sum(varies) != 1L) {
    return(NULL)
  }
  k <- if (length(parts) == 2L) eval(parts[!varies][[1L]], constants, baseenv())
  is_first <- varies[[1L]]
  smooth <- function(undo) list(undo = undo)
  # A value that the power cannot give stands for the nearest one that it can.
  root <- function(power, factor = 1) {
    list(undo = function(v) pmax(v / factor, 0)^(1 / power), power = power, sign = factor)
  }
  step <- switch(sub("^base::", "", deparse1(call[[1L]])),
    `(` = ,
    I = smooth(identity),
    log = if (is_first) smooth(function(v) exp(v * log(k %||% exp(1)))),
    log2 = smooth(function(v) 2^v),
    log10 = smooth(function(v) 10^v),
    log1p = smooth(expm1),
    sqrt = root(0.5),
    `^` = if (is_first) root(k),
    `+` = smooth(function(v) v - (k %||% 0)),
    `-` = smooth(function(v) if (is_first && !is.null(k)) v + k else (k %||% 0) - v),
    `*` = smooth(function(v) v / k),
    `/` = if (is_first) smooth(function(v) v * k) else root(-1, k)
  )
  if (!is.null(step)) c(step, list(inner = parts[varies][[1L]]))
}

# `parts` has `fit`, and perhaps `lwr` and `upr`. `variance` is that of a new response at each row.
to_original_scale <- function(parts, fit, original, interval, variance) {
  transform <- response_inverse(fit)
  centre <- transform$inverse
  if (original == "mean") centre <- function(values) normal_mean(transform, values, sqrt(variance))
  was_known <- !is.na(parts$fit)
  parts$fit <- centre(parts$fit)
  undefined <- which(was_known & !is.finite(parts$fit))
  if (length(undefined) > 0L) {
    parts$fit[undefined] <- NA
    warn_user(c(
      "On the original scale the prediction is unbounded in these rows: {names(undefined)}.",
      i = if (original == "mean") "The median may still exist: {.code original = \"median\"}."
    ))
  }
  if (interval != "none") {
    undo <- if (interval == "confidence") centre else transform$inverse
    ends <- lapply(parts[c("lwr", "upr")], undo)
    parts[c("lwr", "upr")] <- list(do.call(pmin, ends), do.call(pmax, ends))
  }
  parts
}

# The mean of the inverse under normal errors, by the trapezoid rule. An exponential draws its mean
# from far in the tail. A negative power has a pole there, and is averaged well short of it.
normal_mean <- function(transform, values, sd) {
  reach <- if (transform$has_pole) 4.5 else min(8 + ceiling(3 * max(sd, 0, na.rm = TRUE)), 37)
  nodes <- seq(-reach, reach, 0.5)
  weights <- dnorm(nodes) / sum(dnorm(nodes))
  total <- 0
  for (k in seq_along(nodes)) {
    total <- total + weights[[k]] * transform$inverse(values + nodes[[k]] * sd)
  }
  if (!transform$has_pole) {
    return(total)
  }
  beyond <- transform$inverse(values - 5 * sd) + transform$inverse(values + 5 * sd)
  replace(total, is.infinite(beyond), Inf)
}
