# The course's examples, each run with lmkit and with base R.

library(lmkit)

differing <- 0
base_names <- list(lk_lm = quote(lm), lk_step = quote(step))
ours <- new.env()
theirs <- new.env()

printed <- function(code, env) {
  utils::capture.output(source(exprs = code, local = env, print.eval = TRUE))
}

example <- function(title, code) {
  code <- as.list(substitute(code))[-1L]
  our_text <- printed(code, ours)
  base_code <- lapply(code, function(line) do.call(substitute, list(line, base_names)))
  base_text <- printed(base_code, theirs)
  same <- identical(gsub("lk_", "", our_text), base_text)
  differing <<- differing + !same
  writeLines(c("", paste("====", title), paste(">", vapply(code, deparse1, "")), our_text))
  writeLines(if (same) "---- Base R prints the same text." else c("---- Base R prints:", base_text))
}

example("Example 3.3: the fit", {
  sale_lm <- lk_lm(profit ~ advertisement + price, data = sale)
  sale_lm
})

example("Example 3.4: R-squared", {
  summary(sale_lm)$r.squared
  summary(sale_lm)$adj.r.squared
})

example("Example 3.5: prediction", {
  newdata <- data.frame(advertisement = c(6, 8), price = c(3, 2.4))
  predict(sale_lm, newdata)
})

example("Example 3.6: residuals", {
  names(sale_lm)
  sale_lm$residuals
  sale$profit - sale_lm$fitted.values
})

example("Example 3.12: the t tests", {
  summary(sale_lm)
})

example("Example 3.13: the F test", {
  fstat <- sum((sale_lm$fitted.values - mean(sale$profit))^2) / (2 * summary(sale_lm)$sigma^2)
  fstat
  pf(fstat, 2, 7, lower.tail = FALSE)
})

example("Example 3.14: confidence intervals", {
  predict(sale_lm, newdata, interval = "confidence", level = 0.95)
})

cars <- transform(mtcars[1:7], cyl = factor(cyl, levels = c(6, 4, 8)))
rownames(cars) <- NULL

example("Example 9.3: stepwise search", {
  empty_model <- lk_lm(mpg ~ 1, data = cars)
  full_model <- lk_lm(mpg ~ ., data = cars)
  scope <- list(lower = empty_model, upper = full_model)
  model_step <- lk_step(empty_model, scope = scope, direction = "both")
  summary(model_step)
})

writeLines(c("", "==== Example 9.4: the ridge path"))
x <- data.matrix(cars[-1])
cars_ridge <- lk_glmnet(x, cars$mpg, alpha = 0)
plot(cars_ridge, label = TRUE)
if (!interactive()) writeLines("The plot is in Rplots.pdf.")

# glmnet standardises with the divisor n, and divides lambda by the response's standard deviation.
sd_n <- function(values) sqrt(mean((values - mean(values))^2))
z <- scale(x, scale = apply(x, 2, sd_n))
closed_form <- vapply(cars_ridge$lambda[-1], function(lambda) {
  penalty <- diag(nrow(x) * lambda / sd_n(cars$mpg), ncol(x))
  drop(solve(crossprod(z) + penalty, crossprod(z, cars$mpg))) / apply(x, 2, sd_n)
}, numeric(ncol(x)))
gap <- max(abs(as.matrix(cars_ridge$beta)[, -1] - closed_form))
writeLines(sprintf("The largest gap between a coefficient and the closed form is %.1e.", gap))
if (requireNamespace("glmnet", quietly = TRUE)) print(lk_compare(cars_ridge), max_rows = 8)

if (differing > 0 || gap > 1e-10) stop("Some examples differ from their reference.")
