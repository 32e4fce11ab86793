# Checks of arguments that many functions share. They cost next to nothing on good input.

# Refuses whatever the user left in the caller's `...`, except the names in `.allow`. `.instead`
# maps a usual slip to the argument that was meant, where spelling alone would not find it. The
# names in `.passed` are allowed and offered too: the caller hands them on.
check_dots <- function(..., .allow = NULL, .instead = NULL, .passed = NULL) {
  if (...length() == 0L) {
    return(invisible())
  }
  given <- ...names() %||% character(...length())
  unknown <- given[!given %in% c(.allow, .passed)]
  if (length(unknown) == 0L || is_forwarded()) {
    return(invisible())
  }
  known <- setdiff(c(names(formals(sys.function(sys.parent()))), .passed), "...")
  stop_unknown_argument(unknown[[1L]], known, .instead)
}

# Whether the caller's `...` came from another package. Packages hand their own arguments to every
# kind of model, and count on those that mean nothing to it being ignored.
is_forwarded <- function() {
  # Their loops, such as lapply(), only pass on what they were given.
  loops <- c("base", "future.apply", "parallel", "purrr")
  for (generation in seq_len(sys.nframe())) {
    home <- topenv(parent.frame(generation))
    if (!identical(home, topenv()) && !environmentName(home) %in% loops) break
  }
  isNamespace(home) && environmentName(home) != "lmkit"
}

stop_unknown_argument <- function(name, known, instead = NULL) {
  if (is.na(name) || !nzchar(name)) {
    stop_user(c("There is an unnamed argument too many.", i = "The arguments are {.arg {known}}."))
  }
  meant <- if (name %in% names(instead)) instead[[name]] else nearest_name(name, known)
  stop_user(c(
    "There is no argument {.arg {name}}.",
    i = if (is.null(meant)) "The arguments are {.arg {known}}." else "Did you mean {.arg {meant}}?"
  ), class = "lmkit_unknown_argument")
}

# The candidate that `name` is most likely a slip for, or NULL if none is close.
nearest_name <- function(name, candidates) {
  candidates <- as.character(candidates)
  distance <- drop(utils::adist(name, candidates, ignore.case = TRUE))
  contained <- nchar(candidates) > 2L & nchar(name) > 2L &
    (endsWith(name, candidates) | endsWith(candidates, name) | startsWith(candidates, name))
  letters_of <- function(names) lapply(strsplit(names, ""), sort)
  swapped <- distance == 2 & letters_of(candidates) %in% letters_of(name)
  close <- distance <= min(max(1, nchar(name) / 3), nchar(name) - 1) | contained | swapped
  if (any(close)) candidates[close][[which.min(distance[close])]]
}

check_flag <- function(x, name = deparse(substitute(x))) {
  if (!(is.logical(x) || is.numeric(x)) || length(x) != 1L || !x %in% 0:1) {
    stop_user("{.arg {name}} must be {.code TRUE} or {.code FALSE}.")
  }
}

check_flags <- function(...) {
  flags <- c(...)
  if (!is.logical(flags) || length(flags) != ...length() || anyNA(flags)) {
    Map(check_flag, list(...), as.character(substitute(list(...)))[-1L])
  }
}

check_number <- function(x, min = -Inf, max = Inf, name = deparse(substitute(x))) {
  if (!is.numeric(x) || length(x) != 1L || is.na(x)) {
    stop_user("{.arg {name}} must be a single number.")
  }
  if (x < min || x > max) {
    stop_user("{.arg {name}} must be between {min} and {max}, not {x}.")
  }
}

check_level <- function(x, name = deparse(substitute(x))) {
  check_number(x, name = name)
  if (x <= 0 || x >= 1) {
    stop_user(c(
      "{.arg {name}} must be above 0 and below 1, not {x}.",
      i = "For 95%, write {.code {name} = 0.95}."
    ))
  }
}

# As match.arg(), with an error that names the argument.
match_choice <- function(x, choices, name = deparse(substitute(x))) {
  if (is.null(x) || identical(x, choices)) {
    return(choices[[1L]])
  }
  position <- if (is.character(x) && length(x) == 1L) pmatch(x, choices) else NA
  if (is.na(position)) stop_user("{.arg {name}} must be {.or {.val {choices}}}.")
  choices[[position]]
}

# A spreadsheet's file that is read as UTF-8 leaves text that R's own text functions refuse.
check_encoding <- function(text) {
  is_valid <- validEnc(as.character(text))
  if (!all(is_valid)) {
    shown <- iconv(text[!is_valid][[1L]], "latin1", "UTF-8")
    stop_user(c(
      "The text {.val {shown}} was read in the wrong encoding.",
      i = "Read the file again with its own, as in {.code fileEncoding = \"latin1\"}."
    ))
  }
  text
}

check_installed <- function(package) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_user(c(
      "This needs the package {.pkg {package}}.",
      i = "Install it with {.code install.packages(\"{package}\")}."
    ))
  }
}

`%||%` <- function(x, y) if (is.null(x)) y else x

one_line <- function(text) gsub("[[:cntrl:]]", " ", check_encoding(enc2utf8(text)))
