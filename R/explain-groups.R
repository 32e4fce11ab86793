# What the explanations of means share.

most_groups_shown <- 30L

# The textbook's formulas need the squares themselves, and so ordinary units.
group_summaries <- function(groups) {
  moments <- group_moments(groups)
  sd <- group_sds(moments)
  check_squares_in_range(cbind(c(group_means(moments), sd[!is.na(sd)])), 0)
  moments[c("first", "offset")] <- lapply(moments[c("first", "offset")], `*`, moments$unit)
  moments$squares <- moments$squares * moments$unit^2
  list(
    labels = names(groups), n = moments$n, mean = moments$first + moments$offset, sd = sd,
    moments = moments
  )
}

# A missing number is an empty cell.
number_cells <- function(x) lapply(unname(x), function(x) if (is.na(x)) "" else number_text(x))

# `extra` are further columns, named by their formulas.
group_table <- function(summaries, extra = list()) {
  shown <- utils::head(seq_along(summaries$n), most_groups_shown)
  columns <- lapply(c(summaries[c("n", "mean", "sd")], extra), function(x) number_cells(x[shown]))
  blocks(
    table_block(
      c(
        list(say("Group"), say("Size"), say("Mean"), say("Standard deviation")),
        lapply(names(extra), math_text)
      ),
      c(list(code_texts(summaries$labels[shown])), columns),
      right = c(FALSE, rep(TRUE, length(columns)))
    ),
    say_shown(most_groups_shown, length(summaries$n))
  )
}

say_part_shown <- function(size, shown) {
  if (any(shown < size)) {
    say("It shows {rows} of the {all_rows} rows, and {columns} of the {all_columns} columns.",
      rows = shown[[1L]], all_rows = size[[1L]], columns = shown[[2L]], all_columns = size[[2L]]
    )
  }
}

say_group_assumptions <- function(is_pooled) {
  caveat(if (is_pooled) {
    say("This assumes independent values that are about normal, with one variance in all groups.")
  } else {
    say("This assumes independent values that are about normal.")
  })
}

one_way_sums <- function(summaries) {
  squares <- oneway_squares(summaries$moments)
  means <- c(squares$between, squares$within) / squares$df
  list(
    k = length(summaries$n), N = sum(summaries$n),
    y_bar = sum(summaries$n * summaries$mean) / sum(summaries$n), SSB = squares$between,
    SSW = squares$within, SST = squares$between + squares$within, MSB = means[[1L]],
    MSW = means[[2L]], F = means[[1L]] / means[[2L]]
  )
}

most_terms_summed <- 8L

between_terms <- function(n, means, centre) {
  abridged_sum(length(means), most = most_terms_summed, function(g) {
    formula_of("n * (a - b)^2", n = n[[g]], a = means[[g]], b = centre)
  })
}

within_terms <- function(summaries) {
  varying <- which(summaries$n > 1)
  abridged_sum(length(varying), most = most_terms_summed, function(g) {
    formula_of("df * s^2", df = summaries$n[[varying[[g]]]] - 1, s = summaries$sd[[varying[[g]]]])
  })
}

# The last of the `sources` is the error. They add up to the `total`, if that is given.
anova_block <- function(sources, df, squares, total = NULL) {
  last <- length(df)
  means <- squares / df
  f <- c(means[-last] / means[[last]], NA)
  shown <- c(utils::head(seq_len(last - 1L), most_groups_shown), last)
  column <- function(x, end = NA) number_cells(c(x[shown], if (!is.null(total)) end))
  blocks(
    table_block(
      c(list(say("Source")), lapply(c("df", "SS", "MS", "F"), math_text), list(say("p-value"))),
      list(
        c(sources[shown], if (!is.null(total)) list(say("Total"))), column(df, sum(df)),
        column(squares, total), column(means), column(f),
        column(pf(f, df, df[[last]], lower.tail = FALSE))
      ),
      right = c(FALSE, rep(TRUE, 5L))
    ),
    say_shown(most_groups_shown, last - 1L)
  )
}

say_f_tail <- function() {
  say("The p-value is the chance of an $F$ at least this large under the null hypothesis.")
}

say_which_differ <- function(groups) {
  if (groups > 2L) {
    say("The test does not say which groups differ. Pairwise tests with a correction do.")
  } else {
    say("With two groups this is their t test over again: $F == t^2$.")
  }
}

term_labels <- function(table) bare_names(row.names(table)[-nrow(table)])
