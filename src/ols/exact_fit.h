// A response that the columns give but for rounding. Tests on that rounding would be meaningless,
// so it is removed.
#pragma once

#include "ols/residuals.h"
#include "ols/solution.h"

namespace lmkit {

// What a solution was computed from.
struct SolvedProblem {
  const Triangle& triangle;
  const Basis& basis;
  Index response;  // Among the basis's
  bool intercept;
  const Regression* rows;  // Null if they are gone
};

// If the fit is exact, marks it so, and zeroes its residuals and its needless coefficients. A fit
// with as many coefficients as rows has no residuals either, but says nothing about the response.
void settle_exact_fit(Solution& solution, const SolvedProblem& problem, Runtime& runtime);

}  // namespace lmkit
