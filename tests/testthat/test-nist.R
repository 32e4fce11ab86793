# NIST's Statistical Reference Datasets. A ceiling is the number of digits of the exact solution
# for the data as rounded to doubles.

certified_digits <- function(values, set, quantity, term = NULL) {
  certified <- read_shared("nist", "certified.csv")
  rows <- certified$dataset == set & certified$quantity == quantity
  if (!is.null(term)) rows <- rows & certified$term == term
  truth <- as.numeric(certified$value[rows])
  stopifnot(length(truth) == length(values))
  error <- ifelse(values == truth, 0, abs(values - truth) / ifelse(truth == 0, 1, abs(truth)))
  min(-log10(error), 15)
}

quintic <- y ~ poly(x, 5, raw = TRUE)
regressions <- list(
  Norris = list(y ~ x, c(14.1, 13.9, 14.0)),
  Pontius = list(y ~ x + I(x^2), c(13.5, 13.8, 13.8)),
  NoInt1 = list(y ~ 0 + x, c(14.7, 15, 15)),
  NoInt2 = list(y ~ 0 + x, c(15, 14.9, 15)),
  Filip = list(y ~ poly(x, 10, raw = TRUE), c(7.6, 7.6, 9.6)),
  Longley = list(y ~ x1 + x2 + x3 + x4 + x5 + x6, c(14.6, 14.9, 15)),
  Wampler1 = list(quintic, c(15, 15, 15)),
  Wampler2 = list(quintic, c(13.2, 15, 15)),
  Wampler3 = list(quintic, c(15, 14.5, 14.8)),
  Wampler4 = list(quintic, c(15, 14.5, 14.8)),
  Wampler5 = list(quintic, c(15, 14.5, 14.8))
)

for (set in names(regressions)) {
  test_that(paste(set, "is solved to its ceiling"), {
    data <- read_shared("nist", paste0(set, ".csv"))
    ceiling <- regressions[[set]][[2]]
    for_each_kernel({
      result <- summary(suppressMessages(lk_lm(regressions[[set]][[1]], data)))
      expect_gte(certified_digits(coef(result)[, 1], set, "estimate"), ceiling[[1]] - 0.5)
      expect_gte(certified_digits(coef(result)[, 2], set, "std_error"), ceiling[[2]] - 1)
      expect_gte(certified_digits(result$sigma, set, "sigma"), ceiling[[3]] - 1)
      expect_gte(certified_digits(result$fstatistic[[1]], set, "f"), ceiling[[3]] - 1)
    })
  })
}

analyses <- list(
  SiRstv = c(13.1, 14.0, 13.4), AtmWtAg = c(10.2, 10.2, 11.2), SmLs01 = c(15, 15, 15),
  SmLs02 = c(15, 15, 15), SmLs04 = c(10.4, 10.1, 10.6), SmLs05 = c(10.2, 9.9, 10.6),
  SmLs07 = c(4.4, 4.0, 4.6), SmLs08 = c(4.2, 3.9, 4.6)
)

for (set in names(analyses)) {
  test_that(paste(set, "is analysed to its ceiling, and not taken for an exact fit"), {
    data <- read_shared("nist", paste0(set, ".csv"))
    ceiling <- analyses[[set]]
    for_each_kernel({
      expect_silent(table <- anova(fit <- lk_lm(y ~ factor(group), data)))
      expect_gte(certified_digits(table$`F value`[[1]], set, "f"), ceiling[[1]] - 1)
      expect_gte(certified_digits(table$`Sum Sq`[[1]], set, "sum_sq", "between"), ceiling[[2]] - 1)
      expect_gte(certified_digits(summary(fit)$sigma, set, "sigma"), ceiling[[3]] - 1)
      table <- summary(lk_aov(y ~ factor(group), data))[[1]]
      expect_gte(certified_digits(table$`F value`[[1]], set, "f"), ceiling[[1]] - 1)
      expect_gte(certified_digits(table$`Sum Sq`[[1]], set, "sum_sq", "between"), ceiling[[2]] - 1)
      expect_gte(certified_digits(sqrt(table$`Mean Sq`[[2]]), set, "sigma"), ceiling[[3]] - 1)
    })
    test <- lk_oneway_test(y ~ group, data, var.equal = TRUE)
    expect_gte(certified_digits(test$statistic, set, "f"), ceiling[[1]] - 1)
  })
}

test_that("many rows are refined too", {
  data <- read_shared("nist", "Wampler5.csv")
  fit <- lk_lm(quintic, data[rep(seq_len(nrow(data)), 2000), ])
  expect_gte(certified_digits(coef(fit), "Wampler5", "estimate"), 14.5)
})
