# Outliers and influence. Several outliers can pull the fit so far that none has a large residual,
# so they are looked for from a trimmed fit, and then tested together.

# `at` are the outliers, the furthest first, and `clean` is the fit_to_rows() of the others.
outlier_test <- function(rows) {
  single <- single_outlier_test(rows)
  far <- far_rows(rows)
  group <- if (length(far$at) > 1L) c(far, group_test(rows, far))
  is_group <- !is.null(group) && is_detected(group$result)
  if (!is_group && !is_detected(single$result)) {
    return(single["result"])
  }
  if (!is_group) {
    return(c(single, list(clean = fit_to_rows(rows$plain, !seq_len(rows$n) %in% single$at))))
  }
  c(group, is_group = TRUE, is_masked = length(group$at) > 2L * length(single$at))
}

studentise <- function(standard, df) standard * sqrt((df - 1) / pmax(df - standard^2, 0))

single_outlier_test <- function(rows) {
  sizes <- abs(rows$standard)
  tested <- if (anyNA(sizes)) sum(!is.na(sizes)) else rows$n
  t <- studentise(rows$standard[[which.max(sizes)]], rows$df)
  result <- corrected(test_result(t, 2 * pt(-abs(t), rows$df - 1)), tested)
  if (!is_detected(result)) {
    return(list(result = result))
  }
  limit <- far_limit(tested, rows$df - 1)
  limit <- limit * sqrt(rows$df / (rows$df - 1 + limit^2))
  at <- which(sizes >= min(limit, max(sizes, na.rm = TRUE)))
  list(result = result, at = at[order(sizes[at], decreasing = TRUE)])
}

max_trimmed_rank <- 100L

# Where a quarter of the responses are the same, a trimmed fit would pass through those.
can_trim <- function(rows) {
  y <- rows$y[even_sample(rows$n, 500L)]
  rows$n >= 2L * rows$rank + 4L && rows$rank <= max_trimmed_rank &&
    max(tabulate(match(y, y))) <= max(length(y) / 4, 3)
}

# The rows that are far from the fit of the majority, as readmit() gives them. The trimmed fit is
# that of a sample.
far_rows <- function(rows) {
  if (!can_trim(rows)) {
    return(NULL)
  }
  at <- even_sample(rows$n, 2000L)
  sample <- if (length(at) < rows$n) problem_rows(rows$plain, at) else rows$plain
  if (length(at) < rows$n) sample$design <- fit_to_rows(sample, TRUE)$design
  h <- trimmed_size(length(at), length(sample$design$columns))
  starts <- if (rows$rank <= 30L) 200L else 20L
  best <- cpp_lts_rows(sample$design, sample$target, sample$weights, h, starts, thorough = FALSE)
  raw <- fit_to_rows(sample, seq_along(at) %in% best)
  scale <- raw$norm / sqrt(h * central_variance(h / length(at)))
  far <- readmit(sample, raw$is_used | abs(raw$residuals) <= 2.5 * scale)
  if (length(at) == rows$n) {
    return(far)
  }
  state <- far$clean$state
  design <- select_columns(rows$plain$design, far$clean$design$columns)
  residuals <- cpp_residuals(design, rows$plain$target, state$solutions[[1L]], state$basis$shift)
  residuals <- residuals$residuals * sqrt(rows$plain$weights %||% 1)
  is_clean <- abs(residuals) <= far_limit(rows$n, far$df) * far$sd
  if (sum(!is_clean) > 1L) readmit(rows$plain, is_clean)
}

far_limit <- function(n, df) qt(flag_level / (2 * n), df, lower.tail = FALSE)

# Takes in every row that the clean ones predict within chance, until none is left. `at` are the
# rest, the furthest first, and `clean` is the fit without them, with its `sd` and `df`.
readmit <- function(plain, is_clean) {
  repeat {
    clean <- fit_to_rows(plain, is_clean)
    basis <- clean$state$basis
    df <- sum(is_clean) - length(basis$kept)
    found <- list(at = which(!is_clean), clean = clean, sd = clean$norm / sqrt(df), df = df)
    if (length(found$at) == 0L) {
      return(found)
    }
    others <- design_rows(plain$design, found$at)
    variances <- cpp_row_variances(select_columns(others, clean$design$columns), basis)
    sizes <- abs(clean$residuals[found$at]) / sqrt(1 + variances * (plain$weights[found$at] %||% 1))
    # The residuals have norm 1, so the second term is their rounding.
    is_back <- sizes <= far_limit(length(is_clean), df) * found$sd + 1e-9
    if (length(basis$aliased) > 0L) {
      is_back[cpp_inestimable_rows(others, basis, sum(is_clean), 1e-6)] <- TRUE
    }
    # Among thousands, a few more are not worth another pass over the rows.
    if (sum(is_back) <= if (length(is_back) > 500L) length(is_back) / 4 else 0) {
      return(`[[<-`(found, "at", found$at[order(sizes, decreasing = TRUE)]))
    }
    is_clean[found$at[is_back]] <- TRUE
  }
}

