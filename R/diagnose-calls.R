# The calls that a diagnosis suggests. They name the fit, which holds its own rows, so they run
# wherever the fit can be seen.

# Functions that write calls as text. `name` stands for the fit in `env`.
remedy_calls <- function(fit, name, env) {
  force(fit)
  text <- function(f, ...) deparse1(as.call(c(as.name(f), ...)))
  own <- if (inherits(fit, "glm")) "lk_glm" else "lk_lm"
  ours <- if (inherits(fit, own)) name else call(own, name)
  # What the functions that work on a fit take
  plain <- if (inherits(fit, "lm")) name else ours
  # The update() of a plain lm finds its data only where it is called.
  is_lost <- function() length(lost_arguments(fit$call, NULL, env)) > 0L
  updatable <- function() if (!is.null(attr(fit, "lmkit")) || !is_lost()) name else ours
  list(
    on_fit = function(f, ...) text(f, plain, ...),
    refit = function(f) text(f, name),
    glm = function(family) text("lk_glm", name, as.name(family)),
    update = function(...) text("update", updatable(), ...),
    robust = function(type) text("summary", ours, vcov = type),
    gls = function(covariance) {
      # The covariance takes the place of weights.
      if (!is.null(fit$weights)) plain <- bquote(update(.(updatable()), weights = NULL))
      text("lk_gls", plain, covariance = covariance)
    }
  )
}

# What the user wrote for the fit, or `fit` where that would mean nothing outside the call. It must
# be called before the argument is used.
typed_name <- function(expression, env) {
  if (!is.language(expression)) {
    return(quote(fit))
  }
  # In magrittr's pipe, the dot is a promise of the step before.
  if ("." %in% all.vars(expression) && exists(".", env, inherits = FALSE)) {
    before <- eval(quote(rlang::enquo(.)), env)
    dot <- typed_name(rlang::quo_get_expr(before), rlang::quo_get_env(before))
    expression <- without_dot(expression, dot)
  }
  if (identical(expression, quote(X[[i]]))) quote(fit) else expression
}

# A dot in a formula is the formula's own.
without_dot <- function(expression, dot) {
  if (identical(expression, quote(.))) {
    return(dot)
  }
  is_open <- is.call(expression) && !rlang::is_call(expression, "~")
  if (is_open) as.call(lapply(as.list(expression), without_dot, dot)) else expression
}
