// The best subsets of each size that a search has met.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "base/types.h"

namespace lmkit {

class BestSubsets {
 public:
  // A residual norm, and terms in increasing order. Of equal fits, that with earlier terms wins.
  using Entry = std::pair<double, Indices>;

  // Keeps `capacity` subsets of each size from `smallest` to `largest`.
  BestSubsets(Index smallest, Index largest, Index capacity);

  Index smallest() const { return smallest_; }
  Index largest() const { return count(entries_) - 1; }
  Index capacity() const { return capacity_; }
  const std::set<Entry>& of_size(Index size) const { return entries_[size]; }

  // From now on, keeps no subset of this size that fits worse.
  void limit(Index size, double residual_norm);
  double limit_of(Index size) const { return limits_[size]; }

  // Whether offer() could keep such a subset.
  bool wants(Index size, double residual_norm) const;
  void offer(Index size, double residual_norm, Indices terms);

  // A residual norm that a subset of this size or larger must beat. Negative past the largest.
  double bound_from(Index size) const { return size > largest() ? -1 : bounds_from_[size]; }

 private:
  double bound(Index size) const;
  void update_bounds(Index size);

  Index smallest_;
  Index capacity_;
  std::vector<std::set<Entry>> entries_;
  std::set<Indices> listed_;
  std::vector<double> limits_;
  std::vector<double> bounds_from_;
};

}  // namespace lmkit
