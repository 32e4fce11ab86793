#' Simulate the family-wise error rate
#'
#' Draws `k` groups from one normal distribution and tests all pairs, many times over. No group
#' truly differs, so every rejection is an error. The family-wise error rate is the share of the
#' experiments with at least one. It is given for the first 2, 3, ..., `k` groups, with and without
#' a correction, and `plot()` draws it against the number of tests.
#'
#' The data come from [rnorm()], so [set.seed()] makes a result repeatable. Tests that share a
#' group are not independent, which keeps the rate below `1 - (1 - alpha)^tests`.
#'
#' Tukey's rate is `alpha` exactly, and Bonferroni's is below it. Holm's equals Bonferroni's, since
#' the two make their first rejection alike: Holm's method gains only once some groups differ.
#'
#' @param k A whole number from 2 to 100: the number of groups.
#' @param n A whole number from 2 to 100,000: the size of each group.
#' @param experiments A whole number: how many times the data are drawn.
#' @param alpha A number between 0 and 1: the significance level.
#' @param p.adjust.method A character vector: one or more corrections, from [p.adjust.methods] and
#'   `"tukey"`. They are tried on the same data.
#' @param test A string: `"wilcox"` for the tests of [lk_pairwise_wilcox_test()], or `"t"` for
#'   Student's t test of each pair. `"tukey"` needs `"t"`, which is then the default.
#' @param x A result of `lk_fwer()`.
#' @param digits A whole number: the decimals to print.
#' @param xlab,ylab Strings: the labels of the axes.
#' @param ylim Two numbers: the range of the vertical axis.
#' @param ... For `plot()`, graphical parameters. Otherwise it must be empty.
#' @inheritParams lk_explain
#' @return A data frame of class `lk_fwer`, with a row for each number of groups and the numeric
#'   columns `groups`, `tests`, `uncorrected` and `corrected` (the simulated rates), and
#'   `independent` (the rate of that many independent tests, without a correction). Several
#'   corrections have a column each, by their names, in place of `corrected`. The methods return
#'   `x`, invisibly.
#' @examples
#' set.seed(1)
#' rates <- lk_fwer(k = 8, n = 20, experiments = 500)
#' rates
#' plot(rates)
#' lk_fwer(k = 6, experiments = 500, p.adjust.method = c("bonferroni", "holm", "tukey"))
#' @export
lk_fwer <- function(k = 8, n = 20, experiments = 2000, alpha = 0.05,
                    p.adjust.method = "bonferroni", test = c("wilcox", "t"), ...) {
  check_dots(...)
  check_whole_between(k, 2L, 100L)
  check_whole_between(n, 2L, 100000L)
  check_whole_between(experiments, 1L, .Machine$integer.max)
  check_alpha(alpha)
  methods <- match_corrections(p.adjust.method)
  if (missing(test) && "tukey" %in% methods) test <- "t"
  settings <- list(
    version = format_version, n = n, experiments = experiments, alpha = alpha,
    p.adjust.method = methods, test = match_choice(test, c("wilcox", "t"))
  )
  if ("tukey" %in% methods && settings$test != "t") {
    stop_user("Tukey's method compares means, so it needs {.code test = \"t\"}.")
  }
  rates <- count_false_findings(k, settings) / experiments
  colnames(rates) <- c("uncorrected", correction_columns(methods))
  tests <- choose(2:k, 2)
  table <- data.frame(groups = 2:k, tests, rates, independent = -expm1(tests * log1p(-alpha)))
  structure(table, lmkit = settings, class = c("lk_fwer", "data.frame"))
}

match_corrections <- function(methods) {
  if (!is.character(methods) || length(methods) == 0L) methods <- list(methods)
  unique(vapply(methods, match_adjustment, "", "tukey", USE.NAMES = FALSE))
}

correction_columns <- function(methods) if (length(methods) == 1L) "corrected" else methods

check_whole_between <- function(x, min, max, name = deparse(substitute(x))) {
  check_number(x, min, max, name)
  if (x != round(x)) stop_user("{.arg {name}} must be a whole number, not {x}.")
}

