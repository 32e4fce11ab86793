test_that("an interrupt stops long work and leaves R usable", {
  skip_on_cran()
  skip_if_not_installed("callr")
  expect_false(anyNA(interrupt_delays(long_calls[c("lm", "regsubsets", "lasso")], after = 1)))
})
