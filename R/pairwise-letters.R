# The letters that show which groups differ.

# They start from the lowest group. Against a control, the other groups are not compared with each
# other, so "b" says only that a group differs from it.
pairwise_letters <- function(x, alpha) {
  state <- test_state(x)
  groups <- state$samples
  differs <- is_significant(table_p_values(x), alpha)
  marks <- if (is.null(state$options$control)) {
    group_letters(differs, order(state$options$means %||% vapply(groups, median, 0, na.rm = TRUE)))
  } else {
    ifelse(append(differs, FALSE, state$options$control - 1L), "b", "a")
  }
  setNames(marks, names(groups))
}

letters_key <- function(has_control, alpha, adjustment) {
  template <- if (has_control) {
    tr("Groups marked b differ from the control (level %s, adjustment: %s)")
  } else {
    tr("Groups that share no letter differ (level %s, adjustment: %s)")
  }
  sprintf(template, format(alpha), adjustment)
}

# An exact p-value such as 1/20 can equal the level, and its rounding must not decide.
is_significant <- function(p, alpha) !is.na(p) & p <= alpha * (1 + 1e-12)

# A letter marks a set of groups of which no two differ. Each pair that does not differ and has no
# letter in common yet starts a set, which then takes in every group that it can.
# `differs` follows group_pairs(), and `order` is the order in which the groups get their letters.
group_letters <- function(differs, order) {
  k <- length(order)
  apart <- matrix(FALSE, k, k)
  apart[lower.tri(apart)] <- differs
  alike <- !(apart | t(apart))[order, order]
  unmarked <- alike
  sets <- list()
  for (first in seq_len(k)) {
    while (any(unmarked[, first])) {
      partner <- c(setdiff(which(unmarked[, first]), first), first)[[1L]]
      members <- grow_alike_set(alike, c(first, partner))
      unmarked[members, members] <- FALSE
      sets[[length(sets) + 1L]] <- seq_len(k) %in% members
    }
  }
  spell_sets(drop_needless_sets(do.call(cbind, sets)))[order(order)]
}

grow_alike_set <- function(alike, members) {
  fits <- alike[, members[[1L]]] & alike[, members[[2L]]]
  for (group in which(fits)) {
    if (fits[[group]]) fits <- fits & alike[, group]
  }
  which(fits)
}

# `sets` has a row for each group and a column for each set.
drop_needless_sets <- function(sets) {
  shared <- tcrossprod(sets)
  is_needed <- rep(TRUE, ncol(sets))
  for (j in seq_len(ncol(sets))) {
    members <- sets[, j]
    is_needed[[j]] <- any(shared[members, members] == 1)
    if (!is_needed[[j]]) shared[members, members] <- shared[members, members] - 1
  }
  sets[, is_needed, drop = FALSE]
}

# After z come a1, b1, ...
spell_sets <- function(sets) {
  index <- seq_len(ncol(sets)) - 1L
  symbols <- paste0(letters[index %% 26L + 1L], ifelse(index < 26L, "", index %/% 26L))
  apply(sets, 1L, function(is_member) paste(symbols[is_member], collapse = ""))
}
