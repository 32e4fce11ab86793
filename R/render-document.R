# A document says what a report holds and nothing about its looks. R/render-console.R turns it into
# plain text, and R/render-markdown.R into what pandoc makes HTML, PDF and Word of.
#
# It is a flat list of blocks, each a list with a `type`:
#   heading, paragraph, item   `text`: a list of spans
#   equation                   `sides`: formulas that are equal; `digits` of the numbers in each
#   code                       `code`: a line to run, which is never broken; `text`: its label
#   table                      `header` and `columns` of texts; `right`: how each is aligned
# A span is a string of prose, list(code = ) for the user's own text, or list(math = ) for a
# formula. R/render-math.R describes formulas. Prose that is a number has it as the attribute
# `value`, with its `least` digits. R/render-asides.R marks hints and caveats.

# Flattens blocks, lists of blocks and NULLs. A bare text is a paragraph.
blocks <- function(...) {
  flatten <- function(x) {
    if (inherits(x, "lk_text")) x <- new_block("paragraph", text = x)
    if (inherits(x, "lk_block")) list(x) else do.call(c, lapply(x, flatten))
  }
  unname(flatten(list(...))) %||% list()
}

new_block <- function(type, ...) structure(list(type = type, ...), class = "lk_block")

heading <- function(text) new_block("heading", text = as_text(text))

item <- function(...) new_block("item", text = sentences(...))

code_block <- function(label, code) new_block("code", text = as_text(label), code = one_line(code))

# Translates a literal template into a text. `$...$` holds a formula, and `{name}` takes the
# argument of that name: strings as the user's text, numbers rounded, texts and formulas as such.
# The other arguments are put into the formulas.
say <- function(.template, ...) {
  values <- list(...)
  template <- tr(.template)
  pieces <- regmatches(template, gregexpr("\\{\\w+\\}|\\$[^$]+\\$|[^{$]+", template))[[1L]]
  in_formulas <- values[!sprintf("{%s}", names(values)) %in% pieces]
  new_text(do.call(c, lapply(pieces, function(piece) {
    inner <- substr(piece, 2L, nchar(piece) - 1L)
    switch(substr(piece, 1L, 1L),
      `{` = value_spans(values[[inner]]),
      `$` = list(list(math = fill_formula(str2lang(inner), in_formulas))),
      list(piece)
    )
  })))
}

value_spans <- function(value) {
  if (inherits(value, "lk_text")) {
    return(unclass(value))
  }
  if (is.language(value)) {
    return(list(list(math = value)))
  }
  if (is.numeric(value)) {
    return(unclass(number_text(value)))
  }
  separated(lapply(value, function(name) list(list(code = one_line(name)))), ", ")
}

separated <- function(texts, separator) {
  do.call(c, lapply(unname(texts), function(text) c(list(separator), text)))[-1L]
}

new_text <- function(spans) structure(as.list(spans), class = "lk_text")

# A string is prose that has been translated already.
as_text <- function(x) if (inherits(x, "lk_text")) x else new_text(one_line(x))

code_texts <- function(names) lapply(unname(names), function(name) new_text(value_spans(name)))

number_text <- function(x, digits = shown_digits) {
  text <- toString(format_number(x, digits))
  new_text(list(structure(text, value = as.vector(x), least = digits)))
}

math_text <- function(formula) {
  new_text(value_spans(if (is.character(formula)) str2lang(formula) else formula))
}

# Joins whole sentences, of which some may be NULL.
sentences <- function(...) {
  new_text(separated(lapply(Filter(Negate(is.null), list(...)), as_text), " "))
}

# Each of `columns` is a vector of numbers or of prose, or a list of texts.
table_block <- function(header, columns, right = vapply(columns, is.numeric, NA)) {
  cells <- lapply(unname(columns), function(column) {
    lapply(unname(column), if (is.numeric(column)) number_text else as_text)
  })
  new_block("table", header = lapply(header, as_text), columns = cells, right = unname(right))
}

# Formulas that are equal. A string is parsed; a number or a matrix can be a side too.
equation <- function(..., digits = shown_digits) {
  sides <- lapply(list(...), function(side) if (is.character(side)) str2lang(side) else side)
  sides <- Filter(Negate(is.null), sides)
  new_block("equation", sides = sides, digits = rep_len(digits, length(sides)))
}

# A calculation written out: the symbol, its formula, the formula with `values` put in, and the
# result. The values get as many digits as it takes to arrive at the result from them.
working <- function(symbol, formula, values, result, digits = shown_digits) {
  if (is.character(formula)) formula <- str2lang(formula)
  filled <- fill_formula(formula, values)
  needed <- digits_needed(function(digits) evaluate_formula(filled, digits), result, digits)
  block <- equation(symbol, formula, filled, unname(result))
  block$digits <- c(rep(needed, length(block$sides) - 1L), digits)
  block
}

# `recompute(digits)` repeats a calculation from numbers that are rounded to so many digits. Once
# they have extra digits the result's last may be off by one, or each line would add to the next.
digits_needed <- function(recompute, result, digits = shown_digits, from = digits) {
  shown <- round_as_shown(result, digits)
  last_digit <- pmin(10^(floor(log10(abs(result))) + 1 - digits), 1)
  slack <- last_digit * if (digits > shown_digits) 1.499 else 0.999
  for (tried in from:15) {
    again <- tryCatch(suppressWarnings(recompute(tried)), error = function(error) NA)
    same <- format_number(again, digits) == format_number(result, digits) |
      abs(again - result) <= 10^(-digits - 1) * abs(result) |
      (tried > shown_digits & abs(again - shown) < slack)
    if (isTRUE(all(same))) {
      return(tried)
    }
  }
  from
}
