// lm()'s `$qr` and `$effects`. They come from R's own LINPACK routines, because in a balanced
// design rounding error chooses their signs, and only the same arithmetic gives the signs that lm()
// does.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "r_convert.h"
// Rcpp must come first.
#include <R_ext/Applic.h>

using namespace lmkit;

namespace {

// The columns times the roots of the weights, for the `rows` whose weight is positive.
Rcpp::NumericVector weighted_rows(const Design& x, const double* weights, Index rows) {
  Rcpp::NumericVector values = unset_reals(rows * x.cols());
  Vector scratch(x.rows());
  double* out = values.begin();
  for (Index j = 0; j < x.cols(); ++j) {
    const double* const column = x.read(j, {0, x.rows()}, scratch.data());
    if (weights == nullptr) {
      out = std::copy_n(column, rows, out);
    }
    for (Index i = 0; weights != nullptr && i < x.rows() && out != values.end(); ++i) {
      if (weights[i] > 0) {
        *out++ = std::sqrt(weights[i]) * column[i];
      }
    }
  }
  std::fill(out, values.end(), 0.0);
  values.attr("dim") = Rcpp::Dimension(rows, x.cols());
  return values;
}

}  // namespace

// `rows` have positive weight, and times the columns of x or y they must fit an int.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_linpack_qr(const Rcpp::List& design, SEXP y, SEXP weights, int rows, int rank) {
  const Design x = as_design(design);
  Design responses(x.rows());
  add_columns(responses, y);
  Rcpp::NumericVector qr = weighted_rows(x, optional_reals(weights), rows);
  Rcpp::NumericVector targets = weighted_rows(responses, optional_reals(weights), rows);
  Rcpp::NumericVector effects = Rcpp::clone(targets);
  auto cols = static_cast<int>(x.cols());
  auto response_count = static_cast<int>(responses.cols());
  Rcpp::NumericVector qraux(cols);
  std::vector<int> pivot(cols);
  std::iota(pivot.begin(), pivot.end(), 1);
  std::vector<double> work(2 * pivot.size());
  // The columns are already in their final order, and a tolerance of 0 keeps them there.
  double tolerance = 0;
  int unused_rank = 0;
  if (vector_view(qr).allFinite()) {
    // clang-format off
    F77_CALL(dqrdc2)(qr.begin(), &rows, &rows, &cols, &tolerance, &unused_rank, qraux.begin(),
                     pivot.data(), work.data());
    if (rank > 0) {
      F77_CALL(dqrqty)(qr.begin(), &rows, &rank, qraux.begin(), targets.begin(), &response_count,
                       effects.begin());
    }
    // clang-format on
  }
  return Rcpp::List::create(Rcpp::Named("qr") = qr, Rcpp::Named("qraux") = qraux,
                            Rcpp::Named("effects") = effects);
}
