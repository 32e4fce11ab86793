# Errors, warnings and messages. Each takes literal cli templates, so that they can be
# translated. The user's text enters only through `{}`, where it is never read as markup.

stop_user <- function(message, class = NULL, .envir = parent.frame()) {
  cli::cli_abort(tr(message), class = c(class, "lmkit_error"), call = user_call(), .envir = .envir)
}

warn_user <- function(message, class = NULL, .envir = parent.frame()) {
  cli::cli_warn(tr(message), class = c(class, "lmkit_warning"), .envir = .envir)
}

tell_user <- function(message, class = NULL, .envir = parent.frame()) {
  cli::cli_inform(tr(message), class = c(class, "lmkit_message"), .envir = .envir)
}

# A translated cli template as plain text.
format_text <- function(template, .envir = parent.frame()) {
  cli::ansi_strip(cli::format_inline(tr(template), .envir = .envir))
}

# The frame through which the user entered the package.
user_call <- function() {
  Find(function(frame) identical(topenv(frame), topenv()), sys.frames())
}
