# The README's figure. Run it from the project's root, with lmkit installed.

library(lmkit)

fit <- lk_lm(profit ~ advertisement + price, data = sale)
png("man/figures/README-sale.png", width = 1200, height = 500, res = 120)
par(mfrow = c(1, 2), mar = c(4, 4, 3.5, 1))
lk_plot(fit, "plane")
plot(lk_explain(fit, "t_test", term = "advertisement"))
invisible(dev.off())
