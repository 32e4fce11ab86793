# The tables and confidence intervals of coefficients, for every kind of fit.

# `se` has a value for each coefficient, aliased or not.
coefficient_limits <- function(estimate, se, df, parm, level) {
  check_level(level)
  known <- names(estimate)
  if (!is.null(parm)) check_coefficient_choice(parm, known)
  tails <- c(1 - level, 1 + level) / 2
  margin <- -qt(tails[[1L]], df) * se
  limits <- c(estimate - margin, estimate + margin)
  attributes(limits) <- list(dim = c(length(se), 2L), dimnames = list(known, tail_labels(tails)))
  if (is.null(parm)) limits else limits[parm, , drop = FALSE]
}

check_coefficient_choice <- function(parm, known) {
  if (!is.character(parm) && !is.numeric(parm)) {
    stop_user("{.arg parm} must be the names or the positions of coefficients.")
  }
  unknown <- parm[!if (is.character(parm)) parm %in% known else abs(parm) %in% seq_along(known)]
  if (length(unknown) > 0L) {
    stop_user(c("There is no coefficient {.val {unknown}}.", i = "There are {.val {known}}."))
  }
}

# As confint() writes them. format() would take longer than all the rest.
tail_labels <- function(tails) {
  if (tails[[2L]] == 0.975) {
    return(c("2.5 %", "97.5 %"))
  }
  paste(format(100 * tails, trim = TRUE, scientific = FALSE, digits = 3), "%")
}

# With NA for the aliased coefficients.
padded_errors <- function(fit, covariance) {
  replace(unname(fit$coefficients), !is.na(fit$coefficients), covariance$standard_errors)
}

coefficient_table <- function(estimate, se, df) {
  t <- estimate / se
  table <- c(estimate, se, t, 2 * pt(-abs(t), df))
  dim(table) <- c(length(estimate), 4L)
  dimnames(table) <- list(names(estimate), c("Estimate", "Std. Error", "t value", "Pr(>|t|)"))
  table
}

padded_table <- function(summary) {
  table <- summary$coefficients[ifelse(summary$aliased, NA_integer_, cumsum(!summary$aliased)), ,
    drop = FALSE
  ]
  `rownames<-`(table, names(summary$aliased))
}

tidy_coefficients <- function(table, df, conf.int, conf.level, scale = identity) {
  terms <- rownames(table) %||% character()
  columns <- list(
    term = terms, estimate = scale(table[, 1L]), std.error = table[, 2L],
    statistic = table[, 3L], p.value = table[, 4L]
  )
  if (conf.int) {
    check_level(conf.level)
    estimates <- setNames(table[, 1L], terms)
    limits <- scale(coefficient_limits(estimates, table[, 2L], df, NULL, conf.level))
    columns[c("conf.low", "conf.high")] <- list(limits[, 1L], limits[, 2L])
  }
  new_tidy_table(columns)
}
