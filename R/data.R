#' Advertising, price and profit
#'
#' Ten simulated months of one product, for multiple regression. The true model is
#' `profit = 2 * advertisement - 5.4 * price`, plus normal errors with standard deviation 4.
#'
#' @format A data frame with 10 rows and 3 numeric columns, in thousands of euros:
#' \describe{
#'   \item{profit}{The month's profit.}
#'   \item{advertisement}{The month's advertising budget, uniform between 0 and 10.}
#'   \item{price}{The product's price, uniform between 0 and 5.}
#' }
#' @source Simulated after `set.seed(123)`, in the order `advertisement`, `price`, errors.
#' @examples
#' summary(lk_lm(profit ~ advertisement + price, data = sale))
"sale"

#' Weights of chocolate bars from eight factories
#'
#' Twenty simulated bars from each factory, for multiple testing. The weights are normal with
#' standard deviation 6. Their mean is 90 in factory 4 and 100 in all the others.
#'
#' @format A data frame with 20 rows and 8 numeric columns, `factory1` to `factory8`.
#' @source Simulated after `set.seed(14)`: all 160 values with mean 100, column by column, and
#'   then the fourth column anew.
#' @examples
#' boxplot(choco_big, las = 2)
"choco_big"
