#' Friedman's rank sum test
#'
#' Tests whether several groups differ when each is measured once in every block, as
#' [friedman.test()] does. A block is what the values have in common, such as a person or a day, and
#' the values are ranked within it. To find out which groups differ, go on with
#' [lk_pairwise_wilcox_test()] and `paired = TRUE`.
#'
#' A block with a missing value is left out with a message. One that has no row for a group, or
#' several, is an error. Ties are found as in [lk_kruskal_test()].
#'
#' @param y A numeric vector or an ordered factor. Or a matrix or data frame, with a row for each
#'   block and a column for each group.
#' @param groups,blocks Vectors or factors as long as `y`: the group and the block of each value.
#'   Not used with a matrix or a data frame.
#' @param formula A formula, `response ~ group | block`.
#' @inheritParams lk_kruskal_test
#' @return A list of class `lk_friedman_test`, `lk_htest` and `htest`, with the fields of
#'   [friedman.test()]. It keeps the data.
#' @seealso [lmkit-effect-sizes]
#' @examples
#' test <- lk_friedman_test(conc ~ time | Subject, data = Indometh, subset = time >= 4)
#' test
#' lk_explain(test)
#' @export
lk_friedman_test <- function(y, ...) UseMethod("lk_friedman_test")

#' @rdname lk_friedman_test
#' @export
lk_friedman_test.default <- function(y, groups, blocks, ...) {
  check_dots(...)
  is_table <- is.matrix(y) || is.data.frame(y)
  if (missing(groups) != is_table || missing(blocks) != is_table) {
    stop_user(c(
      "Give a vector with {.arg groups} and {.arg blocks}, or a table without them.",
      i = "With a data frame in long form, write {.code response ~ group | block}."
    ))
  }
  name <- expression_text(substitute(y))
  if (is_table) {
    return(friedman_result(table_by_block(y), name))
  }
  name <- paste0(name, ", ", two_data_names(substitute(groups), substitute(blocks)))
  friedman_result(arrange_by_block(list(y = y, groups = groups, blocks = blocks)), name)
}

#' @rdname lk_friedman_test
#' @export
lk_friedman_test.formula <- function(formula, data = NULL, subset, na.action = NULL, ...) {
  check_dots(...)
  has_bar <- length(formula) == 3L && rlang::is_call(formula[[3L]], "|")
  if (has_bar) {
    formula[[3L]][[1L]] <- quote(`+`)
    frame <- test_frame(match.call(), formula, data, na.action, allow_several = TRUE)
  }
  if (!has_bar || length(frame) != 3L) {
    stop_user("{.arg formula} must have the form {.code response ~ group | block}.")
  }
  friedman_result(arrange_by_block(frame), paste(names(frame), collapse = " and "))
}

# A list of the `samples`, each with a value for each block, and the labels of the `blocks`.
table_by_block <- function(y) {
  columns <- if (is.matrix(y)) lapply(seq_len(ncol(y)), function(j) y[, j]) else y
  if (any(lengths(columns) != nrow(y))) stop_user("Each column of {.arg y} must be a vector.")
  list(
    samples = list_groups(`names<-`(columns, colnames(y))),
    blocks = rownames(y) %||% as.character(seq_len(nrow(y)))
  )
}

# As table_by_block(), from the named values, groups and blocks.
arrange_by_block <- function(variables) {
  names <- names(variables)
  y <- as_sample(ordered_as_codes(variables[[1L]]), names[[1L]])
  keys <- lapply(2:3, function(j) {
    key <- as_grouping(variables[[j]], names[[j]])
    check_same_length(y, key, names[c(1L, j)])
    if (anyNA(key)) stop_user("{.var {names[[j]]}} is missing in row {which.max(is.na(key))}.")
    if (all(tabulate(key, nlevels(key)) > 0L)) key else droplevels(key)
  })
  blocks <- keys[[2L]]
  rows <- split.default(seq_along(y), keys[[1L]])
  samples <- Map(function(rows, group) {
    own <- .subset(blocks, rows)
    check_block_counts(tabulate(own, nlevels(blocks)), group, levels(blocks))
    `[<-`(numeric(length(rows)), own, y[rows])
  }, rows, names(rows))
  list(samples = samples, blocks = levels(blocks))
}

check_block_counts <- function(counts, group, labels) {
  if (any(counts != 1L)) {
    block <- labels[[which.max(counts != 1L)]]
    count <- counts[[which.max(counts != 1L)]]
    stop_user(c(
      if (count == 0L) "The block {.val {block}} is incomplete: it lacks the group {.val {group}}.",
      if (count > 0L) "The block {.val {block}} has {count} values of the group {.val {group}}.",
      i = "Friedman's test needs one value of each group in each block.",
      i = if (count == 0L) "Leave such blocks out." else "Take their mean with {.fn aggregate}."
    ))
  }
}

complete_blocks <- function(table) {
  if (length(table$samples) < 2L) {
    stop_user("There must be at least 2 groups with values, not {length(table$samples)}.")
  }
  is_complete <- do.call(complete.cases, unname(table$samples))
  if (sum(is_complete) < 2L) {
    empty <- names(Filter(function(x) length(x) > 0L && all(is.na(x)), table$samples))
    stop_user(c(
      "There must be at least 2 complete blocks, not {sum(is_complete)}.",
      i = if (length(empty) > 0L) "These groups have no values: {.val {empty}}."
    ))
  }
  if (all(is_complete)) {
    return(table)
  }
  lost <- table$blocks[!is_complete]
  tell_user("These blocks lack a value and are left out: {.val {lost}}.", "lmkit_incomplete_block")
  list(samples = lapply(table$samples, `[`, is_complete), blocks = table$blocks[is_complete])
}

friedman_result <- function(table, data_name) {
  table <- complete_blocks(table)
  test <- cpp_friedman(table$samples)
  if (test$rank_squares == 0) tell_all_tied()
  df <- length(table$samples) - 1
  fields <- list(
    statistic = c(`Friedman chi-squared` = test$statistic), parameter = c(df = df),
    p.value = pchisq(test$statistic, df, lower.tail = FALSE), method = "Friedman rank sum test",
    data.name = data_name
  )
  new_test_result(
    fields, c("lk_friedman_test", "lk_htest", "htest"),
    kind = "friedman", samples = table$samples, tests = test,
    labels = utils::head(table$blocks, most_blocks_shown)
  )
}

most_blocks_shown <- 8L
