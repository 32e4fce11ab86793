# Adjusted means: the model's predictions for the levels of some factors, averaged equally over the
# levels of the other factors, with the covariates at their means. Each is a row of a model matrix.
#
# A column depends on few factors, so the grid of all their combinations is never made.

# A list of the model's `factors`, and of `blocks` of columns that depend on the same ones. A block
# has a `grid` of their codes, the `weights` of its rows, and the values `x` of its `columns`.
adjustment_grid <- function(model, may_be_nested) {
  frame <- model$frame
  members <- term_members(model$terms)
  used <- names(frame)[sort(unique(unlist(members)))]
  categorical <- intersect(used, names(model$contrasts))
  factors <- Map(as_categories, .subset(frame, categorical), categorical)
  nests <- if (may_be_nested) nested_levels(factors)
  typical <- typical_row(model, setdiff(used, categorical))
  sets <- c(list(character()), lapply(members, function(j) intersect(names(frame)[j], categorical)))
  set_of_column <- match(sets, unique(sets))[model$design$assign + 1L]
  blocks <- lapply(split(seq_along(set_of_column), set_of_column), function(columns) {
    own <- setdiff(unique(sets)[[set_of_column[[columns[[1L]]]]]], names(nests$grid))
    crossed <- level_grid(c(lapply(factors[own], nlevels), max(length(nests$weights), 1L)))
    nest <- crossed[[length(crossed)]]
    grid <- c(crossed[own], lapply(nests$grid, `[`, nest))
    list(
      grid = grid, weights = (nests$weights %||% 1)[nest], columns = columns,
      x = grid_columns(model, lapply(typical, take_rows, rep.int(1L, length(nest))), grid, columns)
    )
  })
  list(factors = factors, blocks = blocks, width = length(set_of_column))
}

# All combinations of codes, of which the first varies fastest.
level_grid <- function(sizes) {
  runs <- cumprod(c(1, unlist(sizes)))
  Map(
    function(size, run) rep(seq_len(size), each = run, length.out = runs[[length(runs)]]),
    sizes, runs[-length(runs)]
  )
}

# The row of level_grid() that has these codes.
cell_numbers <- function(codes, sizes) {
  cell <- 1
  for (j in rev(seq_along(codes))) cell <- (cell - 1) * sizes[[j]] + as.integer(codes[[j]])
  cell
}

grid_columns <- function(model, variables, grid, columns) {
  for (name in names(grid)) {
    variables[[name]] <- `attributes<-`(grid[[name]], attributes(variables[[name]]))
  }
  design <- frame_design(
    plain_frame(variables, .set_row_names(NROW(variables[[1L]]))), model$contrasts, model$terms
  )
  cpp_design_matrix(select_columns(design, columns))
}

# One row of the frame's variables, with each factor's first level and the `covariates` typical.
typical_row <- function(model, covariates) {
  row <- lapply(unclass(model$frame), take_rows, 1L)
  for (name in names(model$contrasts)) {
    levels <- model$design$xlevels[[name]] %||% c("FALSE", "TRUE")
    row[[name]] <- structure(1L, levels = levels, class = "factor")
  }
  for (name in covariates) row[[name]] <- typical_covariate(model, name)
  row
}

# As in emmeans, log(x) is taken at the mean of x, and a variable with two values halfway between
# them. A term that is no function of the row's own numbers is taken at its own mean.
typical_covariate <- function(model, name) {
  typical <- function(x) {
    if (is.matrix(x)) {
      return(t(colMeans(x)))
    }
    ends <- range(x)
    mean(if (all(x == ends[[1L]] | x == ends[[2L]])) ends else x)
  }
  values <- finite_frame(model$frame)[[name]]
  code <- attr(model$terms, "predvars")[[match(name, names(model$frame)) + 1L]]
  inputs <- own_variables(model)
  inputs <- .subset(inputs, names(inputs) %in% all.vars(code))
  is_rowwise <- is.call(code) && !needs_whole_data(code) && all(vapply(inputs, is_numbers, NA))
  value <- if (is_rowwise) evaluate_quietly(code, lapply(inputs, typical), environment(model$terms))
  if (length(value) != NCOL(values) || !all(is.finite(value))) value <- typical(values)
  if (is.matrix(values)) matrix(value, 1L) else as.double(value)
}

