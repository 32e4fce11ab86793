# Every export and main method on 30 rows, where the cost is that of the call and not of the data.

set.seed(1)
d <- mixed_frame(30, 4, levels = 3)
gaps <- transform(d, x1 = replace(x1, c(3, 17), NA))
one <- d[1, ]
x <- as.matrix(d[2:5])
y <- d$y
folds <- rep_len(1:5, 30)

p_value <- function(test) test$p.value
nothing <- function(result) 0
numbers <- function(table) unlist(Filter(is.numeric, table))

# Output is made, and then dropped.
quietly <- function(output) length(utils::capture.output(output))
drawn <- function(plot) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  plot
}

method_case <- function(call, ...) {
  eval(substitute(twin_case(call, lk_lm(y ~ x1 + x2 + g, d), ...)), parent.frame())
}

# For what has no reference.
own_case <- function(call) {
  name <- sprintf("`%s`", deparse1(substitute(call)))
  data <- quote(list(fit = lk_lm(y ~ x1 + x2 + g, d), subsets = lk_regsubsets(x, y)))
  do.call(bench_case, list(name, data, substitute(call), value = nothing), envir = parent.frame())
}

list(
  twin_case(lk_lm(y ~ x1 * g, d), value = coef),
  twin_case(lk_lm(y ~ x1 + s, gaps, subset = x2 > -1, weights = w), value = coef),
  twin_case(lk_lm(log(u) ~ poly(x1, 3), d), value = coef),
  twin_case(lk_lm(y ~ cut(x1, c(-9, 0, 9)), d), value = coef),
  twin_case(lk_lm(cbind(y, u) ~ x1, d), value = coef),
  twin_case(lk_lm_fit(x, y), value = coef),
  method_case(summary(fit), value = coef),
  method_case(confint(fit)),
  method_case(anova(fit)),
  method_case(drop1(fit)),
  method_case(add1(fit, ~ . + x3)),
  method_case(predict(fit, one)),
  method_case(predict(fit, one, interval = "prediction")),
  method_case(hatvalues(fit)),
  method_case(rstudent(fit)),
  method_case(cooks.distance(fit)),
  method_case(drawn(lk_plot(fit)), value = nothing),
  twin_case(do.call(anova, fit), list(lk_lm(y ~ x1, d), lk_lm(y ~ x1 + g, d))),
  twin_case(dfbetas(lk_lm(y ~ x1 + g, d))),
  twin_case(lk_step(fit, trace = 0), lk_lm(y ~ x1 + x2 + x3 + g, d), value = coef),
  twin_case(lk_wilcox_test(y, d$x1), value = p_value),
  twin_case(lk_wilcox_test(y, conf.int = TRUE), value = function(test) test$conf.int),
  twin_case(lk_kruskal_test(y ~ g, d), value = p_value),
  twin_case(lk_pairwise_wilcox_test(y, d$g), value = p_value),
  twin_case(lk_pairwise_t_test(y, d$g), value = p_value),
  own_case(lk_as_lm(fit)),
  own_case(lk_best(subsets)),
  own_case(lk_compare(fit)),
  own_case(lk_diagnose(fit)),
  own_case(lk_explain(fit)),
  own_case(lk_fwer(3, 10, experiments = 100)),
  twin_case(summary(lk_regsubsets(y ~ x1 + x2 + g, d)), value = function(result) result$rss),
  twin_case(summary(lk_regsubsets(x, y)), value = function(result) result$rss),
  twin_case(lk_biglm(y ~ x1 + g, d), value = coef),
  twin_case(lk_ridge(y ~ x1 + x2, d, lambda = 0:20), value = nothing),
  twin_case(
    lk_boxcox(fit, plotit = FALSE), lk_lm(u ~ x1, d, y = TRUE),
    value = function(result) result$y
  ),
  bench_case(
    "`lk_gls(y ~ x1, d, \"ar1\")`", list(), lk_gls(y ~ x1, d, "ar1"),
    peer("nlme", nlme::gls(y ~ x1, d, nlme::corAR1()), 1, "nlme"),
    tolerance = 1e-4
  ),
  method_case(lk_vif(fit)),
  method_case(broom::tidy(fit), value = numbers),
  method_case(broom::glance(fit), value = numbers),
  twin_case(lk_lad(y ~ x1 + x2, data = d), value = coef),
  twin_case(lk_glmnet(x, y), value = function(fit) fit$dev.ratio[[30L]], tolerance = 1e-3),
  twin_case(lk_cv_glmnet(x, y, foldid = folds), value = function(cv) min(cv$cvm), tolerance = 1e-2),
  twin_case(quietly(print(fit)), lk_glmnet(x, y), value = nothing),
  twin_case(coef(fit, s = 0.1), lk_glmnet(x, y), value = as.vector, tolerance = 1e-2),
  twin_case(predict(fit, x, s = 0.1), lk_glmnet(x, y), tolerance = 1e-2)
)
