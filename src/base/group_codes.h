// Numbers for the distinct values of a variable, in the order in which they first appear.
#pragma once

#include <limits>
#include <vector>

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// The code of a missing value, which is in no group. It is R's missing integer.
inline constexpr int kNoGroup = std::numeric_limits<int>::min();

// For each row its group, from 1.
struct GroupCodes {
  const int* codes;
  Index count;
};

// Each of these writes the codes of `rows` values, and returns the first row of each group.

// The smallest integer is missing.
Indices code_integers(const int* x, Index rows, int* codes, Runtime& runtime);
// NaN is missing.
Indices code_reals(const double* x, Index rows, int* codes, Runtime& runtime);
// Integers of 64 bits that are stored as doubles. The smallest is missing.
Indices code_long_integers(const double* x, Index rows, int* codes, Runtime& runtime);
// An array of pointers, to objects that are equal only if they are the same.
Indices code_addresses(const void* x, const void* missing, Index rows, int* codes,
                       Runtime& runtime);
// The pairs that occur.
Indices code_pairs(GroupCodes a, GroupCodes b, Index rows, int* codes, Runtime& runtime);

// The rows of group g, from 0, are rows[starts[g]], ..., rows[starts[g + 1] - 1], in their order.
struct GroupRows {
  GroupRows(GroupCodes groups, Index size);

  Indices starts;
  Indices rows;
};

}  // namespace lmkit
