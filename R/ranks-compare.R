#' @export
lk_compare.lk_htest <- function(x, ...) {
  check_dots(...)
  state <- test_state(x)
  if (state$kind == "kruskal") {
    reference <- kruskal.test(state$samples)
    return(new_comparison(
      htest_quantities(x), htest_quantities(reference), "kruskal.test()", kruskal_reasons(state),
      zero = c(1e-10, 0, 0)
    ))
  }
  options <- reference_options(state)
  samples <- state$samples
  reference <- reference_or_nothing(
    do.call(function(...) wilcox.test(samples$x, samples$y, ...), options)
  )
  new_comparison(
    htest_quantities(x), htest_quantities(reference), "wilcox.test()",
    wilcox_reasons(state)
  )
}

#' @export
lk_compare.lk_friedman_test <- function(x, ...) {
  check_dots(...)
  state <- test_state(x)
  reference <- reference_or_nothing(friedman.test(do.call(cbind, unname(state$samples))))
  reason <- if (state$tests$rank_squares == 0) "all_tied" else "rounding"
  new_comparison(
    htest_quantities(x), htest_quantities(reference), "friedman.test()",
    ranks_differences()[reason]
  )
}

# The values `y`, and their groups `g` by number.
stacked_samples <- function(samples) {
  g <- factor(rep.int(seq_along(samples), lengths(samples)))
  data.frame(y = unlist(samples, use.names = FALSE), g = g)
}

reference_options <- function(state) {
  options <- state$options
  if (is_beyond_reference(state)) options$exact <- FALSE
  options
}

# Base R's exact rank sum test takes minutes and gigabytes past this size.
is_beyond_reference <- function(state) {
  sizes <- sort(lengths(state$samples), decreasing = TRUE)
  is_rank_sum <- !is_signed_rank(state$samples, state$options)
  isTRUE(state$options$exact) && is_rank_sum && prod(sizes[1:2]) > 200^2
}

htest_quantities <- function(test) {
  c(
    numeric(), test$statistic, test$parameter,
    `p-value` = test$p.value, estimate = unname(test$estimate),
    `lower limit` = test$conf.int[1L], `upper limit` = test$conf.int[2L],
    `confidence level` = attr(test$conf.int, "conf.level")
  )
}

kruskal_reasons <- function(state) {
  values <- unlist(state$samples, use.names = FALSE)
  distinct <- state$tests$distinct
  applies <- c(
    rounding = distinct < length(unique(values)),
    tie_correction = length(unique(signif(values, 15))) < distinct,
    all_tied = distinct == 1
  )
  ranks_differences()[names(which(applies))]
}

wilcox_reasons <- function(state) {
  tests <- state$tests
  options <- state$options
  is_signed <- is_signed_rank(state$samples, options)
  is_old <- getRversion() < "4.6"
  is_tied_exact <- any(tests$exact & tests$ties)
  sizes <- lengths(state$samples)
  applies <- c(
    rounding = has_rounded_ties(state),
    all_tied = any(tests$variance == 0),
    exact_ties = is_old & is_tied_exact,
    tiny_sample = !is_signed & is.null(options$exact) & min(sizes) < 10 & max(sizes) >= 50,
    large_exact = is_beyond_reference(state) | (is_signed & any(tests$exact) & max(sizes) > 1000),
    small_p = !is_old & any(tests$p < 1e-8),
    edgeworth = is_old & is.numeric(options$correct) & !all(tests$exact)
  )
  if (isTRUE(options$conf.int)) {
    applies <- c(
      applies,
      root = !tests$exact | (is_old & tests$ties), level = is_old | !tests$exact,
      tied_interval = !is_old & is_tied_exact
    )
  }
  ranks_differences()[names(which(applies))]
}

# Whether any test has ties, or zeros, that a comparison of the doubles does not see.
has_rounded_ties <- function(state) {
  differs <- function(samples) {
    if (state$options$paired) samples <- complete_pairs(samples)
    input <- ranked_input(samples, state$options)
    if (is_signed_rank(samples, state$options)) {
      differences <- input$x - (input$y %||% 0) - input$mu
      plain <- sign(differences) * rank(abs(differences))
      return(list(differs = any(plain != cpp_signed_midranks(input$x, input$y, input$mu))))
    }
    plain <- rank(c(input$x - input$mu, input$y))
    list(differs = any(plain != cpp_midranks(list(input$x, input$y), input$mu)))
  }
  is_pairwise <- state$kind == "pairwise_wilcox"
  any((if (is_pairwise) test_each_pair(state$samples, differs) else differs(state$samples))$differs)
}

pairwise_t_reasons <- function(state) {
  applies <- c(
    pooled_shift = state$options$pool.sd && state$options$mu != 0,
    single_value = state$options$pool.sd && min(lengths(state$samples)) == 1L &&
      getRversion() < "4.6"
  )
  ranks_differences()[if (any(applies)) names(which(applies)) else "t_accuracy"]
}
