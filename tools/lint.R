# lintr on the files given, less three kinds of false alarm.

registered <- parseNamespaceFile(basename(getwd()), "..")$S3methods
method_names <- paste(registered[, 1L], registered[, 2L], sep = ".")

is_false_alarm <- function(lint) {
  range <- lint$ranges[[1L]]
  name <- if (!is.null(range)) substr(lint$line, range[[1L]], range[[2L]])
  # lintr knows only the generics of the same file.
  if (lint$linter == "object_name_linter") {
    return(name %in% method_names)
  }
  # Scripts and tests use what other files define, and quote calls for later.
  if (grepl("^no visible", lint$message)) {
    return(basename(dirname(lint$filename)) != "R")
  }
  # lintr does not look inside a message's {} for the variables that it uses.
  later_lines <- utils::tail(readLines(lint$filename), -lint$line_number)
  grepl("assigned but may not be used", lint$message) &&
    any(grepl(paste0("\\{[^}]*\\b", name, "\\b"), utils::head(later_lines, 20L)))
}

lints <- unlist(lapply(commandArgs(trailingOnly = TRUE), lintr::lint), recursive = FALSE)
lints <- Filter(Negate(is_false_alarm), lints)
for (lint in lints) print(lint)
quit(status = length(lints) > 0L)
