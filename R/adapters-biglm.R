# A fit from pieces is no `lm`, since most of lm's methods read the rows. These need none.

#' @exportS3Method car::Anova
Anova.lk_biglm <- function(mod, ..., white.adjust = FALSE) {
  check_no_white_adjust(white.adjust)
  if (!anyNA(coef(mod))) class(mod) <- c("lk_biglm_columns", class(mod))
  lm_method("car", "Anova")(mod, ...)
}

# With `vcov.`, car asks the model matrix which term each column belongs to.
#' @export
model.matrix.lk_biglm_columns <- function(object, ...) {
  columns <- t(coef(object))[0L, , drop = FALSE]
  structure(columns, assign = object$assign)
}

#' @exportS3Method car::linearHypothesis
linearHypothesis.lk_biglm <- function(model, ..., white.adjust = FALSE, singular.ok = FALSE) {
  check_no_white_adjust(white.adjust)
  # car would look for aliased coefficients in the rows.
  lm_method("car", "linearHypothesis")(model, ..., singular.ok = singular.ok || !anyNA(coef(model)))
}

#' @export
alias.lk_biglm <- function(object, ...) stop_no_rows()

check_no_white_adjust <- function(white.adjust) {
  if (!isFALSE(white.adjust)) {
    stop_user(c(
      "{.arg white.adjust} needs the rows, and a fit from {.fn lk_biglm} does not keep them.",
      i = "Write {.code vcov. = vcov(fit, vcov = \"HC3\")}."
    ), class = "lmkit_no_rows")
  }
}

# insight would evaluate the call's `data`, or take variables of those names from the workspace.
#' @exportS3Method insight::get_data
get_data.lk_biglm <- function(x, ...) NULL

#' @exportS3Method marginaleffects::get_vcov
get_vcov.lk_biglm <- function(model, vcov = NULL, ...) {
  is_ours <- inherits(vcov, "formula") || (rlang::is_string(vcov) && toupper(vcov) %in% hc_types)
  if (is_ours) stats::vcov(model, complete = FALSE, vcov = vcov) else NextMethod()
}

register_marginaleffects_class <- function() {
  known <- getOption("marginaleffects_model_classes")
  options(marginaleffects_model_classes = union(known, "lk_biglm"))
}
