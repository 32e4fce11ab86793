#include "ols/least_squares.h"

#include <utility>

#include "ols/exact_fit.h"
#include "ols/refinement.h"
#include "ols/residuals.h"

namespace lmkit {
namespace {

LeastSquares solve_without_rows(Triangle triangle, Basis basis, bool intercept, Runtime& runtime) {
  Solution solution = solve_triangular(basis, 0, triangle.shift[triangle.cols() - 1]);
  settle_exact_fit(solution, {triangle, basis, 0, intercept, nullptr}, runtime);
  return {std::move(triangle), std::move(basis), {std::move(solution)}};
}

}  // namespace

std::optional<LeastSquares> least_squares(const Design& x, const Design& y,
                                          const FoldOptions& options, RowResults out,
                                          Runtime& runtime) {
  Triangle triangle = fold_regression(x, y, options, runtime);
  if (!triangle.r.allFinite()) {
    return {};
  }
  Basis basis = find_basis(triangle, x.cols(), runtime);
  const Design kept = x.select(basis.kept);

  std::vector<Solution> solutions;
  for (Index k = 0; k < y.cols(); ++k) {
    const Regression rows{kept, y.select({k}), options.weights, out.residuals + k * y.rows(),
                          out.fitted + k * y.rows()};
    Solution solution = solve_triangular(basis, k, triangle.shift[x.cols() + k]);
    if (gains_from_refinement(basis, k, triangle.rows)) {
      refine(solution, basis, rows, runtime);
    } else {
      write_residuals(rows, solution.coefficients, basis.shift, runtime);
    }
    settle_exact_fit(solution, {triangle, basis, k, options.intercept, &rows}, runtime);
    solutions.push_back(std::move(solution));
  }
  return LeastSquares{std::move(triangle), std::move(basis), std::move(solutions)};
}

LeastSquares least_squares(Triangle triangle, bool intercept, Runtime& runtime) {
  Basis basis = find_basis(triangle, triangle.cols() - 1, runtime);
  return solve_without_rows(std::move(triangle), std::move(basis), intercept, runtime);
}

LeastSquares transformed_least_squares(Triangle triangle, const Triangle& original, bool intercept,
                                       Runtime& runtime) {
  const Index predictors = triangle.cols() - 1;
  const Basis decided = find_basis(original, predictors, runtime);
  triangle.profile = original.profile;
  Basis basis = basis_on(triangle, predictors, decided.kept, runtime);
  basis.aliased = decided.aliased;
  basis.rescued = decided.rescued;
  basis.dependencies = decided.dependencies;
  basis.slack = decided.slack;
  return solve_without_rows(std::move(triangle), std::move(basis), intercept, runtime);
}

}  // namespace lmkit
