#' @name lmkit-differences
#' @evalRd differences_section("Variable selection", search_differences())
NULL

search_differences <- function() {
  list(
    missing = difference(
      tr("Missing values in a stepwise search"),
      tr("step() stops midway when the number of rows changes."),
      tr("lmkit keeps to the rows that are complete for the whole scope, and says so.")
    ),
    stored_data = difference(
      tr("Another object with the data's name"),
      tr("step() refits on whatever now has that name."),
      tr("lmkit uses the data that the fit has stored.")
    ),
    zero_weights = difference(
      tr("Weights of 0 in a search"),
      tr("step() and regsubsets() count such rows as observations."),
      tr("lmkit does not.")
    ),
    recoding = difference(
      tr("A factor without the intercept or without its margins"),
      tr("step() scores a move with the old coding, and can return a worse fit than it came from."),
      tr("lmkit scores each move as the refit would, and never moves to a worse fit.")
    ),
    ties = difference(
      tr("Candidates that fit equally well"),
      tr("step() and regsubsets() leave the choice to rounding error."),
      tr("lmkit takes the one that comes first in the model or the scope.")
    ),
    exact = difference(
      tr("An exact fit in a search"),
      tr("step() and regsubsets() compare residuals that are only rounding error."),
      tr("lmkit takes them as 0, and prefers the smaller of two exact fits.")
    ),
    saturated = difference(
      tr("As many columns as rows"),
      tr("step() adds terms until no residual degree of freedom is left."),
      tr("lmkit stops before that, and says so.")
    ),
    empty_scope = difference(
      tr("A scope that offers no candidates"),
      tr("step() silently returns the model as it is."),
      tr("lmkit says so in a message.")
    )
  )
}
