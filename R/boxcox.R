#' Choose a power of the response
#'
#' `lk_boxcox()` is `MASS::boxcox()`: the log-likelihood of the model for each transformed response
#' `(y^lambda - 1) / lambda`, which is `log(y)` at `lambda = 0`. It also finds the best `lambda`
#' and its confidence interval, and fits the model again with that transform.
#'
#' @details
#' The best value and the ends of the interval are found between the grid's points, but not beyond
#' its range. A round value within the interval is easier to explain: for a refit with 0.5, say,
#' pass `lambda = 0.5`. Tests in the refit take `lambda` as known.
#'
#' Where the model has no constant term, or the transform would round the response's digits away,
#' the refit transforms `y` divided by its geometric mean, as the likelihood does.
#'
#' @param object,fit An [lk_lm()] or [lm()] fit with a positive response and no offset, or a
#'   formula. `object` is MASS's name for it.
#' @param lambda A numeric vector: the grid of powers.
#' @param plotit A logical: whether to draw the likelihood.
#' @param interp A logical: whether `x` and `y` are 100 points of a spline through the grid.
#' @param eps A number. It has no effect: the transform is accurate near 0 as it is.
#' @param xlab,ylab Strings or expressions: the labels of the axes.
#' @param level A number between 0 and 1: the level of the interval.
#' @param ... With a formula, further arguments of [lk_lm()], such as `data`. Otherwise empty.
#' @inheritParams lk_explain
#' @return A list of class `lk_boxcox`, invisibly if it is plotted:
#'   \item{x, y}{Numeric vectors: the powers and their log-likelihoods.}
#'   \item{lambda}{A number: the best power.}
#'   \item{interval}{Two numbers: its confidence limits, `NA` where the grid does not reach one.}
#'   \item{fit}{The [lk_lm()] fit of the transformed response. The argument `original` of
#'     [predict.lk_lm()] takes its predictions back to the scale of `y`.}
#' @seealso [lk_diagnose()]
#' @examples
#' power <- lk_boxcox(lk_lm(dist ~ speed, data = cars))
#' power
#' summary(power$fit)
#' @export
lk_boxcox <- function(fit, lambda = seq(-2, 2, 1 / 10), plotit = TRUE,
                      interp = plotit && length(lambda) < 100, eps = 1 / 50,
                      xlab = expression(lambda), ylab = tr("log-Likelihood"), level = 0.95, ...,
                      object = NULL, language = NULL) {
  local_language(language)
  if (missing(fit)) fit <- object
  if (inherits(fit, "formula")) {
    call <- as.call(c(quote(lmkit::lk_lm), fit, match.call(expand.dots = FALSE)$...))
    fit <- eval(call, parent.frame())
  } else {
    check_dots(...)
  }
  check_flag(plotit)
  check_flag(interp)
  check_level(level)
  if (!is.numeric(lambda) || length(lambda) == 0L || !all(is.finite(lambda))) {
    stop_user("{.arg lambda} must be finite numbers, such as {.code seq(-2, 2, 0.1)}.")
  }
  lambda <- as.double(lambda)
  fit <- as_lk_lm(fit)
  profile <- boxcox_profile(fit, max(abs(lambda)))
  curve <- list(x = lambda, y = profile$likelihood(profile$norms(lambda)))
  best <- best_power(profile, curve, level)
  is_curve <- length(unique(lambda)) > 1L
  interp <- interp && is_curve && all(is.finite(curve$y))
  if (interp) curve <- spline(curve$x, curve$y, n = 100, ties = mean)
  refit <- boxcox_refit(fit, best$lambda, profile)
  result <- structure(c(curve, best, list(level = level, fit = refit)), class = "lk_boxcox")
  attr(result, "language") <- chosen_language()
  attr(result, "source") <- c(comparison_source(fit), list(lambda = lambda, interp = interp))
  if (plotit && is_curve) plot(result, xlab = xlab, ylab = ylab) else result
}

