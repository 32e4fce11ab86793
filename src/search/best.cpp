#include "search/best.h"

#include <algorithm>
#include <cmath>

#include "search/model.h"

namespace lmkit {

BestSubsets::BestSubsets(Index smallest, Index largest, Index capacity)
    : smallest_(smallest),
      capacity_(capacity),
      entries_(largest + 1),
      limits_(largest + 1, INFINITY),
      bounds_from_(largest + 1, INFINITY) {}

double BestSubsets::bound(Index size) const {
  if (size < smallest_ || size > largest()) {
    return -1;
  }
  return count(entries_[size]) < capacity_ ? limits_[size] : entries_[size].rbegin()->first;
}

bool BestSubsets::wants(Index size, double residual_norm) const {
  return residual_norm <= bound(size) * (1 + kTie);
}

void BestSubsets::offer(Index size, double residual_norm, Indices terms) {
  std::sort(terms.begin(), terms.end());
  if (!wants(size, residual_norm) || !listed_.insert(terms).second) {
    return;
  }
  std::set<Entry>& entries = entries_[size];
  const auto tied = entries.lower_bound({residual_norm * (1 - kTie), {}});
  if (tied != entries.end() && tied->first <= residual_norm * (1 + kTie)) {
    residual_norm = tied->first;
  }
  entries.emplace(residual_norm, std::move(terms));
  if (count(entries) > capacity_) {
    listed_.erase(entries.rbegin()->second);
    entries.erase(std::prev(entries.end()));
  }
  update_bounds(size);
}

void BestSubsets::limit(Index size, double residual_norm) {
  limits_[size] = residual_norm;
  update_bounds(size);
}

void BestSubsets::update_bounds(Index size) {
  for (Index k = size; k >= 0; --k) {
    bounds_from_[k] = std::max(bound(k), bound_from(k + 1));
  }
}

}  // namespace lmkit
