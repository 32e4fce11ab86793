// A procedure is all that is done to get from rows to coefficients, with every choice on the way.
// It draws no random number and keeps no state, so any thread may run it on any sample.
#pragma once

#include <functional>
#include <optional>

#include "linalg/rank.h"
#include "resample/sample.h"

namespace lmkit {

// The least squares fit behind an estimate.
struct Support {
  Indices columns;  // Of the data. The basis has positions among these.
  Basis basis;
  double rows;
};

struct Estimate {
  // For each column: 0 if it was left out, and NaN if it is aliased. Empty if the procedure failed.
  Vector coefficients;
  double level = 0;  // The intercept of a penalised fit, which has no column
  Indices chosen;    // The terms of a search, or the columns of a path that are not zero
  double lambda = std::numeric_limits<double>::quiet_NaN();
  bool is_accurate = true;
  // Columns whose coefficients have taken over part of an aliased column's effect.
  Indices confounded;
  // Columns whose estimates are infinite, by separation. One whose sign is open is in both.
  Indices rising;
  Indices falling;
  std::optional<Support> support;

  bool failed() const { return coefficients.size() == 0; }
};

struct Procedure {
  std::function<Estimate(const Sample&, Runtime&)> run;
  bool needs_rows;      // False if the sample's triangle is enough
  bool runs_r = false;  // Then only the main thread may run it
};

}  // namespace lmkit
