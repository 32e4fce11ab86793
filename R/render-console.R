# A document as plain text.

console_lines <- function(blocks, width = getOption("width")) {
  width <- max(min(width, 100L), 30L)
  types <- vapply(blocks, `[[`, "", "type")
  is_compact <- types == "item" | vapply(blocks, function(block) {
    block$type == "equation" && !is.matrix(block$sides[[length(block$sides)]])
  }, NA)
  before <- c("heading", types)[seq_along(types)]
  follows_its_kind <- is_compact & types == before & c(FALSE, is_compact)[seq_along(types)]
  is_spaced <- !follows_its_kind & before != "heading" & types != "code"
  as.character(unlist(Map(function(block, is_spaced) {
    c(if (is_spaced) "", console_block(block, width))
  }, blocks, is_spaced)))
}

# In a C locale R would write each letter outside ASCII as a code such as <U+00E4>.
print_blocks <- function(blocks) {
  is_c_locale <- Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")
  writeLines(console_lines(blocks), useBytes = is_c_locale)
}

console_block <- function(block, width) {
  switch(block$type,
    heading = {
      lines <- wrap_words(console_text(block$text), width)
      c(lines, strrep("-", max(nchar(lines, "width"))))
    },
    paragraph = wrap_words(console_text(block$text), width),
    item = hang("* ", wrap_words(console_text(block$text), width - 2L)),
    equation = paste0("  ", console_equation(block, width - 2L)),
    code = paste(" ", console_text(block$text), block$code),
    table = console_table(block, width)
  )
}

# Spaces inside a span of code or mathematics are marked, so that no line ends there.
console_text <- function(text, quote = "`") {
  spans <- vapply(text, function(span) {
    if (is.character(span)) {
      return(with_decimal_mark(span))
    }
    whole <- if (is.null(span$code)) write_formula(span$math, text_style) else span$code
    if (!is.null(span$code)) whole <- paste0(quote, whole, quote)
    if (nchar(whole) < 30L) gsub(" ", "\001", whole, fixed = TRUE) else whole
  }, "")
  paste(spans, collapse = "")
}

wrap_words <- function(text, width) {
  words <- gsub("\001", " ", strsplit(text, " ", fixed = TRUE)[[1L]], fixed = TRUE)
  if (length(words) == 0L) "" else fill_lines(words, nchar(words, "width") + 1L, width + 1L)
}

hang <- function(first, lines) {
  paste0(c(first, rep(strrep(" ", nchar(first, "width")), length(lines) - 1L)), lines)
}

pad <- function(text, right, width = max(nchar(text, "width"))) {
  space <- strrep(" ", pmax(width - nchar(text, "width"), 0L))
  if (right) paste0(space, text) else paste0(text, space)
}

console_equation <- function(block, width) {
  matrix <- matrix_equation(block, text_style)
  if (!is.null(matrix)) {
    columns <- lapply(asplit(matrix$cells, 2L), pad, right = TRUE)
    return(hang(paste(matrix$first, "= "), paste("[", do.call(paste, c(columns, sep = "  ")), "]")))
  }
  lines <- equation_lines(block, text_style, width)
  hang(paste0(lines$first, " "), sub("^([+-])", "  \\1", lines$rest))
}

# If the table is too wide, the last column of prose is wrapped.
console_table <- function(block, width) {
  columns <- Map(function(header, cells) {
    vapply(c(list(header), cells), console_text, "", quote = "")
  }, block$header, block$columns)
  sizes <- vapply(columns, function(cells) max(nchar(gsub("\001", " ", cells), "width")), 0)
  excess <- sum(sizes + 2L) - width
  prose <- utils::tail(which(!block$right), 1L)
  if (excess > 0L) sizes[prose] <- pmax(sizes[prose] - excess, pmin(sizes[prose], 24L))
  rows <- lapply(seq_along(columns[[1L]]), function(row) {
    cells <- Map(function(column, size) wrap_words(column[[row]], size), columns, sizes)
    cells <- lapply(cells, function(lines) c(lines, character(max(lengths(cells)) - length(lines))))
    do.call(paste, c(Map(pad, cells, block$right, sizes), sep = "  "))
  })
  sub(" +$", "", paste0("  ", unlist(rows)))
}
