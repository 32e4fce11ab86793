# What single rows of a linear fit show: leverage, Cook's distance and the Q-Q plot.

# The position of `row` among the rows of observation_measures(), or that of the highest score.
find_row <- function(fit, rows, row, scores) {
  if (is.null(row)) {
    return(which.max(scores))
  }
  if (!(is.numeric(row) || is.character(row)) || length(row) != 1L || is.na(row)) {
    stop_user("{.arg row} must be the name or the number of one row.")
  }
  names <- rows$names(seq_len(rows$n))
  at <- match(if (is.numeric(row)) sprintf("%.15g", row) else row, names)
  if (is.numeric(row) && !all(grepl("^[0-9]+$", names))) {
    at <- match(row, rows$observed(fit_blueprint(fit)$positions %||% seq_along(fit$residuals)))
  }
  if (is.na(at)) {
    stop_user(c(
      "There is no row {.val {row}} among those that were fitted.",
      i = "The first of them are {.val {utils::head(names, 3L)}}."
    ))
  }
  at
}

top_rows_table <- function(rows, scores, header, columns) {
  top <- utils::head(order(-scores), 5L)
  table_block(
    c(list(say("Row")), lapply(header, math_text)),
    c(list(code_texts(rows$names(top))), lapply(columns, `[`, top))
  )
}

explain_leverage <- function(facts, row) {
  check_has_rows(facts$fit)
  rows <- observation_measures(facts$fit)
  i <- find_row(facts$fit, rows, row, rows$hat)
  position <- rows$used[i] %||% i
  x <- model_matrix_rows(facts, position)
  average <- length(facts$b) / facts$n
  is_high <- rows$hat > 2 * average
  new_explanation(
    heading(say("The leverage of row {row}", row = rows$names(i))),
    sentences(
      say("The leverage $h_i$ is the weight that a row's own response has in its fitted value."),
      say("It depends on the predictors alone, and grows with their distance from the centre."),
      say("The vector $x_i$ is the row of the model matrix $X$."), say_weights(facts)
    ),
    if (length(x) <= 8L) equation("t(x_i)", x),
    equation(
      "h_i", linear_formula(facts, "w_i * (t(x_i) %*% (t(X) %*% W %*% X)^-1 %*% x_i)"),
      rows$hat[[i]]
    ),
    if (facts$d == 1L && facts$intercept && !facts$weighted) {
      simple_leverage_workings(facts, x[[2L]], rows$hat[[i]])
    },
    say("The leverages lie between 0 and 1, and add up to the number of coefficients."),
    working("h_bar", sized_formula("p / n", facts$intercept), facts[c("n", "d")], average),
    sentences(
      say("This row has {ratio} times the mean.", ratio = rows$hat[[i]] / average),
      say("Rows with over twice the mean, the usual limit: {count}.", count = sum(is_high)),
      say("These have the most:")
    ),
    top_rows_table(rows, rows$hat, "h_i", list(rows$hat)),
    caveat(say("A row with high leverage can pull the fit. Cook's distance tells whether it does."))
  )
}

simple_leverage_workings <- function(facts, x, hat) {
  values <- list(
    n = facts$n, x = x, x_bar = column_means_of(facts)[[2L]], S_xx = sum(facts$centred[, 2L]^2)
  )
  blocks(
    say("With one predictor $x$, and $S_xx == sum((x - x_bar)^2)$ over the rows, that is:"),
    working("h_i", "1 / n + (x - x_bar)^2 / S_xx", values, hat)
  )
}

explain_cook <- function(facts, row) {
  check_has_rows(facts$fit)
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(heading(say("Cook's distance")), say_untestable(facts)))
  }
  rows <- observation_measures(facts$fit)
  scores <- replace(rows$cook, rows$hat == 1, Inf)
  i <- find_row(facts$fit, rows, row, scores)
  new_explanation(
    heading(say("Cook's distance of row {row}", row = rows$names(i))),
    say("Cook's distance $D_i$ measures how far all the fitted values move without one row."),
    if (rows$hat[[i]] == 1) {
      sentences(
        say("This row has leverage 1: the fit passes through it, whatever its response is."),
        say("Without it a coefficient cannot be estimated, so the distance is undefined.")
      )
    } else {
      blocks(cook_workings(facts, rows, i), deleted_table(facts, rows, i))
    },
    say("These rows have the largest distances:"),
    top_rows_table(
      rows, replace(scores, rows$hat == 1, NA), c("r_i", "h_i", "D_i"),
      rows[c("standard", "hat", "cook")]
    ),
    caveat(say("Influence is a reason to check a row, and not by itself a reason to drop it."))
  )
}

