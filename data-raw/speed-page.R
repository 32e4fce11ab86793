# Draws docs/speed.png and rewrites the table of docs/speed.md, both from docs/speed.csv.
# Run it from the project's root.

# Each job's case in the benchmark.
jobs <- c(
  "Least squares with its summary, 1e6 x 10" = "summary, 1e6 x 10",
  "The same, 1e6 x 50" = "summary, 1e6 x 50",
  "The same, 2e4 x 500" = "summary, 2e4 x 500",
  "The same, `mtcars`" = "summary, mtcars, all predictors",
  "Prediction intervals, 1e6 x 20" = "predict with intervals, 1e6 x 20",
  "Data in pieces, 1e7 x 20" = "1e7 x 20 in pieces of 1e5",
  "Clustered errors, 1e6 x 5" = "1e6 x 5, 1e5 clusters",
  "Absorbed effects, 1e6 x 5, 1e5 levels" = "lk_feols, 1,000,000 rows; levels 100,000",
  "The same, with 50 more" = "lk_feols, 1,000,000 rows; levels 100,000 + 50",
  "Logistic regression, 1e6 x 20" = "logistic, 1e6 x 20",
  "Its backward search, 5000 x 30" = "step backward, logistic, 5000 x 30",
  "Backward search, 5000 x 50" = "step backward, 5000 x 50",
  "Best subsets of 60" = "exhaustive, decaying correlation, p = 60, seed 1",
  "Lasso path, 1e5 x 100" = "lasso path, 100000 x 100, correlated",
  "Lasso path, 500 x 1e4" = "lasso path, 500 x 10000, correlated",
  "Cross-validated lasso, 1e5 x 100" = "lasso CV, 100000 x 100, correlated",
  "Logistic lasso path, 1e5 x 100" = "logistic path, 100000 x 100",
  "Cross-validated relaxed lasso, 1e4 x 200" = "relaxed lasso CV, 10000 x 200",
  "Bootstrap of `Boston`" = "bootstrap of Boston, 2000 times",
  "Bootstrap of its search" = "bootstrap of Boston's backward search, 1000 times",
  "Selective inference, 200 x 30" = "selective inference, 10 steps forward, 200 x 30",
  "Least absolute deviations, 2e5 x 20" = "lk_lad, 2e5 x 20",
  "Least trimmed squares, 1e5 x 10" = "lk_lts, 1e5 x 10",
  "ANOVA and Tukey, 1e6 values" = "ANOVA and Tukey, 1e6 values in 50 groups",
  "Kruskal-Wallis test, 1e6 values" = "Kruskal-Wallis, 1e6 values",
  "Exact rank sum, 200 against 200" = "Exact rank sum, 200 against 200"
)

figures <- utils::read.csv("docs/speed.csv")
# Some cases hold lmkit beside itself.
is_own <- grepl("^(lk_|lmkit|one |the same|ten times)", figures$peer)
figures <- figures[!is.na(figures$ratio) & !is_own, ]
versions <- sort(unique(figures$r))

fastest_peers <- function(rows) {
  rows <- rows[order(rows$ratio), ]
  rows[!duplicated(rows[c("r", "topic", "case")]), ]
}

job_row <- function(job, case) {
  rows <- fastest_peers(figures[figures$case == case, ])
  rows <- rows[match(versions, rows$r), ]
  if (all(is.na(rows$ratio))) stop("The benchmark has no case \"", case, "\".", call. = FALSE)
  show <- function(x) trimws(formatC(signif(x, 2), digits = 2, format = "fg"))
  ratios <- ifelse(is.na(rows$ratio), "", paste0(show(rows$ratio), "x ", rows$peer))
  seconds <- stats::na.omit(rows$seconds)[[1L]]
  paste("|", paste(c(job, show(seconds), ratios), collapse = " | "), "|")
}

page <- readLines("docs/speed.md")
first <- grep("^\\| Job \\|", page)
last <- first + match("", page[-seq_len(first)]) - 1L
writeLines(con = "docs/speed.md", c(
  page[seq_len(first - 1L)],
  paste("| Job | lmkit, s |", paste(versions, "|", collapse = " ")),
  paste0("|---|--:|", strrep("---|", length(versions))),
  unlist(Map(job_row, names(jobs), jobs)),
  page[-seq_len(last)]
))

cases <- fastest_peers(figures)
topics <- names(sort(tapply(cases$ratio, cases$topic, stats::median)))
png("docs/speed.png", width = 1000, height = 30 * length(topics) + 130, res = 100)
par(mfrow = c(1, length(versions)), mar = c(4, 0.5, 2, 0.5), oma = c(0, 7, 0, 0), las = 1)
for (version in versions) {
  shown <- cases[cases$r == version, ]
  plot(
    range(cases$ratio), c(0.5, length(topics) + 0.5),
    type = "n", log = "x", axes = FALSE, ylab = "", main = version,
    xlab = "Times as fast as the fastest peer"
  )
  abline(h = seq_along(topics), col = "grey92")
  abline(v = 1:2, col = "grey50", lty = 1:2)
  colours <- adjustcolor(ifelse(shown$ratio < 1, "#D55E00", "#0072B2"), 0.6)
  points(shown$ratio, match(shown$topic, topics), pch = 16, col = colours)
  axis(1, at = 10^(-1:4), labels = c("0.1", "1", "10", "100", "1000", "10000"))
  if (version == versions[[1L]]) axis(2, at = seq_along(topics), labels = topics, tick = FALSE)
}
invisible(dev.off())
