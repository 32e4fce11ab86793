#include "absorb/factors.h"

#include <algorithm>
#include <numeric>

#include "base/chunks.h"

namespace lmkit {
namespace {

// The rows that a level has left. When there is one, the exclusive or of their numbers names it.
struct Members {
  int count = 0;
  unsigned rows = 0;

  void change(Index row, int step) {
    count += step;
    rows ^= static_cast<unsigned>(row);
  }
};

std::vector<Members> members_of(const Factor& factor, const double* weights) {
  std::vector<Members> members(factor.levels);
  for (Index row = 0; row < factor.rows; ++row) {
    if (weights == nullptr || weights[row] > 0) {
      members[factor.level(row)].change(row, 1);
    }
  }
  return members;
}

}  // namespace

Indices idle_rows(const Factors& factors, const double* weights, Runtime& runtime) {
  const Index rows = factors.at(0).rows;
  std::vector<std::vector<Members>> members(factors.size());
  runtime.for_each(count(factors), static_cast<double>(4 * rows), [&](Index k) {
    members[k] = members_of(factors[k], weights);
    runtime.advance();
  });
  std::vector<const Members*> alone;
  for (const std::vector<Members>& levels : members) {
    for (const Members& level : levels) {
      if (level.count == 1) {
        alone.push_back(&level);
      }
    }
  }
  Indices idle;
  while (!alone.empty()) {
    const Members single = *alone.back();
    alone.pop_back();
    if (single.count == 0) {
      continue;
    }
    idle.push_back(single.rows);
    for (Index k = 0; k < count(factors); ++k) {
      Members& level = members[k][factors[k].level(single.rows)];
      level.change(single.rows, -1);
      if (level.count == 1) {
        alone.push_back(&level);
      }
    }
    if (count(idle) % kStreamRows == 0) {
      runtime.advance();
    }
  }
  for (Index row = 0; weights != nullptr && row < rows; ++row) {
    if (weights[row] == 0) {
      idle.push_back(row);
    }
  }
  std::sort(idle.begin(), idle.end());
  return idle;
}

Indices connected_parts(const Factor& factor, const Factor& through, Runtime& runtime) {
  Indices parent(factor.levels);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Index level) {
    while (parent[level] != level) {
      level = parent[level] = parent[parent[level]];
    }
    return level;
  };
  std::vector<int> anchors(through.levels);
  for (Index level = 0; level < through.levels; ++level) {
    anchors[level] = static_cast<int>(factor.level(through.first_row(level)));
  }
  for (Index row = 0, parts = factor.levels; row < factor.rows && parts > 1; ++row) {
    const Index own = factor.level(row);
    const Index anchor = anchors[through.level(row)];
    if (own != anchor) {
      const Index first = root(own);
      const Index second = root(anchor);
      parent[std::max(first, second)] = std::min(first, second);
      parts -= first != second ? 1 : 0;
    }
    if (row % kStreamRows == 0) {
      runtime.advance();
    }
  }
  for (Index& level : parent) {
    level = parent[level];
  }
  return parent;
}

}  // namespace lmkit
