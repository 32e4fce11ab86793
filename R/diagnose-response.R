# Whether the response suits a linear model as it is: it may be a yes or no, a count, or on the
# wrong scale.

shape_checks <- c("curvature", "variance", "normality", "outliers")

response_finding <- function(rows, model, calls) {
  if (!rows$testable) {
    return(untested_finding(""))
  }
  symptoms <- names(Filter(is_flagged, rows$tests[c(shape_checks, "interaction")]))
  if (min(rows$y) == 0 && max(rows$y) == 1 && all(rows$y == 0 | rows$y == 1)) {
    return(binary_finding(rows, calls))
  }
  if (looks_like_count(rows$y, rows$response)) {
    return(count_finding(rows, calls, length(symptoms) > 0L))
  }
  found <- if (length(symptoms) > 0L && can_rescale(rows, model)) {
    scale_finding(rows, model, calls, symptoms)
  }
  found %||% new_finding("", no_test, tr("Nothing points to another scale or kind of model."))
}

# With the offset.
fitted_means <- function(rows) rows$mean + (rows$y - rows$target)

response_evidence <- function(rows, guides = NULL) {
  function() {
    new_evidence(fitted_means(rows), rows$y, tr("Fitted value"), rows$response, guides, line = 0:1)
  }
}

binary_finding <- function(rows, calls) {
  outside <- sum(abs(fitted_means(rows) - 0.5) > 0.5 + 1e-8)
  text <- c(
    sprintf(tr("%s is 0 or 1, so its errors cannot be normal or equally variable."), rows$response),
    if (outside > 0L) sprintf(tr("Fitted probabilities outside 0 to 1: %d."), outside),
    tr("Logistic regression is made for such a response.")
  )
  new_finding(
    "", no_test, text,
    remedies = c(calls$glm("binomial"), calls$robust("HC1")), status = "flagged",
    explains = shape_checks, evidence = response_evidence(rows, 0:1)
  )
}

count_words <- c("count", "counts", "n", "number", "cases", "events", "lkm", "lukumaara")

# Whole numbers may as well be rounded measurements or grades. Those seldom pile up near 0.
looks_like_count <- function(y, name) {
  is_whole <- function(x) all(x == floor(x))
  if (min(y) < 0 || !is_whole(y[[1L]]) || !is_whole(y)) {
    return(FALSE)
  }
  middle <- median(y)
  is_low <- middle <= 50 && (min(y) == 0 || (min(y) <= 2 && max(y) > 10 * middle))
  ends_in_word(name, count_words) || (is_low && shape_moments(y / max(y))[["skewness"]] > 0.1)
}

count_finding <- function(rows, calls, has_symptoms) {
  negative <- sum(fitted_means(rows) < -1e-8)
  is_spread <- sum((rows$target - rows$mean)^2) / rows$df > 1.5 * mean(rows$y)
  is_harmful <- has_symptoms || negative > 0L
  text <- c(
    sprintf(tr("%s looks like a count, whose variance grows with its mean."), rows$response),
    if (negative > 0L) sprintf(tr("Fitted counts below 0: %d."), negative),
    tr("Poisson regression is made for such a response."),
    if (!is_harmful) tr("Here the linear model shows no harm from that.")
  )
  families <- c("poisson", "quasipoisson")[if (is_spread) 2:1 else 1:2]
  new_finding(
    "", no_test, text,
    remedies = vapply(families, calls$glm, ""), status = if (is_harmful) "flagged" else "harmless",
    explains = shape_checks, evidence = response_evidence(rows, 0)
  )
}

# Not if the user has chosen a scale already.
can_rescale <- function(rows, model) {
  response <- model$terms[[2L]]
  is_plain <- is.name(response) || rlang::is_call(response, c("$", "[["))
  is_plain && is.null(model$offset) && rows$design$intercept && min(rows$y) >= 0 &&
    max(rows$y) / 1e40 < min(rows$y[rows$y > 0])
}

