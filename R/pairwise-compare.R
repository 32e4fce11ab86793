#' @export
lk_compare.lk_pairwise <- function(x, ...) {
  check_dots(...)
  state <- test_state(x)
  adjustment <- x$p.adjust.method
  is_special <- state$kind == "dunn" || adjustment %in% largest_t_methods
  source <- pairwise_references[[
    if (state$kind == "dunn") "dunn" else if (is_special) adjustment else state$kind
  ]]
  check_installed(source$package)
  theirs <- quietly(source$run(stacked_samples(state$samples), state, adjustment))
  pairs <- pair_table(x, 0.05)
  labels <- pair_labels(pairs)
  quantities <- function(p, statistic) {
    c(
      setNames(rep_len(p %||% NA_real_, length(labels)), paste("p-value", labels)),
      if (!is.null(theirs$statistic)) setNames(statistic, paste("statistic", labels))
    )
  }
  new_comparison(
    quantities(pairs$p.adjusted, pairs$statistic), quantities(theirs$p, theirs$statistic),
    source$name, source$reasons(state),
    zero = rep(c(0, 1e-10), each = length(labels))[seq_along(quantities(0, pairs$statistic))]
  )
}

# Each run_*() gives the reference's adjusted `p` for each of the state's pairs, and perhaps its
# `statistic`. `data` is from stacked_samples().

run_pairwise_test <- function(data, state, adjustment) {
  test <- if (state$kind == "pairwise_t") pairwise.t.test else pairwise.wilcox.test
  options <- reference_options(state)
  control <- options$control
  options$control <- NULL
  run <- function(g, adjustment) {
    do.call(function(...) test(data$y, g, p.adjust.method = adjustment, ...), options)
  }
  if (is.null(control)) {
    return(list(p = table_p_values(run(data$g, adjustment))))
  }
  list(p = p.adjust(run(relevel(data$g, control), "none")$p.value[, 1L], adjustment))
}

# The null value is taken from the later group of each pair.
run_tukey <- function(data, state, adjustment) {
  table <- TukeyHSD(aov(y ~ g, data))$g
  if (state$options$mu == 0) {
    return(list(p = table[, "p adj"]))
  }
  df <- state$tests$df[[1L]]
  error <- (table[, "upr"] - table[, "diff"]) / qtukey(0.95, nlevels(data$g), df)
  range <- abs(table[, "diff"] - state$options$mu) / error
  list(p = ptukey(range, nlevels(data$g), df, lower.tail = FALSE))
}

# rstatix rounds its p-values, so they are taken again from its statistics.
run_games_howell <- function(data, state, adjustment) {
  table <- rstatix::games_howell_test(data, y ~ g, detailed = TRUE)
  t <- (table$estimate - state$options$mu) / (sqrt(2) * table$se)
  list(p = ptukey(sqrt(2) * abs(t), nlevels(data$g), table$df, lower.tail = FALSE), statistic = t)
}

run_dunnett <- function(data, state, adjustment) {
  data$g <- relevel(data$g, state$options$control)
  test <- summary(multcomp::glht(
    lm(y ~ g, data), multcomp::mcp(g = "Dunnett"),
    alternative = state$options$alternative, rhs = state$options$mu
  ))$test
  list(p = c(test$pvalues), statistic = test$tstat)
}

run_dunn <- function(data, state, adjustment) {
  table <- rstatix::dunn_test(data, y ~ g, adjustment)
  list(p = table$p.adj, statistic = table$statistic)
}

pairwise_reference <- function(name, run, reasons, package = "stats") {
  list(name = name, run = run, reasons = reasons, package = package)
}

range_reasons <- function(state) {
  means_differences()[c("range_law", if (has_huge_offset(state$samples)) "accuracy")]
}

pairwise_references <- list(
  pairwise_wilcox = pairwise_reference(
    "pairwise.wilcox.test()", run_pairwise_test, function(state) wilcox_reasons(state)
  ),
  pairwise_t = pairwise_reference(
    "pairwise.t.test()", run_pairwise_test, function(state) pairwise_t_reasons(state)
  ),
  tukey = pairwise_reference("TukeyHSD()", run_tukey, range_reasons),
  `games-howell` = pairwise_reference(
    "rstatix::games_howell_test()", run_games_howell, range_reasons, "rstatix"
  ),
  dunnett = pairwise_reference(
    "multcomp::glht()", run_dunnett, function(state) means_differences()["dunnett"], "multcomp"
  ),
  dunn = pairwise_reference(
    "rstatix::dunn_test()", run_dunn, function(state) dunn_reasons(state), "rstatix"
  )
)

dunn_reasons <- function(state) {
  kruskal_reasons(list(samples = state$samples, tests = cpp_kruskal_wallis(state$samples)))
}
