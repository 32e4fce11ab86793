// What the values of the columns look like. The triangle cannot tell whether a small remainder is
// real or rounding; their digits can. A profile is the same however the rows are cut into parts.
#pragma once

#include <vector>

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

// Of the absolute values of a column, without its zeros.
struct ColumnProfile {
  static constexpr int kAllDigits = 16;

  double count = 0;
  double squares = 0;
  double smallest = std::numeric_limits<double>::infinity();
  double largest = 0;
  double single_gap = 0;  // The furthest that a value is from one of single precision
  int digits = 1;         // The significant decimal digits that the values need
  bool whole = true;      // Whole numbers, small enough to be stored exactly

  void add(const ColumnProfile& other);
  ColumnProfile times(double multiplier) const;

  // Values that use nearly every digit and differ widely in size. Nothing more is recorded of
  // those.
  bool is_plain() const;
  bool is_single_precision() const;
  // The unit of the last decimal digit of the largest value. 0 if they use every digit.
  double decimal_step() const;
  // The most that rounding to the values' grid can have changed them, as a share of their norm.
  double rounding() const;
  // A quarter of the range, as a share of the largest value.
  double spread() const;
  // One value but for its sign, as an intercept or a dummy is.
  bool is_level() const;
};

struct Profile {
  std::vector<ColumnProfile> columns;
  // For each column the first few rows in which it is not 0, 1 or -1. They show which columns are
  // products of others.
  Matrix probes;
  double weight = 0;  // The sum of the rows' weights

  bool empty() const { return columns.empty(); }
};

// Rows with weight 0 are left out. `weights` is null for equal weights.
Profile profile_of(const Columns& data, const double* weights, Runtime& runtime);

// Of the rows of both. If one is empty, the other stands for all the rows.
Profile merge(const Profile& first, const Profile& second);

// One entry of a sparse matrix that makes new columns from old ones.
struct Coding {
  Index from;
  Index to;
  double multiplier;
};

// The old columns that go into one new column must not be nonzero in the same row.
Profile recode(const Profile& profile, const std::vector<Coding>& codings, Index cols);

}  // namespace lmkit
