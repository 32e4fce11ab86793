# Sentences that are not always worth their space. Their spans carry the mark as an attribute.

# Advice on what to type next, which has no place in a knitted document.
hint <- function(text) marked(text, "hint", TRUE)

# A general warning, which is said once. Caveats with the same `about` count as one.
caveat <- function(text, about = console_text(text)) marked(text, "caveat", about)

marked <- function(text, mark, value) new_text(lapply(text, `attr<-`, mark, value))

without_hints <- function(blocks) {
  drop_empty(lapply(blocks, without_spans, function(span) !is.null(attr(span, "hint"))))
}

caveats_in <- function(blocks) {
  unique(unlist(lapply(blocks, function(block) lapply(block$text, attr, "caveat"))))
}

# `said` are the caveats that the reader has had already.
without_repeated_caveats <- function(blocks, said = NULL) {
  for (k in seq_along(blocks)) {
    is_repeated <- function(span) isTRUE(attr(span, "caveat") %in% said)
    blocks[[k]] <- without_spans(blocks[[k]], is_repeated)
    said <- c(said, caveats_in(blocks[k]))
  }
  drop_empty(blocks)
}

# The space between two sentences goes with the one that is dropped.
without_spans <- function(block, is_dropped) {
  dropped <- vapply(block$text, is_dropped, NA)
  if (any(dropped)) {
    text <- block$text[!dropped]
    is_space <- vapply(text, identical, NA, " ")
    is_spare <- is_space & (c(is_space[-1L], TRUE) | cumsum(!is_space) == 0L)
    block$text <- new_text(text[!is_spare])
  }
  block
}

drop_empty <- function(blocks) {
  Filter(function(block) length(block$text) > 0L || !block$type %in% c("paragraph", "item"), blocks)
}

# knitr restores its options when a document ends, so each document starts afresh. A chunk whose
# output is hidden has told the reader nothing, and one that is cached will not be run again.
once_in_document <- function(blocks) {
  chunk <- knitr::opts_current$get()
  if (!isTRUE(getOption("knitr.in.progress")) || isTRUE(chunk$cache > 0)) {
    return(blocks)
  }
  said <- knitr::opts_knit$get("lmkit.caveats")
  if (!isFALSE(chunk$include) && !any(chunk$results %in% c("hide", FALSE))) {
    knitr::opts_knit$set(lmkit.caveats = union(said, caveats_in(blocks)))
  }
  without_repeated_caveats(blocks, said)
}
