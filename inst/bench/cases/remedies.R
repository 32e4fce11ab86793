rq_by <- function(method, d) suppressWarnings(quantreg::rq(y ~ ., data = d, method = method))

both_fits <- function(d) list(d = d, ours = lk_lm(y ~ ., d), plain = lm(y ~ ., d, y = TRUE))

# A fifth of the rows are far from the fit of the others.
with_outliers <- function(d) transform(d, y = y + 20 * (seq_along(y) %% 5 == 0))

lts_reg <- function(d) robustbase::ltsReg(y ~ ., d, mcd = FALSE)

list(
  # The searches end at different local minima, so the fits agree only roughly.
  bench_case(
    "lk_lts, 500 x 10", list(d = with_outliers(normal_frame(500, 10))), lk_lts(y ~ ., d),
    peer("ltsReg", lts_reg(d), 3, "robustbase"),
    value = function(fit) fit$scale, tolerance = 0.05
  ),
  bench_case(
    "lk_lts, 1e5 x 10", list(d = with_outliers(normal_frame(1e5, 10))), lk_lts(y ~ ., d),
    peer("ltsReg", lts_reg(d), 3, "robustbase"),
    value = function(fit) fit$scale, tolerance = 0.01
  ),
  bench_case(
    "lk_lad, 2e5 x 20", list(d = normal_frame(2e5, 20)), lk_lad(y ~ ., d),
    peer("rq, pfn", rq_by("pfn", d), 2, "quantreg"), peer("rq, fn", rq_by("fn", d), 2, "quantreg"),
    tolerance = 1e-6
  ),
  bench_case(
    "lk_lad, 200 x 5", list(d = normal_frame(200, 5)), lk_lad(y ~ ., d),
    peer("rq, br", quantreg::rq(y ~ ., data = d), 2, "quantreg")
  ),
  bench_case(
    "lk_lad, 5000 x 60", list(d = normal_frame(5000, 60)), lk_lad(y ~ ., d),
    peer("rq, fn", rq_by("fn", d), 2, "quantreg"),
    tolerance = 1e-6
  ),
  bench_case(
    "lk_boxcox, 1e5 x 20", both_fits(transform(normal_frame(1e5, 20), y = exp(y / 4))),
    lk_boxcox(ours, plotit = FALSE),
    peer("MASS::boxcox", MASS::boxcox(plain, plotit = FALSE), 10, "MASS"),
    value = function(result) result$y
  ),
  bench_case(
    "lk_vif, 1e5 x 200", both_fits(normal_frame(1e5, 200)), lk_vif(ours),
    peer("car::vif", car::vif(plain), 10, "car"),
    value = unclass
  ),
  bench_case(
    "HC3, 1e6 x 20", both_fits(normal_frame(1e6, 20)), vcov(ours, vcov = "HC3"),
    peer("sandwich::vcovHC", sandwich::vcovHC(plain), 10, "sandwich"),
    value = identity
  ),
  bench_case(
    "lk_diagnose, 1e6 x 20", both_fits(normal_frame(1e6, 20)), lk_diagnose(ours),
    peer("lm, the fit alone", lm(y ~ ., d), 1, value = nobs),
    value = function(result) result$observations
  ),
  bench_case(
    "lk_gls, AR(1), 1000 x 5", list(d = normal_frame(1000, 5)), lk_gls(y ~ ., d, "ar1"),
    peer("nlme::gls", nlme::gls(y ~ ., d, nlme::corAR1()), 2, "nlme"),
    tolerance = 1e-6
  ),
  bench_case(
    "lk_gls, power, 50 x 1, four starts", list(), lk_gls(dist ~ speed, cars, "power"),
    peer("nlme::gls", nlme::gls(dist ~ speed, cars, weights = nlme::varPower()), 2, "nlme"),
    tolerance = 1e-5
  ),
  bench_case(
    "lk_gls, power, 1e5 x 10", list(d = transform(normal_frame(1e5, 10), y = exp(y / 10) + 1)),
    lk_gls(y ~ ., d, "power"),
    peer("nlme::gls", nlme::gls(y ~ ., d, weights = nlme::varPower()), 2, "nlme"),
    tolerance = 1e-5
  )
)
