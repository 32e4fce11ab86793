# Saved results outlive releases. So the private part of each result carries the version of its
# format, and is read through current_format(). A change of any layout raises the version, and adds
# the migration from the one before to R/versions-migration.R; tests/testthat/fixtures holds the
# released ones.

format_version <- 2L

# `result` is the object that holds the record.
current_format <- function(record, result = NULL) {
  if (identical(record$version, 1L)) record <- from_format_1(record, result)
  if (!identical(record$version, format_version)) {
    stop_user(c(
      "This result has lost the record that lmkit keeps in it, or comes from a newer lmkit.",
      i = "Compute it again."
    ))
  }
  record
}

fit_state <- function(fit) current_format(attr(fit, "lmkit"), fit)

fit_blueprint <- function(fit) fit_state(fit)$blueprint
