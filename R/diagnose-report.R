# The reports of lk_diagnose() as documents.

diagnosis_blocks <- function(x) {
  local_language(x$language)
  checks <- x$checks
  blocks(
    heading(say(
      "Checks of {formula}, on {n} observations",
      formula = x$formula, n = x$observations
    )),
    table_block(
      list("", say("Check"), say("Result"), say("Test statistic")),
      list(
        ifelse(checks$flagged, "!", ""), checks$title, check_verdicts(checks),
        check_statistics(checks)
      )
    ),
    lapply(
      which(checks$flagged | nzchar(checks$concerns)), function(k) finding_blocks(checks[k, ])
    ),
    if (!any(checks$flagged)) say("No check is flagged."),
    if (length(x$notes) > 0L) do.call(sentences, as.list(x$notes))
  )
}

check_verdicts <- function(checks) {
  unflagged <- ifelse(is.na(checks$statistic), tr("not tested"), tr("ok"))
  ifelse(checks$flagged, tr("flagged"), unflagged)
}

check_statistics <- function(checks) {
  each <- function(values, digits) vapply(values, format, "", digits = digits)
  p <- ifelse(checks$p.value < 1e-4, ", p < 0.0001", paste(", p =", each(checks$p.value, 2)))
  text <- paste0(checks$test, " = ", each(checks$statistic, 3), ifelse(is.na(p), "", p))
  ifelse(is.na(checks$statistic), "", text)
}

finding_blocks <- function(check) {
  blocks(
    as_text(paste0(check$title, ": ", check$finding)),
    if (!is.na(check$remedy)) code_block(tr("Try:"), check$remedy),
    if (!is.na(check$alternative)) code_block(tr("Or:"), check$alternative)
  )
}

#' @export
print.lk_diagnosis <- function(x, ...) {
  print_blocks(diagnosis_blocks(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.lk_diagnosis <- function(x, ...) knit_blocks(x, diagnosis_blocks(x))

extrapolation_blocks <- function(x, max_rows = 20) {
  local_language(attr(x, "language"))
  flagged <- which(x$flagged)
  shown <- utils::head(flagged, max_rows)
  unknown <- row.names(x)[is.na(x$flagged)]
  blocks(
    say(
      "A prediction would extrapolate in {count} of the {rows} new rows.",
      count = length(flagged), rows = nrow(x)
    ),
    if (length(shown) > 0L) {
      blocks(
        table_block(
          list(say("Row"), say("Reason")),
          list(code_texts(row.names(x)[shown]), extrapolation_reasons(x, shown))
        ),
        sentences(
          if (length(flagged) > max_rows) {
            tr("These are the first; as.data.frame() gives them all.")
          },
          tr(
            "The data cannot show whether the model holds there, and intervals assume that it does."
          )
        )
      )
    },
    if (length(unknown) > 0L) {
      as_text(sprintf(tr("These rows have missing values: %s."), short_list(unknown)))
    }
  )
}

#' @export
print.lk_extrapolation <- function(x, max_rows = 20, ...) {
  print_blocks(extrapolation_blocks(x, max_rows))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.lk_extrapolation <- function(x, ...) knit_blocks(x, extrapolation_blocks(x))
