# An ANOVA table is explained from its own numbers, so those of lm() and car will do too.

#' @rdname lk_explain
#' @order 4
#' @export
lk_explain.anova <- function(x, what = NULL, level = 0.95, ..., language = NULL) {
  check_dots(...)
  check_confidence_level(level)
  match_topic(what, "f_test")
  if (all(c("Res.Df", "RSS", "Df", "Sum of Sq", "F") %in% names(x))) {
    return(explain_nested_models(x, level))
  }
  has_terms <- all(c("Df", "Sum Sq", "F value") %in% names(x)) && nrow(x) > 1L
  if (!has_terms || row.names(x)[[nrow(x)]] != "Residuals") stop_no_f_table()
  x <- x[row.names(x) != "(Intercept)" & x$Df > 0 | row.names(x) == "Residuals", ]
  if (!any(is.finite(x$`F value`))) stop_no_f_table()
  title <- c(attr(x, "heading"), "")[[1L]]
  is_marginal <- grepl("Type II", title, fixed = TRUE)
  is_type_3 <- grepl("Type III", title, fixed = TRUE)
  new_explanation(
    heading(say("The analysis of variance table")),
    if (is_marginal) say_marginal(is_type_3) else sequential_workings(x),
    table_tests(x, level, total = if (!is_marginal) sum(x$`Sum Sq`)), say_not_cause(),
    test = last_term_plot(x)
  )
}

say_marginal <- function(is_type_3) {
  sentences(
    say("A term's sum of squares $SS$ is how much it lowers the residual sum of squares."),
    if (is_type_3) {
      sentences(
        say("In a table of type III, it is added to all the other terms, its interactions too."),
        say("A numeric variable that it interacts with is thus held at 0.")
      )
    } else {
      say("In a table of type II, it is added to all the other terms but its own interactions.")
    },
    say("The order of the terms does not matter, and the rows need not add up to the total.")
  )
}

most_terms_tested <- 7L

sequential_workings <- function(table) {
  labels <- term_labels(table)
  left <- rev(cumsum(rev(table$`Sum Sq`)))
  blocks(
    sentences(
      say("A term's sum of squares $SS$ is how much it lowers the residual sum of squares."),
      say("The terms are added one at a time, starting from $SST == total$.", total = left[[1L]]),
      say_shown(most_terms_tested, length(labels))
    ),
    lapply(utils::head(seq_along(labels), most_terms_tested), function(k) {
      equation(
        call("[", quote(SS), labels[[k]]), call("-", left[[k]], left[[k + 1L]]), table$`Sum Sq`[[k]]
      )
    }),
    if (length(labels) > 1L) {
      sentences(
        say("Each term is tested after those before it, so another order can change the tests."),
        hint(say("In {call} the order does not matter.", call = "anova(fit, type = 2)"))
      )
    }
  )
}

# `total` is the total sum of squares, if the rows add up to it.
table_tests <- function(table, level, total = NULL) {
  last <- nrow(table)
  labels <- term_labels(table)
  interactions <- is_interaction_row(table)
  error <- list(SSE = table$`Sum Sq`[[last]], df_E = table$Df[[last]])
  error$s2 <- error$SSE / error$df_E
  p <- pf(table$`F value`, table$Df, error$df_E, lower.tail = FALSE)[-last]
  blocks(
    anova_block(c(code_texts(labels), list(say("Residuals"))), table$Df, table$`Sum Sq`, total),
    sentences(
      say("A mean square is a sum of squares divided by its degrees of freedom."),
      say("That of the residuals is the error variance, against which each term's is held.")
    ),
    working("s2", "SSE / df_E", error, error$s2),
    lapply(utils::head(seq_along(labels), most_terms_tested), function(k) {
      values <- c(error, SS = table$`Sum Sq`[[k]], df = table$Df[[k]], F = table$`F value`[[k]])
      blocks(
        say_term_hypothesis(labels[[k]], interactions[[k]]),
        working("F", "SS / df / s2", values, values[["F"]]),
        p_working("P(F[df, df_E] >= F)", values, p[[k]])
      )
    }),
    say_term_decisions(labels, interactions, p, level), term_effect_table(table, total)
  )
}

# A colon counts only outside brackets and backticks.
is_interaction_row <- function(table) {
  outside <- gsub("\\((?:[^()]++|(?R))*\\)|`[^`]*`|:::?", "", row.names(table), perl = TRUE)
  grepl(":", outside[-nrow(table)], fixed = TRUE)
}

say_term_hypothesis <- function(label, is_interaction) {
  if (is_interaction) {
    say("The null hypothesis for {term} is that these variables do not interact.", term = label)
  } else {
    say("The null hypothesis for {term} is that it has no effect on the mean.", term = label)
  }
}

say_term_decisions <- function(labels, interactions, p, level) {
  found <- is_significant(p, 1 - level)
  listed <- function(names) c(utils::head(names, 10L), if (length(names) > 10L) "...")
  sentences(
    if (any(found)) {
      say("At the level {alpha}, the null hypothesis is rejected for {terms}.",
        alpha = 1 - level, terms = listed(labels[found])
      )
    },
    if (!all(found)) {
      say("At the level {alpha}, the null hypothesis is not rejected for {terms}.",
        alpha = 1 - level, terms = listed(labels[!found])
      )
    },
    if (any(found & interactions)) {
      sentences(
        say("In an interaction, the effect of one variable depends on the other."),
        say("So their own rows do not tell the whole story.")
      )
    }
  )
}

# The last term's test is the same in a table of any type.
last_term_plot <- function(table) {
  df <- table$Df[nrow(table) - 1:0]
  f <- table$`F value`[[nrow(table) - 1L]]
  new_test_plot("F", df, f, pf(f, df[[1L]], df[[2L]], lower.tail = FALSE))
}
