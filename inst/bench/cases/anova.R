p_value <- function(test) test$p.value

log_p_value <- function(test) log(test$p.value)

grouped <- function(groups, size) {
  list(d = data.frame(y = rnorm(groups * size), g = sample(gl(groups, size))))
}

course <- function() list(d = stats::setNames(utils::stack(lmkit::choco_big), c("y", "g")))

crossed <- function(rows) {
  draw <- function(levels) factor(sample(levels, rows, replace = TRUE))
  list(d = data.frame(y = rnorm(rows), a = draw(8), b = draw(5), x = rnorm(rows)))
}

blocked <- function(blocks, groups) {
  m <- matrix(round(rnorm(blocks * groups), 1), blocks)
  list(m = m, d = data.frame(y = c(m), g = factor(c(col(m))), b = factor(c(row(m)))))
}

# Not the p-values: past 25,000 degrees of freedom, ptukey() takes them for infinite.
differences <- function(pairs) pairs$g[, "diff"]

sums_of_squares <- function(table) table$`Sum Sq`

list(
  bench_case(
    "ANOVA and Tukey, 1e6 values in 50 groups", grouped(50, 2e4), TukeyHSD(lk_aov(y ~ g, d)),
    peer("TukeyHSD(aov())", TukeyHSD(aov(y ~ g, d)), 20),
    value = differences
  ),
  bench_case(
    "Welch's ANOVA, 1e6 values in 50 groups", grouped(50, 2e4), lk_oneway_test(y ~ g, d),
    peer("oneway.test", oneway.test(y ~ g, d), 5),
    value = p_value
  ),
  bench_case(
    "Friedman, 1e4 blocks of 6", blocked(1e4, 6), lk_friedman_test(m),
    peer("friedman.test", friedman.test(m), 20),
    value = p_value
  ),
  bench_case(
    "Friedman by formula, 1e4 blocks of 6", blocked(1e4, 6), lk_friedman_test(y ~ g | b, d),
    peer("friedman.test", friedman.test(y ~ g | b, d), 20),
    value = p_value
  ),
  bench_case(
    "Dunn, 1e5 values in 10 groups", grouped(10, 1e4),
    lk_dunn_test(y ~ g, d, p.adjust.method = "none"),
    peer(
      "rstatix::dunn_test", rstatix::dunn_test(d, y ~ g, "none"), 20, "rstatix",
      value = function(table) table$p.adj
    ),
    value = function(test) test$p.value[!is.na(test$p.value)]
  ),
  bench_case(
    "Type II table, 1e5 rows, 8 by 5 cells", crossed(1e5), anova(lk_lm(y ~ a * b + x, d), type = 2),
    peer("car::Anova", car::Anova(lm(y ~ a * b + x, d)), 2, "car"),
    value = sums_of_squares
  ),
  bench_case(
    "Welch's t test, 1e6 values", grouped(2, 5e5), lk_t_test(y ~ g, d),
    peer("t.test", t.test(y ~ g, d), 2),
    value = p_value
  ),
  bench_case(
    "Course: ANOVA table, 8 groups of 20", course(), summary(lk_aov(y ~ g, d))[[1]],
    peer("aov", summary(aov(y ~ g, d))[[1]], 2),
    value = sums_of_squares
  ),
  bench_case(
    "Course: ANOVA and Tukey, 8 groups of 20", course(), TukeyHSD(lk_aov(y ~ g, d)),
    peer("TukeyHSD(aov())", TukeyHSD(aov(y ~ g, d)), 2),
    value = differences
  ),
  bench_case(
    "Course: Welch's ANOVA, 8 groups of 20", course(), lk_oneway_test(y ~ g, d),
    peer("oneway.test", oneway.test(y ~ g, d), 2),
    value = log_p_value
  )
)
