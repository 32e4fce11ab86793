#' @rdname lk_explain
#' @order 4
#' @export
lk_explain.lk_boxcox <- function(x, what = NULL, ..., language = NULL) {
  local_language(language %||% attr(x, "language"))
  check_dots(...)
  match_topic(what, "power")
  n <- nobs(x$fit)
  is_searched <- diff(range(x$x)) > 0
  new_explanation(
    heading(say("The Box-Cox transform")),
    say("The response $y$ is replaced by a power of it, which at $lambda == 0$ is $log(y)$:"),
    equation("z", "(y^lambda - 1) / lambda"),
    sentences(
      say("To put all powers on one scale, $y$ is first divided by its geometric mean."),
      say("The model is fitted to each $z$. The smaller its $SSE$, the higher the likelihood:")
    ),
    likelihood_table(x, n),
    say(
      if (is_searched) {
        "The log-likelihood is highest at $lambda == best$:"
      } else {
        "The power was given as $lambda == best$. Its log-likelihood is:"
      },
      best = x$lambda
    ),
    working(
      if (is_searched) "l_max" else "l", "-(n / 2) * log(SSE)",
      list(n = n, SSE = exp(-2 * x$maximum / n)), x$maximum
    ),
    if (is_searched) power_interval_workings(x),
    caveat(say("Tests in the refit take $lambda$ as known, and its slopes are on the new scale."))
  )
}

# The usual powers beside the best. The refit's response gives the logarithms, up to a constant.
likelihood_table <- function(x, n) {
  fit <- x$fit
  model <- model_of(fit)
  logs <- if (abs(x$lambda) < 1e-7) model$y else log1p(x$lambda * model$y) / x$lambda
  observed <- (fit$weights %||% 1) > 0
  logs <- replace(logs - mean(logs[observed]), !observed, 0)
  usual <- c(-1, 0, 0.5, 1, 2)
  powers <- sort(unique(c(usual[abs(usual) * max(abs(logs)) < 290], x$lambda)))
  likelihoods <- boxcox_profile(fit, model, logs, powers, x$level)$curve$y
  likelihoods[powers == x$lambda] <- x$maximum
  table_block(
    list(math_text("lambda"), math_text("SSE"), say("log-Likelihood")),
    list(powers, exp(-2 * likelihoods / n), likelihoods)
  )
}

power_interval_workings <- function(x) {
  values <- list(l_max = x$maximum, q = qchisq(x$level, 1))
  ends <- ifelse(is.na(x$interval), range(x$x), x$interval)
  blocks(
    say(
      "With $q$ the {level} quantile of $chi2[1]$, the data allow the powers above this limit:",
      level = x$level
    ),
    working(call("(", tr("limit")), "l_max - q / 2", values, x$maximum - values$q / 2),
    do.call(sentences, c(
      list(
        say("The {percent}% interval is from {low} to {high}.",
          percent = 100 * x$level, low = ends[[1L]], high = ends[[2L]]
        ),
        if (anyNA(x$interval)) tr("The interval runs off the grid: widen lambda.")
      ),
      describe_round_powers(x)
    ))
  )
}
