# Other packages edit the fields of a fit: marginaleffects its coefficients, segmented its residuals
# and degrees of freedom. Our methods work from the private state, which then no longer describes
# the fit. So they notice, and leave it to lm's methods, which read the fields.

# Of the fitted values and the frame only some rows are read: packages change those as a whole.
field_checksums <- function(fit) {
  fit <- unclass(fit)
  b <- fit$coefficients
  fields <- list(
    b, names(b) %||% rownames(b), as.double(c(fit$rank, fit$df.residual, fit$assign)),
    list(fit$weights, fit$offset), fit$residuals, fit$fitted.values, fit[["model"]]
  )
  cpp_checksums(fields, c(rep.int(Inf, 5L), 1000, 100))
}

is_edited <- function(fit) {
  state <- attr(fit, "lmkit")
  recorded <- state$field_checksums
  if (is.null(recorded)) {
    # A list that is built anew from the fields has the class, and no state.
    return(is.null(state) && inherits(fit, "lm") && inherits(fit, c("lk_lm", "lk_mlm", "lk_glm")))
  }
  # The large fields may be removed to save space, and then have no checksum.
  any(field_checksums(fit) != recorded, na.rm = TRUE)
}

# Whether the method should call NextMethod(). `own` says that it was asked for what lm's lacks.
leaves_to_lm <- function(fit, own = FALSE) {
  edited <- is_edited(fit)
  if (edited && own) {
    stop_user(c(
      "The fit has been edited since {.fn lk_lm} made it, so only the methods of {.fn lm} apply.",
      i = "Leave out the arguments that those lack, or use the fit as it was made."
    ))
  }
  edited
}
