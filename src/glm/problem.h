// A generalised linear model, and the weighted least squares problem at a linear predictor eta.
#pragma once

#include <optional>

#include "family/family.h"
#include "linalg/coefficients.h"
#include "linalg/rank.h"

namespace lmkit {

struct GlmProblem {
  Design x;
  bool intercept;  // Whether the first column is one
  Observations rows;
  const double* offset;  // Null for none
  const Family& family;

  // An intercept, if it is among the columns, must stay first.
  GlmProblem on(const Indices& columns) const {
    return {x.select(columns), intercept && !columns.empty() && columns[0] == 0, rows, offset,
            family};
  }
};

// What is regressed on the columns: the working response, which gives the next coefficients, or the
// working residuals, which give the step to them and so correct the rounding of earlier steps.
enum class Target : std::uint8_t { kResponse, kResiduals };

// The triangle of [X target] in the working weights.
Triangle fold_working(const GlmProblem& problem, const double* eta, Target target,
                      Runtime& runtime);

// One pass over the rows does all that a round of the iteration needs, while a block is in the
// cache. It sums cross products, which takes under half the time of the fold. They lose the square
// of the condition number, so they serve only where that is small.
struct Sweep {
  const Coefficients* coefficients;  // If given, eta is first computed from them
  const Vector& shift;               // Of the columns: see Triangle
  std::optional<Target> target;      // If given, the triangle is wanted
};

struct SweepResult {
  Deviance deviance;
  std::optional<Triangle> triangle;  // Empty also if the cross products cannot give it
};

SweepResult sweep(const GlmProblem& problem, const Sweep& request, double* eta, Runtime& runtime);

// The deviance of one mean for all the rows.
double deviance_of_mean(const GlmProblem& problem, Runtime& runtime);

// A shift for the first sweep: the means of a few rows.
Vector rough_means(const GlmProblem& problem);

// The weighted least squares coefficients of the triangle's last column.
Coefficients solve_basis(const Basis& basis, const Triangle& triangle);

// Room for a value for each row.
Vector row_buffer(Index rows);

}  // namespace lmkit
