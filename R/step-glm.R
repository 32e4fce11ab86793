# The stepwise search of a generalised linear model. Its record is that of R/step-path.R, with the
# deviance as `rss`, and with the fit's `family` and `control`.

# What the search needs beside its space, for the `model` of the whole scope.
glm_search_problem <- function(model, design, family, control, scale) {
  response <- glm_response(model, family, numeric())
  core <- glm_core(model, family, control, response)
  list(design = design, core = core, scoring = glm_scoring(family, core, response, scale))
}

# What as_glm_scoring() in src/r_glm.h reads.
glm_scoring <- function(family, core, response, scale) {
  own_misfit <- function(rows, mu, deviance) {
    part <- function(values) if (length(rows) > 0L) values[rows] else values
    ones <- rep.int(1, length(mu))
    trials <- part(response$trials) %||% ones
    as.double(family$aic(part(core$y), trials, mu, part(core$weights) %||% ones, deviance))[1L]
  }
  is_standard <- has_standard_likelihood(family, core, response) && response$fraction == 0
  list(
    own_misfit = if (!is_standard) own_misfit, is_gaussian = family$family == "gaussian",
    dispersion = if (scale > 0) scale else fixed_dispersion(family) %||% 0
  )
}

check_has_aic <- function(fit, settings) {
  if (settings$criterion == "adjr2") {
    stop_user("Adjusted R-squared is for least squares. Use {.val aic} or {.val bic}.")
  }
  if (!is.finite(fit$aic)) {
    stop_user(c(
      "This fit has no AIC, so there is nothing to search by.",
      i = "A quasi family has no likelihood. Test its terms with {.code drop1(fit, test = \"F\")}."
    ))
  }
}

# The core leaves out the part of the likelihood that all models share. The chosen `fit` has it.
with_whole_scores <- function(search, fit) {
  constant <- fit$aic + (search$k - 2) * fit$rank - search$path$score[[nrow(search$path)]]
  search$path$score <- search$path$score + constant
  search$candidates$score <- search$candidates$score + constant
  search
}
