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
#' @param k A whole number from 2 to 100: the number of groups.
#' @param n A whole number from 2 to 100,000: the size of each group.
#' @param experiments A whole number: how many times the data are drawn.
#' @param alpha A number between 0 and 1: the significance level.
#' @param p.adjust.method A string: the correction, one of [p.adjust.methods].
#' @param test A string: `"wilcox"` for the tests of [lk_pairwise_wilcox_test()], or `"t"` for
#'   Student's t test of each pair.
#' @param x A result of `lk_fwer()`.
#' @param digits A whole number: the decimals to print.
#' @param xlab,ylab Strings: the labels of the axes.
#' @param ylim Two numbers: the range of the vertical axis.
#' @param ... For `plot()`, graphical parameters. Otherwise it must be empty.
#' @inheritParams lk_explain
#' @return A data frame of class `lk_fwer`, with a row for each number of groups and the numeric
#'   columns `groups`, `tests`, `uncorrected` and `corrected` (the simulated rates), and
#'   `independent` (the rate of that many independent tests, without a correction). The methods
#'   return `x`, invisibly.
#' @examples
#' set.seed(1)
#' rates <- lk_fwer(k = 8, n = 20, experiments = 500)
#' rates
#' plot(rates)
#' @export
lk_fwer <- function(k = 8, n = 20, experiments = 2000, alpha = 0.05,
                    p.adjust.method = "bonferroni", test = c("wilcox", "t"), ...) {
  check_dots(...)
  check_whole_between(k, 2L, 100L)
  check_whole_between(n, 2L, 100000L)
  check_whole_between(experiments, 1L, .Machine$integer.max)
  check_alpha(alpha)
  settings <- list(
    version = format_version, n = n, experiments = experiments, alpha = alpha,
    p.adjust.method = match_choice(p.adjust.method, p.adjust.methods),
    test = match_choice(test, c("wilcox", "t"))
  )
  rates <- count_false_findings(k, settings) / experiments
  tests <- choose(2:k, 2)
  table <- data.frame(
    groups = 2:k, tests = tests, uncorrected = rates[, 1L], corrected = rates[, 2L],
    independent = -expm1(tests * log1p(-alpha))
  )
  structure(table, lmkit = settings, class = c("lk_fwer", "data.frame"))
}

check_whole_between <- function(x, min, max, name = deparse(substitute(x))) {
  check_number(x, min, max, name)
  if (x != round(x)) stop_user("{.arg {name}} must be a whole number, not {x}.")
}

# For the first 2, ..., k groups, the experiments with a rejection: without and with the correction.
count_false_findings <- function(k, settings) {
  run_tests <- if (settings$test == "t") pairwise_t_tests else pairwise_wilcox_tests
  options <- c(wilcox_options(), pool.sd = FALSE, var.equal = TRUE)
  g <- gl(k, settings$n)
  later <- group_pairs(k)$later
  counts <- matrix(0, k - 1L, 2L)
  bar <- NULL
  on.exit(close_progress(bar))
  for (experiment in seq_len(settings$experiments)) {
    p <- run_tests(split.default(rnorm(length(g)), g), options)$p
    counts <- counts + false_findings(p, later, settings)
    if (experiment %% 20L == 1L) bar <- show_progress(bar, experiment / settings$experiments)
  }
  counts
}

# `later` is the later group of each p-value's pair.
false_findings <- function(p, later, settings) {
  groups <- 2:max(later)
  uncorrected <- groups >= min(later[is_significant(p, settings$alpha)], Inf)
  # No correction lowers a p-value, so only these families can have a rejection.
  corrected <- uncorrected
  corrected[uncorrected] <- vapply(groups[uncorrected], function(last) {
    is_significant(min(p.adjust(p[later <= last], settings$p.adjust.method)), settings$alpha)
  }, NA)
  c(uncorrected, corrected)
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
    settings$p.adjust.method, settings$experiments,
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
  colours <- plot_colours[c("guide", "fit", "data", "guide")]
  types <- c(2, 1, 1, 3)
  symbols <- c(NA, 16, 17, NA)
  graphics::abline(h = settings$alpha, lty = types[[4L]], col = colours[[4L]])
  graphics::matlines(
    x$tests, cbind(x$independent, x$uncorrected, x$corrected),
    type = "o", lty = types, pch = symbols, col = colours
  )
  graphics::legend("topleft", lty = types, pch = symbols, col = colours, bty = "n", legend = c(
    tr("Independent tests, no correction"), tr("No correction"),
    sprintf(tr("Correction: %s"), settings$p.adjust.method),
    sprintf(tr("Level %s"), format(settings$alpha))
  ))
  invisible(x)
}
