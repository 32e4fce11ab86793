clustered_frame <- function(rows, clusters) {
  d <- normal_frame(rows, 5)
  d$id <- sample.int(clusters, rows, replace = TRUE)
  d$year <- sample.int(50, rows, replace = TRUE)
  d$name <- sprintf("firm %d", seq_len(clusters))[d$id]
  d$y <- d$y + stats::rnorm(clusters)[d$id]
  d
}

five <- y ~ x1 + x2 + x3 + x4 + x5
estimates <- function(result) coef(result)[, 1:2]
errors <- function(covariance) sqrt(diag(covariance))

# By default fixest corrects all the ways of clustering by the fewest clusters.
each_way <- function() fixest::ssc(cluster.df = "conventional")

fixest_case <- function(name, rows, clusters, by, target) {
  bench_case(
    name, list(d = clustered_frame(rows, clusters)),
    summary(lk_lm(five, d), vcov = reformulate(by)),
    peer(
      "fixest::feols", fixest::feols(five, d, cluster = by, ssc = each_way(), nthreads = 2),
      target, "fixest", function(result) result$coeftable[, 1:2]
    ),
    value = estimates
  )
}

both_fits <- function(d) list(d = d, fit = lk_lm(five, d), their_fit = lm(five, d))

in_pieces <- function(d) list(d = d, pieces = split(d, seq_len(nrow(d)) %/% 1e5))

list(
  fixest_case("1e4 x 5, 1e3 clusters", 1e4, 1e3, "id", 2),
  fixest_case("1e6 x 5, 1e5 clusters", 1e6, 1e5, "id", 3),
  fixest_case("1e6 x 5, 1e5 clusters named by text", 1e6, 1e5, "name", 2),
  fixest_case("1e6 x 5, 1e5 and 50 clusters", 1e6, 1e5, c("id", "year"), 2),
  bench_case(
    "CR3, 2e4 x 5, 200 clusters", both_fits(clustered_frame(2e4, 200)), vcov(fit, vcov = CR3 ~ id),
    peer("sandwich::vcovCL", sandwich::vcovCL(their_fit, d$id, "HC3"), 2, "sandwich"),
    value = errors
  ),
  bench_case(
    "Newey-West, 1e5 x 5", both_fits(clustered_frame(1e5, 10)), vcov(fit, vcov = "NW"),
    peer("sandwich::NeweyWest", sandwich::NeweyWest(their_fit), 2, "sandwich"),
    value = errors
  ),
  # The draws differ, so the two agree only as far as 999 replicates do.
  bench_case(
    "wild bootstrap, 2e4 x 5, 50 clusters", both_fits(clustered_frame(2e4, 50)),
    vcov(lk_boot(fit, cluster = ~id)),
    peer("sandwich::vcovBS", sandwich::vcovBS(their_fit, d$id, 999, type = "wild"), 2, "sandwich"),
    value = errors, tolerance = 0.15
  ),
  bench_case(
    "1e6 x 5 in pieces of 1e5, 1e4 clusters", in_pieces(clustered_frame(1e6, 1e4)),
    summary(lk_biglm(five, pieces), vcov = ~id),
    peer("lk_lm", summary(lk_lm(five, d), vcov = ~id), 1 / 3, "lmkit"),
    value = estimates
  ),
  fixest_case("1e7 x 5, 1e6 clusters", 1e7, 1e6, "id", 2)
)
