# Installs the R packages that DESCRIPTION lists. The other scripts here source this file.

listed_packages <- function(fields) {
  entries <- unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1L, ]), ","))
  setdiff(trimws(sub("\\(.*", "", entries)), "R")
}

required_packages <- function() listed_packages(c("Depends", "Imports", "LinkingTo"))

missing_packages <- function(packages) {
  packages[!vapply(packages, function(name) nzchar(system.file(package = name)), NA)]
}

is_debian_root <- function() {
  Sys.info()[["effective_user"]] == "root" && file.exists("/etc/debian_version")
}

# Installs those of `packages` that Debian has.
apt_install <- function(packages) {
  if (length(packages) == 0L) {
    return(invisible())
  }
  system2("apt-get", c("update", "-qq"))
  known <- intersect(packages, system2("apt-cache", "pkgnames", stdout = TRUE))
  arguments <- c("install", "-y", "-qq", "--no-install-recommends", known)
  system2("apt-get", arguments, env = "DEBIAN_FRONTEND=noninteractive")
}

# Debian's packages come built, and match its R, which the newest ones on CRAN may not.
install_packages <- function(packages, library) {
  if (is_debian_root()) apt_install(sprintf("r-cran-%s", tolower(missing_packages(packages))))
  packages <- missing_packages(packages)
  if (all(getOption("repos") == "@CRAN@")) utils::chooseCRANmirror(ind = 1L, local.only = TRUE)
  if (length(packages) > 0L) utils::install.packages(packages, library, Ncpus = 2L)
  lacking <- missing_packages(intersect(packages, required_packages()))
  if (length(lacking) > 0L) stop("Could not install ", toString(lacking), ".", call. = FALSE)
}

# Puts `folder` first in the library path, for this process and those that it starts.
use_library <- function(folder) {
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(folder, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  invisible(.libPaths()[[1L]])
}

r_cmd <- function(...) {
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = "-j2")
  system2(file.path(R.home("bin"), "R"), c("CMD", ...))
}

install_programs <- function(programs) {
  if (is_debian_root()) apt_install(programs[!nzchar(Sys.which(programs))])
}

has_vignette_tools <- function() {
  length(missing_packages("rmarkdown")) == 0L && rmarkdown::pandoc_available()
}

# Builds the source package in `folder`, and gives its path.
build_tarball <- function(folder) {
  root <- setwd(folder)
  on.exit(setwd(root))
  if (!has_vignette_tools()) message("The vignettes are left out: they need rmarkdown and pandoc.")
  if (r_cmd("build", if (!has_vignette_tools()) "--no-build-vignettes", shQuote(root)) != 0L) {
    stop("lmkit could not be built.", call. = FALSE)
  }
  normalizePath(Sys.glob("lmkit_*.tar.gz"))
}

# Installs lmkit with what it needs and `extras`, where library() finds it.
install_lmkit <- function(extras = character()) {
  library <- .libPaths()[[1L]]
  if (file.access(library, 2L) != 0L) {
    library <- use_library(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][[1L]])
  }
  install_packages(c(required_packages(), extras), library)
  if (r_cmd("INSTALL", "-l", shQuote(library), shQuote(build_tarball(tempdir()))) != 0L) {
    stop("lmkit could not be installed.", call. = FALSE)
  }
}