# The F test that the rows are off the fit, each by its own amount or all by the same. The
# correction is Bonferroni's for every set that could have been picked, so it holds however the rows
# were found. Sets of k rows get a share of the level in proportion to 1 / k. The test of the same
# amount needs little of that, since it is much the stronger where it fits.
group_test <- function(rows, far) {
  k <- length(far$at)
  marks <- replace(numeric(rows$n), far$at, 1 / sqrt(rows$plain$weights[far$at] %||% 1))
  shifted <- replace(rows$plain, "design", list(with_terms(rows$plain$design, list(list(marks)))))
  left <- c(far$clean$norm, fit_to_rows(shifted, TRUE)$norm)^2
  df <- c(k, 1)
  f <- (1 - left) / df / (left / (rows$df - df))
  log_p <- pf(f, df, rows$df - df, lower.tail = FALSE, log.p = TRUE)
  log_shares <- log(c(0.9, 0.1) / 2 / k / sum(1 / seq.int(2, max(k, rows$n / 2))))
  log_sets <- lchoose(rows$n, k)
  if (min(log_p + log_sets - log_shares) > log(1e-300)) {
    log_sets <- min(log_sets, log_neighbourhoods(rows, far$at))
  }
  adjusted <- log_p + log_sets - log_shares
  best <- which.min(adjusted)
  list(result = test_result(f[[best]], exp(log_p[[best]]), exp(min(adjusted[[best]], 0))))
}

# Few sets lie close together in the predictors. This is the logarithm of the number of those that
# are as like the nearest neighbours of one row as `at` is.
log_neighbourhoods <- function(rows, at) {
  k <- length(at)
  strays <- min(vapply(at[even_sample(k, if (rows$n > 2000L) 1L else 5L)], function(centre) {
    unit <- replace(numeric(rows$n), centre, 1 / sqrt(rows$plain$weights[centre] %||% 1))
    # With a column of the hat matrix, from the residuals of that unit vector
    left <- fit_to_rows(replace(rows$plain, "target", list(unit)), TRUE)$residuals
    distances <- replace(rows$hat + 2 * left, centre, -Inf)
    sum(!at %in% order(distances)[seq_len(k)])
  }, 0L))
  log(rows$n * (strays + 1) * (strays + 2)) + lchoose(k, strays) + lchoose(rows$n - k, strays)
}

cook_limit <- 0.5

# `pulling` rows move the coefficients, `together` if they are the outliers. Those `alone` have
# leverage 1.
influence_test <- function(rows, outliers = NULL) {
  alone <- which(rows$hat == 1)
  if (!is.null(outliers$clean)) {
    moves <- outliers$clean$residuals - rows$residuals
    distance <- sum(moves^2) * rows$df / rows$rank
    if (distance > cook_limit) {
      return(list(
        result = test_result(distance), pulling = outliers$at, together = TRUE, alone = alone,
        is_surprising = TRUE, is_flagged = TRUE
      ))
    }
  }
  largest <- max(rows$cook, na.rm = TRUE)
  result <- test_result(largest, adjusted = if (largest > cook_limit) cook_p(rows, largest) else NA)
  pulling <- which(rows$cook > cook_limit)
  list(
    result = result, pulling = pulling[order(rows$cook[pulling], decreasing = TRUE)], alone = alone,
    is_surprising = is_detected(result), is_flagged = is_detected(result) || length(alone) > 0L
  )
}

# The chance, at most, that any row's Cook's distance reaches `distance` with normal errors. A
# squared standardised residual over the degrees of freedom has a beta distribution.
cook_p <- function(rows, distance) {
  # The other rows would need a residual of 12 standard deviations.
  hat <- rows$hat[rows$hat < 1 & 144 * rows$hat > distance * rows$rank * (1 - rows$hat)]
  needed <- distance * rows$rank * (1 - hat) / hat / rows$df
  min(sum(pbeta(needed, 0.5, (rows$df - 1) / 2, lower.tail = FALSE)), 1)
}

# How the coefficients change when the rows `at` are left out.
changes_without <- function(rows, at) {
  clean <- fit_to_rows(rows$plain, !seq_len(rows$n) %in% at)$state
  change <- rep(NA_real_, rows$rank)
  change[clean$basis$kept] <- clean$solutions[[1L]]$coefficients * rows$norm
  before <- rows$state$solutions[[1L]]$coefficients
  largest_changes(rows, setNames(before, rows$design$names[rows$design$columns]), before + change)
}

# The `before` and `after` of up to three coefficients that move furthest in standard errors: the
# intercept only if there is no other. `lines` has them all.
largest_changes <- function(rows, before, after) {
  errors <- cpp_unscaled_covariance(rows$state$basis)$standard_errors * rows$norm / sqrt(rows$df)
  moves <- abs(after - before) / errors
  candidates <- which(nzchar(names(before)) & !is.na(moves))
  if (rows$design$intercept && length(candidates) > 1L) candidates <- setdiff(candidates, 1L)
  shown <- utils::head(candidates[order(moves[candidates], decreasing = TRUE)], 3L)
  shown <- shown[seq_along(shown) == 1L | moves[shown] > 1]
  list(before = before[shown], after = after[shown], lines = rbind(before, after))
}
