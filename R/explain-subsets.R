#' @rdname lk_explain
#' @order 3
#' @export
lk_explain.lk_regsubsets <- function(x, what = NULL, ..., language = NULL) {
  check_dots(...)
  match_topic(what, "criteria")
  x <- check_subsets(x)
  if (x$nullrss == 0) {
    return(new_explanation(heading(say("The best subsets")), say_constant_response()))
  }
  criteria <- c("adjr2", "aic", "bic")
  searched <- x$nvmax - x$intercept
  # As lk_best() does, unless that could take far longer than the user's own search.
  if (x$method != "exhaustive" || x$widest$rank <= 36L) {
    x <- Reduce(with_larger_subsets, criteria, x)
  }
  models <- as.data.frame(x)
  models <- models[!duplicated(models$size), ]
  chosen <- models[which.min(models$aic), ]
  new_explanation(
    heading(say("The best subsets")),
    sentences(
      say("Among models of one size, the best has the smallest residual sum of squares."),
      say("That sum falls as a model grows, so the size is chosen by a criterion with a penalty."),
      if (x$method != "exhaustive") {
        say("This search did not try every model, so it can miss the best.")
      },
      if (max(models$size) > searched) {
        say("The search had stopped at the size {size}, and is continued here.", size = searched)
      }
    ),
    subsets_table(x, models),
    sentences(
      say_chosen_sizes(models), say_cut_off(x, criteria), say_symbols(),
      say("For the choice of AIC, {model}:", model = bare_names(chosen$predictors))
    ),
    criteria_workings(x, chosen),
    say_selection_bias(chosen$predictors)
  )
}

# Long lists of predictors give way to how each differs from the one above.
subsets_table <- function(x, models) {
  members <- lapply(x$models$terms[models$id + 1L], function(k) bare_names(x$space$labels[k]))
  is_long <- max(lengths(members)) > 8L
  if (is_long) {
    members <- Map(function(before, now) {
      c(sprintf("+ %s", setdiff(now, before)), sprintf("- %s", setdiff(before, now)))
    }, c(list(NULL), members[-length(members)]), members)
  }
  table_block(
    list(
      say("Size"), math_text("SSE"), math_text("R2_adj"), "AIC", "BIC",
      if (is_long) say("Change of predictors") else say("Predictors")
    ),
    c(
      models[c("size", "rss", "adjr2")], lapply(models[c("aic", "bic")], lapply, score_text),
      list(code_texts(members))
    ),
    right = rep(c(TRUE, FALSE), c(5L, 1L))
  )
}

say_chosen_sizes <- function(models) {
  best <- function(scores) models$size[which.min(scores)]
  say("The adjusted $R2$ picks the size {adjusted}, AIC picks {aic}, and BIC picks {bic}.",
    adjusted = best(-models$adjr2), aic = best(models$aic), bic = best(models$bic)
  )
}

say_cut_off <- function(x, criteria) {
  is_open <- vapply(criteria, function(criterion) length(open_ranks(x, criterion)) > 0L, NA)
  # With too few rows for the widest model, nothing limits what a larger one can gain.
  if (x$widest$rank >= x$nn && x$nvmax < x$nn - 1L) is_open[] <- TRUE
  if (any(is_open)) {
    names <- c(adjr2 = tr("the adjusted R-squared"), aic = "AIC", bic = "BIC")[criteria[is_open]]
    say(
      "The search ends at the size {size}, and a larger model could still win by {criteria}.",
      size = x$nvmax - x$intercept, criteria = as_text(toString(names))
    )
  }
}

criteria_workings <- function(x, model) {
  values <- list(n = x$nn, SSE = model$rss, SST = x$nullrss, d = model$size, BIC = model$bic)
  line <- function(symbol, formula, result, digits = 5L) {
    working(symbol, sized_formula(formula, x$intercept), values, result, digits)
  }
  blocks(
    line("R2_adj", "1 - SSE / SST * (total / df)", model$adjr2, shown_digits),
    line("AIC", "n * log(SSE / n) + 2 * p", model$aic),
    line("BIC", "n * log(SSE / n) + log(n) * p", model$bic),
    say(
      "In {summary} and {plot}, as in leaps, the same constant is taken from each BIC:",
      summary = "summary()", plot = "plot()"
    ),
    line("BIC_leaps", "BIC - n * log(SST / n)", model$leaps_bic)
  )
}
