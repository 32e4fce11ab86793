# The best-subset search, and its result: a list of class lk_regsubsets with
#
#   version   see R/versions.R
#   call      NULL for the matrix interface, as in leaps
#   xnames    the names of the intercept and of the units, which are columns or terms. As in leaps,
#             those forced in come first and those forced out last; `shown` has that order
#   force.in, force.out, intercept, nbest, nvmax, method, nn, np, nullrss
#             as in leaps, where nvmax and np count the intercept
#   models    list(terms, rank, norm): for each model its units, rank and residual norm. The first
#             has only what is forced in; leaps' numbering starts from the second
#   empty, full, widest   list(rank, norm) of the models with no unit, all, and all that are allowed
#   settings  from subset_settings(), with the units that are `forced` in and those that are `free`
#   space     see R/search-space.R
#   rows      the model that was searched: see stored_model()

max_listed_models <- 1e6

search_subsets <- function(rows, settings, force.in, force.out, call = NULL) {
  terms <- attr(rows$frame, "terms")
  if (NCOL(.subset2(rows$frame, 1L)) != 1L) {
    stop_user("The search needs one response, and {.var {names(rows$frame)[[1L]]}} has several.")
  }
  if (length(attr(terms, "term.labels")) == 0L) {
    stop_user(c("There are no predictors to choose from.", i = "For all, write {.code y ~ .}."))
  }
  space <- if (settings$by == "term") term_space(rows) else column_space(rows)
  settings <- c(settings, forced_units(space, force.in, force.out))
  if (!is.null(call)) call[[1L]] <- quote(lk_regsubsets)
  subsets <- run_subsets(space, settings)
  `class<-`(c(subsets, list(call = call, rows = stored_model(rows))), "lk_regsubsets")
}

term_space <- function(rows) {
  terms <- attr(rows$frame, "terms")
  if (is.unsorted(attr(terms, "order"))) {
    stop_user("A search by term needs the terms in their usual order, without {.arg keep.order}.")
  }
  fold_space(describe_terms(terms, frame_is_factor(rows$frame)), rows)
}

# Each column as a term of its own. `sources` has the labels of the terms that they came from.
column_space <- function(rows) {
  is_matrix <- !is.null(rows$column_names)
  terms <- attr(rows$frame, "terms")
  whole <- fold_space(describe_terms(terms, FALSE), rows)
  if (is_matrix) whole$names[whole$assign > 0L] <- rows$column_names
  is_unit <- whole$assign > 0L
  units <- seq_len(sum(is_unit))
  list(
    intercept = whole$intercept, labels = whole$names[is_unit], members = as.vector(units, "list"),
    has_factor = logical(length(units)), varying = rep.int(list(integer()), length(units)),
    triangle = whole$triangle, names = whole$names, assign = cumsum(is_unit),
    sources = if (!is_matrix) whole$labels[whole$assign[is_unit]]
  )
}

without_backticks <- function(names) gsub("^`|`$", "", names)

forced_units <- function(space, force.in, force.out) {
  units <- seq_along(space$labels)
  if (is.null(force.in) && is.null(force.out)) {
    return(list(forced = integer(), free = units))
  }
  forced <- find_units(force.in, space, "force.in")
  barred <- find_units(force.out, space, "force.out")
  contains <- function(whole, part) all(space$members[[part]] %in% space$members[[whole]])
  if (any(lengths(space$members) > 1L)) {
    forced <- Filter(function(unit) any(vapply(forced, contains, NA, unit)), units)
    barred <- Filter(function(unit) any(vapply(barred, contains, NA, whole = unit)), units)
  }
  both <- space$labels[forced[forced %in% barred]]
  if (length(both) > 0L) stop_user("{.var {both}} cannot be forced both in and out.")
  free <- units[!units %in% c(forced, barred)]
  if (length(free) == 0L) stop_user("Every predictor is forced in or out, so none is left to try.")
  list(forced = forced, free = free)
}

