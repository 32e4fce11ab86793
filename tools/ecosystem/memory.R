# Fits data that is larger than a cap on memory, from Parquet files and from SQLite. Linux only.
# Run from the project's root, with lmkit and arrow installed: Rscript tools/ecosystem/memory.R

columns <- 10
piece_rows <- 2e6

random_piece <- function() {
  data <- as.data.frame(matrix(stats::rnorm(piece_rows * (columns - 1)), piece_rows))
  data$y <- data$V1 + 2 * data$V2 + stats::rnorm(piece_rows)
  data
}

# `source` is code that opens the data. The fit must find the true coefficients.
fit_under_cap <- function(label, source, pieces, megabytes) {
  code <- bquote({
    seconds <- system.time(fit <- lmkit::lk_biglm(y ~ ., .(source)))[["elapsed"]]
    t <- (coef(fit) - c(0, 1, 2, numeric(.(columns - 3)))) / sqrt(diag(vcov(fit)))
    stopifnot(nobs(fit) == .(pieces * piece_rows), max(abs(t)) < 5)
    peak <- as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
    writeLines(sprintf("peak %.0f MB, %.1f s", peak / 1024, seconds))
  })
  writeLines(deparse(code), script <- tempfile())
  size <- pieces * piece_rows * columns * 8 / 2^20
  cat(sprintf("%s: %.0f MB under a cap of %d MB: ", label, size, megabytes))
  # Arrow's own allocator reserves a gigabyte at a time, which would count against the cap.
  command <- sprintf(
    "ulimit -d %d; ARROW_DEFAULT_MEMORY_POOL=system %s %s",
    megabytes * 1024L, shQuote(file.path(R.home("bin"), "Rscript")), shQuote(script)
  )
  if (system(command) != 0L) stop("The fit failed.", call. = FALSE)
}

set.seed(1)
dir.create(folder <- tempfile())
for (k in 1:20) {
  path <- file.path(folder, paste0(k, ".parquet"))
  arrow::write_parquet(random_piece(), path, chunk_size = 1e5, use_dictionary = FALSE)
}
fit_under_cap("Parquet", bquote(arrow::open_dataset(.(folder))), 20, 1600L)

connection <- DBI::dbConnect(RSQLite::SQLite(), path <- tempfile())
for (k in 1:5) DBI::dbWriteTable(connection, "data", random_piece(), append = TRUE)
DBI::dbDisconnect(connection)
table <- bquote(dplyr::tbl(DBI::dbConnect(RSQLite::SQLite(), .(path)), "data"))
fit_under_cap("SQLite", table, 5, 500L)
