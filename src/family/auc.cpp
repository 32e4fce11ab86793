#include "family/auc.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace lmkit {

double area_under_curve(const Observations& rows, const double* scores) {
  std::vector<std::pair<double, Index>> order;
  order.reserve(rows.size);
  for (Index i = 0; i < rows.size; ++i) {
    if (std::isnan(scores[i])) {
      return scores[i];
    }
    order.emplace_back(scores[i], i);
  }
  std::sort(order.begin(), order.end());
  double successes = 0;
  double failures = 0;
  double pairs = 0;
  for (auto row = order.begin(); row != order.end();) {
    double tied_successes = 0;
    double tied_failures = 0;
    for (const double score = row->first; row != order.end() && row->first == score; ++row) {
      tied_successes += rows.weight(row->second) * rows.y[row->second];
      tied_failures += rows.weight(row->second) * (1 - rows.y[row->second]);
    }
    pairs += tied_successes * (failures + tied_failures / 2);
    successes += tied_successes;
    failures += tied_failures;
  }
  return pairs / (successes * failures);
}

}  // namespace lmkit
