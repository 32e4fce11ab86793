# How numbers are written in reports.

# Each number by itself, whatever the options say. No digit before the point is rounded away.
format_number <- function(x, digits = shown_digits) {
  size <- abs(x)
  is_whole <- is.finite(x) & size < 1e15 & (size >= 10^digits & size < 1e9 | x == round(x))
  text <- ifelse(is_whole, sprintf("%.0f", x + 0), sprintf("%.*g", as.integer(digits), x + 0))
  `dim<-`(as.character(text), dim(x))
}

round_as_shown <- function(x, digits) {
  x[] <- as.numeric(format_number(x, digits))
  x
}

shown_digits <- 4L
