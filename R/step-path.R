# The record of a stepwise search: the attribute "lk_search" of lk_step()'s result.
#
#   version     see R/versions.R
#   criterion   "aic", "bic" or "adjr2"; with it k (NA for adjr2), scale, n, direction and steps
#   path        a data frame with a row for each model, the start first: the move that led to it
#               (`action` is 1 to add `term`, -1 to drop it, 0 for none; `label` reads "+ x"), and
#               its rank, rss and score
#   candidates  the same columns for the moves tried from the model in row `step` of the path, best
#               first. A model has none if the scope or the steps had run out, or if its next move
#               drops a redundant term
#   ran_out_of_rows  whether the last model's candidates lack some that would leave 0 df
#   scope       list(terms, start, lower, addable); `term` and the rest are positions in `terms`
#   start       the first model's terms
#   spellings   with interactions, for each model the order of its variables: see spell_models()
#   rows        the model of the whole scope: see stored_model()

new_step_search <- function(result, space, scope, start_terms, settings) {
  search <- c(list(version = format_version), settings, list(
    path = result$moves, ran_out_of_rows = result$ran_out_of_rows,
    candidates = c(list(step = rep.int(seq_along(result$table_sizes), result$table_sizes)),
                   result$candidates),
    scope = scope, start = start_terms
  ))
  if (any(lengths(space$members) > 1L)) search$spellings <- spell_models(search, space$members)
  search$path <- label_moves(search$path, seq_along(result$moves$term) - 1L, search, space, "")
  search$candidates <- label_moves(
    search$candidates, search$candidates$step, search, space, "<none>"
  )
  search
}

step_search <- function(fit) current_format(attr(fit, "lk_search"))

# The terms of the model in row `step` of the path, in the order that update() leaves them in.
step_model <- function(search, step) {
  moved <- search$path$term[seq_len(step)][-1L]
  arrivals <- c(search$scope$start, moved)
  is_in <- tabulate(arrivals, length(attr(search$scope$terms, "order"))) %% 2L == 1L
  model <- arrivals[!duplicated(arrivals, fromLast = TRUE) & is_in[arrivals]]
  degrees <- attr(search$scope$terms, "order")[model]
  if (is.unsorted(degrees)) model[order(degrees)] else model
}

# R writes an interaction's variables in the order of their first appearance in a formula. So each
# model's formula is `written` in the order of the one before, and its labels are `read` from it.
spell_models <- function(search, members) {
  read <- match(variable_labels(search$start), variable_labels(search$scope$terms))
  spellings <- list(list(written = read, read = read))
  for (step in seq_along(search$path$term)[-1L]) {
    written <- union(read, members[[search$path$term[[step]]]])
    read <- unique(unlist(spell_terms(members[step_model(search, step)], written)))
    spellings[[step]] <- list(written = written, read = read)
  }
  spellings
}

spell_terms <- function(members, variable_order) {
  if (is.null(variable_order)) {
    return(members)
  }
  lapply(members, function(variables) variable_order[variable_order %in% variables])
}

# `from` has the row of the path that each move starts from.
label_moves <- function(moves, from, search, space, none) {
  labels <- c(paste("-", space$labels, recycle0 = TRUE), paste("+", space$labels))
  moves$label <- labels[moves$term + (moves$action > 0L) * length(space$labels)]
  moves$label[moves$action == 0L] <- none
  names <- rownames(attr(search$scope$terms, "factors"))
  for (i in which(moves$action < 0L & lengths(space$members)[moves$term] > 1L)) {
    spelt <- spell_terms(space$members[moves$term[[i]]], search$spellings[[from[[i]]]]$read)
    moves$label[[i]] <- paste("-", paste(names[spelt[[1L]]], collapse = ":"))
  }
  plain_table(moves)
}

step_formula <- function(search, step) {
  if (step == 1L) {
    return(formula(search$start))
  }
  terms <- search$scope$terms
  members <- term_members(terms)[step_model(search, step)]
  spelt <- spell_terms(members, search$spellings[[step]]$written)
  terms_formula(spelt, variable_expressions(terms), search$start)
}

