# The one-pass fits on ten times the rows, which may take twelve times the time and the memory.

rows <- function(n) {
  d <- normal_frame(n, 10)
  list(d = d, x = as.matrix(d[-1]), pieces = split(d, (seq_len(n) - 1) %/% 1e5))
}

# The smaller data is too large for the cache too, which would otherwise favour it.
scaling_case <- function(call) {
  call <- substitute(call)
  larger <- do.call(peer, list("ten times the rows", bquote(with(large, .(call)))))
  do.call(bench_case, list(
    sprintf("`%s`, 1e6 x 10", deparse1(call)), quote(list(small = small, large = large)),
    bquote(with(small, .(call))), larger,
    value = function(result) 0
  ), envir = parent.frame())
}

delayedAssign("small", rows(1e6))
delayedAssign("large", rows(1e7))

list(
  scaling_case(summary(lk_lm(y ~ ., d))),
  scaling_case(lk_lm_fit(x, d$y)),
  scaling_case(lk_biglm(y ~ ., pieces)),
  scaling_case(lk_regsubsets(y ~ ., d)),
  scaling_case(lk_glmnet(x, d$y)),
  scaling_case(lk_ridge(y ~ ., d, lambda = 0:20))
)
