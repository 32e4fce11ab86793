# More rows than two batches, with a level and a column's only fractions in the last.
sales <- withr::with_seed(1, {
  n <- 2 * batch_rows + 500
  data <- data.frame(
    price = c(sample(9, n - 9, TRUE), runif(9)), w = runif(n), note = "unused",
    shop = c(sample(c("b", "c"), n - 99, TRUE), rep("a", 99))
  )
  data$profit <- replace(3 - data$price + rnorm(n), 7, NA)
  data[["it's \"odd\"; --"]] <- rnorm(n)
  data
})

local_database <- function(env = parent.frame()) {
  testthat::skip_if_not_installed("RSQLite")
  testthat::skip_if_not_installed("dbplyr")
  connection <- DBI::dbConnect(RSQLite::SQLite(), ":memory:")
  withr::defer(DBI::dbDisconnect(connection), env)
  DBI::dbWriteTable(connection, "sales", sales)
  connection
}

expect_lm_table <- function(ours, reference) {
  testthat::expect_equal(coef(summary(ours)), coef(summary(reference)), tolerance = 1e-10)
}

test_that("a query's result is read to its end, and left for the user to clear", {
  connection <- local_database()
  result <- DBI::dbSendQuery(connection, "SELECT profit, price, shop FROM sales")
  fit <- lk_biglm(profit ~ ., result)
  expect_lm_table(fit, lm(profit ~ price + shop, sales))
  expect_equal(c(fit$pieces, fit$omitted), c(3, 1))
  expect_error(lk_biglm(profit ~ ., result), "Send the query again")
  expect_true(DBI::dbClearResult(result))
  expect_error(lk_biglm(profit ~ ., result), "Send the query again")
})

test_that("a dbplyr table gives lm's fit, with weights, a subset and any names", {
  connection <- local_database()
  table <- dplyr::tbl(connection, "sales")
  low <- 2
  column <- "w"
  formula <- profit ~ log(price) + shop + `it's "odd"; --`
  expect_lm_table(
    lk_biglm(formula, table, weights = column, subset = price != low),
    lm(formula, sales, weights = w, subset = price != low)
  )
  query <- dplyr::mutate(dplyr::group_by(dplyr::filter(table, w < 0.5), shop), double = 2 * price)
  expect_lm_table(
    expect_silent(lk_biglm(profit ~ double, query)),
    lm(profit ~ double, transform(sales, double = 2 * price), w < 0.5)
  )
  first <- lk_biglm(profit ~ price, 1:2, read = function(row) sales[row, ])
  expect_lm_table(update(first, table), lm(profit ~ price, rbind(sales[1:2, ], sales)))
})

test_that("only the model's columns are read", {
  connection <- local_database()
  DBI::dbExecute(
    connection, "CREATE VIEW risky AS SELECT *, abs(-9223372036854775807 - 1) AS fails FROM sales"
  )
  table <- dplyr::tbl(connection, "risky")
  expect_lm_table(lk_biglm(profit ~ price, table), lm(profit ~ price, sales))
  expect_error(lk_biglm(profit ~ fails, table), "overflow")
})

test_that("a source that cannot be fitted is named, and leaves the connection free", {
  connection <- local_database()
  table <- dplyr::tbl(connection, "sales")
  expect_error(lk_biglm(profit ~ prize, table), "no column `prize`")
  expect_error(lk_biglm(profit ~ price, dplyr::filter(table, w > 2)), "no rows")
  expect_error(lk_biglm(profit ~ price, table, read = identity), "`read`")
  expect_error(lk_biglm(profit ~ price, connection), "dbSendQuery")
  expect_silent(DBI::dbGetQuery(connection, "SELECT 1"))
})

test_that("subset is a condition on each piece's columns", {
  pieces <- split(airquality, airquality$Month)
  month <- 6
  fit <- lk_biglm(Temp ~ Wind + factor(Month), pieces[1:4], subset = Month != month & Ozone > 9)
  reference <- lm(Temp ~ Wind + factor(Month), airquality, Month != 6 & Ozone > 9)
  month <- 7
  expect_lm_table(update(fit, pieces[5]), reference)
  expect_error(lk_biglm(Temp ~ Wind, pieces, subset = Wind > mean(Wind)), "all the rows")
  expect_error(lk_biglm(Temp ~ Wind, pieces, subset = Day), "condition")
})