find_units <- function(chosen, space, name) {
  units <- seq_along(space$labels)
  if (is.character(chosen)) {
    chosen <- enc2native(chosen)
    known <- enc2native(c(space$labels, space$sources))
    unknown <- setdiff(chosen, c(known, without_backticks(known)))
    if (length(unknown) > 0L) {
      stop_user(c(
        "{.arg {name}} names {.var {unknown}}, which the predictors do not include.",
        i = "They are {.var {space$labels}}."
      ))
    }
    is_chosen <- known %in% chosen | without_backticks(known) %in% chosen
    return(units[units %in% rep_len(units, length(known))[is_chosen]])
  }
  is_flags <- is.logical(chosen) && length(chosen) == length(units) && !anyNA(chosen)
  if (!is.null(chosen) && !is_flags && !(is.numeric(chosen) && all(chosen %in% units))) {
    stop_user(
      "{.arg {name}} must be names, positions from 1 to {length(units)}, or as many logicals."
    )
  }
  units[units %in% units[chosen]]
}

# The search itself, which needs no rows.
run_subsets <- function(space, settings) {
  units <- seq_along(space$labels)
  n <- space$triangle$rows
  allowed <- units[units %in% c(settings$forced, settings$free)]
  models <- list(empty = integer(), base = settings$forced, widest = allowed)
  if (length(allowed) < length(units)) models$full <- units
  fits <- `names<-`(cpp_subset_fits(space, models), names(models))
  max_rank <- min(settings$nvmax + space$intercept, fits$widest$rank, n - 1)
  check_subset_search(space, settings, fits, max_rank)
  nbest <- min(settings$nbest, max_listed_models)
  shown <- c(settings$forced, settings$free, units[-allowed])
  xnames <- c(if (space$intercept) "(Intercept)", space$labels[shown])
  list(
    version = format_version, xnames = xnames, shown = shown,
    force.in = `names<-`(c(if (space$intercept) TRUE, shown %in% settings$forced), xnames),
    force.out = `names<-`(c(if (space$intercept) FALSE, !shown %in% allowed), xnames),
    intercept = space$intercept, nbest = settings$nbest, nvmax = max_rank, method = settings$method,
    nn = n, np = length(xnames), nullrss = fits$empty$norm^2,
    models = cpp_best_subsets(space, c(list(nbest = nbest, max_rank = max_rank), settings)),
    empty = fits$empty, full = fits$full %||% fits$widest, widest = fits$widest,
    settings = settings, space = space
  )
}

check_subset_search <- function(space, settings, fits, max_rank) {
  n <- space$triangle$rows
  base <- fits$base$rank
  if (settings$by == "column" && base < length(settings$forced) + space$intercept) {
    stop_user("The predictors in {.arg force.in} are linearly dependent. Force fewer of them in.")
  }
  if (settings$nvmax + space$intercept <= base) {
    stop_user("{.arg nvmax} must be above {base - space$intercept}, the size that is forced in.")
  }
  if (max_rank <= base) {
    stop_user(c(
      "No predictor can be added to the smallest model.",
      i = "Each is a combination of what it has, or the {n} observation{?s} leave no room."
    ))
  }
  if (settings$method == "backward" && fits$widest$rank >= n) {
    stop_user(c(
      "A backward search needs fewer coefficients than observations ({n}) to start from.",
      i = "Use {.code method = \"forward\"}, {.code \"seqrep\"} or {.code \"exhaustive\"}."
    ))
  }
  listed <- sum(pmin.int(choose(length(settings$free), seq_len(max_rank - base)), settings$nbest))
  if (listed > max_listed_models && settings$method == "exhaustive") {
    stop_user("That would list over a million models. Lower {.arg nbest} or {.arg nvmax}.")
  }
}

check_subsets <- function(x, name = deparse(substitute(x))) {
  if (!inherits(x, "lk_regsubsets")) {
    stop_user("{.arg {name}} must be a result of {.fn lk_regsubsets}.")
  }
  invisible(current_format(x))
}

# Each model's place among those of its size, which come together.
place_in_size <- function(size) seq_along(size) - match(size, size) + 1L

# For every model, the base first. `n` may be set otherwise by summary()'s `df`.
subset_scores <- function(x, n = x$nn) {
  rank <- x$models$rank
  norm <- x$models$norm
  unexplained <- (norm / x$empty$norm)^2
  full_df <- n - x$full$rank
  misfit <- n * (2 * log(norm) - log(n))
  list(
    rss = norm^2, rsq = 1 - unexplained, adjr2 = 1 - unexplained * (n - x$intercept) / (n - rank),
    cp = if (x$full$norm > 0) (norm / x$full$norm)^2 * full_df - n + 2 * rank else NA * norm,
    aic = misfit + 2 * rank, bic = misfit + log(n) * rank,
    relative_bic = n * log(unexplained) + log(n) * rank
  )
}
