# The arguments of each call of a graphics primitive, from the device's display list.
drawn <- function(code, primitive) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1L]], function(entry) as.list(entry[[2L]]))
  lapply(Filter(function(call) identical(call[[1L]]$name, primitive), calls), `[`, -1L)
}

drawn_points <- function(code) {
  Filter(function(call) call[[2L]] == "p", drawn(code, "C_plotXY"))[[1L]][[1L]]
}
