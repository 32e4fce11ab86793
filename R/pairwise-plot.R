#' Box plots with letters that show which groups differ
#'
#' Draws a box plot of each group, with letters above it. Two groups share a letter exactly when
#' their adjusted p-value is above `alpha`. The letters start from the group with the lowest median.
#'
#' @param x A result of [lk_pairwise_wilcox_test()] or [lk_pairwise_t_test()].
#' @param alpha A number between 0 and 1: the significance level.
#' @param xlab,ylab,sub Strings: the labels of the axes, and the line below. The defaults are the
#'   names of the variables, and a key to the letters.
#' @param ... Arguments for [boxplot()], such as `col`, `main` and `las`.
#' @inheritParams lk_explain
#' @return The letters of each group, as a named character vector, invisibly.
#' @examples
#' bars <- stack(choco_big)
#' plot(lk_pairwise_wilcox_test(values ~ ind, bars, p.adjust.method = "bonferroni"))
#' @export
plot.lk_pairwise <- function(x, alpha = 0.05, xlab = NULL, ylab = NULL, sub = NULL, ...,
                             language = NULL) {
  local_language(language)
  check_alpha(alpha)
  state <- test_state(x)
  groups <- state$samples
  medians <- vapply(groups, median, 0, na.rm = TRUE)
  marks <- group_letters(is_significant(table_p_values(x), alpha), order(medians))
  names(marks) <- names(groups)
  key <- tr("Groups that share no letter differ (level %s, adjustment: %s)")
  sub <- sub %||% sprintf(key, format(alpha), x$p.adjust.method)
  draw_lettered_boxes(groups, marks, state$labels, xlab, ylab, sub = sub, ...)
  invisible(marks)
}

draw_lettered_boxes <- function(groups, marks, labels, xlab, ylab, ..., horizontal = FALSE,
                                at = seq_along(groups), cex.axis = NULL, sub, cex.sub = NULL,
                                las = graphics::par("las")) {
  if (horizontal) labels <- rev(labels)
  is_along_axis <- las %in% c(0, if (horizontal) 3 else 1)
  name_size <- if (is_along_axis) fitting_size(names(groups), horizontal) else 1
  graphics::boxplot(
    groups, ...,
    xlab = xlab %||% labels[[2L]], ylab = ylab %||% labels[[1L]], horizontal = horizontal, at = at,
    las = las, cex.axis = cex.axis %||% name_size, sub = sub,
    cex.sub = cex.sub %||% fitting_size(sub)
  )
  graphics::mtext(
    marks,
    side = if (horizontal) 4 else 3, at = at, line = 0.25, font = 2, las = 1,
    cex = graphics::par("cex") * if (horizontal) 1 else fitting_size(marks)
  )
}

# The text size at which a label fits over each box. axis() leaves out those that would touch.
fitting_size <- function(labels, horizontal = FALSE) {
  room <- graphics::par("pin")[[1L + horizontal]] / (1.08 * length(labels))
  # A device rounds the size of its font, so each size is measured.
  fits <- function(size) max(graphics::strwidth(paste0(labels, "m"), "inches", size)) <= room
  Find(fits, seq(1, 0.55, by = -0.05), nomatch = 0.5)
}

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
