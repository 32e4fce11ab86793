// Bindings for selective inference. Each returns, for the coefficients of `columns` that are not
// aliased, list(column, statistic, std_error, stretches). The stretches are matrices of two
// columns, in standard errors.
#include <functional>
#include <string>

#include "r_convert.h"
#include "r_runtime.h"
#include "r_search.h"
#include "selective/lasso.h"
#include "selective/searches.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// The searches report stages of their own, so each line has a runtime that passes on only the
// checks for cancellation.
Rcpp::List explore_lines(const Triangle& triangle, bool intercept, SEXP columns, double sigma,
                         const std::function<Stretches(const Line&, Runtime&)>& stretches_of) {
  RRuntime runtime;
  const std::vector<Line> lines =
      coefficient_lines(triangle, intercept, as_indices(columns), sigma, runtime);
  const Index size = count(lines);
  std::vector<Stretches> found(size);
  constexpr double kPassesPerLine = 200;
  runtime.begin_stage(static_cast<double>(size));
  runtime.for_each(size, kPassesPerLine * static_cast<double>(size * triangle.r.size()),
                   [&](Index k) {
                     Runtime inner(1, [&](double) { runtime.advance(); });
                     found[k] = stretches_of(lines[k], inner);
                     runtime.advance(1);
                   });

  Rcpp::IntegerVector column(size);
  Rcpp::NumericVector statistic(size), std_error(size);
  Rcpp::List stretches(size);
  for (Index k = 0; k < size; ++k) {
    column[k] = static_cast<int>(lines[k].column) + 1;
    statistic[k] = lines[k].observed;
    std_error[k] = sigma * lines[k].unscaled_error;
    Matrix ends(count(found[k]), 2);
    for (Index i = 0; i < ends.rows(); ++i) {
      ends.row(i) << found[k][i].from, found[k][i].to;
    }
    stretches[k] = matrix_to_r(ends);
  }
  return Rcpp::List::create(Named("column") = column, Named("statistic") = statistic,
                            Named("std_error") = std_error, Named("stretches") = stretches);
}

}  // namespace

// For a model that no search chose.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_whole_lines(const Rcpp::List& triangle, bool intercept, SEXP columns, double sigma) {
  return explore_lines(as_triangle(triangle), intercept, columns, sigma,
                       [](const Line&, Runtime&) { return Stretches{kWholeLine}; });
}

// The columns of a model whose terms arrive in this order, as the stepwise search codes them.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_stepwise_columns(const Rcpp::List& space, SEXP terms) {
  const Space source = as_space(space);
  Model model(source, Model::Order::kByArrival);
  RRuntime runtime;
  for (const Index term : as_indices(terms)) {
    model.add(term);
    runtime.advance();
  }
  return indices_to_r(model.columns());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stepwise_lines(const Rcpp::List& space, const Rcpp::List& settings, SEXP chosen,
                              SEXP columns, double sigma) {
  const Space source = as_space(space);
  const Indices terms = as_indices(chosen);
  StepwiseOptions options = as_stepwise_options(settings);
  options.scale = options.scale / sigma / sigma;
  return explore_lines(source.triangle, source.intercept, columns, sigma,
                       [&](const Line& line, Runtime& runtime) {
                         return stepwise_stretches(source, options, terms, line, runtime);
                       });
}

// `settings` is list(method, forced, free, max_rank, k, scale, adjusted, chosen), where the scale
// is over sigma squared.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_subset_lines(const Rcpp::List& space, const Rcpp::List& settings, SEXP columns,
                            double sigma) {
  const Space source = as_space(space);
  const Tradeoff tradeoff{source.triangle.rows, Rcpp::as<double>(settings["k"]),
                          Rcpp::as<double>(settings["scale"]),
                          Rcpp::as<bool>(settings["adjusted"])};
  const SubsetChoice choice{as_indices(settings["forced"]), as_indices(settings["free"]),
                            Rcpp::as<int>(settings["max_rank"]), tradeoff,
                            as_indices(settings["chosen"])};
  const auto method = Rcpp::as<std::string>(settings["method"]);
  return explore_lines(
      source.triangle, source.intercept, columns, sigma, [&](const Line& line, Runtime& runtime) {
        return method == "exhaustive"
                   ? exhaustive_stretches(source, choice, line, runtime)
                   : nested_stretches(source, choice, method == "forward", line, runtime);
      });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lasso_lines(const Rcpp::List& triangle, bool intercept, SEXP penalties, SEXP slopes,
                           SEXP columns, double sigma) {
  const Triangle source = as_triangle(triangle);
  const LassoOnLine lasso(source, intercept, vector_view(penalties) / sigma, vector_view(slopes));
  return explore_lines(source, intercept, columns, sigma, [&](const Line& line, Runtime& runtime) {
    return lasso.stretches(line, runtime);
  });
}
