# Times a case beside its peers. A file in cases/ returns a list of bench_case()s.

# `data` is evaluated once and gives a list of the objects that the calls use. `value` takes from
# a result the numbers on which lmkit and its peers must agree, to the relative `tolerance`.
bench_case <- function(name, data, ours, ..., value = stats::coef, tolerance = 1e-8, threads = 2) {
  list(
    name = name, data = substitute(data), ours = substitute(ours), peers = list(...),
    value = value, tolerance = tolerance, threads = threads, env = parent.frame()
  )
}

# `target` is the ratio to reach. `value` and `tolerance` default to those of the case.
peer <- function(name, call, target = NA, package = "stats", value = NULL, tolerance = NULL) {
  list(
    name = name, call = substitute(call), target = target, package = package,
    value = value, tolerance = tolerance
  )
}

references <- alist(
  lk_lm = lm, lk_lm_fit = lm.fit, lk_step = step, lk_regsubsets = leaps::regsubsets,
  lk_glmnet = glmnet::glmnet, lk_cv_glmnet = glmnet::cv.glmnet, lk_ridge = MASS::lm.ridge,
  lk_vif = car::vif, lk_boxcox = MASS::boxcox, lk_lad = quantreg::rq, lk_biglm = biglm::biglm,
  lk_plot = plot, lk_wilcox_test = wilcox.test, lk_kruskal_test = kruskal.test,
  lk_pairwise_wilcox_test = pairwise.wilcox.test, lk_pairwise_t_test = pairwise.t.test
)

# A case whose peer is the same call with the references' names. Both can use `fit`, the result of
# their own version of the call `from`, which is not timed.
twin_case <- function(call, from = NULL, data = list(), value = unlist, about = NULL, ...) {
  twin <- function(call) do.call(substitute, list(call, c(references, fit = quote(their_fit))))
  ours <- substitute(call)
  from <- substitute(from)
  used <- c(all.names(twin(ours)), all.names(twin(from)))
  package <- c(used[which(used == "::") + 1L], "stats")[[1L]]
  fits <- bquote(list(
    fit = .(from), their_fit = if (requireNamespace(.(package), quietly = TRUE)) .(twin(from))
  ))
  data <- bquote(local(c(given <- .(substitute(data)), with(given, .(fits)))))
  name <- paste0("`", vapply(c(ours, from), deparse1, ""), "`", collapse = " of ")
  name <- paste(c(name, about), collapse = ", ")
  theirs <- do.call(peer, list("reference", twin(ours), 1, package))
  do.call(bench_case, list(name, data, ours, theirs, value = value, ...), envir = parent.frame())
}

# normal_frame() with a factor `g`, the same as text `s`, weights `w` and a positive response `u`.
mixed_frame <- function(n, p, levels) {
  d <- normal_frame(n, p)
  g <- sample(gl(levels, 1, n))
  cbind(d, g, s = paste0("level", g), w = stats::runif(n, 1, 2), u = exp(d$y / 3))
}

resident_megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

# R's own count misses what C++ allocates, and the resident size, which only Linux gives, misses
# pages that are used again. The larger of the two is the closer.
run_with_peak_memory <- function(run) {
  linux <- file.exists("/proc/self/clear_refs")
  heap <- sum(gc(reset = TRUE)[, 2L])
  if (linux) cat("5", file = "/proc/self/clear_refs")
  resident <- if (linux) resident_megabytes("VmRSS")
  started <- Sys.time()
  result <- run()
  seconds <- as.numeric(Sys.time() - started, units = "secs")
  resident_peak <- if (linux) resident_megabytes("VmHWM") - resident
  usage <- gc()
  megabytes <- max(sum(usage[, ncol(usage)]) - heap, resident_peak)
  list(result = result, seconds = seconds, megabytes = megabytes)
}

seconds_per_call <- function(run, calls) {
  gc()
  started <- Sys.time()
  for (i in seq_len(calls)) run()
  as.numeric(Sys.time() - started, units = "secs") / calls
}

