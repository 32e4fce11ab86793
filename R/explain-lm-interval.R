# The confidence and prediction intervals at a new point.

explain_interval <- function(facts, newdata, level) {
  if (is.null(newdata)) {
    stop_user(c(
      "An interval needs the point at which to predict.",
      i = "Give it as {.arg newdata}: a data frame with a column for each predictor."
    ))
  }
  rows <- newdata_rows(facts$fit, newdata)
  if (!length(rows$names) %in% 1:10) {
    stop_user(c(
      "{.arg newdata} must have 1 to 10 rows, not {length(rows$names)}.",
      i = "For the intervals of many rows, use {.fn predict}."
    ))
  }
  unit <- predict(facts$fit, newdata, se.fit = TRUE, scale = 1, rankdeficient = "NA")
  unknown <- rows$names[!is.finite(unit$fit)]
  if (length(unknown) > 0L) {
    stop_user(c(
      "These rows of {.arg newdata} cannot be estimated: {unknown}.",
      i = "A value is missing, or the row breaks a dependence between the columns of the data."
    ))
  }
  x <- unname(design_matrix(select_columns(rows$design, facts$kept)))
  reach <- if (facts$has_rows) highest_leverage(facts$fit)
  points <- lapply(seq_along(rows$names), function(i) {
    point <- list(
      x = x[i, ], offset = rows$offset[i], y_hat = unit$fit[[i]], h = unit$se.fit[[i]]^2
    )
    title <- say(
      "The intervals at row {row} of {newdata}", row = rows$names[[i]], newdata = "newdata"
    )
    blocks(heading(title), point_workings(facts, point, level), say_reach(point$h, reach))
  })
  new_explanation(points, if (is.null(say_untestable(facts))) say_assumptions(facts))
}

point_workings <- function(facts, point, level) {
  untestable <- say_untestable(facts)
  values <- c(point, s = facts$s, t_crit = if (is.null(untestable)) t_quantile(facts, level))
  digits <- interval_digits(point$y_hat, facts$s * sqrt(point$h))
  blocks(
    sentences(
      say("The vector $x_tilde$ holds the point's value for each column of the model."),
      if (facts$intercept) say("It starts with 1, for the intercept.")
    ),
    if (length(point$x) <= 8L) equation("t(x_tilde)", t(point$x)),
    fitted_working(facts, point$x, point$offset, point$y_hat, digits),
    untestable %||% blocks(
      say("The leverage $h$ grows with the point's distance from the centre of the data."),
      equation(
        "h", linear_formula(facts, "t(x_tilde) %*% (t(X) %*% W %*% X)^-1 %*% x_tilde"), point$h
      ),
      sentences(say_t_quantile(facts, level), say("It is for the mean response at this point.")),
      bounds_workings("y_hat", "t_crit * s * sqrt(h)", values),
      sentences(
        say("The prediction interval is for one new observation, whose own error makes it wider."),
        if (facts$weighted) say("The new observation is taken to have weight 1.")
      ),
      bounds_workings("y_hat", "t_crit * s * sqrt(1 + h)", values),
      back_transformed_workings(facts, values)
    )
  )
}

say_reach <- function(leverage, highest) {
  if (is.null(highest)) {
    say("The fit does not keep its rows, so it cannot tell whether this is extrapolation.")
  } else if (leverage > highest * (1 + 1e-8)) {
    sentences(
      say(
        "This is extrapolation: no observation has a leverage above {highest}.", highest = highest
      ),
      caveat(say("That can happen even when each predictor by itself is within its range."))
    )
  } else {
    sentences(
      say(
        "The leverage is within that of the data, whose highest is {highest}.", highest = highest
      ),
      caveat(say("For interpolation, each predictor must also be within its own range."))
    )
  }
}

back_transformed_workings <- function(facts, values) {
  logged <- logarithm_of(facts$fit$terms[[2L]])
  if (is.null(logged)) {
    return(NULL)
  }
  values$s2 <- facts$s^2
  values$k <- log(logged$base)
  natural <- logged$base == exp(1)
  median <- if (natural) "exp(y_hat)" else formula_of("base^y_hat", base = logged$base)
  mean <- if (natural) {
    "exp(y_hat + s2 / 2)"
  } else {
    formula_of("base^(y_hat + log(base) * s2 / 2)", base = logged$base)
  }
  blocks(
    say_log_median(facts),
    working(call("(", tr("median")), median, values, exp(values$k * values$y_hat)),
    working(
      call("(", tr("mean")), mean, values,
      exp(values$k * values$y_hat + values$k^2 * values$s2 / 2)
    ),
    say("The ends of the intervals are turned back in the same way as the median.")
  )
}
