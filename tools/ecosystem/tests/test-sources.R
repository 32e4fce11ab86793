# lk_biglm() on real Parquet files and DuckDB.

flights <- withr::with_seed(1, {
  n <- 130000
  data <- data.frame(
    year = sample(2020:2022, n, TRUE), distance = rexp(n), w = runif(n),
    day = as.Date("2020-01-01") + sample(900, n, TRUE), carrier = sample(letters[1:4], n, TRUE),
    size = factor(sample(c("small", "large"), n, TRUE), c("small", "large"))
  )
  data$delay <- replace(data$distance + rnorm(n), 5, NA)
  data
})
formula <- delay ~ log(distance) + carrier + size + day + factor(year)
reference <- lm(formula, flights, weights = w)

expect_lm_table <- function(ours, reference) {
  testthat::expect_equal(coef(summary(ours)), coef(summary(reference)), tolerance = 1e-9)
}

test_that("Arrow's datasets, tables and readers give lm's fit", {
  folder <- withr::local_tempdir()
  sources <- lapply(c("parquet", "arrow"), function(format) {
    arrow::write_dataset(flights, file.path(folder, format), format, partitioning = "year")
    arrow::open_dataset(file.path(folder, format), format = format)
  })
  table <- arrow::arrow_table(flights)
  sources <- c(sources, table, arrow::record_batch(flights), arrow::as_record_batch_reader(table))
  for (source in sources) expect_lm_table(lk_biglm(formula, source, weights = w), reference)
  arrow::write_dataset(flights, file.path(folder, "csv"), "csv")
  text <- arrow::open_dataset(file.path(folder, "csv"), format = "csv")
  expect_lm_table(lk_biglm(delay ~ w + carrier, text), lm(delay ~ w + carrier, flights))
})

test_that("Arrow's queries give the fit of their rows", {
  folder <- withr::local_tempdir()
  arrow::write_dataset(flights, folder, partitioning = "year")
  rates <- data.frame(carrier = c("a", "b", "c"), rate = c(1, 5, 2))
  queries <- list(
    function(data) dplyr::mutate(dplyr::filter(data, year > 2020, w < 0.5), x = 2 * distance),
    function(data) dplyr::rename(dplyr::arrange(dplyr::group_by(data, size), w), x = distance),
    function(data) dplyr::rename(dplyr::inner_join(data, rates, "carrier"), x = rate),
    function(data) {
      dplyr::summarise(dplyr::group_by(data, day), delay = mean(delay, na.rm = TRUE), x = max(w))
    }
  )
  for (query in queries) {
    fit <- lk_biglm(delay ~ x, query(arrow::open_dataset(folder)), subset = x > 0.1)
    expect_lm_table(fit, lm(delay ~ x, query(flights), x > 0.1))
  }
  first <- utils::head(dplyr::arrange(arrow::open_dataset(folder), distance), 50)
  expect_lm_table(lk_biglm(delay ~ w, first), lm(delay ~ w, flights, rank(distance) <= 50))
  expect_error(lk_biglm(delay ~ w, dplyr::filter(arrow::open_dataset(folder), w > 2)), "no rows")
})

test_that("Arrow's 64-bit integers are numbers in every batch", {
  data <- data.frame(id = c(seq_len(60000), 3e9 + 1:10), y = sin(1:60010))
  table <- arrow::arrow_table(data, schema = arrow::schema(id = arrow::int64(), y = double()))
  expect_lm_table(lk_biglm(y ~ id, table), lm(y ~ id, data))
})

test_that("a reader is read once", {
  reader <- arrow::as_record_batch_reader(arrow::arrow_table(cars))
  expect_lm_table(lk_biglm(dist ~ ., reader), lm(dist ~ ., cars))
  expect_error(lk_biglm(dist ~ ., reader), "no rows")
})

test_that("DuckDB's tables and results give lm's fit", {
  connection <- DBI::dbConnect(duckdb::duckdb())
  withr::defer(DBI::dbDisconnect(connection))
  DBI::dbWriteTable(connection, "flights", flights)
  table <- dplyr::tbl(connection, "flights")
  result <- DBI::dbSendQuery(connection, "SELECT * FROM flights")
  expect_lm_table(lk_biglm(formula, result, weights = w), reference)
  expect_error(lk_biglm(formula, result), "Send the query again")
  DBI::dbClearResult(result)
  expect_lm_table(lk_biglm(formula, table, weights = w), reference)
  expect_lm_table(lk_biglm(formula, arrow::to_arrow(table), weights = w), reference)
})
