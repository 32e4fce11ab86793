// The path of a penalised generalised linear model.
#pragma once

#include "path/likelihood.h"
#include "path/newton.h"
#include "path/recorder.h"

namespace lmkit {

// As that of least squares. Of the solvers, the active set and descent can be forced.
Path solve_path(Likelihood& likelihood, const PathGrid& grid, const PathOptions& options,
                Runtime& runtime);

// Whether the columns in use are independent, where they are dense. It uses up their matrix.
bool has_full_rank(Likelihood& likelihood, Runtime& runtime);

// The level of the standard form for a fit on the original scale.
double level_of(const Problem& problem, double intercept, const Vector& slopes);

void record_solution(Likelihood& likelihood, const ProximalNewton& newton, bool is_accurate,
                     Recorder& recorder);

}  // namespace lmkit