# A factor is nested if each of its levels occurs with one level of another, as pupils in classes.
# Gives the `grid` of the combinations that such factors have, and `weights` that share each
# parent's among its children. NULL if none is nested.
nested_levels <- function(factors) {
  is_within <- function(child, parent) {
    of_level <- `[<-`(integer(nlevels(child)), child, as.integer(parent))
    nlevels(child) > nlevels(parent) && identical(of_level[child], as.integer(parent))
  }
  parents <- lapply(factors, function(x) names(which(vapply(factors, is_within, NA, child = x))))
  parents <- parents[lengths(parents) > 0L]
  if (length(parents) == 0L) {
    return(NULL)
  }
  linked <- factors[union(names(parents), unlist(parents))]
  occurs <- !duplicated(do.call(paste, unname(lapply(linked[names(parents)], as.integer))))
  grid <- lapply(linked, function(x) as.integer(x)[occurs])
  children <- lapply(names(parents), function(name) {
    ave(grid[[name]], do.call(paste, unname(grid[parents[[name]]])), FUN = function(x) {
      length(unique(x))
    })
  })
  list(grid = grid, weights = 1 / Reduce(`*`, children))
}

# A row for each combination of the levels of `variables`: NA if nesting rules it out.
adjusted_mean_rows <- function(reference, variables) {
  sizes <- lapply(reference$factors[variables], nlevels)
  cells <- level_grid(sizes)
  rows <- matrix(0, length(cells[[1L]]), reference$width)
  for (block in reference$blocks) {
    shared <- intersect(variables, names(block$grid))
    own <- rep_len(cell_numbers(block$grid[shared], sizes[shared]), nrow(block$x))
    means <- rowsum(block$x * block$weights, own, FALSE) / c(rowsum(block$weights, own, FALSE))
    wanted <- rep_len(cell_numbers(cells[shared], sizes[shared]), nrow(rows))
    rows[, block$columns] <- means[match(wanted, unique(own)), , drop = FALSE]
  }
  rows
}

# For each of group_pairs(): the `difference` of two rows' predictions, and its standard error over
# sigma, `spread`. Both are NA if the fit cannot estimate it. Also the `means` themselves.
compare_mean_rows <- function(rows, state) {
  basis <- state$basis
  pairs <- group_pairs(nrow(rows))
  i <- pairs$later
  j <- pairs$earlier
  exists <- !is.na(rowSums(rows))
  rows[!exists, ] <- rep(rows[which.max(exists), ], each = sum(!exists))
  # What the rows share, such as the level of the response or of a covariate, must cost no digits.
  from_first <- function(x) x - rep(x[1L, ], each = nrow(x))
  kept <- rows[, basis$kept, drop = FALSE]
  steps <- from_first(kept)
  b <- state$solutions[[1L]]$coefficients
  heights <- drop(steps %*% b)
  solved <- t(from_first(cpp_row_coefficients(matrix_design(kept), basis, rep(1, nrow(rows)))))
  covariance <- cpp_predict(matrix_design(steps), solved, 0 * solved, numeric(ncol(steps)))
  variance <- diag(covariance)[i] + diag(covariance)[j] - 2 * covariance[cbind(i, j)]
  class <- estimable_classes(from_first(rows), basis)
  unknown <- ifelse(exists[i] & exists[j] & class[i] == class[j] & variance > 0, 1, NA)
  list(
    difference = (heights[i] - heights[j]) * unknown, spread = sqrt(variance * unknown),
    means = sum(kept[1L, ] * b) + heights, heights = heights
  )
}

# Two rows have an estimable difference if they miss the aliased columns' dependencies alike.
estimable_classes <- function(rows, basis) {
  class <- rep.int(1L, nrow(rows))
  if (length(basis$aliased) == 0L) {
    return(class)
  }
  parts <- list(rows[, basis$aliased, drop = FALSE], rows[, basis$kept, drop = FALSE])
  gaps <- t(parts[[1L]] - parts[[2L]] %*% basis$dependencies)
  allowed <- 1e-8 * colSums(abs(parts[[1L]]) + abs(parts[[2L]]) %*% abs(basis$dependencies))
  # Averaged contrasts that should be 0 are rounding error, and no measure of it.
  allowed <- pmax(allowed, 1e-12)
  class[] <- 0L
  while (any(class == 0L)) {
    open <- which(class == 0L)
    misses <- colSums(abs(gaps[, open, drop = FALSE] - gaps[, open[[1L]]]) > allowed)
    class[open[misses == 0]] <- open[[1L]]
  }
  class
}
