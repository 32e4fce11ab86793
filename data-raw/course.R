# Builds the course's two simulated data sets. Run from the project's root.

set.seed(123)
advertisement <- runif(10, 0, 10)
price <- runif(10, 0, 5)
profit <- 2 * advertisement - 5.4 * price + rnorm(10, 0, 4)
sale <- data.frame(profit, advertisement, price)
save(sale, file = "data/sale.rda", compress = "bzip2", version = 3)

set.seed(14)
bar_weights <- matrix(rnorm(160, 100, 6), 20, dimnames = list(NULL, paste0("factory", 1:8)))
bar_weights[, 4] <- rnorm(20, 90, 6)
choco_big <- as.data.frame(bar_weights)
save(choco_big, file = "data/choco_big.rda", compress = "bzip2", version = 3)
