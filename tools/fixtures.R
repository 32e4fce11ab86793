# Saves one result of each kind, which every later release must open. Run it once for a release,
# from the project's root, with that release installed.

library(lmkit)
source("tests/testthat/helper-results.R")
dir.create("tests/testthat/fixtures", showWarnings = FALSE)
path <- sprintf("tests/testthat/fixtures/results-%s.rds", utils::packageVersion("lmkit"))
if (file.exists(path)) stop(path, " exists, and a released fixture must not change.")
saveRDS(example_results(), path, compress = "xz")
