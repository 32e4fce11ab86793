#include "ols/exact_fit.h"

#include <cmath>
#include <optional>

#include "linalg/solve.h"
#include "ols/refinement.h"

namespace lmkit {
namespace {

Index response_column(const SolvedProblem& problem) {
  return problem.triangle.cols() - problem.basis.effects.cols() + problem.response;
}

// A fit with rows is refined wherever it is near to exact.
double noise_of(const SolvedProblem& problem, bool refined) {
  const Basis& basis = problem.basis;
  Projection response{response_column(problem), basis.kept, basis.effects.col(problem.response),
                      basis.residual_norms[problem.response]};
  back_substitute(basis.r, response.coefficients);
  return exact_fit_noise(response, basis.sizes, problem.triangle.rows, refined);
}

bool is_exact(const Solution& solution, double noise, bool intercept) {
  const Vector& effects = solution.effects;
  const double explained = effects.tail(effects.size() - (intercept ? 1 : 0)).stableNorm();
  return is_exact_fit(solution.residual_norm, noise, std::hypot(explained, solution.residual_norm),
                      effects.stableNorm());
}

// On the kept columns at `positions`. Empty if they prove dependent.
std::optional<Solution> fit_only(const Indices& positions, const SolvedProblem& problem,
                                 Runtime& runtime) {
  Indices columns;
  for (const Index k : positions) {
    columns.push_back(problem.basis.kept[k]);
  }
  columns.push_back(response_column(problem));
  const Triangle triangle = select(problem.triangle, columns, runtime);
  const Basis basis = find_basis(triangle, count(positions), runtime);
  if (!basis.aliased.empty()) {
    return {};
  }
  Solution solution = solve_triangular(basis, 0, triangle.shift[count(positions)]);
  if (const Regression* const rows = problem.rows) {
    const Design x = rows->x.select(positions);
    refine(solution, basis, {x, rows->y, rows->weights, rows->residuals, rows->fitted}, runtime);
  }
  return solution;
}

// Fits again without the columns whose coefficients the noise could account for.
void remove_needless(Solution& solution, const SolvedProblem& problem, double noise,
                     Runtime& runtime) {
  const Basis& basis = problem.basis;
  const Matrix inverse = inverse_triangle(basis.r, basis.shift, runtime);
  Indices needed;
  for (Index k = 0; k < basis.rank(); ++k) {
    if (std::abs(solution.coefficients[k].high) > noise * inverse.row(k).stableNorm()) {
      needed.push_back(k);
    }
  }
  if (count(needed) == basis.rank()) {
    return;
  }
  const std::optional<Solution> smaller = fit_only(needed, problem, runtime);
  if (smaller && smaller->residual_norm <= 2 * noise) {
    solution.coefficients.assign(basis.rank(), {});
    for (Index k = 0; k < count(needed); ++k) {
      solution.coefficients[needed[k]] = smaller->coefficients[k];
    }
  }
}

// A row without weight keeps its residual: the fit says nothing about it.
void clear_residuals(const Regression& rows) {
  for (Index i = 0; i < rows.y.rows(); ++i) {
    if (rows.weights == nullptr || rows.weights[i] > 0) {
      double scratch = 0;
      rows.fitted[i] = *rows.y.read(0, {i, 1}, &scratch);
      rows.residuals[i] = 0;
    }
  }
}

}  // namespace

void settle_exact_fit(Solution& solution, const SolvedProblem& problem, Runtime& runtime) {
  if (static_cast<double>(problem.basis.rank()) < problem.triangle.rows) {
    const double noise = noise_of(problem, problem.rows != nullptr);
    solution.exact = is_exact(solution, noise, problem.intercept);
    if (!solution.exact) {
      return;
    }
    remove_needless(solution, problem, noise, runtime);
    const double effect_noise = noise_of(problem, false);
    solution.effects = (solution.effects.array().abs() <= effect_noise).select(0, solution.effects);
  }
  solution.residual_norm = 0;
  if (problem.rows != nullptr) {
    clear_residuals(*problem.rows);
  }
}

}  // namespace lmkit
