# What a diagnosis is made of, whatever the kind of fit.

flag_level <- 0.01

# The result of a test. `p` belongs to the statistic, and `adjusted` is `p` after a correction for
# the choice among several tests, or NA if there was no choice.
test_result <- function(statistic, p = NA_real_, adjusted = NA_real_) {
  c(statistic = unname(statistic), p = unname(p), adjusted = unname(adjusted))
}

no_test <- test_result(NA_real_)

judged_p <- function(result) result[[if (is.na(result[["adjusted"]])) "p" else "adjusted"]]

is_detected <- function(result) isTRUE(judged_p(result) < flag_level)

# What one check has found.
#   test       the name of the statistic
#   text       sentences, translated
#   concerned  the rows or terms
#   remedies   calls as text, the best first
#   status     a name of status_words(); only "flagged" asks for action
#   explains   the checks that this fault is known to set off
#   evidence   a function that gives a new_evidence(), or NULL
#   trial      a function that gives the problem after the remedy: see R/diagnose-cause.R
new_finding <- function(test, result, text, concerned = character(), remedies = NULL,
                        status = if (is_detected(result)) "flagged" else "clear",
                        explains = character(), evidence = NULL, trial = NULL) {
  list(
    test = test, result = result, text = paste(text, collapse = " "), concerned = concerned,
    remedies = as.character(remedies), status = status, explains = explains, evidence = evidence,
    trial = trial
  )
}

untested_finding <- function(test,
                             why = tr("This model and its residuals leave nothing to test.")) {
  new_finding(test, no_test, why, status = "untested")
}

status_words <- function() {
  c(
    flagged = tr("flagged"), clear = tr("not detected"), untested = tr("not tested"),
    harmless = tr("harmless"), allowed = tr("allowed for")
  )
}

flagged_names <- function(findings) {
  names(findings)[vapply(findings, `[[`, "", "status") == "flagged"]
}

check_titles <- function() {
  c(
    response = tr("Form of the response"), separation = tr("Separation"),
    curvature = tr("Curvature"), interaction = tr("Interaction"),
    overdispersion = tr("Overdispersion"), variance = tr("Unequal variance"),
    normality = tr("Non-normality"), outliers = tr("Outliers"),
    influence = tr("Influence"), serial = tr("Serial correlation"), units = tr("Repeated units"),
    collinearity = tr("Collinearity")
  )
}

# `findings` are named by their checks. The report leads with the `cause`, and lists what that
# finding `explains`.
new_diagnosis <- function(fit, findings, notes = NULL,
                          cause = flagged_names(findings)[1L], observations = nobs(fit)) {
  column <- function(value, type) unname(vapply(findings, value, type))
  status <- column(function(finding) finding$status, "")
  follows <- if (!is.na(cause)) intersect(findings[[cause]]$explains, flagged_names(findings))
  checks <- plain_table(list(
    check = names(findings), title = unname(check_titles()[names(findings)]),
    test = column(function(finding) finding$test, ""),
    statistic = column(function(finding) finding$result[["statistic"]], 0),
    p.value = column(function(finding) judged_p(finding$result), 0), flagged = status == "flagged",
    concerns = column(function(finding) short_list(finding$concerned), ""),
    finding = column(function(finding) finding$text, ""),
    remedy = column(function(finding) finding$remedies[1L], ""),
    alternative = column(function(finding) finding$remedies[2L], ""),
    status = status, p.unadjusted = column(function(finding) finding$result[["p"]], 0),
    adjusted = column(function(finding) !is.na(finding$result[["adjusted"]]), NA)
  ))
  structure(class = "lk_diagnosis", list(
    version = format_version, formula = deparse1(formula(fit)), observations = observations,
    dropped = length(fit$na.action), level = flag_level, cause = cause,
    follows = as.character(setdiff(follows, cause)), checks = checks,
    concerned = lapply(findings, `[[`, "concerned"), notes = as.character(notes),
    evidence = lapply(findings, function(finding) {
      if (!is.null(finding$evidence)) finding$evidence()
    }),
    language = chosen_language()
  ))
}

# A diagnosis of format 1 had no version, cause or evidence, and only the p-values that it judged.
current_diagnosis <- function(x) {
  if (!is.null(x$version)) {
    return(current_format(x))
  }
  checks <- x$checks
  checks$status <- ifelse(is.na(checks$statistic), "untested", "clear")
  checks$status[checks$flagged] <- "flagged"
  checks$adjusted <- checks$check %in% c("curvature", "variance", "outliers", "influence")
  checks$p.unadjusted <- replace(checks$p.value, checks$adjusted, NA)
  x[c("checks", "dropped", "level", "cause")] <- list(checks, 0L, 0.01, NA_character_)
  x
}

max_evidence <- 3000L

# The points of one plot, as plain data.
#   guides   heights of horizontal lines
#   line     the intercept and slope of a line, or a matrix with a named row for each of several
#   trend    "smooth" for a running mean, "groups" for a line through each of the `groups`, "spread"
#            for the means of the `groups`, or "path" to join the points
#   marked   positions of points to stress, named by their labels
#   levels   labels for x = 1, 2, ...
# Of many points, an even sample and the first of the marked ones are kept.
new_evidence <- function(x, y, xlab, ylab, guides = NULL, line = NULL, trend = "none",
                         marked = integer(), groups = NULL, levels = NULL, legend = NULL) {
  marked <- utils::head(marked, 500L)
  kept <- sort(unique(c(even_sample(length(x), max_evidence), marked)))
  list(
    x = as.double(x[kept]), y = as.double(y[kept]), xlab = xlab, ylab = ylab, guides = guides,
    line = line, trend = trend, marked = setNames(match(marked, kept), names(marked)),
    groups = groups[kept], levels = levels, legend = legend, rows = length(x)
  )
}

# Steps of the golden ratio, unlike equal ones, do not fall in with a period of the rows.
even_sample <- function(n, size) {
  step <- (sqrt(5) - 1) / 2
  if (n <= size) seq_len(n) else sort(unique(ceiling(n * (seq_len(size) * step) %% 1)))
}

# Bonferroni's correction for a choice among `count` tests.
corrected <- function(result, count) {
  replace(result, "adjusted", if (count > 1) min(count * result[["p"]], 1) else NA)
}
