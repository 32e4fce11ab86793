library(testthat)
library(lmkit)

test_check("lmkit")
