// The cluster jackknife, CR3: how far the coefficients move when each cluster is left out.
#pragma once

#include "sandwich/scores.h"

namespace lmkit {

struct Jackknife {
  Matrix meat;
  Matrix steps;  // A row for each cluster: what R b loses without it, in the scores' unit
  // The coefficients that cannot be estimated without some one cluster, as that of its own dummy.
  // The others are right all the same.
  Indices undefined;
};

// `sums` are those of sum_scores(). The scores' values are not read, so any rows with the same
// cross products as a cluster's may stand for them. Those may have been shifted already, so
// the fit's own `shift` is given apart.
Jackknife jackknife(const Scores& scores, GroupCodes groups, const MatrixView& sums,
                    const VectorView& shift, Runtime& runtime);

}  // namespace lmkit
