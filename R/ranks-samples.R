# The one or two samples of a t test or a Wilcoxon test. `test` is the function's name, for hints.

test_samples <- function(x, y, paired, test) {
  check_second_sample(x, y, paired, test)
  samples <- if (is.null(y)) list(x = x) else list(x = x, y = y)
  if (is.object(x) || is.object(y)) samples <- on_one_scale(samples)
  samples$x <- present_sample(samples$x, "x", paired)
  if (!is.null(y)) samples$y <- present_sample(samples$y, "y", paired)
  if (!paired && length(x) == length(y)) warn_if_group_codes(samples, test)
  if (paired) complete_pairs(samples) else samples
}

# Of `response ~ group`, `response ~ 1` or `Pair(x, y) ~ 1`. `others` are the tests of more groups.
frame_samples <- function(frame, others) {
  response <- .subset2(frame, 1L)
  if (inherits(response, "Pair")) {
    return(list(response[, 1L], response[, 2L]))
  }
  if (length(frame) == 1L) {
    return(list(as_sample(response, names(frame)), NULL))
  }
  # The error below says more than that warning.
  groups <- filled_groups(suppressWarnings(frame_groups(frame), classes = "lmkit_many_groups"))
  if (length(groups) > 2L) {
    stop_user(c(
      "{.var {names(frame)[[2L]]}} must have 2 groups, not {length(groups)}.",
      i = "The values are on the left of {.code ~}, and the groups on its right.",
      i = "For more groups, use {.fn {others}}."
    ))
  }
  groups
}

# Runs a test's default method on the frame_samples() of a frame.
test_on_samples <- function(.method, .samples, .frame, ...) {
  result <- if (inherits(.subset2(.frame, 1L), "Pair")) {
    pair_test <- function(paired = TRUE, ...) {
      if (!isTRUE(paired)) stop_user("With {.fn Pair}, the test is always paired.")
      .method(.samples[[1L]], .samples[[2L]], paired = TRUE, ...)
    }
    pair_test(...)
  } else {
    check_formula_is_unpaired(...)
    suppressWarnings(
      .method(x = .samples[[1L]], y = .samples[[2L]], ...),
      classes = "lmkit_group_codes"
    )
  }
  result$data.name <- frame_data_name(.frame)
  result
}

check_second_sample <- function(x, y, paired, test) {
  if (paired && is.null(y)) stop_user("A paired test needs {.arg y}, the other value of each pair.")
  is_condition <- is.logical(y) && is.numeric(x) && !all(is.na(y)) && !all(x %in% c(0, 1, NA))
  if (is_condition || (is.factor(y) && !is.ordered(y))) {
    stop_user(c(
      if (is_condition) "{.arg y} must be the second sample, but it is logical.",
      if (!is_condition) "{.arg y} must be the second sample, but it is a factor.",
      i = "If it gives the groups, write {.code {test}(x ~ y)}."
    ))
  }
}

warn_if_group_codes <- function(samples, test) {
  ends <- c(min(samples$y), max(samples$y))
  is_coded <- (all(ends == 0:1) || all(ends == 1:2)) && all(samples$y %in% ends)
  if (is_coded && length(unique(samples$x)) >= 10L) {
    warn_user(c(
      "{.arg y} is taken as the second sample, but it has only the values {ends}.",
      i = "If it gives the groups, write {.code {test}(x ~ y)}."
    ), "lmkit_group_codes")
  }
}

present_sample <- function(x, name, keep_missing) {
  x <- as_sample(x, name)
  if (length(x) > 0L && !anyNA(x)) {
    return(x)
  }
  if (all(is.na(x))) stop_user("{.arg {name}} has no values that are not missing.")
  if (keep_missing) x else drop_missing(x)
}

match_alternative <- function(alternative) {
  match_choice(alternative, c("two.sided", "less", "greater"))
}

check_shift <- function(mu) {
  check_number(mu)
  if (is.infinite(mu)) stop_user("{.arg mu} must be finite.")
}
