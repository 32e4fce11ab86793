#' Work out an exam question from its numbers
#'
#' Where there are no data, only some figures, name the topic first and give those figures.
#' [lk_explain()] then writes the calculation out as it does for a fit.
#'
#' @details
#' | `x` | Needs | Takes also |
#' |---|---|---|
#' | `"t_test"` | `estimate` + `se`, or `t`; `n` + `d`, or `df` | `null`, `alternative`, `level` |
#' | `"f_test"` | `f`, `r2`, or two of `sst`, `sse` and `ssr`; `d`; `n` or `df` | `level` |
#' | `"r_squared"` | Two of `sst`, `sse` and `ssr` | `n` and `d`, for the adjusted one too |
#' | `"adjusted_r_squared"` | `r2`, or two of `sst`, `sse` and `ssr`; `n` and `d` | |
#' | `"vif"` | `r2`, `r` or `vif` | |
#' | `"bonferroni"` | `m`, `k` or `p` | `level`; `p` with `m` or `k` |
#'
#' | Figure | Is |
#' |---|---|
#' | `estimate`, `se` | A coefficient and its standard error |
#' | `t`, `f` | The test statistic |
#' | `n`, `d` | The numbers of observations and of predictors. The model has an intercept too |
#' | `df` | The residual degrees of freedom, `n - d - 1` |
#' | `sst`, `sse`, `ssr` | The total, the residual and the explained sum of squares |
#' | `r2` | R-squared; for `"vif"`, that of one predictor regressed on the others |
#' | `r` | The correlation of the model's two predictors |
#' | `m`, `k` | The number of tests, or that of the groups whose pairs are all tested |
#' | `p` | The p-values of some or all of the tests |
#'
#' @param x A string: the topic.
#' @param what Must be `NULL`.
#' @param ... The figures, by name. Each is one number, but `p` may be a numeric vector. `null`,
#'   `alternative` and `level` are as in [lk_explain()].
#' @inheritParams lk_explain
#' @return An object of class `lk_explanation`. For a test, `plot()` shades its p-value.
#' @examples
#' test <- lk_explain("t_test", estimate = 2.1, se = 0.5, n = 13, d = 2)
#' test
#' plot(test)
#' lk_explain("f_test", r2 = 0.946, n = 10, d = 2)
#' lk_explain("adjusted_r_squared", sse = 66.8, sst = 1240, n = 10, d = 2)
#' lk_explain("vif", r2 = 0.85)
#' lk_explain("bonferroni", k = 8, p = c(0.0001, 0.0195))
#' @name lk_explain-numbers
#' @export
lk_explain.character <- function(x, what = NULL, ..., language = NULL) {
  makers <- list(
    t_test = given_t_test, f_test = given_f_test, r_squared = given_r_squared,
    adjusted_r_squared = given_adjusted, vif = given_vif, bonferroni = given_bonferroni
  )
  topic <- if (rlang::is_string(x)) pmatch(plain_topic(x, names(makers)), names(makers)) else NA
  if (is.na(topic)) {
    stop_user(c(
      "{.arg x} must be a result, or one of the topics {.val {names(makers)}}.",
      i = "Give a fit without quotes, as in {.code lk_explain(fit)}."
    ))
  }
  if (!is.null(what)) {
    stop_user(c(
      "The figures must be given by name.",
      i = "For example: {.code lk_explain(\"t_test\", estimate = 2.1, se = 0.5, n = 13, d = 2)}."
    ))
  }
  # A figure that was picked from a result has its name.
  figures <- lapply(list(...), function(value) if (is.numeric(value)) as.vector(value) else value)
  do.call(makers[[topic]], figures, quote = TRUE)
}

usual_slips <- c(
  b = "estimate", beta = "estimate", mu = "null", alpha = "level", conf.level = "level",
  r_squared = "r2", r.squared = "r2", rss = "sse", tss = "sst", p = "d", k = "d"
)

# A figure that is not given stays NULL.
check_figure <- function(x, min = -1e150, max = 1e150, name = deparse(substitute(x))) {
  if (!is.null(x)) check_number(x, min, max, name)
}

check_figure_count <- function(x, min, name = deparse(substitute(x))) {
  check_figure(x, min, 1e15, name)
  if (!is.null(x) && x != floor(x)) stop_user("{.arg {name}} must be a whole number, not {x}.")
}

# Stops unless the figures that are not NULL are just one of the `sets`.
check_given <- function(figures, sets) {
  given <- names(Filter(Negate(is.null), figures))
  if (!any(vapply(sets, setequal, NA, given))) {
    choices <- vapply(sets, paste, "", collapse = " + ")
    stop_user(c(
      "Give just one of these sets of figures: {.code {choices}}.",
      i = if (length(given) > 0L) "You gave {.arg {given}}."
    ))
  }
}

