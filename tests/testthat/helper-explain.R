explained <- function(...) gsub("\\s+", " ", paste(format(lk_explain(...)), collapse = " "))

# The printed equations, each as the texts between its equals signs.
written_equations <- function(explanation) {
  lines <- format(explanation, width = 100)
  lines <- lines[grepl("^  \\S.* = [^[]|^   +[=+-] ", lines) & !grepl("`", lines)]
  joined <- tapply(trimws(lines), cumsum(grepl("^  \\S", lines)), paste, collapse = " ")
  lapply(unname(joined), function(text) strsplit(text, " = ", fixed = TRUE)[[1L]])
}

# What a reader gets from a printed side that has only numbers; NA for any other.
written_value <- function(text) {
  laws <- c(T = "pt", F = "pf", chi2 = "pchisq", Z = "pnorm", Q = "lmkit:::prange")
  text <- gsub("chi^2", "chi2", text, fixed = TRUE)
  for (law in names(laws)) {
    event <- sprintf("P\\(%s(?:\\[([^]]*)\\])? (>=|<=) ((?:[^()]|\\([^()]*\\))*)\\)", law)
    call <- sprintf(
      "%s(\\3, \\1%s lower.tail = '\\2' == '<=')", laws[[law]], strrep(",", law != "Z")
    )
    text <- gsub(event, call, text, perl = TRUE)
  }
  code <- tryCatch(str2lang(text), error = function(error) quote(unreadable))
  if (length(all.vars(code)) > 0L) NA else eval(code, asNamespace("stats"))
}

# Does the printed arithmetic again: it must give the printed result, to one in its last digit.
expect_arithmetic <- function(explanation, at_least = 1L) {
  sums <- Filter(function(sides) length(sides) > 2L, written_equations(explanation))
  again <- vapply(sums, function(sides) written_value(sides[[length(sides) - 1L]]), 0)
  results <- vapply(sums, function(sides) written_value(sides[[length(sides)]]), 0)
  checked <- !is.na(again)
  last_digit <- 10^(floor(log10(abs(results))) - 3)
  wrong <- checked & abs(again - results) > last_digit
  testthat::expect_identical(sums[wrong], list())
  testthat::expect_gte(sum(checked), at_least)
}

# The unrounded results of the equations that start with `symbol`.
results_of <- function(explanation, symbol) {
  is_wanted <- function(block) {
    block$type == "equation" && write_formula(block$sides[[1L]], text_style) == symbol
  }
  equations <- Filter(is_wanted, explanation$blocks)
  unlist(lapply(equations, function(block) block$sides[[length(block$sides)]]))
}

# The ends of each interval, one after another.
interval_ends <- function(explanation) {
  ends <- lapply(explanation$blocks, function(block) rev(block$sides)[1L][[1L]])
  formula_numbers(as.call(c(quote(c), Filter(function(x) rlang::is_call(x, "interval"), ends))))
}

sale_fit <- function() lk_lm(profit ~ advertisement + price, lmkit::sale)

odd_names <- c("<b>a_%", "teho {hv}", "Voitto (\u20ac)", "a|b $x$ #1 & *c* ~^")

odd_fit <- function() {
  data <- setNames(datasets::mtcars[c("wt", "hp", "mpg", "qsec")], odd_names)
  lk_lm(stats::as.formula(call("~", as.name(odd_names[[3L]]), quote(.))), data)
}

knitted <- function(x) as.character(knitr::knit_print(x))

# What pandoc makes of Markdown, read as R Markdown reads it.
through_pandoc <- function(markdown, to, ...) {
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available("2.0"))
  input <- withr::local_tempfile(fileext = ".md")
  output <- withr::local_tempfile()
  writeLines(enc2utf8(markdown), input, useBytes = TRUE)
  rmarkdown::pandoc_convert(
    input, to, rmarkdown::from_rmarkdown(), output,
    options = c("--wrap=none", "--fail-if-warnings", ...)
  )
  if (to == "docx") {
    output <- utils::unzip(output, "word/document.xml", exdir = withr::local_tempdir())
  }
  paste(readLines(output, encoding = "UTF-8", warn = FALSE), collapse = "\n")
}
