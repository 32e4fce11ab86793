# What the plots need to know of each kind of fit: least squares, a remedy or a GLM.

plotted_fit <- function(fit, env) {
  if (inherits(fit, "lk_remedy")) {
    fit
  } else if (is_glm(fit)) {
    as_lk_glm(fit, env = env)
  } else {
    as_lk_lm(fit, env = env)
  }
}

unavailable_plots <- function(fit) {
  if (inherits(fit, "lk_remedy")) c("influence", "vif", "added") else if (is_glm(fit)) "qq"
}

has_prediction_band <- function(fit) inherits(fit, "lk_lm") && is.null(fit$weights)

terms_of_columns <- function(fit) fit[["assign"]] %||% fit_state(fit)$assign

# The others are no observations.
rows_with_weight <- function(fit) {
  which(rep_len(fit[["prior.weights"]] %||% fit$weights %||% 1, length(fit$residuals)) > 0)
}

# As observation_measures(), with the residuals that are drawn as `plain`, and the `fitted` values
# that they are drawn against.
plotted_rows <- function(fit) {
  if (inherits(fit, "lk_lm")) {
    rows <- observation_measures(fit)
    rows$plain <- rows$residuals * fit_state(fit)$solutions[[1L]]$residual_norm
  } else {
    used <- rows_with_weight(fit)
    rows <- list(
      used = used, observed = function(values) values[used],
      names = function(positions) names(fit$residuals)[used[positions]]
    )
    measures <- if (is_glm(fit)) plotted_glm_rows else plotted_remedy_rows
    rows <- c(rows, measures(fit, used))
  }
  rows$fitted <- as.vector(rows$observed(fit[["linear.predictors"]] %||% fit$fitted.values))
  rows
}

plotted_remedy_rows <- function(fit, used) {
  weights <- fit$weights %||% 1
  is_lad <- inherits(fit, "lk_lad")
  plain <- fit$normalized %||% (fit$residuals * if (is_lad) weights else sqrt(weights))
  plain <- as.vector(plain)[used]
  # A LAD fit's own spread is the median residual, apart from those that are 0 by construction.
  spread <- if (is_lad) mad(plain[plain != 0], center = 0) else fit[["scale"]] %||% 1
  list(plain = plain, standard = plain / spread)
}

plotted_glm_rows <- function(fit, used) {
  mu <- fit$fitted.values
  pearson <- (plotted_response(fit) - mu) * sqrt(fit$prior.weights / fit$family$variance(mu))
  plain <- as.vector(pearson)[used]
  hat <- as.vector(leverage(fit))[used]
  standard <- replace(plain / sqrt(glm_dispersion(fit) * (1 - hat)), hat == 1, NaN)
  cook <- standard^2 * hat / (1 - hat) / fit$rank
  list(plain = plain, hat = hat, standard = standard, cook = cook)
}

# For a binomial fit these are proportions, which it may not have kept.
plotted_response <- function(fit) {
  if (!is_glm(fit)) {
    return(frame_response(model.frame(fit)))
  }
  as.vector(fit$fitted.values + fit$residuals * fit$family$mu.eta(fit$linear.predictors))
}

response_label <- function(fit) {
  frame <- model.frame(fit)
  name <- bare_names(names(frame)[[1L]])
  levels <- levels(frame[[1L]])
  if (NCOL(frame[[1L]]) == 2L) {
    tr("Proportion of successes")
  } else if (length(levels) == 2L) {
    sprintf("P(%s = %s)", name, levels[[2L]])
  } else if (length(levels) > 2L) {
    sprintf("P(%s != %s)", name, levels[[1L]])
  } else {
    name
  }
}

# The response on the scale on which the model is linear.
linear_label <- function(fit) if (is_glm(fit)) tr("Working response") else response_label(fit)

fitted_label <- function(fit) if (is_glm(fit)) tr("Linear predictor") else tr("Fitted value")

residual_label <- function(fit) {
  if (is_glm(fit)) {
    tr("Pearson residual")
  } else if (inherits(fit, "lk_gls")) {
    tr("Normalised residual")
  } else if (is.null(fit$weights)) {
    tr("Residual")
  } else {
    tr("Weighted residual")
  }
}

# The standard errors `se` of the linear predictor at the rows of `design`, and their `df`.
curve_errors <- function(fit, design) {
  if (inherits(fit, "lk_remedy")) {
    return(list(se = remedy_fit_errors(fit, design, NULL), df = fit$df.residual))
  }
  scale <- if (is_glm(fit)) sqrt(glm_dispersion(fit)) else residual_sd(fit)
  is_known <- is_glm(fit) && !is.null(fixed_dispersion(fit$family))
  list(
    se = scale * sqrt(row_variances(design, fit_state(fit)$basis)),
    df = if (is_known) Inf else fit$df.residual
  )
}

# A value that has no mean in the family's range becomes NA.
on_response_scale <- function(fit, eta) {
  if (!is_glm(fit)) {
    return(eta)
  }
  family <- fit$family
  is_valid <- function(check, x) {
    !is.na(x) & vapply(x, function(one) is.null(check) || isTRUE(check(one)), NA)
  }
  mu <- rep(NA_real_, length(eta))
  known <- is_valid(family$valideta, eta)
  if (any(known)) mu[known] <- suppressWarnings(family$linkinv(eta[known]))
  replace(mu, !is_valid(family$validmu, mu), NA)
}
