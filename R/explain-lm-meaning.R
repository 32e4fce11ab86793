# What each coefficient of a linear fit means.

explain_coefficients <- function(facts, term) {
  wanted <- if (is.null(term)) strongest_coefficients(facts) else find_coefficients(facts, term)
  model <- model_structure(facts)
  items <- lapply(utils::head(wanted, most_coefficients), function(j) {
    label <- new_text(c(value_spans(facts$labels[[j]]), " = ", value_spans(facts$b[[j]]), "."))
    item(label, say_coefficient(column_role(model, j), facts$b[[j]], model))
  })
  new_explanation(
    heading(say("What the coefficients mean")),
    fitted_equation(facts),
    items,
    sentences(
      if (is.null(term)) say_strongest(length(facts$b)),
      say_shown(most_coefficients, length(wanted)), say_aliased(facts),
      if (length(unique(unlist(model$uses))) > 1L) {
        say("In each of these, the other predictors stay unchanged.")
      },
      if (facts$has_offset) say("The offset is added to each fitted value, and taken as 0 here."),
      say_not_cause()
    ),
    say_log_median(facts)
  )
}

# `variables` describes each variable of the formula, `pattern` is as in coding_pattern(), and
# `uses` lists the data's names in each term.
model_structure <- function(facts) {
  fit <- facts$fit
  expressions <- as.list(attr(fit$terms, "variables"))[-1L]
  kinds <- attr(fit$terms, "dataClasses")[seq_along(expressions)]
  variables <- Map(describe_variable, expressions, names(kinds), kinds, list(fit))
  is_factor <- vapply(variables, function(variable) !is.null(variable$levels), NA)
  list(
    facts = facts, variables = variables, pattern = coding_pattern(fit$terms, is_factor),
    uses = if (length(attr(fit$terms, "term.labels")) > 0L) term_variables(fit$terms),
    y = facts$response, logged = logarithm_of(expressions[[1L]])
  )
}

describe_variable <- function(expression, name, kind, fit) {
  levels <- if (kind == "logical") c("FALSE", "TRUE") else fit$xlevels[[name]]
  list(
    name = bare_names(name), expression = expression, levels = levels,
    baseline = if (!is.null(levels)) baseline_position(fit$contrasts[[name]], length(levels)),
    is_matrix = startsWith(kind, "nmatrix") && kind != "nmatrix.1"
  )
}

# The level with which the others are compared, or NA if the contrasts are not of that kind.
baseline_position <- function(contrasts, count) {
  if (is.character(contrasts)) {
    return(switch(contrasts, contr.treatment = 1L, contr.SAS = count, NA))
  }
  zero <- if (is.matrix(contrasts)) which(rowSums(contrasts != 0) == 0)
  is_dummy <- length(zero) == 1L && ncol(contrasts) == count - 1L &&
    all(contrasts[-zero, ] == diag(count - 1L))
  if (is_dummy) unname(zero) else NA
}

# The variables that multiply into the jth coefficient's column, each factor with the `level` that
# the column stands for. `related` are the other terms that share a name of the data with it.
column_role <- function(model, j) {
  assign <- model$facts$fit$assign
  column <- model$facts$kept[[j]]
  term <- assign[[column]]
  if (term == 0L) {
    return(list(parts = list()))
  }
  members <- which(model$pattern[, term] > 0L)
  parts <- model$variables[members]
  is_plain <- !any(vapply(parts, `[[`, NA, "is_matrix"))
  position <- column - match(term, assign)
  for (k in seq_along(parts)) {
    part <- parts[[k]]
    if (is.null(part$levels)) next
    in_full <- model$pattern[members[[k]], term] == 2L
    is_plain <- is_plain && (in_full || !is.na(part$baseline))
    if (!is_plain) break
    shown <- if (in_full) part$levels else part$levels[-part$baseline]
    parts[[k]]$level <- shown[[position %% length(shown) + 1L]]
    parts[[k]]$versus <- if (!in_full) part$levels[[part$baseline]]
    position <- position %/% length(shown)
  }
  shares <- vapply(model$uses, function(names) any(names %in% model$uses[[term]]), NA)
  list(parts = parts, term = term, is_plain = is_plain, related = setdiff(which(shares), term))
}

say_coefficient <- function(role, b, model) {
  parts <- role$parts
  if (length(parts) == 0L) {
    return(say_intercept(b, model))
  }
  if (!role$is_plain) {
    return(say("This is one column of a term that is coded as a whole. Read it from predictions."))
  }
  if (length(parts) > 1L) {
    return(say_interaction(role, b, model))
  }
  if (is.null(parts[[1L]]$levels)) say_numeric(role, b, model) else say_level(role, b, model)
}

say_intercept <- function(b, model) {
  used <- if (length(model$uses) > 0L) model$variables[rowSums(model$pattern) > 0L]
  factors <- Filter(function(variable) !is.null(variable$levels), used)
  baselines <- vapply(factors, function(factor) factor$levels[factor$baseline][1L], "")
  sentences(
    if (length(used) == 0L && !model$facts$has_offset) {
      say("With no predictors, the intercept is the mean of {y}.", y = model$y)
    } else if (length(factors) == 0L || anyNA(baselines)) {
      say("This is the fitted {y} when all the other columns of the model are 0.", y = model$y)
    } else {
      say(
        "This is the fitted {y} at the baseline {levels}, with any numeric terms at 0.",
        y = model$y, levels = paste(vapply(factors, `[[`, "", "name"), "=", baselines)
      )
    },
    if (length(used) > length(factors)) say("That point may lie far outside the data."),
    if (!is.null(model$logged)) {
      say("The median of {y} there is {value}.", y = model$logged$name, value = model$logged$base^b)
    }
  )
}

