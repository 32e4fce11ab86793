// Iterative refinement, with the residuals and their products in twice the working precision.
#pragma once

#include "ols/residuals.h"
#include "ols/solution.h"

namespace lmkit {

// The plain solve loses digits to collinearity, and its residuals do when they are small. On little
// data the last digit or two cost nothing.
bool gains_from_refinement(const Basis& basis, Index response, double rows);

// Repeats b += (R'R)^-1 X'W(y - Xb) until b stands still, and writes the residuals.
void refine(Solution& solution, const Basis& basis, const Regression& regression, Runtime& runtime);

}  // namespace lmkit
