# A formula is an R call, so one description can be written as text, typeset, and evaluated.
#
# Its leaves are numbers, strings (the user's names) and symbols. In a symbol, `_hat` and `_bar` are
# accents, any other `_` starts a subscript, and the `2` of `R2`, `s2` or `chi2` is a square.
# `P(T[df] >= t)` is a tail probability, `t()` a transpose and `...` stands for omitted terms.
# `hat(name, word)` is a fitted value, which plain text marks with the word. The operator `+/-` is
# plus or minus, and `interval(a, b)` is [a, b].

# Puts numbers, or other formulas, in place of symbols. What is subscripted stays a symbol.
fill_formula <- function(formula, values) {
  if (is.name(formula)) {
    return(unname(values[[as.character(formula)]] %||% formula))
  }
  if (is.call(formula)) {
    for (k in seq_along(formula)[-seq_len(1L + rlang::is_call(formula, "["))]) {
      formula[[k]] <- fill_formula(formula[[k]], values)
    }
  }
  formula
}

formula_of <- function(.formula, ...) fill_formula(str2lang(.formula), list(...))

# The value that a reader gets from the numbers as they are shown.
evaluate_formula <- function(formula, digits) {
  if (!is.call(formula)) {
    return(if (is.numeric(formula)) round_as_shown(formula, digits) else NA)
  }
  value <- function(parts) lapply(as.list(parts), evaluate_formula, digits)
  if (!rlang::is_call(formula, "P")) {
    return(do.call(as.character(formula[[1L]]), value(formula[-1L]), envir = asNamespace("stats")))
  }
  event <- formula[[2L]]
  law <- as.list(if (is.call(event[[2L]])) event[[2L]][-1L] else event[[2L]])
  cdf <- list(T = pt, F = pf, chi2 = pchisq, Z = pnorm, Q = prange)[[as.character(law[[1L]])]]
  do.call(cdf, c(value(c(event[[3L]], law[-1L])), lower.tail = rlang::is_call(event, "<=")))
}

# The sum of formulas, in which a negative leading number turns the sign before it.
formula_sum <- function(terms) {
  Reduce(function(sum, term) {
    is_product <- rlang::is_call(term, "*")
    leading <- if (is_product) term[[2L]] else term
    if (!is.numeric(leading) || !isTRUE(leading < 0)) {
      return(call("+", sum, term))
    }
    call("-", sum, if (is_product) call("*", -leading, term[[3L]]) else -leading)
  }, terms)
}

# The sum of `term(i)` over i from 1 to `count`, with the middle left out if there are many.
abridged_sum <- function(count, term, most = 3L) {
  if (count <= most) {
    return(formula_sum(lapply(seq_len(count), term)))
  }
  formula_sum(c(lapply(seq_len(most - 1L), term), quote(...), list(term(count))))
}

operator_ranks <- c(
  `==` = 1, `!=` = 1, `<=` = 1, `>=` = 1, `<` = 1, `>` = 1,
  `+` = 2, `-` = 2, `+/-` = 2, `*` = 3, `%*%` = 3, `/` = 3, `^` = 5
)

# How tightly a formula holds together: one of lower rank than its place needs brackets.
formula_rank <- function(formula, digits, style) {
  if (is.numeric(formula)) {
    text <- format_number(formula, digits)
    return(if (startsWith(text, "-")) 2.5 else if (grepl("e", text)) 4 else 9)
  }
  if (!is.call(formula)) {
    return(9)
  }
  operator <- as.character(formula[[1L]])
  if (operator == "-" && length(formula) == 2L) {
    return(2.5)
  }
  if (operator == "/") style$fraction_rank else as.list(operator_ranks)[[operator]] %||% 9
}

# `style` is text_style or latex_style. Brackets are put where they are needed, and only there.
write_formula <- function(formula, style, digits = shown_digits) {
  formula <- without_brackets(formula)
  if (is.numeric(formula)) {
    return(style$number(format_number(formula, digits)))
  }
  if (!is.call(formula)) {
    return(if (is.name(formula)) style$symbol(as.character(formula)) else style$name(formula))
  }
  operator <- as.character(formula[[1L]])
  parts <- lapply(as.list(formula)[-1L], without_brackets)
  written <- vapply(parts, write_formula, "", style, digits)
  ranks <- vapply(parts, formula_rank, 0, digits, style)
  is_loose <- ranks < least_ranks(operator, parts, style)
  if (operator %in% c("+", "-", "+/-", "*")) is_loose <- is_loose | follows_sign(written)
  written[is_loose] <- style$brackets(written[is_loose])
  style$call(operator, written, parts)
}

