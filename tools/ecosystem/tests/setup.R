library(broom)
library(lmkit)
