# Columns as users store them, and the rank that each interface finds.

as_single <- function(x) {
  x[] <- readBin(writeBin(as.double(x), raw(), size = 4L), "double", length(x), size = 4L)
  x
}

storages <- c(
  lapply(setNames(7:15, paste(7:15, "digits")), function(digits) function(x) signif(x, digits)),
  list(
    `single precision` = as_single,
    `single precision as text` = function(x) signif(as_single(x), 15),
    `single precision to 6 decimals` = function(x) round(as_single(x), 6),
    `log and exp` = function(x) sign(x) * exp(log(abs(x) * 1e100)) / 1e100,
    `sin and asin` = function(x) asin(sin(x / max(abs(x)) + 2000 * pi)) * max(abs(x))
  )
)

# Each gives predictors of which one follows from the others and the intercept, before `store`.
dependent_columns <- list(
  shares = function(n, store) store(prop.table(matrix(rexp(3 * n), n), 1)),
  `total of shares` = function(n, store) {
    shares <- 10^sample(c(0, 2, 4, 6), 1) * prop.table(matrix(rexp(8 * n), n), 1)
    cbind(rnorm(n), rowSums(store(shares)))
  },
  `minutes of a day` = function(n, store) {
    cbind(rnorm(n), 1440 * rowSums(store(prop.table(matrix(rexp(8 * n), n), 1))))
  },
  kilopascal = function(n, store) {
    gauge <- rnorm(n, 0, 10^runif(1, -2, 1))
    cbind(gauge, 1000 * store(gauge / 1000 + 101.325))
  },
  kelvin = function(n, store) {
    celsius <- rnorm(n, 20, 10^runif(1, -2, 1))
    cbind(celsius, store(celsius + 273.15))
  },
  pascal = function(n, store) {
    gauge <- rnorm(n, 0, 10^runif(1, 1, 3))
    cbind(store(gauge), rnorm(n), store(gauge + 101325))
  },
  `northing in feet` = function(n, store) {
    metres <- 6672000 + runif(n, 0, 50)
    cbind(metres - 6672000, store(metres) / 0.3048)
  },
  sum = function(n, store) {
    parts <- matrix(rlnorm(3 * n, 10), n)
    store(cbind(parts, rowSums(parts)))
  },
  logs = function(n, store) {
    sides <- matrix(runif(2 * n, 10, 500), n)
    log(store(cbind(sides, sides[, 1] * sides[, 2])))
  },
  circle = function(n, store) {
    angle <- runif(n, 0, 2 * pi)
    x <- store(cbind(sin(angle), cos(angle)))
    cbind(x, x^2)
  },
  mixture = function(n, store) {
    x <- store(prop.table(matrix(rexp(3 * n), n), 1))
    cbind(x[, 1:2], x[, 1] * x[, 2], x[, 1] * x[, 3], x[, 1]^2)
  }
)

# Each gives predictors that lm() finds dependent, and the same model in `plain` ones.
independent_columns <- list(
  seconds = function(n) with_offset(cbind(sample(60, n, TRUE), rnorm(n)), c(1.7e9, 0)),
  microseconds = function(n) with_offset(cbind(sample(100, n, TRUE)), 1.7e15),
  `tenths of a second` = function(n) with_offset(cbind(sample(6, n, TRUE) / 10), 1.7e9),
  `two days as yyyymmdd` = function(n) with_offset(cbind(rep_len(0:1, n)), 20250601),
  measurements = function(n) with_offset(matrix(rnorm(3 * n), n), c(1e8, -1e10, 1e11)),
  `start and end` = function(n) {
    plain <- cbind(sample(3e7, n), sample(200, n, TRUE))
    list(x = 1.7e9 + cbind(plain[, 1], rowSums(plain)), plain = plain)
  },
  `cubic in years` = function(n) powers(rep_len(2011:2020, n), 1:3),
  `cubic in decimal years` = function(n) powers(runif(n, 2011, 2020), 1:3),
  `cubic, highest power first` = function(n) powers(runif(n, 2011, 2020), 3:1),
  `product of coordinates` = function(n) {
    plain <- matrix(runif(2 * n, 0, 100), n)
    x <- plain + rep(c(385000, 6672000), each = n)
    list(x = cbind(x, x[, 1] * x[, 2]), plain = cbind(plain, plain[, 1] * plain[, 2]))
  }
)

with_offset <- function(plain, offset) {
  offset <- rep(offset, each = nrow(plain))
  list(x = plain + offset, plain = (plain + offset) - offset)
}

powers <- function(x, degrees) list(x = outer(x, degrees, `^`), plain = poly(x, max(degrees)))

rank_data <- function(x) data.frame(y = rnorm(nrow(x)), x = unname(x))

# With the intercept.
interface_ranks <- function(data) {
  n <- nrow(data)
  x <- as.matrix(data[-1])
  cuts <- list(1, sort(sample(3, n, TRUE)), sample(7, n, TRUE))
  suppressMessages({
    fit <- lk_lm(y ~ ., data)
    last <- names(data)[[ncol(data)]]
    smaller <- lk_lm(reformulate(c("1", setdiff(names(data)[-1], last)), "y"), data)
    subsets <- lk_regsubsets(y ~ ., data, nvmax = ncol(x))
    c(
      formula = fit$rank, matrix = lk_lm_fit(cbind(1, x), data$y)$rank,
      pieces = vapply(cuts, function(cut) lk_biglm(y ~ ., split(data, cut))$rank, 0L),
      drop1 = smaller$rank + drop1(fit, last)$Df[[2]],
      add1 = smaller$rank + add1(smaller, last, x = model.matrix(fit))$Df[[2]],
      vif = ncol(data) - any(is.infinite(lk_vif(fit))),
      lad = lk_lad(y ~ ., data)$rank,
      variances = lk_gls(y ~ ., data, rep(2, n))$rank,
      step = n - lk_step(fit, steps = 0, trace = 0)$anova$`Resid. Df`,
      subsets = 1 + nrow(summary(subsets)$which)
    )
  })
}
