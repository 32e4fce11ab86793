#' Box plots with letters that show which groups differ
#'
#' Draws a box plot of each group, with letters above it. Two groups share a letter exactly when
#' their adjusted p-value is above `alpha`. The letters start from the group with the lowest median.
#' In comparisons with a control, "b" marks the groups that differ from it, and "a" the rest.
#'
#' @param x A result of [lk_pairwise_wilcox_test()], [lk_pairwise_t_test()] or [lk_dunn_test()].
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
  marks <- pairwise_letters(x, alpha)
  sub <- sub %||% letters_key(!is.null(state$options$control), alpha, x$p.adjust.method)
  draw_lettered_boxes(state$samples, marks, state$labels, xlab, ylab, sub = sub, ...)
  invisible(marks)
}

draw_lettered_boxes <- function(groups, marks, labels, xlab, ylab, ..., horizontal = FALSE,
                                at = seq_along(groups), cex.axis = NULL, sub, cex.sub = NULL,
                                las = graphics::par("las")) {
  labels <- c(labels, "")[1:2]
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
