p_value <- function(test) test$p.value

# On the log scale, so that small p-values count too.
log_p_value <- function(test) log(test$p.value)

two_samples <- function(m, n, draw = rnorm) list(x = draw(m), y = draw(n))

grouped <- function(groups, size, draw = rnorm) {
  d <- data.frame(x = draw(groups * size), g = sample(gl(groups, size)))
  c(d, list(d = d))
}

rounded <- function(n) round(rnorm(n), 1)

course <- function() {
  d <- stats::setNames(utils::stack(lmkit::choco_big), c("x", "g"))
  c(d, list(d = d))
}

list(
  bench_case(
    "Exact rank sum, 200 against 200", two_samples(200, 200), lk_wilcox_test(x, y, exact = TRUE),
    peer("wilcox.test", wilcox.test(x, y, exact = TRUE), 20),
    value = log_p_value
  ),
  bench_case(
    "Exact rank sum, 500 against 500", two_samples(500, 500), lk_wilcox_test(x, y, exact = TRUE),
    value = p_value
  ),
  bench_case(
    "Exact with ties, 100 against 100", grouped(2, 100, rounded),
    lk_wilcox_test(x ~ g, d, alternative = "less", exact = TRUE),
    peer(
      "coin::wilcox_test",
      coin::pvalue(coin::wilcox_test(x ~ g, d, alternative = "less", distribution = "exact")),
      5, "coin",
      value = identity
    ),
    value = p_value
  ),
  bench_case(
    "Exact signed rank, 1000 values", list(x = rnorm(1000)), lk_wilcox_test(x, exact = TRUE),
    peer("wilcox.test", wilcox.test(x, exact = TRUE), 2),
    value = p_value
  ),
  bench_case(
    "Rank sum with interval, 1e4 against 1e4", two_samples(1e4, 1e4),
    lk_wilcox_test(x, y, conf.int = TRUE),
    peer("wilcox.test", wilcox.test(x, y, conf.int = TRUE), 2),
    value = p_value
  ),
  bench_case(
    "Kruskal-Wallis, 1e6 values", grouped(10, 1e5), lk_kruskal_test(x, g),
    peer("kruskal.test", kruskal.test(x, g), 20),
    value = p_value
  ),
  bench_case(
    "Pairwise, 10 groups of 1e4", grouped(10, 1e4), lk_pairwise_wilcox_test(x, g, "none"),
    peer("pairwise.wilcox.test", pairwise.wilcox.test(x, g, "none"), 20),
    value = p_value
  ),
  bench_case(
    "Pairwise t, 10 groups of 1e4", grouped(10, 1e4), lk_pairwise_t_test(x, g, "none"),
    peer("pairwise.t.test", pairwise.t.test(x, g, "none"), 2),
    value = p_value
  ),
  bench_case(
    "Course: Kruskal-Wallis, 8 groups of 20", course(), lk_kruskal_test(x ~ g, d),
    peer("kruskal.test", kruskal.test(x ~ g, d), 2),
    value = log_p_value
  ),
  bench_case(
    "Course: pairwise, 8 groups of 20", course(), lk_pairwise_wilcox_test(x, g, "none"),
    peer("pairwise.wilcox.test", pairwise.wilcox.test(x, g, "none"), 2),
    value = log_p_value
  ),
  bench_case(
    "Course: pairwise t, 8 groups of 20", course(), lk_pairwise_t_test(x, g, "none"),
    peer("pairwise.t.test", pairwise.t.test(x, g, "none"), 2),
    value = log_p_value
  ),
  bench_case(
    "Course: rank sum, 20 against 20", list(x = choco_big$factory3, y = choco_big$factory6),
    lk_wilcox_test(x, y),
    peer("wilcox.test", wilcox.test(x, y), 2),
    value = p_value
  )
)
