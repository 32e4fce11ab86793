// The procedures that shrink. Their columns have no intercept.
#pragma once

#include "path/path.h"
#include "resample/procedure.h"

namespace lmkit {

// The default values of ridge's lambda: from one that leaves almost nothing to one that changes
// almost nothing.
Vector ridge_grid(double rows, double cols);

// `lambda` decreases and is on the textbook's scale. If it is empty, each sample has its own grid.
// Of several, the leave-one-out error or else GCV chooses one.
Procedure ridge_procedure(PathModel model, Vector lambda, bool leaves_one_out);

struct PathChoice {
  std::vector<Indices> groups;  // If there are none, the grid has a single lambda
  bool absolute;                // Absolute errors in place of squared ones
  bool grouped;                 // Whether the standard error is from the groups or from the rows
  bool within_one_error;        // The largest lambda within a standard error of the best
};

Procedure path_procedure(PathModel model, PathGrid grid, PathChoice choice);

}  // namespace lmkit