# Two signs never stand side by side.
follows_sign <- function(terms) seq_along(terms) > 1L & startsWith(terms, "-")

without_brackets <- function(formula) {
  while (rlang::is_call(formula, "(")) formula <- formula[[2L]]
  formula
}

least_ranks <- function(operator, parts, style) {
  if (operator == "-" && length(parts) == 1L) {
    return(3)
  }
  switch(operator,
    `+` = , `-` = , `+/-` = c(2, 2.6),
    `*` = , `%*%` = c(if (is.numeric(parts[[1L]])) 2.5 else 2.6, 3),
    t = 9,
    style$least_ranks[[operator]] %||% 0
  )
}

# Plain ASCII, in which the arithmetic can be pasted into R.
text_style <- list(
  fraction_rank = 3,
  least_ranks = list(`/` = c(2.5, 4), `^` = c(6, 6)),
  number = function(text) with_decimal_mark(text),
  name = function(name) one_line(name),
  symbol = function(symbol) sub("^(R|s|chi)2(.*)", "\\1\\2^2", symbol),
  brackets = function(text) paste0("(", text, ")"),
  call = function(operator, written, parts) {
    if (operator == "-" && length(parts) == 1L) {
      return(paste0("-", written))
    }
    listed <- function(parts) paste(parts, collapse = paste0(list_separator(), " "))
    switch(operator,
      `==` = paste(written, collapse = " = "),
      `^` = paste(written, collapse = "^"),
      `%*%` = paste(written, collapse = if (endsWith(written[[1L]], "'")) "" else " "),
      `[` = paste0(written[[1L]], "[", listed(written[-1L]), "]"),
      interval = paste0("[", listed(written), "]"),
      t = paste0(written, "'"),
      hat = paste(rev(written), collapse = " "),
      if (operator %in% names(operator_ranks)) {
        paste(written[[1L]], operator, written[[2L]])
      } else {
        paste0(operator, "(", listed(written), ")")
      }
    )
  }
)

# The lines of an equation that is at most `width` characters wide, if it can be broken so: a list
# of the first side, and of the lines that follow it. A line that goes on with a sum has no "=".
equation_lines <- function(block, style, width) {
  sides <- block$sides
  size <- function(formula, digits) nchar(write_formula(formula, text_style, digits), "width")
  first <- write_formula(sides[[1L]], style, block$digits[[1L]])
  room <- width - size(sides[[1L]], block$digits[[1L]])
  rest <- Map(function(side, digits) {
    terms <- sum_terms(side)
    written <- vapply(terms, write_formula, "", style, digits)
    is_loose <- seq_along(terms) > 1L & vapply(terms, formula_rank, 0, digits, style) < 2.6
    is_loose <- is_loose | follows_sign(written)
    written[is_loose] <- style$brackets(written[is_loose])
    list(text = paste(names(terms), written), size = vapply(terms, size, 0, digits) + 3)
  }, sides[-1L], block$digits[-1L])
  fits <- sum(unlist(lapply(rest, `[[`, "size"))) <= room
  lines <- unlist(lapply(rest, function(side) fill_lines(side$text, side$size, room)))
  list(first = first, rest = if (fits) paste(lines, collapse = " ") else lines)
}

# The terms of a sum, named by the sign before each: "=" for the first.
sum_terms <- function(formula) {
  terms <- list()
  while (rlang::is_call(formula, c("+", "-"), n = 2L)) {
    terms <- c(setNames(list(without_brackets(formula[[3L]])), as.character(formula[[1L]])), terms)
    formula <- formula[[2L]]
  }
  c(list(`=` = formula), terms)
}

fill_lines <- function(pieces, sizes, width) {
  line <- integer(length(pieces))
  used <- Inf
  for (k in seq_along(pieces)) {
    is_full <- used + sizes[[k]] > width
    line[[k]] <- max(line) + is_full
    used <- sizes[[k]] + if (is_full) 0 else used
  }
  unname(vapply(split(pieces, line), paste, "", collapse = " "))
}

# An equation whose last side is a matrix, as that matrix's cells and the sides before it.
matrix_equation <- function(block, style) {
  last <- length(block$sides)
  values <- block$sides[[last]]
  if (is.matrix(values)) {
    list(
      first = paste(vapply(block$sides[-last], write_formula, "", style), collapse = " = "),
      cells = array(style$number(format_number(values, block$digits[[last]])), dim(values))
    )
  }
}
