# How a linear fit is found: its equation, and the normal equations.

# The coefficients have enough digits to give the fitted values, even where their terms cancel.
fitted_equation <- function(facts, most = 30L) {
  sizes <- sqrt(colSums(facts$root^2))[seq_along(facts$b)]
  allowed <- 5e-3 * sqrt(if (facts$sst > 0) facts$sst else Inf)
  is_enough <- function(digits) {
    !isTRUE(sum(abs(round_as_shown(facts$b, digits) - facts$b) * sizes) > allowed)
  }
  equation_of_fit(facts, most, digits = Find(is_enough, shown_digits:15) %||% 15L)
}

# `facts` needs only `b`, `labels`, `response`, `intercept` and `has_offset`.
equation_of_fit <- function(facts, most = 30L, digits = shown_digits) {
  sum <- abridged_sum(length(facts$b), most = most, function(j) {
    if (j == 1L && facts$intercept) {
      facts$b[[j]]
    } else {
      call("*", facts$b[[j]], label_formula(facts, j))
    }
  })
  if (facts$has_offset) sum <- call("+", sum, "offset")
  fitted <- if (nchar(facts$response) > 30L) "y_hat" else call("hat", facts$response, tr("fitted"))
  equation(fitted, sum, digits = digits)
}

# I(x^2) is written as the power that it is.
label_formula <- function(facts, j) {
  label <- facts$labels[[j]]
  power <- regmatches(label, regexec("^I\\(([[:alnum:]._]+)\\^([0-9]+)\\)$", label))[[1L]]
  if (length(power) > 0L) call("^", power[[2L]], as.numeric(power[[3L]])) else label
}

# The sum of `letter`_j x_j, as in the lectures.
symbolic_sum <- function(facts, letter) {
  numbers <- coefficient_numbers(facts)
  sum <- abridged_sum(length(numbers), most = 4L, function(j) {
    coefficient <- as.name(paste0(letter, "_", numbers[[j]]))
    if (numbers[[j]] == 0L) {
      coefficient
    } else {
      call("*", coefficient, as.name(paste0("x_", numbers[[j]])))
    }
  })
  if (facts$has_offset) call("+", sum, "offset") else sum
}

# The fitted value at the columns `x`, with the offset if there is one.
fitted_working <- function(facts, x, offset, fitted, digits = shown_digits, symbol = "y_hat") {
  sum <- abridged_sum(length(x), most = 12L, function(j) {
    if (j == 1L && facts$intercept) facts$b[[j]] else call("*", facts$b[[j]], x[[j]])
  })
  if (!is.null(offset)) sum <- formula_sum(list(sum, unname(offset)))
  needed <- digits_needed(function(digits) evaluate_formula(sum, digits), fitted, digits)
  equation(symbol, symbolic_sum(facts, "beta_hat"), if (is.call(sum)) sum, unname(fitted),
    digits = c(needed, needed, if (is.call(sum)) needed, digits)
  )
}

# The kept columns of some of the rows that were fitted. The other rows are not formed.
model_matrix_rows <- function(facts, rows) {
  design <- select_columns(fitted_design(facts$fit), facts$kept)
  design$rows <- length(rows)
  design$terms <- lapply(design$terms, lapply, function(part) {
    if (is.list(part)) replace(part, "codes", list(part$codes[rows])) else take_rows(part, rows)
  })
  unname(design_matrix(design))
}

explain_equation <- function(facts) {
  shown <- utils::head(which(coefficient_numbers(facts) > 0L), 30L)
  symbols <- c("y", paste0("x_", coefficient_numbers(facts)[shown], recycle0 = TRUE))
  new_explanation(
    heading(say("The fitted equation")),
    say("The model says that the response is a linear function plus an error term $epsilon$:"),
    equation("y", call("+", symbolic_sum(facts, "beta"), quote(epsilon))),
    table_block(
      list(say("Symbol"), say("Variable")),
      list(lapply(symbols, math_text), code_texts(c(facts$response, facts$labels[shown])))
    ),
    sentences(
      say_shown(30L, facts$d), say_aliased(facts),
      say("Least squares estimates each unknown $beta_j$ by a number $beta_hat_j$, which gives:")
    ),
    fitted_equation(facts),
    if (facts$has_rows) first_row_workings(facts),
    caveat(sentences(
      say("The equation estimates the mean response at given values of the predictors."),
      say("It can be trusted only for values like those in the data.")
    )),
    say_log_median(facts)
  )
}

