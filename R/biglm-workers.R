# Reducing the pieces on future's workers, which must compute what this session would.

# Setting a plan loads future.
has_workers <- function() isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")

fold_on_workers <- function(data, read, plan, add) {
  pending <- list()
  done <- 0L
  collect <- function() {
    add(future::value(pending[[1L]]), done + 1L)
    pending[[1L]] <<- NULL
    done <<- done + 1L
  }
  job <- list(read = own_value(read, new.env()), session = session_settings())
  first <- if (is.null(plan()$workspace)) with_workspace(plan(), NULL)
  # Enough pieces ahead to keep every worker busy behind a slow one
  window <- 4 * min(future::nbrOfWorkers(), 1000)
  is_held <- isTRUE(first$is_open) && needs_columns_first(first)
  tryCatch(
    {
      for (position in seq_along(data)) {
        while (length(pending) >= if (is_held && isTRUE(plan()$is_open)) 1L else window) collect()
        job$plan <- if (is.null(plan()$workspace)) first else plan()
        pending <- c(pending, list(piece_future(job, data[[position]], position)))
      }
      while (length(pending) > 0L) collect()
    },
    FutureError = function(error) {
      lost <- as.integer((attr(error, "future") %||% error$future)$label %||% (done + 1L))
      stop_piece(piece_label(data, lost), conditionMessage(error))
    }
  )
}

# A dot must mean the same in every piece, and a large object should travel only if it is no column.
needs_columns_first <- function(plan) {
  "." %in% all.vars(plan$formula) || utils::object.size(plan$workspace$values) > 1e6
}

piece_future <- function(job, element, position) {
  # The formula's environment can hold anything, and the plan has what is needed of it.
  environment(job$plan$formula) <- globalenv()
  future::future(
    quote(.reduce(.job, .element[[1L]])),
    substitute = FALSE, envir = baseenv(), seed = NULL, label = as.character(position),
    globals = list(.reduce = reduce_on_worker, .job = job, .element = list(element))
  )
}

reduce_on_worker <- function(job, element) {
  before <- session_settings()
  added <- setdiff(names(job$session$options), names(options()))
  before$options[added] <- list(NULL)
  on.exit(apply_settings(before))
  apply_settings(job$session)
  reduce_piece(job$plan, job$read, element)
}

# What else a reader or a term may depend on. Options that belong to one process stay behind.
session_settings <- function() {
  options <- Filter(function(value) is.atomic(value) && length(value) <= 100L, options())
  is_local <- grepl("^(future|parallelly|progressr)[.]|^(mc.cores|Ncpus|echo)$", names(options))
  options <- options[!is_local]
  # The workers already share the cores.
  options$lmkit.threads <- getOption("lmkit.threads", 1)
  list(
    options = options, folder = getwd(), zone = Sys.getenv("TZ", NA),
    locales = vapply(c("LC_COLLATE", "LC_CTYPE", "LC_TIME"), Sys.getlocale, "")
  )
}

apply_settings <- function(settings) {
  options(settings$options)
  # A worker on another machine keeps its own folder.
  if (isTRUE(dir.exists(settings$folder))) setwd(settings$folder)
  if (is.na(settings$zone)) Sys.unsetenv("TZ") else Sys.setenv(TZ = settings$zone)
  for (category in names(settings$locales)) {
    locale <- settings$locales[[category]]
    if (locale != Sys.getlocale(category)) Sys.setlocale(category, locale)
  }
}
