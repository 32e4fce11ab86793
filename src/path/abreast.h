// The path of a sparse problem, at several values of mu abreast.
//
// A sparse sweep spends its time on fetching entries, so one for eight values of mu costs little
// more than one for a single value. Between sweeps the coefficients coast on (Nesterov 1983), and
// start again from rest once a sweep opposes that (O'Donoghue and Candes 2015). This need not
// converge, so each result is checked, and the caller has another solver for what is left.
#pragma once

#include "path/accuracy.h"
#include "path/solutions.h"

namespace lmkit {

// Whether the problem is sparse, with enough entries to be worth a residual for each value of mu.
bool suits_abreast(const Problem& problem);

struct AbreastGroup {
  Solutions solutions;  // For the first of the group's values of mu, or if it is complete for all
  bool is_complete = false;
};

// Solves for the first few of a decreasing mu, from the coefficients `start`. The groups are in the
// order of mu, and only the last can be incomplete.
std::vector<AbreastGroup> solve_abreast(const Problem& problem, const Accuracy& accuracy,
                                        const VectorView& mu, const Vector& start,
                                        Runtime& runtime);

}  // namespace lmkit
