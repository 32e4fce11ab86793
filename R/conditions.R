# Errors, warnings and messages. Each takes literal cli templates, so that they can be
# translated. The user's text enters only through `{}`, where it is never read as markup.

stop_user <- function(message, class = NULL, .envir = parent.frame()) {
  text <- translate_template(message, .envir)
  cli::cli_abort(text$text, class = c(class, "lmkit_error"), call = user_call(), .envir = text$env)
}

warn_user <- function(message, class = NULL, .envir = parent.frame()) {
  text <- translate_template(message, .envir)
  cli::cli_warn(text$text, class = c(class, "lmkit_warning"), .envir = text$env)
}

tell_user <- function(message, class = NULL, .envir = parent.frame()) {
  text <- translate_template(message, .envir)
  cli::cli_inform(text$text, class = c(class, "lmkit_message"), .envir = text$env)
}

# A translated cli template as plain text.
format_text <- function(template, .envir = parent.frame()) {
  text <- translate_template(template, .envir)
  cli::ansi_strip(cli::format_inline(text$text, .envir = text$env))
}

# cli ends a list with the English "and", unless the value itself carries another word. So in
# another language each value passes through a function that gives it one.
translate_template <- function(template, env) {
  text <- tr(template)
  word <- tr("and")
  if (word == "and") {
    return(list(text = text, env = env))
  }
  last <- paste0(" ", word, " ")
  joined <- function(x) {
    if (length(x) > 1L) cli::cli_vec(x, list(`vec-last` = last, `vec-sep2` = last)) else x
  }
  text[] <- gsub("(?<!\\.cls )\\{([^{}.?][^{}]*)\\}", "{lmkit_joined(\\1)}", text, perl = TRUE)
  list(text = text, env = list2env(list(lmkit_joined = joined), parent = env))
}

# The frame through which the user entered the package.
user_call <- function() {
  Find(function(frame) identical(topenv(frame), topenv()), sys.frames())
}
