#' @rdname lk_explain
#' @order 5
#' @export
lk_explain.lk_t_test <- function(x, what = NULL, level = NULL, ..., language = NULL) {
  check_dots(...)
  match_topic(what, c("overview", "t_test"))
  state <- test_state(x)
  options <- c(state$options, pool.sd = FALSE)
  level <- level %||% if (options$conf.level >= 0.5) options$conf.level else 0.95
  check_confidence_level(level)
  samples <- state$samples
  if (!is.null(state$labels)) names(samples) <- state$labels
  steps <- t_steps(samples, seq_along(samples), state$tests, options)
  hypothesis <- list(alternative = options$alternative, level = options$conf.level)
  test <- list(estimate = state$tests$difference, SE = state$tests$error, df = state$tests$df)
  new_explanation(
    heading(say_t_title(samples, options)), steps$workings,
    sentences(say_t_tail(options$alternative), say_decision(x$p.value, level)),
    t_interval_workings(test, hypothesis, steps$centre), steps$effect, steps$assumptions,
    test = new_test_plot("t", test$df, x$statistic, x$p.value, options$alternative)
  )
}

say_t_title <- function(samples, options) {
  if (options$paired) {
    return(say("The paired t test"))
  }
  if (length(samples) == 1L) {
    return(say("The one-sample t test"))
  }
  if (options$var.equal) say("Student's two-sample t test") else say("Welch's two-sample t test")
}

# The `workings` up to the p-value, and those of the `effect` size, for the groups in `tested`. The
# `centre` is the symbol of the estimate. `parts` are those of R/means-moments.R.
t_steps <- function(groups, tested, parts, options, with_p = TRUE) {
  is_single <- length(tested) == 1L || options$paired
  error <- if (is_single) {
    one_mean_steps(groups[tested])
  } else {
    two_means_steps(groups, tested, parts, options)
  }
  t <- (parts$difference - options$mu) / parts$error
  values <- c(error$values, SE = parts$error, df = parts$df, mu_0 = options$mu)
  values[[error$centre]] <- parts$difference
  gap <- if (options$mu == 0) error$centre else paste(error$centre, "- mu_0")
  relation <- c(two.sided = "!=", less = "<", greater = ">")[[options$alternative]]
  list(
    workings = blocks(
      sentences(
        error$opening,
        say("The null hypothesis is {null}, and the alternative {claim}.",
          null = call("==", error$parameter, options$mu),
          claim = call(relation, error$parameter, options$mu)
        )
      ),
      error$workings, working("SE", error$formula, values, parts$error),
      say("The test statistic counts how many standard errors the estimate is from {null}.",
        null = options$mu
      ),
      working("t", sprintf("(%s) / SE", gap), values, t),
      working("df", error$df, values, parts$df),
      if (with_p) t_p_working(t, parts$df, options$alternative)
    ),
    centre = error$centre,
    effect = cohens_d_workings(gap, error$sd, values, cohens_d(parts, options$mu)),
    assumptions = error$assumptions
  )
}

# Of one sample, or of the differences of two.
one_mean_steps <- function(samples) {
  is_paired <- length(samples) == 2L
  if (is_paired) samples <- complete_pairs(samples)
  x <- if (is_paired) samples[[1L]] - samples[[2L]] else samples[[1L]]
  summaries <- group_summaries(list(x))
  values <- list(n = summaries$n, s = summaries$sd)
  shown <- utils::head(seq_along(x), most_ranks_shown)
  list(
    opening = sentences(
      if (is_paired) say("Each pair is replaced by its difference."),
      say("These values are a sample from a population with the mean $mu$.")
    ),
    workings = blocks(
      if (is_paired) {
        table_block(
          c(code_texts(names(samples)), list(say("Difference"))),
          lapply(c(samples, list(x)), function(values) format_number(values[shown], 7L)),
          right = rep(TRUE, 3L)
        )
      },
      sentences(
        if (is_paired) say_shown(most_ranks_shown, length(x)),
        say("The $n == size$ values have mean $x_bar == mean$ and standard deviation $s == sd$.",
          size = values$n, mean = summaries$mean, sd = values$s
        )
      )
    ),
    values = values, parameter = quote(mu), centre = "x_bar", formula = "s / sqrt(n)",
    df = "n - 1", sd = "s", assumptions = say_group_assumptions(is_pooled = FALSE)
  )
}

