# Tables that live outside R, read in batches by their own libraries.

is_source <- function(data) {
  inherits(data, c("tbl_sql", "DBIResult", "DBIConnection", "ArrowObject", "arrow_dplyr_query"))
}

# Gives the function `next_piece()`, which ends with NULL, and `close()`. What the user opened is
# left open. `variables` are the names that the model uses.
open_source <- function(data, variables) {
  if (inherits(data, "DBIConnection")) {
    stop_user(c(
      "{.arg data} is a connection, which does not say what to read.",
      i = "Give a table from {.fn dplyr::tbl}, or a result from {.fn DBI::dbSendQuery}."
    ))
  }
  if (inherits(data, "DBIResult")) {
    return(list(next_piece = result_batches(data), close = invisible))
  }
  if (inherits(data, "tbl_sql")) open_table(data, variables) else open_arrow(data, variables)
}

columns_to_read <- function(columns, variables) {
  is_used <- columns %in% variables
  if ("." %in% variables || !any(is_used)) columns else columns[is_used]
}

batch_rows <- 50000L

result_batches <- function(result) {
  if (!DBI::dbIsValid(result) || DBI::dbGetRowCount(result) > 0L) {
    stop_user(c(
      "The query's result has been read from or cleared, so rows would be missing.",
      i = "Send the query again with {.fn DBI::dbSendQuery}."
    ))
  }
  function() {
    batch <- DBI::dbFetch(result, batch_rows)
    if (nrow(batch) > 0L) batch
  }
}

open_table <- function(table, variables) {
  columns <- columns_to_read(colnames(table), variables)
  table <- dplyr::select(dplyr::ungroup(table), dplyr::all_of(columns))
  result <- DBI::dbSendQuery(dbplyr::remote_con(table), dbplyr::remote_query(table))
  list(next_piece = result_batches(result), close = function() DBI::dbClearResult(result))
}

open_arrow <- function(data, variables) {
  is_reader <- inherits(data, "RecordBatchReader")
  columns <- columns_to_read(names(data), variables)
  reader <- if (is_reader) data else arrow_reader(data, columns)
  next_piece <- function() {
    batch <- reader$read_next_batch()
    # R collects garbage by the memory that it sees, and it does not see Arrow's.
    rlang::local_options(arrow.use_altrep = FALSE)
    if (!is.null(batch)) as.data.frame(batch[columns])
  }
  list(next_piece = next_piece, close = if (is_reader) invisible else reader$Close)
}

# With threads, or with Parquet's buffering, Arrow reads ahead without limit.
arrow_reader <- function(data, columns) {
  files <- if (inherits(data, "arrow_dplyr_query")) data$.data else data
  options <- if (inherits(files, "FileSystemDataset") && files$format$type == "parquet") {
    arrow::ParquetFragmentScanOptions$create(use_buffered_stream = TRUE, pre_buffer = FALSE)
  }
  scanner <- arrow::Scanner$create(
    data, columns,
    use_threads = FALSE, batch_size = batch_rows, fragment_scan_options = options
  )
  scanner$ToRecordBatchReader()
}