criterion_label <- function(search) {
  switch(search$criterion, aic = "AIC", bic = "BIC", adjr2 = "Adj. R2")
}

score_label <- function(search) {
  if (search$scale > 0 && !is_glm_search(search)) "Cp" else criterion_label(search)
}

step_anova <- function(search) {
  path <- unclass(search$path)
  last <- length(path$rank)
  change <- function(values) c(NA, values[-1L] - values[-last])
  df <- search$n - path$rank
  table <- list(
    Step = `class<-`(path$label, "AsIs"), Df = change(df), Deviance = abs(change(path$rss)),
    `Resid. Df` = df, `Resid. Dev` = path$rss, path$score
  )
  names(table)[[6L]] <- if (last > 1L) score_label(search) else criterion_label(search)
  `attr<-`(plain_table(table), "heading", c(
    "Stepwise Model Path \nAnalysis of Deviance Table", "\nInitial Model:",
    deparse(step_formula(search, 1L)), "\nFinal Model:", deparse(step_formula(search, last)), "\n"
  ))
}

# The tests of a generalised linear model need its `fit_at` each step, and the `rows`.
print_step_trace <- function(search, test = "none", fit_at = NULL, rows = NULL) {
  path <- search$path
  tables <- split(search$candidates, factor(search$candidates$step, seq_len(nrow(path))))
  for (step in seq_len(nrow(path))) {
    score <- round(path$score[[step]], if (search$criterion == "adjr2") 4L else 2L)
    cat(if (step == 1L) "Start:  " else "\nStep:  ", criterion_label(search), "=", format(score),
        "\n", sep = "")
    writeLines(c(deparse(step_formula(search, step)), ""))
    if (nrow(tables[[step]]) == 0L) next
    print(if (is_glm_search(search)) {
      glm_step_table(tables[[step]], search, test, fit_at(step), rows)
    } else {
      step_table(tables[[step]], search, test)
    })
  }
}

step_table <- function(candidates, search, test = "none") {
  is_none <- candidates$action == 0L
  gain <- function(values) replace((values[is_none] - values) * candidates$action + 0, is_none, NA)
  table <- list(
    Df = gain(-candidates$rank), `Sum of Sq` = gain(candidates$rss), RSS = candidates$rss,
    candidates$score
  )
  names(table)[[4L]] <- score_label(search)
  larger <- ifelse(candidates$action > 0L, seq_along(is_none), which(is_none))
  tests <- term_tests(
    table, test, gain(information_misfit(candidates$rss, search$n, search$scale)),
    candidates$rss[larger], search$n - candidates$rank[larger]
  )
  new_anova(c(table, tests), candidates$label, NULL)
}

is_glm_search <- function(search) !is.null(search[["family"]])

# A table of the trace. Its tests need the `fit` at that step, and the model of all the `rows`.
glm_step_table <- function(candidates, search, test, fit, rows) {
  is_none <- candidates$action == 0L
  df <- replace((candidates$rank - candidates$rank[is_none]) * candidates$action + 0, is_none, NA)
  table <- list(Df = df, Deviance = candidates$rss, score = candidates$score)
  names(table)[[3L]] <- score_label(search)
  if (test != "none" && !all(is_none)) {
    terms <- substring(candidates$label, 3L)
    dropped <- terms[candidates$action < 0L]
    added <- terms[candidates$action > 0L]
    settings <- term_settings(search$scale, search$k, test)
    tests <- drop1(fit, dropped, search$scale, test)
    if (length(added) > 0L) {
      wider <- wider_columns(fit, added, other = rows)
      tests <- rbind(tests, glm_additions(fit, wider, settings)[-1L, ])
    }
    table <- c(table, tests[order(order(match(candidates$action, c(0L, -1L, 1L)))), 4:5])
  }
  new_anova(table, candidates$label, NULL)
}
