# Draws docs/speed.png from the tables of docs/speed.md: every case that has a target, against
# its fastest peer. Run it from the project's root.

page <- readLines("docs/speed.md")
page <- page[seq(grep("^## R 4.2", page), grep("^### small", page)[[1]])]
cells <- lapply(strsplit(grep("^\\|", page, value = TRUE), "|", fixed = TRUE), trimws)
cells <- do.call(rbind, cells[lengths(cells) == 10L])
as_ratio <- function(text) suppressWarnings(as.numeric(sub("x.*", "", text)))
cases <- data.frame(name = cells[, 2], ratio = as_ratio(cells[, 8]), target = as_ratio(cells[, 9]))
cases <- cases[!is.na(cases$target), ]
cases <- cases[order(cases$ratio), ]
cases <- cases[!duplicated(cases$name), ]

png("docs/speed.png", width = 1000, height = 17 * nrow(cases) + 140, res = 100)
par(mar = c(4, 24, 2, 1), yaxs = "i")
rows <- seq_len(nrow(cases))
plot(
  cases$ratio, rows,
  type = "n", log = "x", axes = FALSE, ylim = range(rows) + c(-1, 1), ylab = "",
  xlab = "Times as fast as the fastest peer"
)
abline(h = rows, col = "grey92")
abline(v = 1, col = "grey50")
points(cases$target, rows, pch = "|", col = "grey30")
points(cases$ratio, rows, pch = 19, col = ifelse(cases$ratio < cases$target, "#D55E00", "#0072B2"))
axis(1, at = 10^(-1:4), labels = c("0.1", "1", "10", "100", "1000", "10000"))
axis(2, at = rows, labels = cases$name, las = 1, tick = FALSE, cex.axis = 0.75, gap.axis = -1)
mtext("A bar marks the target, and orange a miss", line = 0.5, cex = 0.9)
invisible(dev.off())