two_means_steps <- function(groups, tested, parts, options) {
  own <- group_summaries(groups[tested])
  values <- c(own$n, own$mean, own$sd)
  names(values) <- paste0(rep(c("n_", "x_bar_", "s_"), each = 2L), 1:2)
  variance <- if (options$pool.sd) {
    all_pooled_steps(groups, parts)
  } else if (options$var.equal) {
    pair_pooled_steps(as.list(values), parts)
  } else {
    welch_steps(own)
  }
  values <- c(as.list(values), variance$values)
  variance$workings <- blocks(
    say_two_samples(), group_table(own),
    working("D", "x_bar_1 - x_bar_2", values, parts$difference), variance$workings
  )
  c(variance[c("workings", "formula", "df", "sd")], list(
    opening = say("The populations of {first} and {second} have the means $mu_1$ and $mu_2$.",
      first = own$labels[[1L]], second = own$labels[[2L]]
    ),
    values = values, parameter = quote(mu_1 - mu_2), centre = "D",
    assumptions = say_group_assumptions(options$pool.sd || options$var.equal)
  ))
}

say_two_samples <- function() {
  say("The sizes are $n_1$ and $n_2$, the means $x_bar_1$ and $x_bar_2$, the SDs $s_1$ and $s_2$.")
}

pooled_steps <- function(workings, values, df) {
  list(
    workings = workings, values = values, formula = "s * sqrt(1 / n_1 + 1 / n_2)", df = df, sd = "s"
  )
}

pair_pooled_steps <- function(values, parts) {
  formula <- "sqrt(((n_1 - 1) * s_1^2 + (n_2 - 1) * s_2^2) / (n_1 + n_2 - 2))"
  if (values$n_1 == 1) values$s_1 <- 0
  if (values$n_2 == 1) values$s_2 <- 0
  workings <- blocks(
    say("The two variances are taken to be equal, and are pooled."),
    working("s", formula, values, parts$sd)
  )
  pooled_steps(workings, list(s = parts$sd), "n_1 + n_2 - 2")
}

all_pooled_steps <- function(groups, parts) {
  summaries <- group_summaries(groups)
  values <- c(one_way_sums(summaries)[c("N", "k", "SSW")], s = parts$sd)
  workings <- blocks(
    say("The variance is pooled from all the $k$ groups, which have $N$ values in all."),
    equation("SSW", "sum((n_g - 1) * s2_g)", within_terms(summaries), values$SSW),
    working("s", "sqrt(SSW / (N - k))", values, parts$sd)
  )
  pooled_steps(workings, values, "N - k")
}

welch_steps <- function(own) {
  v <- own$sd^2 / own$n
  list(
    workings = blocks(
      sentences(
        say("The variances may differ, so each mean has its own."),
        say("The degrees of freedom are Welch's approximation, and need not be whole.")
      ),
      working("v_1", "s_1^2 / n_1", list(s_1 = own$sd[[1L]], n_1 = own$n[[1L]]), v[[1L]]),
      working("v_2", "s_2^2 / n_2", list(s_2 = own$sd[[2L]], n_2 = own$n[[2L]]), v[[2L]])
    ),
    values = list(v_1 = v[[1L]], v_2 = v[[2L]]), formula = "sqrt(v_1 + v_2)",
    df = "(v_1 + v_2)^2 / (v_1^2 / (n_1 - 1) + v_2^2 / (n_2 - 1))",
    sd = "sqrt((s_1^2 + s_2^2) / 2)"
  )
}