# One run to warm up, then the best of three. A short call is timed in a loop, and one of over three
# seconds only once.
measure <- function(call, env) {
  run <- as.function(list(call), env)
  first <- run_with_peak_memory(run)
  if (first$seconds > 3) {
    return(first)
  }
  rm(first)
  best <- run_with_peak_memory(run)
  is_short <- best$seconds < 0.05
  calls <- if (is_short) ceiling(0.1 / seconds_per_call(run, 2)) else 1
  times <- replicate(2 + is_short, seconds_per_call(run, calls))
  best$seconds <- min(times, if (!is_short) best$seconds)
  best
}

run_case <- function(case) {
  old <- options(lmkit.threads = case$threads)
  on.exit(options(old))
  set.seed(1)
  env <- list2env(eval(case$data, case$env), parent = case$env)
  ours <- measure(case$ours, env)
  expected <- as.numeric(case$value(ours$result))
  ours$result <- NULL
  row <- data.frame(
    case = case$name, seconds = ours$seconds, megabytes = ours$megabytes, peer = "",
    peer_seconds = NA, peer_megabytes = NA, ratio = NA, target = NA, agrees = NA
  )
  peers <- Filter(function(peer) {
    found <- requireNamespace(peer$package, quietly = TRUE)
    if (!found) message("Left out ", peer$name, ": ", peer$package, " is not installed.")
    found
  }, case$peers)
  rows <- lapply(peers, function(peer) {
    theirs <- measure(peer$call, env)
    value <- if (is.null(peer$value)) case$value else peer$value
    tolerance <- if (is.null(peer$tolerance)) case$tolerance else peer$tolerance
    row[-(1:3)] <- list(
      peer$name, theirs$seconds, theirs$megabytes, theirs$seconds / ours$seconds, peer$target,
      isTRUE(all.equal(expected, as.numeric(value(theirs$result)), tolerance = tolerance))
    )
    row
  })
  if (length(rows) == 0L) row else do.call(rbind, rows)
}

table_header <- c(
  "| Case | lmkit, s | MB | Peer | Peer, s | MB | Ratio | Target | Agrees |",
  "|---|--:|--:|---|--:|--:|--:|--:|---|"
)

table_rows <- function(rows) {
  show <- function(x, suffix = "") {
    ifelse(is.na(x), "", paste0(trimws(formatC(signif(x, 3), digits = 3, format = "fg")), suffix))
  }
  missed <- ifelse((rows$ratio < rows$target) %in% TRUE, " (missed)", "")
  paste(
    "|", rows$case, "|", show(rows$seconds), "|", show(round(rows$megabytes)), "|", rows$peer,
    "|", show(rows$peer_seconds), "|", show(round(rows$peer_megabytes)), "|", show(rows$ratio, "x"),
    "|", paste0(show(rows$target, "x"), missed),
    "|", ifelse(is.na(rows$agrees), "", ifelse(rows$agrees, "yes", "NO")), "|"
  )
}

record_rows <- function(rows, topic, file) {
  rows[] <- lapply(rows, function(x) if (is.double(x)) signif(x, 3) else x)
  rows <- cbind(r = paste("R", getRversion()[, 1:2]), topic, rows)
  earlier <- if (file.exists(file)) utils::read.csv(file)
  key <- function(table) paste(table$r, table$topic, table$case)
  rows <- rbind(earlier[!key(earlier) %in% key(rows), ], rows)
  utils::write.csv(rows[order(rows$r, rows$topic), ], file, row.names = FALSE, na = "")
}

# Independent standard normal predictors x1, x2, ... and a response y that depends on them all.
normal_frame <- function(n, p) {
  columns <- stats::setNames(replicate(p, stats::rnorm(n), simplify = FALSE), paste0("x", 1:p))
  y <- stats::rnorm(n)
  for (j in 1:p) y <- y + columns[[j]] / j
  list2DF(c(list(y = y), columns))
}