given_sizes <- function(n, d, df, sets) {
  check_given(list(n = n, d = d, df = df), sets)
  check_figure_count(n, 2)
  check_figure_count(d, 0)
  check_figure_count(df, 1)
  if (!is.null(n) && n <= d + 1) {
    stop_user("With {d} predictors and an intercept, {.arg n} must be at least {d + 2}.")
  }
  list(n = n %||% (df + d + 1), d = d, df = df %||% (n - d - 1), weighted = FALSE)
}

given_t_test <- function(..., estimate = NULL, se = NULL, t = NULL, n = NULL, d = NULL, df = NULL,
                         null = 0, alternative = "two.sided", level = 0.95) {
  check_dots(..., .instead = usual_slips)
  check_given(list(estimate = estimate, se = se, t = t), list(c("estimate", "se"), "t"))
  check_figure(estimate)
  check_figure(t)
  check_figure(se)
  if (isTRUE(se < 1e-150)) stop_user("{.arg se} must be above 0.")
  sizes <- given_sizes(n, d, df, list(c("n", "d"), "df"))
  df_working <- if (is.null(df)) working("df", "n - d - 1", sizes, sizes$df) else equation("df", df)
  t_test_explanation(
    say("The t test of a coefficient"), list(estimate = estimate, SE = se, t = t, df = sizes$df),
    new_hypothesis(null, alternative, level),
    if (is.null(df)) say_sizes(sizes), df_working, say_assumptions(sizes)
  )
}

two_sums <- list(c("sst", "sse"), c("ssr", "sse"), c("sst", "ssr"))

# All three sums of squares from two, with the `working` of the third.
given_sums <- function(sst, sse, ssr) {
  check_figure(sst, min = 0)
  check_figure(sse, min = 0)
  check_figure(ssr, min = 0)
  sums <- list(SST = sst %||% (ssr + sse), SSE = sse %||% (sst - ssr), SSR = ssr %||% (sst - sse))
  if (min(unlist(sums)) < 0 || sums$SST == 0) {
    stop_user("{.arg sst} is {.arg sse} plus {.arg ssr}, so it must be the largest, and above 0.")
  }
  lacking <- names(sums)[[which(c(is.null(sst), is.null(sse), is.null(ssr)))]]
  formula <- c(SST = "SSR + SSE", SSE = "SST - SSR", SSR = "SST - SSE")[[lacking]]
  c(sums, list(working = working(lacking, formula, sums, sums[[lacking]])))
}

given_f_test <- function(..., f = NULL, r2 = NULL, sst = NULL, sse = NULL, ssr = NULL, n = NULL,
                         d = NULL, df = NULL, level = 0.95) {
  check_dots(..., .instead = usual_slips)
  check_confidence_level(level)
  check_given(list(f = f, r2 = r2, sst = sst, sse = sse, ssr = ssr), c("f", "r2", two_sums))
  check_figure(f, min = 0)
  check_figure(r2, 0, 1)
  sizes <- given_sizes(n, d, df, list(c("n", "d"), c("d", "df")))
  if (d == 0) stop_user("The model has no predictors, so it has no F test.")
  sums <- if (is.null(f) && is.null(r2)) given_sums(sst, sse, ssr)
  if (isTRUE(r2 == 1) || isTRUE(sums$SSE == 0)) {
    stop_user("The residuals are 0, so there is no variation to test against.")
  }
  values <- c(sizes, sums, R2 = r2, s2 = sums$SSE / sizes$df)
  formula <- if (is.null(sums)) "R2 / (1 - R2) * ((n - d - 1) / d)" else "SSR / (d * s2)"
  values[["F"]] <- statistic <- f %||% eval(str2lang(formula), values, baseenv())
  f_test_explanation(sizes, statistic, level, if (!is.null(sums)) say_f_idea(), blocks(
    sums$working,
    if (!is.null(sums)) working("s2", "SSE / (n - d - 1)", values, values$s2),
    if (is.null(f)) working("F", formula, values, statistic) else equation("F", f),
    p_working("P(F[d, n - d - 1] >= F)", values, pf(statistic, d, sizes$df, lower.tail = FALSE))
  ))
}

