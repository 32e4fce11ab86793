# How large a difference is, apart from how sure it is. ?`lmkit-effect-sizes` has the formulas.

# For terms with these sums of `squares` and `df`. Omega squared, which can come out below 0,
# estimates a share, and so is then 0.
variance_shares <- function(squares, df, residual, residual_df, total) {
  error <- residual / residual_df
  list(
    eta.squared = squares / total, partial.eta.squared = squares / (squares + residual),
    omega.squared = pmax((squares - df * error) / (total + error), 0)
  )
}

oneway_shares <- function(groups) {
  squares <- oneway_squares(group_moments(groups))
  variance_shares(
    squares$between, squares$df[[1L]], squares$within, squares$df[[2L]],
    squares$between + squares$within
  )[c("eta.squared", "omega.squared")]
}

# The rows of an ANOVA table of any type. An intercept and the residuals get NA.
table_shares <- function(table, fit) {
  last <- nrow(table)
  squares <- table$`Sum Sq`
  squares[c(which(row.names(table) == "(Intercept)"), last)] <- NA
  sums <- state_sums(fit_state(fit))
  variance_shares(squares, table$Df, sums$residual, fit$df.residual, sums$model + sums$residual)
}

cohens_d <- function(parts, mu) (parts$difference - mu) / parts$sd

# The sum of the positive ranks and of the negative ones. Zeros are not ranked.
signed_rank_sums <- function(samples, options) {
  input <- ranked_input(samples, options)
  ranks <- cpp_signed_midranks(input$x, input$y, input$mu)
  ranks <- ranks - sign(ranks) * sum(ranks == 0)
  c(sum(ranks[ranks > 0]), -sum(ranks[ranks < 0]))
}

signed_rank_biserial <- function(samples, options) {
  sums <- signed_rank_sums(samples, options)
  if (sum(sums) == 0) 0 else (sums[[1L]] - sums[[2L]]) / sum(sums)
}

# A rank sum statistic has the mean m n / 2.
rank_sum_biserial <- function(tests) tests$statistic / tests$mean - 1

# A named list, for the state of a single or a pairwise test.
effect_sizes <- function(state) {
  samples <- state$samples
  tests <- state$tests
  options <- state$options
  switch(state$kind,
    t = list(cohens.d = cohens_d(tests, options$mu)),
    oneway = oneway_shares(samples),
    kruskal = list(epsilon.squared = tests$statistic / (sum(lengths(samples)) - 1)),
    friedman = list(kendalls.w = tests$statistic / (sum(lengths(samples)) - length(samples[[1L]]))),
    rank_sum = list(rank.biserial = rank_sum_biserial(tests)),
    signed_rank = list(rank.biserial = signed_rank_biserial(samples, options)),
    pairwise_t = list(cohens.d = cohens_d(pairwise_t_parts(samples, options), options$mu)),
    tukey = list(cohens.d = tests$difference / options$sigma),
    dunn = list(rank.biserial = rank_sum_biserial(cpp_rank_sum_tests(samples, 0, FALSE))),
    pairwise_wilcox = if (options$paired) {
      test_each_pair(samples, function(pair) {
        list(rank.biserial = signed_rank_biserial(complete_pairs(pair), options))
      })
    } else {
      list(rank.biserial = rank_sum_biserial(tests))
    }
  )
}

# For each coefficient, with NA for the intercept and the aliased ones. The triangle's rows below
# the first are those of the centred columns.
coefficient_effects <- function(fit) {
  leaves_to_lm(fit, own = TRUE)
  state <- fit_state(fit)
  solution <- state$solutions[[1L]]
  r <- state$triangle$r
  if (state$intercept) r <- r[-1L, , drop = FALSE]
  norms <- apply(r, 2L, function(x) norm(as.matrix(x), "F"))
  response <- norms[[length(norms)]]
  b <- replace(unname(fit$coefficients), fit$assign == 0L, NA)
  # The root of the sum of squares that the column adds to all the others, with its sign.
  added <- b / padded_errors(fit, unscaled_covariance(state))
  list(
    std.estimate = b * norms[seq_along(b)] / response,
    partial.cor = sign(b) / sqrt(1 + (solution$residual_norm / added)^2),
    part.cor = added / response
  )
}
