#include "ols/least_squares.h"

#include <algorithm>
#include <cmath>

#include "linalg/exact.h"
#include "linalg/solve.h"
#include "ols/residuals.h"

namespace lmkit {
namespace {

// The solve from the triangle of one response: column `column` of the triangle.
class ResponseSolver {
 public:
  ResponseSolver(const Triangle& triangle, const LeastSquaresOptions& options, Index column,
                 Runtime& runtime)
      : triangle_(triangle), options_(options), column_(column), runtime_(runtime) {}

  Solution solve(const Basis& basis) const {
    Solution solution = fit(basis, column_ - options_.predictors);
    const double noise = noise_of(basis, solution);
    const bool is_saturated = static_cast<double>(basis.rank()) >= triangle_.rows;
    solution.exact = !is_saturated && is_exact(solution, noise);
    if (solution.exact) {
      remove_noise(basis, noise, solution);
    }
    if (solution.exact || is_saturated) {
      solution.residual_norm = 0;
      clear_residuals();
    }
    return solution;
  }

 private:
  Solution fit(const Basis& basis, Index response) const {
    Solution solution{Coefficients(basis.rank()), basis.effects.col(response),
                      basis.residual_norms[response]};
    Vector shifted = solution.effects;
    back_substitute(basis.r, shifted);
    add_shifted(solution.coefficients, shifted, basis.shift);
    const double explained = solution.effects.stableNorm();
    if (options_.intercept) {
      solution.coefficients[0] = solution.coefficients[0] + DoubleDouble{triangle_.shift[column_]};
      solution.effects[0] += triangle_.shift[column_] * basis.r(0, 0);
    }
    if (options_.rows == nullptr) {
      return solution;
    }
    const Design x = options_.rows->data.select(basis.kept);
    const Design y = options_.rows->data.select({column_});
    const Regression regression{x, y, options_.rows->weights, output(options_.rows->residuals),
                                output(options_.rows->fitted)};
    if (gains_from_refinement(basis, explained, solution.residual_norm)) {
      const double norm = refine(regression, basis, solution.coefficients, runtime_);
      // Its squares can leave the range of doubles, which those in the triangle cannot.
      if (std::isfinite(norm) && explained + solution.residual_norm > 1e-100) {
        solution.residual_norm = norm;
      }
    } else {
      write_residuals(regression, solution.coefficients, basis.shift, runtime_);
    }
    return solution;
  }

  // The plain solve loses digits to collinearity, and its residuals do when they are small. On
  // little data the last digit or two cost nothing.
  bool gains_from_refinement(const Basis& basis, double explained, double residual_norm) const {
    constexpr double kLittleData = 2e4;
    constexpr double kWellConditioned = 200;
    constexpr double kCloseFit = 1e4;
    const Index responses = triangle_.cols() - options_.predictors;
    return triangle_.rows * static_cast<double>(basis.rank() * responses) < kLittleData ||
           basis.condition > kWellConditioned || explained > kCloseFit * residual_norm;
  }

  double noise_of(const Basis& basis, const Solution& solution) const {
    double size = solution.effects.stableNorm();
    for (Index j = 0; j < basis.rank(); ++j) {
      size += std::abs(solution.coefficients[j].high) * basis.norms[j];
    }
    return rounding_noise(size, triangle_.rows, options_.rows != nullptr);
  }

  bool is_exact(const Solution& solution, double noise) const {
    const Index slopes = solution.effects.size() - (options_.intercept ? 1 : 0);
    const double variation =
        std::hypot(solution.effects.tail(slopes).stableNorm(), solution.residual_norm);
    return is_exact_fit(solution.residual_norm, noise, variation, solution.effects.stableNorm());
  }

  // Fits again without the columns whose coefficients the noise could account for.
  void remove_noise(const Basis& basis, double noise, Solution& solution) const {
    const Matrix inverse = inverse_triangle(basis.r, basis.shift, runtime_);
    Indices needed;
    for (Index j = 0; j < basis.rank(); ++j) {
      if (std::abs(solution.coefficients[j].high) > noise * inverse.row(j).stableNorm()) {
        needed.push_back(basis.kept[j]);
      }
    }
    solution.effects = (solution.effects.array().abs() <= noise).select(0, solution.effects);
    if (count(needed) == basis.rank()) {
      return;
    }
    const Solution smaller = fit_only(needed);
    if (smaller.residual_norm > 2 * noise || smaller.coefficients.size() != needed.size()) {
      return;
    }
    for (Index j = 0, k = 0; j < basis.rank(); ++j) {
      const bool is_needed = k < count(needed) && needed[k] == basis.kept[j];
      solution.coefficients[j] = is_needed ? smaller.coefficients[k++] : DoubleDouble{};
    }
  }

  Solution fit_only(const Indices& predictors) const {
    LeastSquaresOptions options = options_;
    options.intercept = options_.intercept && !predictors.empty() && predictors[0] == 0;
    const Triangle source =
        options.intercept ? triangle_
                          : Triangle{triangle_.unshifted(), 0 * triangle_.shift, triangle_.rows};
    Indices columns = predictors;
    columns.push_back(column_);
    Basis basis = find_basis(select(source, columns, runtime_), count(predictors), runtime_);
    for (Index& j : basis.kept) {
      j = predictors[j];
    }
    return ResponseSolver(source, options, column_, runtime_).fit(basis, 0);
  }

  // A row without weight keeps its residual: the fit says nothing about it.
  void clear_residuals() const {
    const Rows* const rows = options_.rows;
    for (Index i = 0; rows != nullptr && i < rows->data.rows(); ++i) {
      if (rows->weights == nullptr || rows->weights[i] > 0) {
        double scratch = 0;
        output(rows->fitted)[i] = *rows->data.read(column_, {i, 1}, &scratch);
        output(rows->residuals)[i] = 0;
      }
    }
  }

  double* output(double* matrix) const {
    return matrix + (column_ - options_.predictors) * options_.rows->data.rows();
  }

  const Triangle& triangle_;
  LeastSquaresOptions options_;
  Index column_;
  Runtime& runtime_;
};

}  // namespace

LeastSquares solve_least_squares(const Triangle& triangle, const LeastSquaresOptions& options,
                                 Runtime& runtime) {
  LeastSquares result{find_basis(triangle, options.predictors, runtime), {}};
  for (Index column = options.predictors; column < triangle.cols(); ++column) {
    result.solutions.push_back(
        ResponseSolver(triangle, options, column, runtime).solve(result.basis));
  }
  return result;
}

}  // namespace lmkit