# With a logarithm as the response, a difference is a ratio on the original scale.
say_ratio <- function(difference, model) {
  if (!is.null(model$logged)) {
    percent <- 100 * expm1(difference * log(model$logged$base))
    say(
      if (percent < 0) {
        "That multiplies the median of {y} by {ratio}: it falls by {percent}%."
      } else {
        "That multiplies the median of {y} by {ratio}: it rises by {percent}%."
      },
      y = model$logged$name, ratio = model$logged$base^difference, percent = abs(percent)
    )
  }
}

say_conditional <- function(role, model) {
  if (length(role$related) == 0L) {
    return(NULL)
  }
  labels <- bare_names(attr(model$facts$fit$terms, "term.labels"))[role$related]
  if (all(lengths(model$uses[role$related]) > 1L) && all(grepl(":", labels, fixed = TRUE))) {
    say(
      "Because of {terms}, this holds only where what it interacts with is 0 or at its baseline.",
      terms = labels
    )
  } else {
    say("It cannot be read alone, since {terms} would change at the same time.", terms = labels)
  }
}

say_level <- function(role, b, model) {
  part <- role$parts[[1L]]
  level <- paste(part$name, "=", part$level)
  if (is.null(part$versus)) {
    return(say(
      "This is the fitted {y} for {level} when all the other columns of the model are 0.",
      y = model$y, level = level
    ))
  }
  sentences(
    say(
      "Going from the baseline {baseline} to {level}, {change}.",
      baseline = paste(part$name, "=", part$versus), level = level, change = say_change(model$y, b)
    ),
    say_ratio(b, model), say_conditional(role, model)
  )
}

say_numeric <- function(role, b, model) {
  part <- role$parts[[1L]]
  parabola <- parabola_of(role, model)
  if (!is.null(parabola)) {
    return(say_parabola(parabola, is_square = !is.name(part$expression), model))
  }
  logged <- logarithm_of(part$expression)
  change <- if (is.null(logged)) b else b * log(1.01, logged$base)
  sentences(
    if (is.null(logged)) {
      say("When {x} grows by one unit, {change}.", x = part$name, change = say_change(model$y, b))
    } else {
      say("When {x} grows by 1%, {change}.", x = logged$name, change = say_change(model$y, change))
    },
    say_ratio(change, model), say_conditional(role, model)
  )
}

# If a variable is in the model only as x and I(x^2): its name and the two coefficients.
parabola_of <- function(role, model) {
  name <- model$uses[[role$term]]
  if (length(name) != 1L || length(role$related) > 1L) {
    return(NULL)
  }
  labels <- attr(model$facts$fit$terms, "term.labels")
  x <- as.name(name)
  pair <- match(c(deparse1(x, backtick = TRUE), deparse1(bquote(I(.(x)^2)))), labels)
  b <- model$facts$fit$coefficients[match(pair, model$facts$fit$assign)]
  if (!anyNA(b) && setequal(pair, c(role$term, role$related))) list(name = name, b = unname(b))
}

say_parabola <- function(parabola, is_square, model) {
  x <- parabola$name
  b <- parabola$b
  if (!is_square) {
    slope <- formula_sum(list(b[[1L]], call("*", 2 * b[[2L]], x)))
    return(
      say(
        "This is the slope only where {x} is 0. In general the slope is {slope}.",
        x = x, slope = slope
      )
    )
  }
  turn <- formula_of(
    "-b_1 / (2 * b_2) == turn", b_1 = b[[1L]], b_2 = b[[2L]], turn = -b[[1L]] / (2 * b[[2L]])
  )
  sentences(
    say(
      "The square bends the line: with each unit of {x}, the slope {moves}.",
      x = x, moves = say_move(2 * b[[2L]])
    ),
    if (b[[2L]] > 0) {
      say("The fitted {y} is lowest where {x} is {turn}.", y = model$y, x = x, turn = turn)
    },
    if (b[[2L]] < 0) {
      say("The fitted {y} is highest where {x} is {turn}.", y = model$y, x = x, turn = turn)
    }
  )
}

say_move <- function(by) {
  say(if (by < 0) "falls by {size}" else "rises by {size}", size = abs(by))
}

say_interaction <- function(role, b, model) {
  is_factor <- vapply(role$parts, function(part) !is.null(part$levels), NA)
  parts <- role$parts[order(is_factor)]
  versus <- vapply(parts, function(part) !is.null(part$versus), NA)
  if (length(parts) > 2L || (all(is_factor) && !all(versus))) {
    return(
      say("This adds to the fitted {y} in proportion to the product of its parts.", y = model$y)
    )
  }
  level <- function(k, which = "level") paste(parts[[k]]$name, "=", parts[[k]][[which]])
  x <- parts[[1L]]$name
  orders <- attr(model$facts$fit$terms, "order")
  sentences(
    if (!any(is_factor)) {
      say(
        "When {z} grows by one unit, the slope of {x} {moves}.",
        z = parts[[2L]]$name, x = x, moves = say_move(b)
      )
    } else if (all(is_factor)) {
      say(
        "From {other} to {group}, the difference of {level} from {baseline} {moves}.",
        level = level(1L), baseline = level(1L, "versus"), moves = say_move(b), group = level(2L),
        other = level(2L, "versus")
      )
    } else if (versus[[2L]]) {
      say(
        "From the baseline {baseline} to {level}, the slope of {x} {moves}.",
        x = x, level = level(2L), moves = say_move(b), baseline = level(2L, "versus")
      )
    } else {
      say("This is the slope of {x} for {level}.", x = x, level = level(2L))
    },
    say_conditional(list(related = role$related[orders[role$related] > 2L]), model)
  )
}
