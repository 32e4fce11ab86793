// Ridge by conjugate gradients. The systems (Z'Z + mu I) c = Z'r have the same Krylov space, so
// one run of products with Z serves every mu (Jegerlehner 1996).
#pragma once

#include "path/accuracy.h"
#include "path/solutions.h"

namespace lmkit {

// Every column in use must be penalised and without limits, and mu must decrease. Returns, without
// df, the solutions for as many of the first values as reach rounding level in `max_steps`.
Solutions solve_shifted(const Problem& problem, const Accuracy& accuracy, const Vector& mu,
                        double max_steps, Runtime& runtime);

}  // namespace lmkit
