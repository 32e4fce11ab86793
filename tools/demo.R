# Installs lmkit with its dependencies, and runs the course's examples beside base R.
# Run from the project's root: Rscript tools/demo.R

source("tools/dependencies.R")
install_programs("pandoc")
install_lmkit(extras = c("glmnet", "knitr", "rmarkdown"))
source(system.file("examples", "course.R", package = "lmkit"))