# `norms` gives the norm of the residuals at each power, and `likelihood` turns norms into that.
boxcox_profile <- function(fit, largest_power) {
  frame <- model.frame(fit)
  y <- frame_response(frame)
  observed <- if (is.null(fit$weights)) TRUE else fit$weights > 0
  check_transformable(fit, frame, y, observed)
  logs <- log(replace(y, !observed, 1))
  centre <- mean(logs[observed])
  logs <- replace(logs - centre, !observed, 0)
  reach <- max(abs(logs))
  if (largest_power * reach > 300) {
    stop_user(c(
      "The response to the power {largest_power} is too large to compute with.",
      i = "Keep {.arg lambda} between {-signif(290 / reach, 2)} and {signif(290 / reach, 2)}."
    ))
  }
  state <- fit_state(fit)
  design <- select_columns(fitted_design(fit, frame), state$basis$kept)
  weights <- if (!is.null(fit$weights)) as.double(fit$weights)
  # The work for each power grows with the number that are folded together.
  batch <- max(48L, fit$rank)
  norms <- function(lambda) {
    unlist(lapply(seq.int(1L, length(lambda), batch), function(first) {
      powers <- lambda[first:min(first + batch - 1L, length(lambda))]
      cpp_boxcox_norms(powers, design = design, log_y = logs, weights = weights)
    }))
  }
  list(
    norms = norms, likelihood = function(norms) -state$factor$rows * log(norms),
    rows = state$factor$rows, reach = reach, centre = centre
  )
}

check_transformable <- function(fit, frame, y, observed) {
  name <- names(frame)[[1L]]
  if (min(y[observed]) <= 0) {
    at <- which.max(y <= 0 & observed)
    stop_user(c(
      "The response must be positive, but {.var {name}} is {y[at]} in row {row.names(frame)[at]}.",
      i = "If it has a natural lower limit, measure it from below that limit."
    ))
  }
  if (!is.null(fit$offset)) {
    stop_user(c(
      "An offset is on the scale of the response, so it does not survive a transform.",
      i = "Take the offset from the response, or make it a predictor."
    ))
  }
  if (fit$df.residual == 0L || diff(range(y[observed])) == 0) {
    stop_user("{.var {name}} is fitted exactly at every power, so there is none to choose.")
  }
}

best_power <- function(profile, curve, level) {
  sorted <- order(curve$x)
  sorted <- sorted[!duplicated(curve$x[sorted])]
  x <- curve$x[sorted]
  y <- curve$y[sorted]
  top <- which.max(y)
  if (length(x) == 1L) {
    return(list(lambda = x, interval = c(NA_real_, NA_real_), maximum = y))
  }
  norm_at <- smooth_norms(profile, x[[top]])
  inner <- optimize(norm_at, x[c(max(top - 1L, 1L), min(top + 1L, length(x)))], tol = 1e-10)
  is_inner <- profile$likelihood(inner$objective) > y[[top]]
  lambda <- if (is_inner) inner$minimum else x[[top]]
  least <- norm_at(lambda)
  cutoff <- least * exp(qchisq(level, 1) / (2 * profile$rows))
  is_out <- y < profile$likelihood(cutoff)
  limit <- function(outer) {
    if (length(outer) == 0L) {
      return(NA_real_)
    }
    ends <- c(lambda, outer[[which.min(abs(outer - lambda))]])
    uniroot(function(power) norm_at(power) - cutoff, range(ends), tol = 1e-10)$root
  }
  interval <- c(limit(x[is_out & x < lambda]), limit(x[is_out & x > lambda]))
  list(lambda = lambda, interval = interval, maximum = profile$likelihood(least))
}

# The norm as a cheap function of the power. Its square is a sum of exponentials, which polynomials
# match to rounding error on short pieces. Each piece costs one pass, when it is first needed.
smooth_norms <- function(profile, origin) {
  half_width <- min(0.75 / profile$reach, 1)
  angles <- (1:14 - 0.5) * pi / 14
  offsets <- cos(angles)
  barycentric <- sin(angles) * c(1, -1)
  pieces <- new.env()
  function(power) {
    piece <- round((power - origin) / (2 * half_width))
    nodes <- origin + half_width * (2 * piece + offsets)
    key <- as.character(piece)
    norms <- pieces[[key]] %||% assign(key, profile$norms(nodes), pieces)
    if (any(nodes == power)) {
      return(norms[nodes == power])
    }
    weights <- barycentric / (power - nodes)
    unit <- max(norms)
    unit * sqrt(max(sum(weights * (norms / unit)^2) / sum(weights), 0))
  }
}

