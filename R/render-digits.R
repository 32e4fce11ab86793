# One number has the same digits wherever it stands in a document, and each calculation can be
# repeated from the numbers as they are shown. A result that a later line needs with more digits
# gets them too, and so do the numbers that it comes from.

with_common_digits <- function(blocks) {
  needs <- new.env()
  for (block in blocks) {
    Map(function(side, digits) raise_digits(needs, side, digits), block$sides, block$digits)
  }
  steps <- rev(do.call(c, lapply(blocks, arithmetic_steps)))
  # More digits in one line can undo another, whose roundings happened to cancel.
  repeat {
    if (!any(vapply(steps, meet_result, NA, needs))) break
  }
  lapply(blocks, with_block_digits, needs)
}

# Two routes to one number differ in its last bits, and a sum shows it without its sign.
number_keys <- function(x) sprintf("%.11e", abs(x))

digits_of <- function(x, needs) {
  unlist(mget(number_keys(x), needs, ifnotfound = shown_digits), use.names = FALSE)
}

formula_numbers <- function(formula) {
  if (is.call(formula)) {
    return(unlist(lapply(as.list(formula)[-1L], formula_numbers)))
  }
  if (is.numeric(formula)) as.vector(formula)
}

raise_digits <- function(needs, formula, digits) {
  x <- formula_numbers(formula)
  if (length(x) > 0L && digits > shown_digits) {
    list2env(setNames(as.list(pmax(digits_of(x, needs), digits)), number_keys(x)), needs)
  }
}

with_digits <- function(formula, needs, least = shown_digits) {
  if (is.call(formula)) {
    return(as.call(c(formula[[1L]], lapply(as.list(formula)[-1L], with_digits, needs, least))))
  }
  if (is.numeric(formula)) attr(formula, "digits") <- pmax(digits_of(formula, needs), least)
  formula
}

# Each is a formula that holds only numbers, and the `result` that it is said to give.
arithmetic_steps <- function(block) {
  last <- length(block$sides)
  if (last < 2L) {
    return(NULL)
  }
  formula <- block$sides[[last - 1L]]
  result <- block$sides[[last]]
  steps <- if (rlang::is_call(result, "interval")) {
    Map(function(sign, end) list(formula = `[[<-`(formula, 1L, as.name(sign)), result = end),
      c("-", "+"), as.list(result)[-1L]
    )
  } else if (is.call(formula) && is.numeric(result) && !is.matrix(result)) {
    list(list(formula = formula, result = result))
  }
  Filter(function(step) !is.na(value_as_shown(step$formula, 15L)), steps)
}

value_as_shown <- function(formula, digits) {
  tryCatch(suppressWarnings(evaluate_formula(formula, digits)), error = function(error) NA)
}

# Gives the step's numbers the digits that its result takes, and says whether they lacked any.
meet_result <- function(step, needs) {
  wanted <- digits_of(step$result, needs)
  recompute <- function(least) value_as_shown(with_digits(step$formula, needs, least), least)
  least <- digits_needed(recompute, step$result, wanted, from = shown_digits)
  is_short <- any(digits_of(formula_numbers(step$formula), needs) < least)
  raise_digits(needs, step$formula, least)
  is_short
}

with_block_digits <- function(block, needs) {
  in_text <- function(text) {
    text[] <- lapply(text, function(span) {
      value <- attr(span, "value")
      if (!is.null(value)) {
        span[] <- toString(format_number(value, pmax(digits_of(value, needs), attr(span, "least"))))
      }
      if (is.list(span) && !is.null(span$math)) span$math <- with_digits(span$math, needs)
      span
    })
    text
  }
  if (length(needs) == 0L) {
    return(block)
  }
  if (!is.null(block$sides)) block$sides <- lapply(block$sides, with_digits, needs)
  if (!is.null(block$text)) block$text <- in_text(block$text)
  if (!is.null(block$columns)) block$columns <- lapply(block$columns, lapply, in_text)
  block
}