# The standardised residual of the ith of the `rows`.
standard_working <- function(facts, rows, i) {
  position <- rows$used[i] %||% i
  values <- list(
    e_i = facts$fit$residuals[[position]], w_i = facts$fit$weights[position], s = facts$s,
    h_i = rows$hat[[i]]
  )
  formula <- paste(if (facts$weighted) "sqrt(w_i) *", "e_i / (s * sqrt(1 - h_i))")
  working("r_i", formula, values, rows$standard[[i]])
}

cook_workings <- function(facts, rows, i) {
  distance <- rows$cook[[i]]
  values <- list(r_i = rows$standard[[i]], h_i = rows$hat[[i]], d = facts$d)
  blocks(
    say("It takes both a large standardised residual $r_i$ and a high leverage $h_i$:"),
    standard_working(facts, rows, i),
    working(
      "D_i", sized_formula("r_i^2 / p * (h_i / (1 - h_i))", facts$intercept), values, distance
    ),
    sentences(
      say(if (distance > 1) {
        "That is above 1: by the usual rule of thumb, the row has much influence."
      } else if (distance > 0.5) {
        "That is between 0.5 and 1: by the usual rule of thumb, the row deserves a look."
      } else {
        "That is at most 0.5: by the usual rule of thumb, the row has little influence."
      }),
      say("The coefficients would change as follows.")
    )
  )
}

deleted_table <- function(facts, rows, i) {
  fit <- facts$fit
  position <- rows$used[i] %||% i
  deleted <- fit$residuals[[position]] * (fit$weights[position] %||% 1) / (1 - rows$hat[[i]])
  design <- matrix_design(model_matrix_rows(facts, position))
  change <- drop(cpp_row_coefficients(design, fit_state(fit)$basis, deleted))
  shown <- largest_positions(change / sqrt(diag(facts$summary$cov.unscaled)))
  blocks(
    table_block(
      list(say("Coefficient"), say("All rows"), say("Without this row")),
      list(code_texts(facts$labels[shown]), facts$b[shown], (facts$b - change)[shown])
    ),
    if (length(shown) < length(change)) {
      say("Of the {count} coefficients, those that change most are shown.", count = length(change))
    }
  )
}

explain_qq <- function(facts) {
  check_has_rows(facts$fit)
  title <- heading(say("How the Q-Q plot is built"))
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(title, say_untestable(facts)))
  }
  rows <- observation_measures(facts$fit)
  sorted <- order(rows$standard, na.last = NA)
  n <- length(sorted)
  ranks <- if (n <= 12L) seq_len(n) else c(1:3, round(n * 1:3 / 4), n - 2:0)
  shares <- ppoints(n)[ranks]
  new_explanation(
    title,
    sentences(
      say("The plot sets the residuals against what a sample from a normal distribution would be."),
      say("First each is standardised. For the smallest, that of row {row}:",
        row = rows$names(sorted[[1L]])
      )
    ),
    standard_working(facts, rows, sorted[[1L]]),
    sentences(
      say("Then the $n$ values are sorted, and that with the rank $k$ gets a share $p_k$."),
      say("The standard normal distribution has that share below its quantile $q_k$.")
    ),
    working("p_k", if (n <= 10L) "(k - 0.375) / (n + 0.25)" else "(k - 0.5) / n",
      list(k = 1, n = n), shares[[1L]]
    ),
    working("q_k", "qnorm(p_k)", list(p_k = shares[[1L]]), qnorm(shares[[1L]])),
    say("Each row is one point, with $q_k$ across and $r_i$ up:"),
    table_block(
      c(list(say("Row")), lapply(c("k", "p_k", "q_k", "r_i"), math_text)),
      list(
        code_texts(rows$names(sorted[ranks])), ranks, shares, qnorm(shares),
        rows$standard[sorted[ranks]]
      )
    ),
    qq_line_workings(rows$standard[sorted]),
    sentences(
      say("Normal errors give points near the line."),
      say("Heavy tails put the left end below it and the right above; short tails the reverse."),
      say("Skewness bends both ends the same way."),
      hint(say("{call} draws the plot.", call = "lk_plot(fit, \"qq\")"))
    )
  )
}

qq_line_workings <- function(values) {
  line <- quartile_line(values)
  known <- list(Q_1 = line$quartiles[[1L]], Q_3 = line$quartiles[[2L]], q = qnorm(0.75))
  blocks(
    say("The line joins the quartiles $Q_1$ and $Q_3$, at the normal quartiles $-q$ and $q$:"),
    working(call("(", tr("slope")), "(Q_3 - Q_1) / (2 * q)", known, line$slope)
  )
}
