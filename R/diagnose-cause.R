# Which finding is the cause of the others. One fault sets off several checks, so each remedy is
# tried: the checks are made again on the problem that a finding's `trial` gives. The cause is the
# one whose remedy leaves the least, and the flags that it clears follow from it.

is_flagged <- function(test) {
  test$is_flagged %||% (is_detected(test$result) && !isTRUE(test$is_harmless))
}

# A flag counts 1 at the level, and slowly more beyond it. Any odd row sets off the three checks of
# the tails together, so they count once.
trouble <- function(tests) {
  sizes <- vapply(tests, function(test) {
    p <- min(judged_p(test$result), flag_level, na.rm = TRUE)
    if (is_flagged(test)) 1 + log(log(max(p, 1e-300)) / log(flag_level)) / 2 else 0
  }, 0)
  tails <- c("normality", "outliers", "influence")
  sum(sizes[!names(sizes) %in% tails], max(sizes[names(sizes) %in% tails], 0))
}

# A list of the `cause`, NA if nothing is flagged, and the checks that it `explains`.
likeliest_cause <- function(findings) {
  flagged <- flagged_names(findings)
  if (length(flagged) <= 1L) {
    return(list(cause = flagged[1L], explains = character()))
  }
  certain <- Find(function(check) length(findings[[check]]$explains) > 0L, flagged)
  if (!is.null(certain)) {
    return(list(cause = certain, explains = findings[[certain]]$explains))
  }
  tried <- Filter(function(finding) !is.null(finding$trial), findings[flagged])
  if (length(tried) == 0L) {
    return(list(cause = flagged[[1L]], explains = character()))
  }
  after <- lapply(tried, function(finding) finding$after %||% tested_rows(finding$trial())$tests)
  cleared <- lapply(after, function(tests) {
    intersect(names(Filter(Negate(is_flagged), tests)), flagged)
  })
  left <- vapply(after[possible_causes(tried, cleared)], trouble, 0)
  cause <- break_tie(tried[names(left)[left <= min(left) + 0.25]], flagged)
  explains <- c(cleared[[cause]], if (isTRUE(tried[[cause]]$is_influential)) "influence")
  # Another scale is needed only for what it clears and the cause leaves.
  is_needless <- all(cleared$response %in% explains) &&
    (length(cleared$response) > 0L || cause == "outliers")
  if (is_needless) explains <- c(explains, "response")
  list(cause = cause, explains = explains)
}

possible_causes <- function(tried, cleared) {
  causes <- names(tried)
  # The other tests take the rows to be independent.
  if ("units" %in% causes) {
    causes <- union("units", causes[vapply(cleared, is.element, NA, el = "units")])
  }
  if (!"outliers" %in% causes) {
    return(causes)
  }
  # A term that only some remote outliers call for is not needed. But rows cannot be judged by a fit
  # that is more clearly wrong even without them.
  terms <- intersect(c("curvature", "interaction"), causes)
  if (tried$outliers$is_remote) {
    return(setdiff(causes, intersect(terms, cleared$outliers)))
  }
  p <- finding_p(tried[setdiff(terms, cleared$outliers)])
  setdiff(causes, if (any(p < finding_p(tried["outliers"]))) "outliers")
}

# Where the spread or the shape of the errors is off, another scale is the simplest explanation.
# Otherwise the strongest evidence wins.
break_tie <- function(tied, flagged) {
  if ("response" %in% names(tied) && any(c("variance", "normality") %in% flagged)) {
    return("response")
  }
  names(which.min(finding_p(tied)))
}

finding_p <- function(findings) vapply(findings, function(finding) judged_p(finding$result), 0)

# The trials.

with_added_term <- function(problem, terms) {
  width <- pair_widths(problem, matrix(terms, 2L))
  problem$design <- with_terms(problem$design, list(product_term(problem, terms)), width)
  problem
}

# Correlated rows are left out after whitening, which leaves the terms behind.
without_rows <- function(problem, at) {
  if (!is.null(problem$whiten)) {
    plain <- whitened(problem)
    problem[c("weights", "whiten")] <- NULL
    problem[names(plain)] <- plain
    problem[c("predictors", "pairs")] <- list(integer(), matrix(0L, 2L, 0L))
    problem$design$assign <- integer(length(problem$design$names))
  }
  problem_rows(problem, setdiff(seq_along(problem$target), at))
}

# The logarithm of the variance is taken to be linear in the fitted values and the `terms`.
with_fitted_variances <- function(rows, terms) {
  design <- rows$design
  design$columns <- design$columns[design$assign[design$columns] %in% match(terms, rows$labels)]
  trends <- c(list(list(rows$fitted)), if (min(rows$mean) > 0) list(list(log(rows$mean))))
  design$intercept <- FALSE
  design <- with_intercept(with_terms(design, trends))
  sizes <- log(rows$residuals^2 * rows$n + 0.02)
  trend <- sizes - fit_to_rows(list(design = design, target = sizes), TRUE)$residuals
  replace(rows$problem, "weights", list((rows$weights %||% 1) * exp(mean(trend) - trend)))
}

with_whitening <- function(problem, whiten) {
  earlier <- problem$whiten %||% identity
  replace(problem, "whiten", list(function(x) whiten(earlier(x))))
}

# AR(1) errors, for rows that are `gaps` apart in the order `sorted`.
ar1_whitening <- function(rho, sorted, gaps = 1) {
  later <- sorted[-1L]
  earlier <- sorted[-length(sorted)]
  function(x) {
    x[later, ] <- (x[later, ] - rho^gaps * x[earlier, ]) / sqrt(1 - rho^(2 * gaps))
    x
  }
}

# Errors that have the same correlation between any two rows of a unit.
unit_whitening <- function(correlation, codes) {
  codes <- match(codes, unique(codes))
  sizes <- tabulate(codes)
  share <- 1 - sqrt((1 - correlation) / (1 - correlation + sizes * correlation))
  function(x) x - (rowsum(x, codes) * share / sizes)[codes, , drop = FALSE]
}
