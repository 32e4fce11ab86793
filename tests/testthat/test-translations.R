test_that("every string has a Finnish translation with the same placeholders", {
  strings <- marked_strings(as.list(asNamespace("lmkit")))
  expect_true("There is no argument {.arg {name}}." %in% strings)
  expect_identical(
    translation_faults(strings, catalogue("fi")),
    list(untranslated = character(), mismatched = character()),
    info = "Run tools/translations.R."
  )
})

test_that("a missing string and a changed placeholder are found", {
  strings <- marked_strings(function(x = tr("A {x}.")) {
    stop_user(c("B %s, %d.", i = if (x == "no") "C $a$." else "D {n} row{?s}.", "{x}", "E."))
  })
  expect_identical(
    translation_faults(strings, c(
      `A {x}.` = "{y}", `B %s, %d.` = "%d %s", `C $a$.` = "a", `D {n} row{?s}.` = "{n} rivi"
    )),
    list(untranslated = "E.", mismatched = c("A {x}.", "B %s, %d.", "C $a$."))
  )
})

test_that("the Finnish keeps to the terms of the course", {
  avoided <- "robust[ie]|(?<!multi)kollineaari|vaikutusval|residuaal|heterosked|regularis|\\bvaste"
  text <- gsub("[{][^}]*[}]", "", unname(catalogue("fi")))
  expect_identical(grep(avoided, text, value = TRUE, perl = TRUE, ignore.case = TRUE), character())
})
