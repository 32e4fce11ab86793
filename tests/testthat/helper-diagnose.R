flagged_checks <- function(fit, ...) with(as.data.frame(lk_diagnose(fit, ...)), check[flagged])

check_of <- function(diagnosis, check) diagnosis$checks[diagnosis$checks$check == check, ]

# The result of the call that a diagnosis leads with.
first_remedy <- function(diagnosis, env = parent.frame()) {
  eval(str2lang(check_of(diagnosis, diagnosis$cause)$remedy), env)
}

printed_report <- function(diagnosis) {
  gsub("\\s+", " ", paste(utils::capture.output(print(diagnosis)), collapse = " "))
}
