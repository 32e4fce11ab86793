predictors <- reformulate(paste0("x", 1:20), "y")

biglm_in_turn <- function(pieces) {
  fit <- biglm::biglm(predictors, pieces[[1]])
  for (piece in pieces[-1]) fit <- stats::update(fit, piece)
  fit
}

# Fresh memory for every piece, as from a reader, but without the time that random numbers take.
generated_pieces <- function(template, pieces) {
  function() if ((pieces <<- pieces - 1) >= 0) list2DF(lapply(template, `+`, pieces %% 7))
}

new_level_pieces <- function() {
  d <- cbind(normal_frame(2e4, 1), g = rep(sprintf("g%04d", 1:1000), each = 20))
  list(d = d, pieces = split(d, d$g))
}

csv_files <- function(files) {
  paths <- tempfile(paste0("piece", seq_len(files)), fileext = ".csv")
  utils::write.csv(normal_frame(5e4, 20), paths[[1]], row.names = FALSE)
  file.copy(paths[[1]], paths[-1])
  paths
}

# The workers start in the run that warms up, and stay until the plan changes. I() keeps a
# single worker in a process of its own too: this one, with its large heap, reads faster.
with_workers <- function(workers, paths) {
  if (future::nbrOfWorkers() != workers) future::plan(future::multisession, workers = I(workers))
  lk_biglm(predictors, paths, read = utils::read.csv)
}

list(
  # First, because R collects its garbage later once its heap has been large.
  bench_case(
    "1e8 x 20 in generated pieces of 1e5", list(template = normal_frame(1e5, 20)),
    lk_biglm(predictors, generated_pieces(template, 1000))
  ),
  bench_case(
    "1e7 x 20 in pieces of 1e5", list(pieces = replicate(100, normal_frame(1e5, 20), FALSE)),
    lk_biglm(predictors, pieces), peer("biglm", biglm_in_turn(pieces), 10, "biglm")
  ),
  bench_case(
    "1,000 pieces of 20 rows that each bring a new level", new_level_pieces(),
    lk_biglm(y ~ x1 + g, pieces), peer("lk_lm", lk_lm(y ~ x1 + g, d), 1 / 10, "lmkit")
  ),
  bench_case(
    "8 CSV files of 5e4 x 20, two workers", list(paths = csv_files(8)), with_workers(2, paths),
    peer("one worker", with_workers(1, paths), 1.6, "future")
  )
)
