estimates <- function(result) coef(result)[, 1:2]
sizes <- list(`1e6 x 10` = c(1e6, 10), `1e6 x 50` = c(1e6, 50), `2e4 x 500` = c(2e4, 500))
sized_frame <- function(size) normal_frame(sizes[[size]][[1]], sizes[[size]][[2]])

plain_case <- function(size, target) {
  bench_case(
    paste("summary,", size), list(d = sized_frame(size)), summary(lk_lm(y ~ ., d)),
    peer("lm", summary(lm(y ~ ., d)), target),
    peer(
      "fixest::feols", summary(fixest::feols(formula(terms(y ~ ., data = d)), d, nthreads = 2)), 3,
      "fixest", function(result) result$coeftable[, 1:2]
    ),
    peer(
      "speedglm::speedlm", summary(speedglm::speedlm(y ~ ., d)), 3, "speedglm",
      function(result) as.matrix(result$coefficients[, 1:2])
    ),
    value = estimates
  )
}

as_integers <- function(d) list2DF(c(d[1], lapply(d[-1], function(x) as.integer(100 * x))))

with_gaps <- function(d) {
  rows <- sample(nrow(d), nrow(d) / 100)
  columns <- sample(ncol(d), length(rows), replace = TRUE)
  for (j in unique(columns)) d[[j]][rows[columns == j]] <- NA
  d
}

variant_case <- function(size, name, change, target, weighted = FALSE) {
  bench_case(
    paste0("summary, ", size, ", ", name),
    list(d = change(sized_frame(size)), w = if (weighted) runif(sizes[[size]][[1]])),
    summary(lk_lm(y ~ ., d, weights = w)), peer("lm", summary(lm(y ~ ., d, weights = w)), target),
    value = estimates
  )
}

matrix_case <- function(size, target, threads) {
  as_matrix <- function(d) list(x = cbind(1, as.matrix(d[-1])), y = d$y)
  bench_case(
    paste0("lk_lm_fit, ", size, if (threads == 1) ", one thread"), as_matrix(sized_frame(size)),
    lk_lm_fit(x, y),
    peer("fastLmPure (Cholesky)", RcppEigen::fastLmPure(x, y, method = 2), target, "RcppEigen"),
    peer("Rfast::lmfit", Rfast::lmfit(x, y), NA, "Rfast", function(fit) fit$be),
    peer("normal equations", solve(crossprod(x), crossprod(x, y)), value = identity),
    value = function(fit) fit$coefficients, threads = threads
  )
}

method_case <- function(name, method, value = identity) {
  fits <- function(d) list(d = d, ours = lk_lm(y ~ ., d), theirs = lm(y ~ ., d))
  bench_case(
    paste0(name, ", 1e6 x 20"), fits(normal_frame(1e6, 20)), method(ours, d),
    peer("lm", method(theirs, d), 10),
    value = value
  )
}

small_case <- function(name, formula, data = mtcars) {
  bench_case(
    paste("summary, mtcars,", name), list(), summary(lk_lm(formula, data)),
    peer("lm", summary(lm(formula, data)), 1.5),
    value = estimates
  )
}

factor_data <- function(n) {
  d <- data.frame(x = rnorm(n), g = factor(sample(letters[1:20], n, replace = TRUE)))
  d$y <- d$x * as.integer(d$g) + rnorm(n)
  d
}

c(
  Map(plain_case, names(sizes), c(20, 30, 15)),
  list(
    bench_case(
      "summary, 1e6 x 50, one thread", list(d = normal_frame(1e6, 50)), summary(lk_lm(y ~ ., d)),
      peer("lm", summary(lm(y ~ ., d))),
      value = estimates, threads = 1
    ),
    bench_case("summary, 1e7 x 10", list(d = normal_frame(1e7, 10)), summary(lk_lm(y ~ ., d))),
    bench_case(
      "summary, 1e6 rows, 20 levels by a slope", list(d = factor_data(1e6)),
      summary(lk_lm(y ~ g * x, d)), peer("lm", summary(lm(y ~ g * x, d)), 20),
      value = estimates
    ),
    small_case("2 predictors", mpg ~ wt + hp),
    small_case("all predictors", mpg ~ .),
    small_case("with a factor", mpg ~ wt + cyl, transform(mtcars, cyl = factor(cyl))),
    bench_case(
      "mtcars with an aliased column, messages suppressed",
      list(d = transform(mtcars, total = wt + hp)), suppressMessages(lk_lm(mpg ~ ., d)),
      peer("lm", suppressMessages(lm(mpg ~ ., d)), 1)
    )
  ),
  lapply(names(sizes), variant_case, "weights", identity, 15, weighted = TRUE),
  lapply(names(sizes), variant_case, "integers", as_integers, 15),
  lapply(names(sizes), variant_case, "1% incomplete", with_gaps, 10),
  Map(matrix_case, names(sizes)[c(1, 2, 3, 2)], c(NA, 2, NA, NA), c(2, 2, 2, 1)),
  list(
    method_case("predict with intervals", function(fit, d) predict(fit, d, interval = "conf")),
    method_case("hatvalues", function(fit, d) hatvalues(fit)),
    method_case("cooks.distance", function(fit, d) cooks.distance(fit)),
    method_case("anova", function(fit, d) anova(fit), as.matrix),
    method_case("drop1", function(fit, d) drop1(fit), as.matrix)
  )
)
