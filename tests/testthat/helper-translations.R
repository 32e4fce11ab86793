# Finds the text for people in R code. tools/translations.R uses this file too.

text_markers <- c("stop_user", "warn_user", "tell_user", "tr", "format_text", "say")

# The strings that an argument can evaluate to, without those that only decide between them.
possible_strings <- function(code) {
  if (!is.call(code)) {
    return(if (is.character(code)) code)
  }
  branches <- switch(deparse(code[[1L]])[[1L]],
    c = , `(` = , `{` = as.list(code)[-1L],
    `if` = , switch = as.list(code)[-(1:2)]
  )
  unlist(lapply(branches, possible_strings), use.names = FALSE)
}

# `code` is a call, a function, or a list of them. A string of only placeholders has no words.
marked_strings <- function(code) {
  if (is.function(code)) code <- list(formals(code), body(code))
  if (!is.call(code) && !is.list(code) && !is.expression(code)) {
    return(NULL)
  }
  is_marked <- is.call(code) && length(code) > 1L && deparse(code[[1L]])[[1L]] %in% text_markers
  own <- if (is_marked) possible_strings(code[[2L]])
  own <- own[grepl("[[:alpha:]]", gsub(cli_placeholder, "", own, perl = TRUE))]
  unique(c(own, unlist(lapply(as.list(code), marked_strings), use.names = FALSE)))
}

cli_placeholder <- "\\{(?:[^{}]++|(?R))*\\}"

# What a translation must keep: cli's braces and formulas in any order, and sprintf()'s
# conversions in theirs. Plural endings, {?s}, are each language's own.
placeholders <- function(text) {
  found <- function(pattern, text) regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1L]]
  braces <- found(cli_placeholder, text)
  rest <- gsub(cli_placeholder, "", text, perl = TRUE)
  list(
    sort(unique(c(braces[!startsWith(braces, "{?")], found("\\$[^$]+\\$", rest)))),
    found("%[0-9.]*[sdfg%]", rest), found("[{}]", rest)
  )
}

# The originals among `strings` that have no translation, and those whose placeholders differ.
translation_faults <- function(strings, catalogue) {
  known <- intersect(strings, names(catalogue))
  keeps <- function(text) identical(placeholders(text), placeholders(catalogue[[text]]))
  list(untranslated = setdiff(strings, known), mismatched = known[!vapply(known, keeps, NA)])
}