boxcox_refit <- function(fit, lambda, profile) {
  frame <- model.frame(fit)
  terms <- attr(frame, "terms")
  has_constant <- attr(terms, "intercept") == 1L || !is.null(intercept_stand_in(terms))
  unit <- if (!has_constant || lambda * profile$centre < -12) exp(profile$centre)
  # Nearer to 0 the power loses more digits than the logarithm differs by.
  if (abs(lambda) < 1e-7) lambda <- 0
  transform <- function(y) {
    if (is.call(y) && !rlang::is_call(y, "I")) y <- call("(", y)
    if (!is.null(unit)) y <- call("(", call("/", y, unit))
    form <- if (lambda == 0) quote(log(y)) else quote(I((y^lambda - 1) / lambda))
    do.call(substitute, list(form, list(y = y, lambda = lambda)))
  }
  y <- frame_response(frame)
  y[y <= 0] <- exp(profile$centre)
  frame <- with_response(frame, transform(terms[[2L]]), as.vector(eval(transform(quote(y)))))
  call <- fit$call
  call[[1L]] <- quote(lk_lm)
  call$formula <- formula(attr(frame, "terms"))
  fit_frame(frame, call, fit$contrasts, fit_state(fit)$data_names)
}

with_response <- function(frame, expression, values) {
  terms <- attr(frame, "terms")
  label <- expression_text(expression)
  terms[[2L]] <- attr(terms, "variables")[[2L]] <- expression
  if (!is.null(attr(terms, "predvars"))) attr(terms, "predvars")[[2L]] <- expression
  if (length(attr(terms, "factors")) > 0L) rownames(attr(terms, "factors"))[[1L]] <- label
  names(frame)[[1L]] <- label
  frame[[1L]] <- values
  attr(frame, "terms") <- structure(terms, dataClasses = data_classes(frame))
  frame
}

#' @export
print.lk_boxcox <- function(x, digits = 3, ...) {
  local_language(attr(x, "language"))
  shown <- function(value) format(value, digits = digits)
  ends <- ifelse(is.na(x$interval), range(x$x), x$interval)
  is_searched <- diff(range(x$x)) > 0
  round <- c(1, 0, 0.5, -1, 2, -0.5, -2)
  round <- round[round >= ends[[1L]] & round <= ends[[2L]]]
  writeLines(strwrap(c(
    if (is_searched) {
      sprintf(
        tr("The best power is lambda = %s, and its %s%% interval is %s to %s."),
        shown(x$lambda), shown(100 * x$level), shown(ends[[1L]]), shown(ends[[2L]])
      )
    },
    if (is_searched && anyNA(x$interval)) tr("The interval runs off the grid: widen lambda."),
    if (is_searched && length(round) > 0L) describe_round_power(round[[1L]]),
    sprintf(tr("The refit, in $fit, has lambda = %s."), shown(x$lambda))
  )))
  invisible(x)
}

describe_round_power <- function(power) {
  if (power == 1) {
    tr("The interval holds 1, so the response can stay as it is.")
  } else if (power == 0) {
    tr("The interval holds 0, which stands for the logarithm.")
  } else {
    sprintf(tr("The interval holds the round power %s."), format(power))
  }
}

#' @export
plot.lk_boxcox <- function(x, xlab = expression(lambda), ylab = tr("log-Likelihood"), ...,
                           language = attr(x, "language")) {
  local_language(language)
  sorted <- order(x$x)
  cutoff <- x$maximum - qchisq(x$level, 1) / 2
  open_panel(x$x[sorted], x$y[sorted], list(...), list(
    xlab = xlab, ylab = ylab, type = "l", lwd = 2, col = plot_colours[["data"]],
    ylim = range(x$y, cutoff, x$maximum, finite = TRUE)
  ))
  graphics::abline(h = cutoff, v = x$interval, lty = 3, col = plot_colours[["guide"]])
  graphics::abline(v = x$lambda, col = plot_colours[["fit"]])
  graphics::text(min(x$x), cutoff, paste0(format(100 * x$level), "%"), adj = c(0, 1.3), cex = 0.8)
  label <- bquote(lambda == .(signif(x$lambda, 3)))
  graphics::mtext(label, at = x$lambda, line = 0.2, cex = graphics::par("cex"))
  invisible(x)
}

#' @export
as.data.frame.lk_boxcox <- function(x, ...) data.frame(x = x$x, y = x$y)
