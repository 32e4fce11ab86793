# Checks that calls in R/ run one way: never up the layers of ARCHITECTURE.md, nor in a circle.
# Run it from the project's root.

rows <- grep("^\\| [0-9]\\. ", readLines("ARCHITECTURE.md"), value = TRUE)
patterns <- lapply(strsplit(rows, " | ", fixed = TRUE), function(cells) {
  gsub("`", "", regmatches(cells[[2L]], gregexpr("`[^`]+`", cells[[2L]]))[[1L]])
})
layer_of <- rep(seq_along(patterns), lengths(patterns))
patterns <- unlist(patterns)

# Of the patterns that fit a file, one for the end of its name wins, and then the longest.
files <- sub("[.]R$", "", list.files("R"))
layers <- vapply(files, function(file) {
  fits <- vapply(utils::glob2rx(patterns), grepl, NA, file)
  if (!any(fits)) stop("R/", file, ".R is in no layer of ARCHITECTURE.md.", call. = FALSE)
  layer_of[fits][[order(!startsWith(patterns[fits], "*"), -nchar(patterns[fits]))[[1L]]]]
}, 0L)

definitions <- lapply(setNames(nm = files), function(file) {
  env <- new.env(parent = baseenv())
  for (code in parse(file.path("R", paste0(file, ".R")))) {
    if (rlang::is_call(code, "<-")) env[[deparse(code[[2L]])]] <- code[[3L]]
  }
  as.list(env, all.names = TRUE)
})
homes <- setNames(rep(files, lengths(definitions)), unlist(lapply(definitions, names)))

uses <- lapply(definitions, function(codes) {
  used <- lapply(codes, function(code) codetools::findGlobals(as.function(list(code), baseenv())))
  intersect(unlist(used), names(homes))
})
reaches <- t(vapply(uses, function(used) files %in% homes[used], logical(length(files))))
diag(reaches) <- FALSE
for (k in seq_along(files)) reaches <- reaches | outer(reaches[, k], reaches[k, ], `&`)

faults <- unlist(lapply(files, function(file) {
  used <- uses[[file]]
  upward <- used[layers[homes[used]] > layers[[file]]]
  sprintf("R/%s.R uses %s of R/%s.R, which is in a higher layer.", file, upward, homes[upward])
}))
# Messages are translated, and a wrong language gets a message.
circular <- setdiff(files[diag(reaches)], c("conditions", "language"))
faults <- c(faults, sprintf("R/%s.R is in a circle of files that use each other.", circular))
writeLines(faults)
quit(status = length(faults) > 0L)
