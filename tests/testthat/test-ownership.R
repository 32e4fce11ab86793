skip_if_not_installed("data.table")

workspace_code <- quote({
  d <- data.frame(x = rexp(60) + 1, z = rnorm(60), k = sample(5L, 60, TRUE), w = runif(60, 1, 2))
  d$g <- factor(sample(c("a", "b", "c"), 60, TRUE))
  d$text <- sample(c("north", "south"), 60, TRUE)
  d$id <- paste0("row", 1:60)
  d$y <- exp(1 + d$x / 5 + d$z / 4 + rnorm(60, sd = 0.2))
  outside <- rnorm(60)
  x <- as.matrix(d[c("x", "z", "k")])
  table <- data.frame(x = d$x + 0, z = d$z + 0, g = factor(d$g))
  lambda <- c(0.5, 0.1, 0.01)
  folds <- rep_len(1:4, 60)
  power <- 2
  raise <- function(v) v^power
})

# A workspace whose vectors nothing else shares, so that they can be changed in place.
owned_workspace <- function(gaps) {
  env <- new.env(parent = globalenv())
  withr::with_seed(1, eval(workspace_code, env))
  if (gaps) data.table::set(env$d, c(3L, 17L), "k", NA)
  data.table::setattr(env$d, "row.names", env$d$id)
  env
}

owning_calls <- alist(
  lm = lk_lm(y ~ x + z + k + g + text, d, weights = w),
  terms = lk_lm(log(y, power) ~ raise(x) + I(z^power) + I(k) + outside, d, offset = z / power),
  vectors = lk_lm(d$y ~ d$x + outside),
  simple = lk_lm(y ~ log(x), d, subset = !is.na(k), x = TRUE, y = TRUE),
  mlm = lk_lm(cbind(y, x) ~ z + k, d),
  adopted = lk_step(lm(y ~ I(x - mean(x)) + z + k, d), trace = 0),
  lm_fit = lk_lm_fit(x, d$y),
  biglm = lk_biglm(y ~ raise(x) + I(z^power) + k + g, list(d)),
  step = lk_step(lk_lm(y ~ x, d), ~ . + z + k + g + raise(w), trace = 0),
  regsubsets = lk_regsubsets(y ~ x + z + k + g, d),
  regsubsets_matrix = lk_regsubsets(x, d$y, weights = d$w),
  regsubsets_table = lk_regsubsets(table, d$y),
  glmnet = lk_glmnet(x, d$y, weights = d$w, lambda = lambda),
  glmnet_table = suppressMessages(lk_glmnet(table, d$y, nlambda = 5)),
  glmnet_formula = lk_glmnet(y ~ raise(x) + z + k, d, lambda = lambda),
  cv_glmnet = lk_cv_glmnet(x, d$y, foldid = folds, keep = TRUE, lambda = lambda),
  ridge = lk_ridge(y ~ raise(x) + z + k + g, d, lambda = lambda, weights = w),
  vif = lk_vif(lk_lm(y ~ x + z + k, d)),
  boxcox = lk_boxcox(lk_lm(y ~ x + k, d), lambda, plotit = FALSE),
  lad = lk_lad(y ~ raise(x) + k + g, d, weights = w),
  gls = lk_gls(y ~ raise(x) + k + g, d, covariance = w),
  glm = lk_glm(g == "a" ~ raise(x) + k + text, quasibinomial, d, weights = w),
  kruskal = lk_kruskal_test(y ~ g, d),
  wilcox = lk_wilcox_test(d$x, d$y),
  pairwise = lk_pairwise_t_test(d$y, d$g)
)

# All that a user can see of a result. A view that does not apply shows its error.
views_of <- function(result, newdata) {
  withr::local_pdf(NULL)
  path <- withr::local_tempfile()
  newx <- if (inherits(result, c("lk_glmnet", "lk_cv_glmnet"))) {
    newdata[c("x", "z", if (inherits(result, "lk_glmnet") && nrow(result$beta) > 3) "g" else "k")]
  }
  views <- alist(
    result, summary(result), coef(result, s = 0.3), residuals(result), hatvalues(result),
    model.frame(result), model.matrix(result), result$qr$qr, result$effects, result$foldid,
    if (has_rows(result)) summary(result, vcov = "HC3"), drop1(result),
    predict(result, newx %||% newdata),
    predict(result, newdata, original = "median"), lk_step(result), lk_best(result),
    lk_compare(result), lk_explain(result), lk_diagnose(result), lk_diagnose(result, newdata),
    lk_plot(result, "fit"), summary(result$fit), saveRDS(result, path), readRDS(path)
  )
  lapply(setNames(views, vapply(views, deparse1, "")), function(view) {
    show <- function() utils::capture.output(print(eval(view)))
    tryCatch(suppressWarnings(suppressMessages(show())), error = conditionMessage)
  })
}

