expect_groups <- function(x, groups = group_codes(x)) {
  labels <- unique(x[!is.na(x)])
  expect_identical(groups, list(
    codes = match(x, labels), count = length(labels), first = match(labels, x)
  ))
}

test_that("groups are numbered as match() numbers them", {
  withr::local_seed(1)
  pools <- list(
    1:50, c(-.Machine$integer.max, 0L, .Machine$integer.max), sample(1e9, 900), c(TRUE, FALSE),
    c(0, -0, 1, 7), c(0, -0, 0.1 + 0.2, 0.3, Inf, -Inf, 5e-324, 1), 2^(50:70), -2^63 * c(1, 1, -1),
    rnorm(900), sprintf("id%d", 1:900), c("", "NA"), factor(letters), c(1i, 2i)
  )
  for (pool in pools) {
    x <- sample(pool, 3000L, TRUE)
    expect_groups(x)
    expect_groups(replace(x, c(1L, 70L), NA))
  }
  expect_groups(c(NaN, 1, NA))
  expect_groups(integer())
  expect_groups(c(NA, NA))
})

test_that("a text is one group in any encoding, and long integers keep every digit", {
  text <- "J\u00e4ms\u00e4"
  expect_groups(c("a", text, NA, iconv(text, "UTF-8", "latin1"), "b"))
  skip_if_not_installed("bit64")
  ids <- c("9007199254740993", "9007199254740992", NA, "0", "-1", "9007199254740993")
  expect_groups(ids, group_codes(bit64::as.integer64(ids)))
})

test_that("crossed groups are the pairs that occur", {
  withr::local_seed(2)
  for (levels in c(5L, 2000L)) {
    a <- replace(sample(levels, 3000L, TRUE), 9L, NA)
    b <- sample(levels, 3000L, TRUE)
    expect_groups(a * 1e4 + b, cross_groups(group_codes(a), group_codes(b)))
  }
})
