# Tunes an elastic net with parsnip's engines "lmkit" and "glmnet", on house prices in Boston with
# all products of two predictors. Run from the project's root: Rscript tools/ecosystem/tuning.R

library(lmkit)
set.seed(1)
folds <- rsample::vfold_cv(MASS::Boston, 10)
grid <- expand.grid(penalty = 10^seq(-3, 0, length.out = 30), mixture = c(0.1, 0.5, 1))
spec <- parsnip::linear_reg(penalty = tune::tune(), mixture = tune::tune())

for (engine in c("lmkit", "glmnet")) {
  model <- parsnip::set_engine(spec, engine)
  run <- function() tune::tune_grid(model, medv ~ .^2, folds, grid = grid)
  tuned <- run()
  best <- tune::show_best(tuned, metric = "rmse", n = 1)
  writeLines(sprintf(
    "%-6s penalty %.4f, mixture %.1f, RMSE %.4f, %.1f s of CPU",
    engine, best$penalty, best$mixture, best$mean, sum(system.time(run())[1:2])
  ))
}