first_row_workings <- function(facts) {
  fit <- facts$fit
  fitted <- fit$fitted.values[[1L]]
  x <- model_matrix_rows(facts, 1L)[1L, ]
  values <- list(y_1 = observed_response(fit)[[1L]], y_hat_1 = fitted)
  blocks(
    say("For the first observation, the fitted value and the residual are:"),
    fitted_working(facts, x, fit$offset[1L], fitted, symbol = "y_hat_1"),
    working("e_1", "y_1 - y_hat_1", values, fit$residuals[[1L]])
  )
}

observed_response <- function(fit) unname(frame_response(model.frame(fit)))

explain_normal_equations <- function(facts) {
  new_explanation(
    heading(say("The normal equations")),
    say("Least squares chooses the estimates $beta_hat$ that make this sum as small as possible:"),
    equation("SSE", linear_formula(facts, "sum(w_i * (y_i - y_hat_i)^2)")),
    sentences(
      say("The matrix $X$ has a row for each observation and a column for each coefficient."),
      if (facts$intercept) say("Its first column is all ones, for the intercept."),
      if (facts$weighted) say("The diagonal matrix $W$ holds the weights."),
      say_offset(facts), say_aliased(facts),
      say("At the minimum each derivative is 0, which gives the normal equations:")
    ),
    equation(
      linear_formula(facts, "t(X) %*% W %*% X %*% beta_hat"),
      linear_formula(facts, "t(X) %*% W %*% y")
    ),
    if (length(facts$b) <= 5L) normal_matrices(facts) else large_solution(facts),
    if (facts$d == 1L && facts$intercept) simple_regression_workings(facts),
    say("The program solves them by a QR decomposition, which loses fewer digits than inverting.")
  )
}

solution_formula <- function(facts) {
  linear_formula(facts, "(t(X) %*% W %*% X)^-1 %*% t(X) %*% W %*% y")
}

large_solution <- function(facts) {
  blocks(
    equation("beta_hat", solution_formula(facts)),
    say(
      "With {p} coefficients the matrices are too large to show. The solution is:",
      p = length(facts$b)
    ),
    fitted_equation(facts)
  )
}

# In a matrix of cross-products, what is only the rounding error of a 0.
without_noise <- function(x) replace(x, which(abs(x) < 1e-14 * tcrossprod(sqrt(diag(x)))), 0)

normal_matrices <- function(facts) {
  own <- seq_along(facts$b)
  products <- without_noise(crossprod(facts$root))
  xx <- products[own, own, drop = FALSE]
  xy <- products[own, -own, drop = FALSE]
  inverse <- without_noise(unname(facts$summary$cov.unscaled))
  digits <- digits_needed(function(digits) {
    drop(round_as_shown(inverse, digits) %*% round_as_shown(xy, digits))
  }, facts$b)
  show <- function(formula, matrix) {
    equation(linear_formula(facts, formula), matrix, digits = digits)
  }
  blocks(
    say("With these data, whose columns are {names}:", names = facts$labels),
    if (facts$has_rows && length(facts$fit$residuals) <= 10L) {
      y <- observed_response(facts$fit) - (facts$fit$offset %||% 0)
      blocks(equation("X", model_matrix_rows(facts, seq_along(y))), equation("y", matrix(y)))
    },
    show("t(X) %*% W %*% X", xx), show("t(X) %*% W %*% y", xy),
    show("(t(X) %*% W %*% X)^-1", inverse),
    equation("beta_hat", solution_formula(facts), matrix(facts$b))
  )
}

# The weighted means of the columns and the response, in a fit with an intercept.
column_means_of <- function(facts) facts$root[1L, ] / facts$root[[1L]]

simple_regression_workings <- function(facts) {
  products <- crossprod(facts$centred)
  means <- column_means_of(facts)
  sums <- list(S_xy = products[2L, 3L], S_xx = products[2L, 2L])
  blocks(
    say("With one predictor, the solution can be written without matrices:"),
    equation("S_xy", linear_formula(facts, "sum(w_i * (x_i - x_bar) * (y_i - y_bar))"), sums$S_xy),
    equation("S_xx", linear_formula(facts, "sum(w_i * (x_i - x_bar)^2)"), sums$S_xx),
    working("beta_hat_1", "S_xy / S_xx", sums, facts$b[[2L]]),
    working(
      "beta_hat_0", "y_bar - beta_hat_1 * x_bar",
      list(y_bar = means[[3L]], beta_hat_1 = facts$b[[2L]], x_bar = means[[2L]]), facts$b[[1L]]
    )
  )
}
