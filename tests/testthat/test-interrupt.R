test_that("an interrupt stops long work and leaves R usable", {
  skip_on_cran()
  skip_if_not_installed("callr")
  calls <- long_calls[c("lm", "regsubsets", "lasso", "boot")]
  expect_false(anyNA(interrupt_delays(calls, after = 1)))
})
