# Saved results outlive releases. So the private part of each result carries the version of its
# format, and is read through current_format(). A change of any layout raises the version, and adds
# here the migration from the one before; tests/testthat/fixtures holds the released ones.

format_version <- 1L

current_format <- function(record) {
  if (!identical(record$version, format_version)) {
    stop_user(c(
      "This result has lost the record that lmkit keeps in it, or comes from a newer lmkit.",
      i = "Compute it again."
    ))
  }
  record
}
