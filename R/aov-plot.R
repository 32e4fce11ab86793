#' @rdname TukeyHSD.lk_lm
#' @export
plot.lk_tukey <- function(x, type = c("intervals", "letters"), term = NULL, alpha = NULL, ...) {
  if (match_choice(type, c("intervals", "letters")) == "letters") {
    return(plot(tukey_as_pairwise(x, term), alpha = alpha %||% tukey_alpha(x), ...))
  }
  shown <- if (is.null(term)) seq_along(x) else find_terms(term, names(x))
  tables <- Filter(function(table) !all(is.na(table)), unclass(x)[shown])
  if (length(tables) == 0L) stop_user("No comparison of {.var {names(x)[shown]}} can be estimated.")
  plot(structure(tables, class = "TukeyHSD", conf.level = attr(x, "conf.level")), ...)
}
