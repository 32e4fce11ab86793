# The standard errors of a linear fit that allow for unequal variances.

explain_robust <- function(facts, term, vcov) {
  check_has_rows(facts$fit)
  type <- vcov_request(vcov)$type
  if (!type %in% hc_types) {
    stop_user(c(
      "The topic {.val robust} explains {.val {sort(hc_types)}} and clusters.",
      i = "For a test with another {.arg vcov}, choose the topic {.val t_test}."
    ))
  }
  j <- tested_coefficient(facts, term)
  title <- heading(say("Robust standard errors ({type})", type = as_text(type)))
  if (!is.null(say_untestable(facts))) {
    return(new_explanation(title, say_untestable(facts)))
  }
  errors <- unname(chosen_covariance(facts$fit, type)$standard_errors)
  usual <- facts$summary$coefficients[, 2L]
  new_explanation(
    title,
    sentences(
      say("Unequal variances leave the estimates unbiased, but their usual standard errors wrong."),
      say("The estimate of {name} is a weighted sum of the responses, $sum(a_i * y_i)$.",
        name = facts$labels[[j]]
      ),
      say("The weights $a_i$ are its row of {matrix}.",
        matrix = linear_formula(facts, "(t(X) %*% W %*% X)^-1 %*% t(X) %*% W")
      ),
      say("So its variance is $sum(a_i^2 * sigma_i^2)$, where $sigma_i^2$ is that of row $i$.")
    ),
    sentences(
      say("The robust standard error estimates each of these from the row's own residual $e_i$."),
      say(switch(type,
        HC0 = "The square is taken as it is, though residuals are smaller than the errors.",
        HC1 = "Residuals are smaller than the errors, so all the squares are scaled up alike.",
        "A row with high leverage $h_i$ draws the fit to itself, so its square is scaled up."
      ))
    ),
    robust_workings(facts, j, type, errors[[j]]),
    say("That is {ratio} times the usual standard error.", ratio = errors[[j]] / usual[[j]]),
    robust_table(facts, errors),
    sentences(
      say_strongest(length(facts$b)),
      caveat(say("Robust standard errors are for large samples, and assume independent rows."))
    )
  )
}

robust_workings <- function(facts, j, type, se) {
  fit <- facts$fit
  rows <- observation_measures(fit)
  term <- str2lang(switch(type,
    HC2 = "a_i^2 * e_i^2 / (1 - h_i)", HC3 = "a_i^2 * e_i^2 / (1 - h_i)^2", "a_i^2 * e_i^2"
  ))
  terms <- abridged_sum(rows$n, function(i) {
    position <- rows$used[i] %||% i
    a <- sum(facts$summary$cov.unscaled[j, ] * model_matrix_rows(facts, position))
    fill_formula(term, list(
      a_i = a * (fit$weights[position] %||% 1), e_i = fit$residuals[[position]], h_i = rows$hat[[i]]
    ))
  })
  total <- se^2 * if (type == "HC1") facts$df / facts$n else 1
  formula <- sized_formula(if (type == "HC1") "sqrt(n / df * V)" else "sqrt(V)", facts$intercept)
  blocks(
    equation("V", call("sum", term), terms, total),
    working("SE", formula, list(V = total, n = facts$n, d = facts$d), se)
  )
}

robust_table <- function(facts, errors, df = facts$df) {
  shown <- strongest_coefficients(facts)
  usual <- facts$summary$coefficients
  columns <- list(
    facts$b, usual[, 2L], errors, usual[, 4L], 2 * pt(-abs(facts$b / errors), df)
  )
  table_block(
    list(
      say("Coefficient"), math_text("beta_hat"), say("Usual SE"), say("Robust SE"), say("Usual p"),
      say("Robust p")
    ),
    c(list(code_texts(facts$labels[shown])), lapply(columns, `[`, shown))
  )
}
