# How numbers are written in reports.

# Each number by itself, whatever the options say. No digit before the point is rounded away. The
# digits that with_common_digits() gave a number come first.
format_number <- function(x, digits = shown_digits) {
  digits <- attr(x, "digits") %||% digits
  size <- abs(x)
  is_whole <- is.finite(x) & size < 1e15 & (size >= 10^digits & size < 1e9 | x == round(x))
  text <- ifelse(is_whole, sprintf("%.0f", x + 0), sprintf("%.*g", as.integer(digits), x + 0))
  `dim<-`(as.character(text), dim(x))
}

round_as_shown <- function(x, digits) {
  x[] <- as.numeric(format_number(x, digits))
  `attr<-`(x, "digits", NULL)
}

# The numbers in a text, with the decimal mark of the option OutDec.
with_decimal_mark <- function(text, mark = getOption("OutDec")) {
  if (mark == ".") {
    return(text)
  }
  number <- "(?<![\\w.])(\\d+)[.](?=\\d+(?:e[+-]?\\d+)?(?!\\w|[.]\\d))"
  gsub(number, paste0("\\1", mark), text, perl = TRUE)
}

# Beside decimal commas, a list needs another separator.
list_separator <- function() if (getOption("OutDec") == ",") ";" else ","

shown_digits <- 4L
