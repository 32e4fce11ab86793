in_finnish <- function(code) {
  local_language("fi")
  code
}

test_that("the language of one call stays with its result, and leaves the session as it was", {
  fit <- sale_fit()
  before <- list(Sys.getenv("LANGUAGE"), Sys.getlocale())
  expect_match(explained(fit, "r_squared", language = "fi"), "^Selitysaste.*Muokattu selitysaste")
  expect_output(print(lk_compare(fit, language = "fi")), "antavat saman tuloksen")
  expect_output(print(lk_diagnose(fit, language = "fi")), "Erivarianssisuus")
  expect_error(lk_explain(fit, "none", language = "fi"), "on oltava jokin")
  expect_match(in_finnish(explained(fit, language = "en")), "^Least squares")
  expect_match(explained(fit), "^Least squares")
  expect_identical(list(Sys.getenv("LANGUAGE"), Sys.getlocale()), before)
})

test_that("every plot takes a language", {
  fit <- sale_fit()
  x <- as.matrix(mtcars[-1])
  plots <- list(
    Testisuure = function(...) plot(lk_explain(fit, "t_test"), ...),
    `KK-kuvio` = function(...) lk_plot(fit, ...),
    uskottavuus = function(...) lk_boxcox(lk_lm(dist ~ speed, cars), ...),
    Askeltava = function(...) plot(lk_step(fit, trace = 0), "search", ...),
    Standardoidut = function(...) plot(lk_ridge(mpg ~ ., mtcars), ...),
    Kertoimet = function(...) plot(lk_glmnet(x, mtcars$mpg), ...),
    Keskineli = function(...) plot(lk_cv_glmnet(x, mtcars$mpg, foldid = rep(1:4, 8)), ...),
    korjaus = function(...) plot(lk_pairwise_t_test(mpg ~ cyl, mtcars), ...),
    Testien = function(...) plot(lk_fwer(3, 5, 5), ...)
  )
  path <- withr::local_tempfile()
  for (word in names(plots)) {
    withr::with_pdf(path, plots[[word]](language = "fi"), compress = FALSE, useKerning = FALSE)
    expect_length(grepRaw(word, readBin(path, "raw", file.size(path))), 1)
    expect_null(chosen_language())
  }
})

test_that("a list in a Finnish message ends in a Finnish word", {
  fit <- sale_fit()
  expect_error(in_finnish(confint(fit, "cost")), '"advertisement" ja "price"')
  expect_error(in_finnish(lk_compare(Sys.time())), "<POSIXct/POSIXt>")
  expect_error(in_finnish(confint(fit, "{cost}")), "{cost}", fixed = TRUE)
})

test_that("Finnish is printed in a C locale", {
  skip_if_not_installed("callr")
  printed <- callr::r(env = c(LC_ALL = "C", LANGUAGE = "en"), function() {
    sink(path <- tempfile())
    print(lmkit::lk_explain(lm(dist ~ speed, cars), "equation", language = "fi"))
    sink()
    readLines(path, encoding = "UTF-8")
  })
  expect_identical(printed[[1]], "Sovitettu yht\u00e4l\u00f6")
})

test_that("the text follows R's language wherever R's own does", {
  skip_if_not_installed("callr")
  texts <- callr::r(function() {
    suppressWarnings(Sys.setLanguage("de"))
    switches <- gettext("invalid argument type", domain = "R") != "invalid argument type"
    suppressWarnings(Sys.setLanguage("fi"))
    list(switches = switches, title = format(lmkit::lk_explain(lm(dist ~ speed, cars), "r2"))[[1]])
  })
  expect_true(texts$title == "Selitysaste" || !texts$switches)
})