given_r_squared <- function(..., r2 = NULL, sst = NULL, sse = NULL, ssr = NULL, n = NULL,
                            d = NULL) {
  check_dots(..., .instead = usual_slips)
  check_given(list(r2 = r2, sst = sst, sse = sse, ssr = ssr), c(two_sums, "r2"))
  check_figure(r2, 0, 1)
  sizes <- if (!is.null(n) || !is.null(d)) given_sizes(n, d, NULL, list(c("n", "d")))
  sums <- if (is.null(r2)) given_sums(sst, sse, ssr)
  r2 <- r2 %||% (sums$SSR / sums$SST)
  new_explanation(
    heading(say("The coefficient of determination")),
    if (!is.null(sums)) {
      blocks(
        sentences(
          say("The total sum of squares measures how much the response varies."),
          say("The residual sum of squares is the variation that the model leaves unexplained.")
        ),
        if (!is.null(ssr)) sums$working,
        working("R2", "1 - SSE / SST", sums, r2)
      )
    },
    say("The model accounts for {share}% of the variation in the response.", share = 100 * r2),
    if (!is.null(sizes)) {
      adjusted_workings(list(R2 = r2, n = n, d = d), 1 - (1 - r2) * (n - 1) / sizes$df)
    }
  )
}

given_adjusted <- function(..., n = NULL, d = NULL) {
  explanation <- given_r_squared(..., n = n, d = d)
  check_given(list(n = n, d = d), list(c("n", "d")))
  explanation
}

given_vif <- function(..., r2 = NULL, r = NULL, vif = NULL) {
  check_dots(..., .instead = usual_slips[c("r_squared", "r.squared")])
  check_given(list(r2 = r2, r = r, vif = vif), list("r2", "r", "vif"))
  check_figure(r2, 0, 1)
  check_figure(r, -1, 1)
  check_figure(vif, min = 1)
  values <- list(r = r, R2_j = r2 %||% if (is.null(r)) 1 - 1 / vif else r^2)
  values$VIF <- vif %||% (1 / (1 - values$R2_j))
  new_explanation(
    heading(say("The variance inflation factor")),
    sentences(
      say("Regress one predictor on the others, and call the $R2$ of that fit $R2_j$."),
      if (!is.null(r)) say("With two predictors, that is the square of their correlation $r$.")
    ),
    if (!is.null(r)) working("R2_j", "r^2", values, values$R2_j),
    if (is.infinite(values$VIF)) {
      say("This term follows exactly from the others, so its VIF is infinite.")
    } else if (is.null(vif)) {
      blocks(working("VIF", "1 / (1 - R2_j)", values, values$VIF), say_vif_meaning(values$VIF))
    } else {
      blocks(working("R2_j", "1 - 1 / VIF", values, values$R2_j), say_vif_meaning(vif))
    },
    say_vif_band(values$VIF)
  )
}

given_bonferroni <- function(..., m = NULL, k = NULL, p = NULL, level = 0.95) {
  check_dots(..., .instead = c(alpha = "level", n = "m", tests = "m", groups = "k"))
  check_confidence_level(level)
  check_given(list(m = m, k = k, p = p), list("m", "k", "p", c("m", "p"), c("k", "p")))
  check_figure_count(m, 1)
  check_figure_count(k, 2)
  if (!is.null(p) && !(is.numeric(p) && length(p) > 0L && isTRUE(all(p >= 0 & p <= 1)))) {
    stop_user("{.arg p} must be numbers from 0 to 1.")
  }
  m <- m %||% if (is.null(k)) length(p) else k * (k - 1) / 2
  if (length(p) > m) stop_user("There are {length(p)} p-values, but only {m} tests.")
  new_explanation(
    heading(say("The correction for multiple testing")),
    if (is.null(k)) {
      say("The number of tests is $m == count$.", count = m)
    } else {
      blocks(
        say("Each pair of the $k$ groups is tested, which makes $m$ tests."),
        working("m", "k * (k - 1) / 2", list(k = k), m)
      )
    },
    bonferroni_workings(m, 1 - level),
    if (!is.null(p)) adjusted_p_workings(sort(as.vector(p)), m, 1 - level)
  )
}

adjusted_p_workings <- function(p, m, alpha) {
  adjusted <- pmin(1, m * p)
  is_rejected <- is_significant(adjusted, alpha)
  shown <- utils::head(seq_along(p), 30L)
  verdicts <- c(tr("not rejected"), tr("rejected"))[is_rejected + 1L]
  blocks(
    say("That is the same as multiplying each p-value by $m$, up to 1. For the smallest:"),
    working("p_adj", "min(1, m * p)", list(m = m, p = p[[1L]]), adjusted[[1L]]),
    table_block(
      list(say("raw p"), say("adjusted p"), say("Null hypothesis")),
      list(p[shown], adjusted[shown], verdicts[shown])
    ),
    sentences(
      say_shown(30L, length(p)),
      say(
        "At the level {alpha}, rejections: {raw} by raw p-values, {adjusted} by adjusted.",
        alpha = alpha, raw = sum(is_significant(p, alpha)), adjusted = sum(is_rejected)
      )
    )
  )
}