spoil <- function(env) {
  # A list shares its vectors, so this reverses the workspace's own.
  reversed <- function(values) {
    holder <- data.table::setDT(list(values = values, order = rev(seq_along(values))))
    data.table::setorderv(holder, "order")
  }
  data.table::setorder(env$d, x)
  data.table::setorder(env$table, z)
  data.table::set(env$d, 1:10, c("y", "w", "g", "text"), list(100, 9, "new", "east"))
  data.table::setnames(env$d, "z", "renamed")
  data.table::setattr(env$x, "dim", NULL)
  for (name in c("outside", "lambda", "folds", "x")) reversed(env[[name]])
  for (name in ls(env)) env[[name]] <- "gone"
  for (name in c("log", "I", "mean")) env[[name]] <- function(...) stop("masked")
}

for (gaps in c(FALSE, TRUE)) {
  test_that(paste("nothing done to the data or the workspace changes a result; gaps:", gaps), {
    # The first set is looked at before, and the second only after, so that its lazy parts are late.
    workspaces <- list(owned_workspace(gaps), owned_workspace(gaps))
    newdata <- owned_workspace(FALSE)$d
    results <- lapply(workspaces, function(env) {
      suppressMessages(lapply(owning_calls, eval, env))
    })
    seen <- function(result) {
      lapply(views_of(result, newdata), sub, pattern = "<environment: .*>", replacement = "")
    }
    before <- lapply(results[[1]], seen)
    spoil(workspaces[[2]])
    for (name in names(owning_calls)) {
      expect_identical(seen(results[[2]][[name]]), before[[name]], label = name)
      expect_identical(before[[name]][["saveRDS(result, path)"]], "NULL")
    }
  })
}

test_that("fits by group survive data.table's reuse of its vectors", {
  table <- data.table::as.data.table(mtcars)
  env <- list2env(list(table = table), parent = globalenv())
  fits <- evalq(table[, list(list(lk_lm(mpg ~ wt), lk_lm(mpg ~ wt, .SD))), keyby = cyl]$V1, env)
  expected <- lapply(split(mtcars, mtcars$cyl), function(d) unname(dfbetas(lm(mpg ~ wt, d))))
  expect_equal(lapply(fits, function(fit) unname(dfbetas(fit))), unname(rep(expected, each = 2)))
})

test_that("without its frame a fit notices any change of the data, and still saves", {
  changes <- alist(
    data.table::setorder(d, x), data.table::set(d, 1L, "y", d$y[[1]] * (1 + 1e-15)),
    data.table::set(d, 2L, "text", "west"), data.table::set(d, 2L, "g", NA), d <- d[-1, ], rm(d)
  )
  for (change in changes) {
    env <- owned_workspace(FALSE)
    fit <- evalq(lk_lm(y ~ x + g + text, d, model = FALSE), env)
    reference <- evalq(lm(y ~ x + g + text, d), env)
    expect_equal(hatvalues(fit), hatvalues(reference))
    eval(change, env)
    for (method in list(hatvalues, model.frame, lk_step, lk_diagnose)) {
      expect_error(method(fit), "have changed")
    }
    saved <- unserialize(serialize(fit, NULL))
    expect_equal(hatvalues(lk_as_lm(saved)), hatvalues(reference))
    expect_equal(coef(summary(saved)), coef(summary(reference)))
  }
})

test_that("a plain lm whose frame has changed is not taken at its word", {
  env <- owned_workspace(FALSE)
  fit <- evalq(lm(y ~ x, d, model = FALSE), env)
  data.table::set(env$d, 1:3, "x", 0)
  expect_error(lk_step(fit), "have changed")
})

test_that("the user's own contrast function is kept as it was", {
  assign("contr_own", function(n, ...) contr.sum(n), globalenv())
  withr::defer(rm("contr_own", envir = globalenv()))
  fit <- lk_lm(breaks ~ tension, warpbreaks, contrasts = list(tension = "contr_own"))
  assign("contr_own", function(n, ...) contr.helmert(n), globalenv())
  expect_equal(predict(fit, warpbreaks), fitted(fit))
  expect_equal(unname(hatvalues(fit)), rep(1 / 18, 54))
})
