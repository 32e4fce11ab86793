# The cross-validation of a relaxed path, which chooses lambda and gamma together.

# The values that are tried. The usual fields of the result need gamma = 1.
tried_gamma <- function(gamma) sort(unique(c(as.double(gamma), 1)))

# `statlist` has the errors for each of the `gamma`. Of equals, the largest lambda is taken, and
# then the largest gamma.
relaxed_choice <- function(statlist, gamma, measure) {
  pooled <- function(name) unlist(lapply(statlist, `[[`, name), use.names = FALSE)
  count <- length(statlist[[1L]]$lambda)
  point <- rep(seq_len(count), length(gamma))
  blend <- rep(seq_along(gamma), each = count)
  order <- order(point, -blend)
  chosen <- order[chosen_points(pooled("cvm")[order], pooled("cvsd")[order], measure)]
  lambda <- pooled("lambda")[chosen]
  nzero <- unlist(lapply(statlist, `[[`, "nzero"))[chosen]
  list(
    statlist = statlist, gamma = gamma, lambda.min = lambda[[1L]], lambda.1se = lambda[[2L]],
    gamma.min = gamma[[blend[[chosen[[1L]]]]]], gamma.1se = gamma[[blend[[chosen[[2L]]]]]],
    nzero.min = nzero[1L], nzero.1se = nzero[2L],
    index = matrix(
      c(point[chosen], blend[chosen]), 2L,
      dimnames = list(c("min", "1se"), c("Lambda", "Gamma"))
    )
  )
}

# A field of the statlist at the two chosen pairs.
at_chosen_pairs <- function(relaxed, name) {
  index <- relaxed$index
  vapply(1:2, function(k) as.double(relaxed$statlist[[index[k, 2L]]][[name]][[index[k, 1L]]]), 0)
}

#' @rdname lk_glmnet-relaxed
#' @export
print.lk_cv_relaxed <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  cat("\nCall: ", deparse(x$call), "\n\n")
  cat("Measure:", x$name, "\n\n")
  index <- x$relaxed$index
  at <- function(name) at_chosen_pairs(x$relaxed, name)
  print_as_anova(list(
    Gamma = x$relaxed$gamma[index[, 2L]], Index = index[, 2L], Lambda = at("lambda"),
    Index = index[, 1L], Measure = at("cvm"), SE = at("cvsd"), Nonzero = at("nzero")
  ), c("min", "1se"), digits = digits)
  invisible(x)
}

# `gamma` is NULL for the one that goes with `s`.
chosen_pair <- function(cv, s, gamma) {
  lambda <- chosen_lambda(cv$relaxed, s)
  gamma <- gamma %||% if (identical(names(lambda), "lambda.min")) "gamma.min" else "gamma.1se"
  if (!is.numeric(gamma)) gamma <- cv$relaxed[[match_choice(gamma, c("gamma.1se", "gamma.min"))]]
  list(s = lambda, gamma = gamma)
}

#' @rdname lk_glmnet-relaxed
#' @export
coef.lk_cv_relaxed <- function(object, s = c("lambda.1se", "lambda.min"), gamma = NULL, ...) {
  pair <- chosen_pair(object, s, gamma)
  coef(object$glmnet.fit, s = if (is.numeric(s)) s else unname(pair$s), gamma = pair$gamma, ...)
}

#' @rdname lk_glmnet-relaxed
#' @export
predict.lk_cv_relaxed <- function(object, newx, s = c("lambda.1se", "lambda.min"), gamma = NULL,
                                  ...) {
  pair <- chosen_pair(object, s, gamma)
  predict(object$glmnet.fit, newx, s = pair$s, gamma = pair$gamma, ...)
}

#' @rdname lk_glmnet-relaxed
#' @export
plot.lk_cv_relaxed <- function(x, se.bands = TRUE, sign.lambda = -1, ..., language = NULL) {
  local_language(language)
  check_flag(se.bands)
  check_number(sign.lambda)
  relaxed <- x$relaxed
  axis <- log_lambda_axis(x$lambda, sign.lambda)
  at <- axis$at
  heights <- unlist(lapply(relaxed$statlist, `[`, if (se.bands) c("cvlo", "cvup") else "cvm"))
  plot_with_defaults(plot, list(
    x = at, y = x$cvm, type = "n", ylim = range(heights, finite = TRUE), xlab = axis$title,
    ylab = measure_title(x$name)
  ), ...)
  for (errors in if (se.bands) relaxed$statlist) {
    shown <- is.finite(at + errors$cvup)
    graphics::polygon(
      c(at[shown], rev(at[shown])), c(errors$cvup[shown], rev(errors$cvlo[shown])),
      col = "grey93", border = NA
    )
  }
  colours <- grDevices::hcl.colors(length(relaxed$gamma) + 1L)[seq_along(relaxed$gamma)]
  for (k in seq_along(colours)) {
    graphics::lines(at, relaxed$statlist[[k]]$cvm, col = colours[[k]], lwd = 2)
  }
  graphics::axis(3, at = at, labels = x$nzero, tick = FALSE, line = 0)
  graphics::abline(v = at[relaxed$index[, 1L]], lty = 3)
  side <- if (names(x$name) == "auc") "bottom" else "top"
  graphics::legend(
    paste0(side, if (sign.lambda < 0) "right" else "left"),
    legend = format(relaxed$gamma), col = colours, lwd = 2, title = expression(gamma), bty = "n"
  )
  invisible()
}

#' @rdname lk_glmnet-relaxed
#' @export
tidy.lk_cv_relaxed <- function(x, ...) {
  statlist <- x$relaxed$statlist
  pooled <- lapply(setNames(nm = names(statlist[[1L]])), function(name) {
    unlist(lapply(statlist, `[[`, name), use.names = FALSE)
  })
  gamma <- rep(x$relaxed$gamma, each = length(x$lambda))
  new_tidy_table(c(list(gamma = gamma), tidy.lk_cv_glmnet(pooled)))
}

#' @rdname lk_glmnet-relaxed
#' @export
glance.lk_cv_relaxed <- function(x, ...) {
  chosen <- x$relaxed[c("lambda.min", "lambda.1se", "gamma.min", "gamma.1se")]
  new_tidy_table(c(chosen, nobs = nobs(x)))
}
