# How often each test rejects a true null hypothesis at the 5% level, when the errors and the
# predictor are correlated within clusters. Run with lmkit installed:
#
#   Rscript tools/clusters.R [experiments]

library(lmkit)
experiments <- as.integer(c(commandArgs(trailingOnly = TRUE), 2000)[[1L]])

# Each cluster is larger than the last by one ratio, and the largest is `spread` times the smallest.
cluster_sizes <- function(clusters, spread) {
  shares <- spread^seq(0, 1, length.out = clusters)
  round(50 * shares / mean(shares))
}

# `share` of the variance is common to the cluster.
correlated <- function(id, share) {
  sqrt(share) * stats::rnorm(max(id))[id] + sqrt(1 - share) * stats::rnorm(length(id))
}

p_values <- function(id) {
  data <- data.frame(id, x = correlated(id, 0.7), y = correlated(id, 0.3))
  fit <- lk_lm(y ~ x, data)
  tested <- function(vcov) {
    summary <- suppressMessages(summary(fit, vcov = vcov), classes = "lmkit_few_clusters")
    stats::coef(summary)[["x", "Pr(>|t|)"]]
  }
  c(
    usual = tested(NULL), HC3 = tested("HC3"), CR1 = tested(~id), CR3 = tested(CR3 ~ id),
    wild = lk_boot(fit, 399, cluster = ~id)$p.value[["x"]]
  )
}

rejection_rates <- function(clusters, spread) {
  sizes <- cluster_sizes(clusters, spread)
  rejected <- replicate(experiments, p_values(rep(seq_along(sizes), sizes)) <= 0.05)
  c(clusters = clusters, smallest = min(sizes), largest = max(sizes), 100 * rowMeans(rejected))
}

set.seed(1)
rates <- mapply(rejection_rates, clusters = c(8, 8, 15, 30, 100), spread = c(20, 1, 20, 20, 20))
print(as.data.frame(t(round(rates, 1))), row.names = FALSE)
cat(sprintf(
  "Percentages of %d experiments. A rate of 5 has the standard error %.1f.\n",
  experiments, 100 * sqrt(0.05 * 0.95 / experiments)
))
