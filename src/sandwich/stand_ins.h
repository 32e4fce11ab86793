// A cluster's rows, reduced to what the jackknife needs of them.
#pragma once

#include "sandwich/scores.h"

namespace lmkit {

struct StandIns {
  Matrix rows;
  Indices groups;  // Of each row, from 0
};

// For each group, at most as many rows as there are columns, with the cross products of its rows
// of W^1/2 (x - shift). The scores' values are not read.
StandIns stand_in_rows(const Scores& scores, GroupCodes groups, Runtime& runtime);

}  // namespace lmkit
