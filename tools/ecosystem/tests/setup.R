library(lmkit)
