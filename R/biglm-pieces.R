# Going through the pieces: in turn, or on future's workers. Either way they are added to the
# total in their own order.

holds_frames <- function(data) {
  is.data.frame(data) || (is.list(data) && all(vapply(data, is.data.frame, NA)))
}

fold_pieces <- function(total, data, read) {
  if (is.data.frame(data)) data <- list(data)
  check_pieces(data, read)
  progress <- piece_progress(if (is.function(data)) NA else length(data))
  on.exit(progress$close())
  add <- function(part, position) {
    total <<- add_piece(total, part, piece_label(data, position))
    progress$tick(position)
  }

  if (is.function(data)) {
    for (position in seq_len(.Machine$integer.max)) {
      part <- reduce_piece(total$model, function(element) data(), NULL, may_end = TRUE)
      if (is.null(part)) break
      add(part, position)
    }
  } else if (!is.null(read) && has_workers()) {
    fold_on_workers(data, read, function() total$model, add)
  } else {
    for (position in seq_along(data)) {
      add(reduce_piece(total$model, read %||% identity, data[[position]]), position)
    }
  }
  total
}

check_pieces <- function(data, read) {
  if (!is.null(read) && (!is.function(read) || is.function(data))) {
    stop_user(c(
      "{.arg read} must be a function, and {.arg data} then a vector or list of what it reads.",
      i = "For example: {.code lk_biglm(y ~ x, paths, read = read.csv)}."
    ))
  }
  if (is.null(read) && !is.function(data) && !is.list(data)) {
    stop_user(c(
      "{.arg data} is {.cls {class(data)}}, and there is no {.arg read} to make data frames of it.",
      i = "For example: {.code lk_biglm(y ~ x, paths, read = read.csv)}."
    ))
  }
  if (is.character(data) && anyDuplicated(data) > 0L) {
    stop_user(c(
      "{.val {data[[anyDuplicated(data)]]}} is listed twice, so its rows would count twice.",
      i = "List each piece once."
    ))
  }
}

piece_label <- function(data, position) {
  name <- names(data)[position]
  if (!isTRUE(nzchar(name))) {
    element <- if (!is.function(data)) data[[position]]
    name <- if (is.atomic(element) && length(element) == 1L) format(element)
  }
  if (is.null(name)) as.character(position) else sprintf("%d (%s)", position, name)
}

piece_progress <- function(pieces) {
  if (!is.na(pieces) && isNamespaceLoaded("progressr")) {
    step <- progressr::progressor(pieces, on_exit = FALSE)
    return(list(tick = function(position) step(), close = function() NULL))
  }
  bar <- NULL
  list(
    tick = function(position) bar <<- show_progress(bar, position / pieces),
    close = function() close_progress(bar)
  )
}

# Setting a plan loads future.
has_workers <- function() isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")

# `model()` gives the model as it is known so far: a `.` is expanded by the first piece with rows.
fold_on_workers <- function(data, read, model, add) {
  pending <- list()
  done <- 0L
  collect <- function() {
    add(future::value(pending[[1L]]), done + 1L)
    pending[[1L]] <<- NULL
    done <<- done + 1L
  }
  helpers <- worker_helpers(model(), read)
  # Enough pieces ahead to keep every worker busy behind a slow one
  window <- 4 * min(future::nbrOfWorkers(), 1000)
  tryCatch(
    {
      for (position in seq_along(data)) {
        while (length(pending) >= if ("." %in% all.vars(model()$formula)) 1L else window) collect()
        pending <- c(pending, list(piece_future(model(), helpers, data[[position]], position)))
      }
      while (length(pending) > 0L) collect()
    },
    FutureError = function(error) {
      lost <- as.integer((attr(error, "future") %||% error$future)$label %||% (done + 1L))
      stop_piece(piece_label(data, lost), conditionMessage(error))
    }
  )
}

# What a worker needs of the user's workspace: `read`, and the functions and constants that the
# formula uses. The formula's environment itself can hold anything, so it is not sent.
worker_helpers <- function(model, read) {
  names <- unique(c(all.names(model$formula), all.names(model$weights)))
  values <- mget(names, environment(model$formula), inherits = TRUE, ifnotfound = list(NULL))
  is_needed <- vapply(values, function(value) {
    if (is.function(value)) !is.primitive(value) else utils::object.size(value) < 1e6
  }, NA) & !vapply(values, is.null, NA)
  values <- c(values[is_needed], .read = read)
  functions <- as.call(c(quote(list), lapply(names(Filter(is.function, values)), as.name)))
  found <- future::getGlobalsAndPackages(functions, list2env(values, parent = globalenv()))
  list(values = values, globals = unclass(found$globals), packages = found$packages)
}

piece_future <- function(model, helpers, element, position) {
  environment(model$formula) <- list2env(helpers$values, parent = globalenv())
  job <- list(.reduce = reduce_on_worker, .job = list(model, helpers$values$.read, element))
  future::future(
    quote(do.call(.reduce, .job, quote = TRUE)),
    substitute = FALSE, envir = baseenv(), globals = c(helpers$globals, job),
    packages = helpers$packages, seed = NULL, label = as.character(position)
  )
}

reduce_on_worker <- function(model, read, element) {
  # The workers already share the cores.
  old <- options(lmkit.threads = getOption("lmkit.threads", 1))
  on.exit(options(old))
  reduce_piece(model, read, element)
}

stop_piece <- function(label, cause) {
  stop_user(c(
    "Piece {label} stopped the fit.",
    x = "{cause}",
    i = if (grepl("relevel(", cause, fixed = TRUE) || grepl("labels = ", cause, fixed = TRUE)) {
      "A piece may lack a level. Give them all, in order: {.code factor(g, levels = )}."
    }
  ), class = "lmkit_piece_error")
}
