// The factors whose effects are absorbed, and how their levels hang together.
#pragma once

#include <vector>

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// Every level occurs. Codes and rows count from 1.
struct Factor {
  const int* codes;
  const int* first_rows;  // Of each level
  Index rows;
  Index levels;

  Index level(Index row) const { return codes[row] - 1; }
  Index first_row(Index level) const { return first_rows[level] - 1; }
};

using Factors = std::vector<Factor>;

// The rows without weight, those that are then alone in a level, those that this leaves alone, and
// so on, in increasing order. `weights` is null for equal weights.
Indices idle_rows(const Factors& factors, const double* weights, Runtime& runtime);

// Two levels of `factor` are linked if a level of `through` has rows in both. Gives for each level
// the least one in its connected part.
Indices connected_parts(const Factor& factor, const Factor& through, Runtime& runtime);

}  // namespace lmkit
