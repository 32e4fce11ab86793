# Families of generalised linear models, from the user's argument to what the core reads.

# In the order of Link::Kind and Distribution in src/family/.
native_links <- c(
  "identity", "log", "logit", "probit", "cauchit", "cloglog", "sqrt", "inverse", "1/mu^2", "power"
)
native_variances <- c(
  gaussian = "constant", binomial = "mu(1-mu)", poisson = "mu", Gamma = "mu^2",
  inverse.gaussian = "mu^3"
)

# A family object from itself, its function, or the name that this has in `env`.
as_family <- function(family, env) {
  if (rlang::is_string(family) && nzchar(family)) {
    name <- family
    family <- get0(name, env, mode = "function") %||% stop_user(c(
      "There is no family called {.val {name}}.",
      i = "The usual ones are {.val {names(native_variances)}}."
    ))
  }
  if (is.function(family)) family <- tryCatch(family(), error = function(error) family)
  needed <- c("linkfun", "linkinv", "mu.eta", "variance", "dev.resids")
  is_family <- is.list(family) && rlang::is_string(family[["family"]]) &&
    all(vapply(unclass(family)[needed], is.function, NA))
  if (!is_family) {
    stop_user(c(
      "{.arg family} must be a family such as {.code binomial()}, not {.cls {class(family)}}.",
      i = if (is.data.frame(family)) "The data comes third, so name it: {.code data = }."
    ))
  }
  family
}

# What as_family() in src/r_family.h reads. The core has the arithmetic of the families in stats.
# Any other, and one of those with a function replaced, is called through its `functions`.
core_family <- function(family) {
  link <- native_link(family)
  variance <- native_variance(family)
  if (is.null(link) || is.null(variance)) {
    return(list(is_native = FALSE, functions = checked_family_functions(family)))
  }
  list(
    is_native = TRUE, link = match(link, native_links),
    variance = match(variance, native_variances),
    power = if (link == "power") environment(family$linkfun)$lambda else 1
  )
}

native_link <- function(family) {
  name <- family[["link"]]
  if (!rlang::is_string(name)) {
    return(NULL)
  }
  if (startsWith(name, "mu^")) name <- "power"
  standard <- if (name %in% native_links) {
    if (name == "power") stats::power(2) else stats::make.link(name)
  }
  if (has_functions_of(family, standard, c("linkfun", "linkinv", "mu.eta", "valideta"))) name
}

native_variance <- function(family) {
  name <- family$family
  if (name == "quasi") {
    variance <- family[["varfun"]]
    # With these two, quasi() has rules of its own for a response of 0.
    is_plain <- isTRUE(variance %in% setdiff(native_variances, c("mu^2", "mu^3")))
    standard <- if (is_plain) do.call(stats::quasi, list(variance = variance))
  } else {
    variance <- unname(native_variances[without_quasi(name)])
    standard <- if (!is.na(variance)) stats_family(name)
  }
  if (has_functions_of(family, standard, c("variance", "dev.resids", "validmu"))) variance
}

without_quasi <- function(name) {
  switch(name, quasibinomial = "binomial", quasipoisson = "poisson", name)
}

# Making a family takes a tenth as long as a small fit, so each is made once.
stats_family <- local({
  made <- list()
  function(name) made[[name]] %||% (made[[name]] <<- getExportedValue("stats", name)())
})

has_functions_of <- function(family, standard, names) {
  is_same <- function(name) identical(family[[name]], standard[[name]], ignore.environment = TRUE)
  !is.null(standard) && all(vapply(names, is_same, NA))
}

# Each gives the core a double for each row.
checked_family_functions <- function(family) {
  checked <- function(name) {
    function(x, ...) {
      values <- family[[name]](x, ...)
      if (!is.numeric(values) || !length(values) %in% c(1L, length(x))) {
        stop_user("The family's {.fn {name}} must give one number for each row.")
      }
      rep_len(as.double(values), length(x))
    }
  }
  allows <- function(test, x) is.null(test) || isTRUE(all(test(x)))
  names <- c("linkfun", "linkinv", "mu.eta", "variance", "dev.resids")
  c(
    lapply(setNames(nm = names), checked),
    is_valid = function(eta, mu) allows(family$valideta, eta) && allows(family$validmu, mu)
  )
}