# For the first 2, ..., k groups, the experiments with a rejection: before and after corrections.
count_false_findings <- function(k, settings) {
  run_tests <- if (settings$test == "t") pairwise_t_tests else pairwise_wilcox_tests
  options <- c(wilcox_options(), pool.sd = FALSE, var.equal = TRUE)
  methods <- c("none", settings$p.adjust.method)
  g <- gl(k, settings$n)
  later <- group_pairs(k)$later
  critical <- if ("tukey" %in% methods) {
    vapply(2:k, function(j) tukey_critical_value(settings$alpha, j * (settings$n - 1), j), 0)
  }
  counts <- 0
  bar <- NULL
  on.exit(close_progress(bar))
  for (experiment in seq_len(settings$experiments)) {
    groups <- split.default(rnorm(length(g)), g)
    p <- run_tests(groups, options)$p
    counts <- counts + vapply(methods, function(method) {
      if (method == "tukey") largest_t(groups) >= critical else rejects(p, later, method, settings)
    }, logical(k - 1L))
    if (experiment %% 20L == 1L) bar <- show_progress(bar, experiment / settings$experiments)
  }
  matrix(counts, k - 1L)
}

# Whether the first 2, ..., k groups have a rejection. `later` is the later group of each p-value.
rejects <- function(p, later, method, settings) {
  groups <- 2:max(later)
  found <- groups >= min(later[is_significant(p, settings$alpha)], Inf)
  if (method == "none") {
    return(found)
  }
  # No correction lowers a p-value, so only these families can have a rejection.
  replace(found, found, vapply(groups[found], function(last) {
    is_significant(min(p.adjust(p[later <= last], method)), settings$alpha)
  }, NA))
}

# Among the first 2, ..., k of equally large groups, with the variance pooled from those.
largest_t <- function(groups) {
  moments <- cpp_sample_moments(groups)
  n <- length(groups[[1L]])
  means <- moments$first + moments$offset
  variance <- cumsum(moments$squares) / (seq_along(groups) * (n - 1))
  ((cummax(means) - cummin(means)) / sqrt(2 * variance / n))[-1L]
}

#' @export
`[.lk_fwer` <- function(x, ...) {
  # A part of the table may lack the columns that the methods need.
  data.frame(unclass(x))[...]
}

#' @rdname lk_fwer
#' @export
print.lk_fwer <- function(x, digits = 3, ...) {
  check_number(digits, 0, 15)
  settings <- test_state(x)
  template <- if (settings$test == "t") {
    tr("Family-wise error rate of t tests at level %s, for equal groups of %d values")
  } else {
    tr("Family-wise error rate of rank sum tests at level %s, for equal groups of %d values")
  }
  writeLines(c(strwrap(sprintf(template, format(settings$alpha), settings$n)), ""))
  print(round(x[], digits), row.names = FALSE)
  writeLines(c("", sprintf(
    tr("Correction: %s. Experiments: %d. Standard error of a rate: at most %s."),
    toString(settings$p.adjust.method), settings$experiments,
    format(0.5 / sqrt(settings$experiments), digits = 2)
  )))
  invisible(x)
}

#' @rdname lk_fwer
#' @export
plot.lk_fwer <- function(x, xlab = NULL, ylab = NULL, ylim = NULL, ..., language = NULL) {
  local_language(language)
  settings <- test_state(x)
  # The room above the curves is for the legend.
  graphics::plot(
    x$tests, x$uncorrected,
    type = "n", xlab = xlab %||% tr("Number of tests"),
    ylab = ylab %||% tr("Chance of at least one false finding"),
    ylim = ylim %||% c(0, 1.3 * max(x$independent, x$uncorrected)), ...
  )
  count <- length(settings$p.adjust.method)
  others <- rep_len(c("#009E73", "#CC79A7", "#000000"), count - 1L)
  colours <- c(plot_colours[c("guide", "fit", "data")], others, plot_colours[["guide"]])
  types <- c(2, 1, rep_len(c(1, 5, 4), count), 3)
  symbols <- c(NA, 16, rep_len(c(17, 0, 4, 5), count), NA)
  graphics::abline(h = settings$alpha, lty = 3, col = plot_colours[["guide"]])
  graphics::matlines(
    x$tests, x[c("independent", "uncorrected", correction_columns(settings$p.adjust.method))],
    type = "o", lty = types, pch = symbols, col = colours
  )
  graphics::legend("topleft", lty = types, pch = symbols, col = colours, bty = "n", legend = c(
    tr("Independent tests, no correction"), tr("No correction"),
    sprintf(tr("Correction: %s"), settings$p.adjust.method),
    sprintf(tr("Level %s"), format(settings$alpha))
  ))
  invisible(x)
}