# In the order of preference. The last is the response as it is.
simple_powers <- c(
  `log(.)` = 0, `sqrt(.)` = 1 / 2, `1 / .` = -1, `.^(1 / 3)` = 1 / 3, `.^2` = 2, . = 1
)

# Box and Cox's likelihood ratio test. One outlier can win that, so the scale must also clear one
# of the `symptoms`, or much lessen a fault of the mean or the spread.
scale_finding <- function(rows, model, calls, symptoms) {
  scale <- best_scale(rows, model)
  result <- test_result(scale$ratio, pchisq(scale$ratio, 1, lower.tail = FALSE))
  result <- corrected(result, length(simple_powers))
  if (!is_detected(result)) {
    return(NULL)
  }
  after <- tested_rows(scale$problem)$tests
  broad <- c("curvature", "interaction", "variance")
  has_helped <- trouble(after[broad]) < trouble(rows$tests[broad]) - 0.5
  if (!has_helped && all(vapply(after[symptoms], is_flagged, NA))) {
    return(NULL)
  }
  formula <- str2lang(paste(scale$left, "~", scale$right))
  response <- deparse1(without_dot(formula[[2L]], model$terms[[2L]]))
  text <- c(
    sprintf(tr("The model fits %s better than %s."), response, rows$response),
    if (scale$right != ".") tr("The predictors are best taken in logarithms too.")
  )
  finding <- new_finding(
    "Box-Cox LR", result, text,
    remedies = c(calls$update(formula), boxcox_call(rows, model, calls)),
    evidence = response_evidence(rows), trial = function() scale$problem
  )
  c(finding, list(after = after))
}

# The first of the simple powers that is within chance of the best, or else the logarithms of both
# sides. It is the `left` and `right` of a formula, with its `problem` and likelihood `ratio`.
best_scale <- function(rows, model) {
  has_zeros <- min(rows$y) == 0
  # A 0 has no likelihood, so it is taken for a value that was too small to record.
  logs <- log(pmax(rows$y, min(rows$y[rows$y > 0]) / 2))
  logs <- logs - mean(logs)
  scale <- function(left, right = ".", problem = rows$problem) {
    power <- simple_powers[[left]]
    problem$target <- if (power == 0) logs else expm1(power * logs) / power
    deviance <- 2 * rows$n * log(fit_to_rows(whitened(problem), TRUE)$norm)
    list(left = left, right = right, problem = problem, deviance = deviance)
  }
  lefts <- names(simple_powers)[!has_zeros | simple_powers > 0]
  deviances <- vapply(lefts, function(left) scale(left)$deviance, 0)
  best <- scale(lefts[[which.max(deviances <= min(deviances) + qchisq(0.95, 1))]])
  terms <- loggable_terms(rows, model)
  if (!has_zeros && length(terms) %in% 1:3 && length(terms) == length(rows$labels)) {
    right <- paste0("log(", rows$labels, ")", collapse = " + ")
    both <- scale("log(.)", right, with_logarithms(rows$problem, terms))
    if (both$deviance < best$deviance) best <- both
  }
  c(best, ratio = deviances[["."]] - best$deviance)
}

# The terms that are a positive variable as it is, which the model has nowhere else.
loggable_terms <- function(rows, model) {
  variables <- if (length(rows$labels) > 0L) unlist(term_variables(model$terms))
  Filter(function(term) {
    label <- str2lang(rows$labels[[term]])
    if (!is.name(label) || sum(variables == as.character(label)) > 1L) {
      return(FALSE)
    }
    is.numeric(model$frame[[as.character(label)]]) && min(term_values(rows, term)) > 0
  }, numeric_terms(rows))
}

boxcox_call <- function(rows, model, calls) {
  if (is.null(model$offset) && is.null(rows$family) && min(rows$y) > 0) calls$on_fit("lk_boxcox")
}
