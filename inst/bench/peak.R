# How close the fold comes to the machine's peak arithmetic and memory bandwidth, on two threads.
# Run from the project's root: Rscript inst/bench/peak.R

source("inst/bench/harness.R")
Sys.setenv(PKG_CXXFLAGS = "-march=native", PKG_LIBS = "-pthread")
Rcpp::sourceCpp("inst/bench/peak.cpp")

seconds <- function(call) measure(substitute(call), parent.frame())$seconds
x <- stats::runif(5e7)
peak_flops <- 2e10 / seconds(multiply_and_add(2e10, 2, 0.5))
peak_bytes <- 8 * length(x) / seconds(read_memory(x, 2))

writeLines(c(
  "| n x p | GFLOP/s | Of the peak | GB/s | Of the peak |", "|---|--:|--:|--:|--:|",
  sprintf("| The machine | %.0f | | %.0f | |", peak_flops / 1e9, peak_bytes / 1e9)
))
for (size in list(c(5e6, 3), c(4e6, 10), c(1e6, 50), c(2e4, 500))) {
  d <- normal_frame(size[[1]], size[[2]])
  design <- lmkit:::frame_design(stats::model.frame(y ~ ., d, na.action = NULL))
  time <- seconds(lmkit:::cpp_fold(design, d$y, NULL))
  flops <- 2 * nrow(d) * (ncol(d) + 1)^2 / time
  bytes <- 8 * nrow(d) * ncol(d) / time
  writeLines(sprintf(
    "| %.0e x %d | %.0f | %.0f%% | %.0f | %.0f%% |", size[[1]], size[[2]],
    flops / 1e9, 100 * flops / peak_flops, bytes / 1e9, 100 * bytes / peak_bytes
  ))
}
