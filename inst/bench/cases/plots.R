# The plots that have a panel for each predictor. The tests hold their values against the peers'.

drawn <- function(plot) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  force(plot)
  0
}

# The peers find the data through the fit's call, so it holds them.
both_fits <- function(d) list(ours = lk_lm(y ~ ., d), plain = do.call(lm, list(y ~ ., d)))

cases_of <- function(rows) {
  name <- function(which) sprintf("lk_plot(\"%s\"), %g x 6", which, rows)
  list(
    bench_case(
      name("effects"), both_fits(normal_frame(rows, 6)), drawn(lk_plot(ours, "effects")),
      peer("allEffects", drawn(plot(effects::allEffects(plain))), 2, "effects"),
      value = identity
    ),
    bench_case(
      name("added"), both_fits(normal_frame(rows, 6)), drawn(lk_plot(ours, "added")),
      peer("car::avPlots", drawn(car::avPlots(plain)), 2, "car"),
      value = identity
    ),
    bench_case(
      name("partial"), both_fits(normal_frame(rows, 6)), drawn(lk_plot(ours, "partial")),
      peer("car::crPlots", drawn(car::crPlots(plain, smooth = list(spread = FALSE))), 2, "car"),
      value = identity
    ),
    bench_case(
      name("predictors"), both_fits(normal_frame(rows, 6)), drawn(lk_plot(ours, "predictors")),
      peer(
        "car::residualPlots", drawn(car::residualPlots(plain, tests = FALSE, fitted = FALSE)), 2,
        "car"
      ),
      value = identity
    )
  )
}

c(cases_of(100), cases_of(8000))
