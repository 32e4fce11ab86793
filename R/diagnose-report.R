# The reports of lk_diagnose() as documents.

diagnosis_blocks <- function(x) {
  x <- current_diagnosis(x)
  local_language(x$language)
  checks <- x$checks[order(match(x$checks$check, names(check_titles()))), ]
  is_other <- checks$flagged & !checks$check %in% c(x$cause, x$follows)
  is_remark <- !checks$flagged & checks$status != "allowed" &
    ((nzchar(checks$concerns) & is.na(x$cause)) | checks$status == "harmless")
  blocks(
    heading(say(
      "Checks of {formula}, on {n} observations",
      formula = x$formula, n = x$observations
    )),
    if (x$dropped > 0L) say("Rows dropped for missing values: {count}.", count = x$dropped),
    if (!any(checks$flagged)) say("No fault was detected. That does not prove the model right."),
    if (!is.na(x$cause)) cause_blocks(checks, x$cause, x$follows),
    checks_table(checks),
    sentences(
      say("A check is flagged at the significance level {level}.", level = x$level),
      if (any(checks$adjusted)) {
        say("Where it picks the strongest of several tests, it goes by the adjusted p-value.")
      },
      say_weak_signs(checks, x$level)
    ),
    if (any(is_other) && !is.na(x$cause)) {
      say("These flags may have other causes. Mend the first, and then check again.")
    },
    lapply(which(is_other), function(k) finding_blocks(checks[k, ], has_call = is.na(x$cause))),
    lapply(which(is_remark), function(k) finding_blocks(checks[k, ], has_call = FALSE)),
    if (length(x$notes) > 0L) do.call(sentences, as.list(x$notes)),
    if (isFALSE(x$has_time)) {
      hint(say("If the rows are in time order, say so with {code}.", code = "time = TRUE"))
    }
  )
}

say_weak_signs <- function(checks, level) {
  weak <- which(checks$status == "clear" & checks$p.value >= level & checks$p.value < 0.05)
  if (length(weak) > 0L) {
    titles <- toString(tolower(checks$title[weak]))
    sprintf(tr("The level %s would show signs of these: %s."), format(0.05), titles)
  }
}

cause_blocks <- function(checks, cause, follows) {
  check <- checks[checks$check == cause, ]
  following <- toString(tolower(checks$title[checks$check %in% follows]))
  blocks(
    sentences(sprintf(tr("Likeliest cause: %s."), tolower(check$title)), check$finding),
    if (!is.na(check$remedy)) code_block(tr("Try:"), check$remedy),
    if (nzchar(following)) {
      as_text(sprintf(tr("These flags probably follow from it: %s."), following))
    }
  )
}

checks_table <- function(checks) {
  each <- function(values, digits) vapply(values, format, "", digits = digits)
  p_text <- function(p) {
    text <- ifelse(p < 1e-4, paste0("<", format(1e-4, scientific = FALSE)), each(p, 2))
    text[which(p >= 1e-4 & p < 1e-3)] <- formatC(p[which(p >= 1e-4 & p < 1e-3)], 4L, format = "f")
    replace(text, is.na(p), "")
  }
  statistics <- paste(checks$test, "=", each(checks$statistic, 3))
  table_block(
    list(say("Check"), say("Result"), say("Test statistic"), "p", say("Adjusted")),
    list(
      checks$title, status_words()[checks$status], replace(statistics, is.na(checks$statistic), ""),
      p_text(checks$p.unadjusted), p_text(replace(checks$p.value, !checks$adjusted, NA))
    ),
    right = c(FALSE, FALSE, FALSE, TRUE, TRUE)
  )
}

finding_blocks <- function(check, has_call) {
  blocks(
    as_text(paste0(check$title, ": ", check$finding)),
    if (has_call && !is.na(check$remedy)) code_block(tr("Try:"), check$remedy)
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
