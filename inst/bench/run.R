# The benchmark. It prints one Markdown table for each file in cases/.
#
#   Rscript inst/bench/run.R              every case
#   Rscript inst/bench/run.R lm           the cases of cases/lm.R
#   Rscript inst/bench/run.R lm weights   of those, the ones whose name matches a pattern
#
# With --csv=FILE, each case also replaces its rows for this R in that file.

library(lmkit)

folder <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
source(file.path(folder, "harness.R"))

arguments <- commandArgs(trailingOnly = TRUE)
is_csv <- startsWith(arguments, "--csv=")
csv <- sub("--csv=", "", arguments[is_csv], fixed = TRUE)
arguments <- arguments[!is_csv]
topics <- sub("\\.R$", "", list.files(file.path(folder, "cases")))
if (length(arguments) > 0L) topics <- match.arg(arguments[[1L]], topics)
pattern <- if (length(arguments) > 1L) arguments[[2L]] else ""

all_agree <- TRUE
for (topic in topics) {
  writeLines(c("", paste("###", topic), "", table_header))
  cases <- source(file.path(folder, "cases", paste0(topic, ".R")), local = new.env())$value
  for (case in Filter(function(case) grepl(pattern, case$name), cases)) {
    rows <- run_case(case)
    writeLines(table_rows(rows))
    for (file in csv) record_rows(rows, topic, file)
    all_agree <- all_agree && all(rows$agrees, na.rm = TRUE)
  }
}
if (!all_agree) stop("Some results do not agree with their peer's.", call. = FALSE)
