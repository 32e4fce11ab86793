# A fit with absorbed effects, as fixest prints it.

#' @rdname lk_feols-methods
#' @export
print.lk_feols <- function(x, n = NULL, type = c("table", "coef"), ...) {
  if (match_choice(type, c("table", "coef")) == "coef") {
    print(x$coefficients)
    return(invisible(x))
  }
  count <- length(x$coefficients)
  asked <- n %||% x[["n_print"]]
  shown <- asked %||% if (count > 15L) 8L else Inf
  check_number(shown, min = 1, name = "n")
  shown <- floor(shown)
  given <- list(...)
  given <- given[names(given) %in% c("vcov", "cluster", "se", "ssc")]
  fit <- do.call(with_asked_errors, c(list(x), given))
  writeLines(feols_header(fit))
  if (count > 0L) print(fixest_table(utils::head(fit$coeftable, shown)))
  advice <- if (is.null(asked)) " (display them with summary() or use argument n)"
  remaining <- if (shown < count) paste0("... ", count - shown, " coefficients remaining", advice)
  writeLines(c(
    wrapped(c(remaining, aliased_line(fit[["collin.var"]]))),
    if (count > 0L) c("---", "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"),
    fit_statistic_lines(fit)
  ))
  invisible(x)
}

feols_header <- function(fit) {
  state <- fit_state(fit)
  response <- as.character(fit$fml)[[2L]]
  titles <- c(subset = "Subset", offset = "Offset", weights = "Weights")
  sizes <- sprintf("%s: %s", names(state$groups), with_commas(cluster_counts(state$groups)))
  c(
    paste0("OLS estimation", if (nchar(response) > 46L) "\n" else ", ", "Dep. Var.: ", response),
    paste("Observations:", with_commas(fit$nobs)),
    sprintf("%s: %s", titles[names(state$info)], state$info),
    if (length(sizes) > 0L) wrapped(paste("Fixed-effects:", paste(sizes, collapse = ",  "))),
    if (length(fit$coefficients) > 0L) paste("Standard-errors:", state$covariance$label, "")
  )
}

# strwrap() would make two spaces one.
wrapped <- function(lines) {
  width <- floor(min(0.9 * getOption("width"), 100))
  trimws(gsub(sprintf("(.{1,%d}\\S| *\\S+)( |$)", width - 1L), "\\1\n", lines, perl = TRUE))
}

with_commas <- function(x, decimals = 0L) {
  formatC(x, digits = decimals, format = "f", big.mark = ",", decimal.mark = ".")
}

fixest_table <- function(table) {
  p <- table[, 4L]
  is_tiny <- p < 2.2e-16 & !is.na(p)
  p_text <- replace(rep("< 2.2e-16", length(p)), !is_tiny, format(p[!is_tiny], digits = 5L))
  exceeded <- findInterval(p, c(0.001, 0.01, 0.05, 0.1), left.open = TRUE)
  stars <- c("***", "** ", "*  ", ".  ", "")[exceeded + 1L]
  columns <- c(
    lapply(1:3, function(j) round_by_smallest(unname(table[, j]))),
    list(p_text, replace(stars, is.na(stars), ""))
  )
  plain_frame(setNames(columns, c(colnames(table), "")), make.unique(rownames(table)))
}

# Six decimals; fewer if all the numbers are above 1, and more if one is below 1e-5.
round_by_smallest <- function(x) {
  power <- log10(min(abs(x), Inf, na.rm = TRUE))
  round(x, if (power > 0) max(6 - ceiling(power), 1) else if (power < -5) 2 - floor(power) else 6)
}

aliased_line <- function(names) {
  count <- length(names)
  if (count == 0L) {
    return(NULL)
  }
  if (count > 3L) names <- c(names[1:2], sprintf("%d others [full set in $collin.var]", count - 2L))
  last <- length(names)
  sprintf(
    "... %d %s removed because of collinearity (%s)", count,
    if (count == 1L) "variable was" else "variables were",
    paste(c(if (last > 1L) toString(names[-last]), names[[last]]), collapse = " and ")
  )
}

fit_statistic_lines <- function(fit) {
  left <- paste("RMSE:", statistic_text(root_mean_square(fit)))
  values <- setNames(lk_r2(fit, c("ar2", "wr2")), c("Adj. R2", "Within R2"))
  values <- values[!is.na(values) & c(TRUE, length(fit$coefficients) > 0L)]
  if (length(values) == 0L) {
    return(paste0(left, strrep(" ", 12L)))
  }
  texts <- vapply(values, statistic_text, "")
  whole <- nchar(sub("[.].*", "", texts))
  indents <- stats::ave(whole, abs(values) > 1, FUN = max) - whole
  texts <- format(paste0(strrep(" ", indents), texts))
  right <- paste0(format(names(values), justify = "right"), ": ", texts)
  paste(format(c(left, "")[seq_along(right)]), right, sep = "   ")
}

statistic_text <- function(x) {
  power <- floor(log10(abs(x)))
  if (!is.finite(power)) {
    as.character(x)
  } else if (power <= -4 || power >= 9) {
    sprintf("%se%+d", round(x / 10^power, 3L), power)
  } else if (power > 0) {
    with_commas(x, if (x == round(x)) 0L else 1L)
  } else {
    as.character(round_by_smallest(x))
  }
}
