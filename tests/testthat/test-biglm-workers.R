skip_if_not_installed("future")
skip_if_not_installed("callr")

# The global environment matters here, so the code runs in an R of its own.
in_new_session <- function(code) {
  script <- withr::local_tempfile()
  writeLines(c("library(lmkit)", deparse(substitute(code))), script)
  callr::rscript(script, show = FALSE)$stdout
}

test_that("workers compute what the session would", {
  output <- in_new_session({
    future::plan("multisession", workers = 2)
    k <- 1
    read <- function(j) transform(mtcars[1:16 + 16 * (j - 1), ], wt = wt * k, code = carb)
    stretch <- (function(k) function(x) x * k)(5)
    big <- seq_len(3e5) / 7
    setwd(tempdir())
    for (j in 1:2) write.csv(read(j), paste0(j, ".csv"))
    Sys.setenv(TZ = "Asia/Tokyo")
    options(my_power = 2)
    fits <- function() {
      lapply(FUN = coef, list(
        lk_biglm(mpg ~ stretch(wt), 1:2, read), lk_biglm(mpg ~ I(big[code]), 1:2, read),
        lk_biglm(mpg ~ I(wt^getOption("my_power")), c("1.csv", "2.csv"), read.csv),
        lk_biglm(mpg ~ format(.POSIXct(3600 * cyl), "%H"), 1:2, read)
      ))
    }
    parallel <- fits()
    future::plan("sequential")
    cat(identical(parallel, fits()), signif(parallel[[1]][[2]], 4))
  })
  expect_identical(output, "TRUE -1.069")
})

test_that("workers make the second pass too", {
  output <- in_new_session({
    future::plan("multisession", workers = 2)
    width <- 2
    read <- function(j) ChickWeight[seq(j, 578, 2), ]
    fit <- lk_biglm(weight ~ Time + Diet, 1:2, read)
    covariances <- function() {
      lapply(c("HC3", CR3 ~ Chick + I(Time %/% width)), function(kind) vcov(fit, vcov = kind))
    }
    parallel <- covariances()
    future::plan("sequential")
    cat(identical(parallel, covariances()))
  })
  expect_identical(output, "TRUE")
})

test_that("an error leaves no progress handler holding back the output", {
  skip_if_not_installed("progressr")
  output <- in_new_session({
    options(progressr.enable = TRUE)
    progressr::handlers(global = TRUE)
    try(lk_biglm(mpg ~ wt, 1:3, function(j) if (j == 2) stop("no") else mtcars), silent = TRUE)
    cat(sink.number())
  })
  expect_identical(output, "0")
})

test_that("a name in another encoding does not hide the piece's error", {
  skip_if_not(l10n_info()[["UTF-8"]])
  read <- function(path) stop("cannot open ", path, domain = NA)
  expect_error(lk_biglm(y ~ x, "p\xe4iv\xe4.csv", read), "cannot open p<e4>iv")
})
