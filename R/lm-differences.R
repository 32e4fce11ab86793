#' @name lmkit-differences
#' @order 2
#' @evalRd differences_section("Linear models", lm_differences())
NULL

lm_differences <- function() {
  list(
    rank = difference(
      tr("Nearly dependent columns, such as timestamps or powers of a year"),
      tr("lm() drops a column when less than 1e-7 of its length is its own."),
      tr("lmkit keeps it if an offset, a power or the digits show that what is left is real.")
    ),
    accuracy = difference(
      tr("Ill-conditioned data"),
      tr("lm() loses digits to collinearity and to large offsets."),
      tr("lmkit shifts the columns and refines the solution in twice the precision.")
    ),
    offset = difference(
      tr("An offset"),
      tr("Before R 4.3, summary() counted the offset as explained variation."),
      tr("lmkit leaves it out of R-squared and F, as newer versions of R do.")
    ),
    constant = difference(
      tr("A constant response"),
      tr("lm() computes R-squared from rounding error."),
      tr("lmkit gives slopes of exactly 0, an undefined R-squared and a message.")
    ),
    exact = difference(
      tr("An exact fit"),
      tr("lm() tests coefficients against rounding error, and anova() takes a large mean for one."),
      tr("lmkit gives residuals of 0, coefficients of 0 for needless terms, and a message.")
    ),
    aliased = difference(
      tr("Aliased columns"),
      tr("lm() gives NA without saying why."),
      tr("lmkit says in a message what each one depends on.")
    ),
    zero_weights = difference(
      tr("Weights of 0"),
      tr("add1() and drop1() count such rows in AIC and the chi-squared test, anova() in Cp."),
      tr("lmkit does not: they are not observations.")
    ),
    excluded_rows = difference(
      tr("Weights of 0 together with na.exclude"),
      tr("For lm the influence measures can put the rows with missing values in the wrong places."),
      tr("lmkit keeps the rows in the order of the data.")
    ),
    leverage = difference(
      tr("A row with leverage 1, such as the only one of its level"),
      tr("For lm its Cook's distance is NaN or a ratio of two rounding errors."),
      tr("lmkit always gives NaN.")
    ),
    added_terms = difference(
      tr("add1() on a model with an interaction"),
      tr("For lm it loses the interaction if its variables change places in the wider formula."),
      tr("lmkit keeps it.")
    ),
    not_nested = difference(
      tr("anova() of several fits"),
      tr("For lm it tests any fits with the same number of rows."),
      tr("lmkit stops if the rows or weights differ, and warns if the models are not nested.")
    ),
    frozen_terms = difference(
      tr("Terms such as I(x - mean(x)) in predict()"),
      tr("For lm they are computed again from the new data."),
      tr("lmkit uses the training data's summaries, or stops and names the term.")
    ),
    constants = difference(
      tr("A number or function from the workspace in a term, such as k in poly(x, k)"),
      tr("For lm, predict() uses the value that it has by then."),
      tr("lmkit uses the value that was fitted.")
    ),
    input_types = difference(
      tr("A factor or date within a term, such as as.numeric(g)"),
      tr("For lm, predict() takes the codes or units that newdata happens to have."),
      tr("lmkit first gives the column the levels and units that were fitted.")
    ),
    wide_integers = difference(
      tr("64-bit integers"),
      tr("lm() reads their bits as other numbers."),
      tr("lmkit reads their values.")
    ),
    newdata = difference(
      tr("A column that newdata lacks"),
      tr("For lm it is taken from the workspace, or the training data are predicted."),
      tr("lmkit stops and names the column.")
    ),
    new_types = difference(
      tr("Another type in newdata"),
      tr("For lm a number is refused for a factor, and a time is accepted for a date."),
      tr("lmkit matches the number to a level's label, and refuses the time.")
    ),
    not_estimable = difference(
      tr("New rows that a fit with aliased columns cannot estimate"),
      tr("For lm the prediction depends on the order of the terms."),
      tr("lmkit gives NA, and a warning that names the rows.")
    ),
    changed_data = difference(
      tr("Data that have changed since the fit"),
      tr("add1() uses whatever now has the data's name."),
      tr("lmkit stops.")
    ),
    text = difference(
      tr("Numbers read as text, such as \"2,88\""),
      tr("lm() makes a factor with a level for each value."),
      tr("lmkit stops and shows the value; factor(x) says that categories are meant.")
    ),
    lag = difference(
      tr("stats::lag() in a formula"),
      tr("lm() matches the rows by position, so nothing is lagged."),
      tr("lmkit stops and shows how to align the series.")
    ),
    subset = difference(
      tr("A column in the place of subset, as after a comma for a plus"),
      tr("lm() takes its values for row numbers."),
      tr("lmkit stops and names the cause.")
    ),
    lost_rows = difference(
      tr("A term that is undefined in some rows, such as log(x)"),
      tr("lm() leaves them out as if their data were missing."),
      tr("lmkit leaves them out too, and says which term has cost how many rows.")
    ),
    response = difference(
      tr("A response that is a factor or text"),
      tr("lm() fits a factor's level codes, with a warning."),
      tr("lmkit stops and names the response.")
    ),
    power = difference(
      tr("x^2 in a formula"),
      tr("lm() silently reads it as x."),
      tr("lmkit reads it so too, and suggests I(x^2).")
    ),
    arguments = difference(
      tr("An unknown argument, such as conf.level in predict()"),
      tr("Base R ignores it."),
      tr("lmkit stops and suggests the nearest one.")
    )
  )
}
