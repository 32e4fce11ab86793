# Installs the test dependencies, runs R CMD check in .check/, and counts the tests.
# Run from the project's root: Rscript tools/check.R
#
# With --strict, which is for CI, it installs the linters too, and fails on a skipped test or a
# warning in a test. Other arguments go to R CMD check.

source("tools/dependencies.R")
arguments <- commandArgs(trailingOnly = TRUE)
strict <- "--strict" %in% arguments

# The tests in tests/ use none of these, and some take an hour to compile.
optional <- c("Config/Needs/benchmark", "Config/Needs/ecosystem")

install_programs(c("pandoc", "qpdf", if (strict) c("clang-format", "clang-tidy")))
install_packages(
  c(
    required_packages(),
    setdiff(listed_packages("Suggests"), listed_packages(optional)),
    if (strict) listed_packages("Config/Needs/development")
  ),
  use_library(".rlib")
)

Sys.setenv(`_R_CHECK_FORCE_SUGGESTS_` = "false", NOT_CRAN = "true")
unlink(".check", recursive = TRUE)
dir.create(".check")
tarball <- build_tarball(".check")
setwd(".check")
failed <- r_cmd(
  "check", "--no-manual", if (!has_vignette_tools()) "--ignore-vignettes",
  setdiff(arguments, "--strict"), shQuote(tarball)
) != 0L

status <- grep("^Status:", readLines("lmkit.Rcheck/00check.log"), value = TRUE)
report <- unlist(lapply(Sys.glob("lmkit.Rcheck/tests/testthat.Rout*"), readLines))
tally <- utils::tail(grep("FAIL [0-9]+ .* PASS [0-9]+", report, value = TRUE), 1L)
if (length(tally) == 0L) stop("The tests did not run to the end.", call. = FALSE)
counts <- as.list(as.integer(regmatches(tally, gregexpr("[0-9]+", tally))[[1L]]))
names(counts) <- c("failed", "warned", "skipped", "passed")

if (counts$failed + counts$warned + counts$skipped > 0L) {
  writeLines(utils::tail(report, -grep("test_check", report)[[1L]]))
}
skipped <- if (counts$skipped > 0L) sprintf(", %d skipped", counts$skipped) else ""
writeLines(sprintf("%d passed, %d failed%s", counts$passed, counts$failed, skipped))
failed <- failed || any(grepl("ERROR|WARNING", status))
quit(status = failed || (strict && counts$skipped + counts$warned > 0L))
