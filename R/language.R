#' Finnish and English
#'
#' lmkit's own messages, explanations, reports and plot labels come in English and in Finnish.
#' Output that mirrors base R, such as that of `summary()`, stays as base R prints it.
#'
#' They follow R's language, so `Sys.setLanguage("fi")` switches the whole session; see
#' [Sys.setLanguage()] for the systems on which R can do that. The argument `language` of
#' [lk_explain()], [lk_compare()], [lk_diagnose()] and the plots switches one call. It works in any
#' locale, and the result keeps its language when it is printed later.
#'
#' In both languages numbers have the decimal mark of R's own output. `options(OutDec = ",")` makes
#' it a comma.
#'
#' @seealso `vignette("pikaopas", package = "lmkit")`
#' @examples
#' lk_explain(lk_lm(profit ~ price, data = sale), "r_squared", language = "fi")
#' @name lmkit-language
NULL

languages <- c("en", "fi")

# `chosen` is the language of the call in progress, or NULL for the session's. `catalogues` holds
# those that have been read.
language_state <- list2env(list(chosen = NULL, catalogues = list(en = character())))

# Switches tr() until the calling function returns. NULL changes nothing.
local_language <- function(language, frame = parent.frame()) {
  if (is.null(language)) {
    return(invisible())
  }
  if (!rlang::is_string(language) || !language %in% languages) {
    stop_user("{.arg language} must be {.val en} for English or {.val fi} for Finnish.")
  }
  restore <- as.call(list(assign, "chosen", language_state$chosen, envir = language_state))
  do.call(on.exit, list(restore, add = TRUE, after = FALSE), envir = frame)
  language_state$chosen <- language
}

# What a result stores, so that it is printed and plotted in the language that was asked for.
chosen_language <- function() language_state$chosen

# Marks a literal string as text for people, and translates it. gettext() ignores the language in
# a C locale, so a language that is chosen for one call is looked up in the catalogue directly.
tr <- function(text) {
  language <- language_state$chosen
  if (is.null(language)) {
    text[] <- gettext(text, domain = "R-lmkit")
    return(text)
  }
  translated <- catalogue(language)[text]
  text[!is.na(translated)] <- translated[!is.na(translated)]
  text
}

catalogue <- function(language) {
  if (is.null(language_state$catalogues[[language]])) {
    path <- system.file("po", language, "LC_MESSAGES", "R-lmkit.mo", package = "lmkit")
    language_state$catalogues[[language]] <- if (nzchar(path)) read_mo(path) else character()
  }
  language_state$catalogues[[language]]
}

# The translations in a compiled gettext catalogue, named by their originals. Its header gives the
# number of strings and the places of two tables, each of (length, offset) pairs.
read_mo <- function(path) {
  bytes <- readBin(path, "raw", file.size(path))
  endian <- if (bytes[[1L]] == as.raw(0xde)) "little" else "big"
  integers <- function(offset, n) readBin(bytes[offset + seq_len(4L * n)], 0L, n, endian = endian)
  header <- integers(8L, 3L)
  strings <- function(offset) {
    places <- matrix(integers(offset, 2L * header[[1L]]), 2L)
    text <- apply(places, 2L, function(place) rawToChar(bytes[place[[2L]] + seq_len(place[[1L]])]))
    `Encoding<-`(text, "UTF-8")
  }
  setNames(strings(header[[3L]]), strings(header[[2L]]))
}
