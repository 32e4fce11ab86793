#include "linalg/groups.h"

#include <utility>

#include "base/row_subset.h"

namespace lmkit {
namespace {

struct Complements {
  const std::vector<Triangle>& parts;
  Runtime& runtime;
  const std::function<void(Index, const Triangle&)>& visit;

  // `outside` holds the triangle of all but the parts first, ..., last - 1, if there are any. Each
  // half of these gets the other half merged in, so K complements take K log K merges.
  void visit_half(Index first, Index last, Index half, std::vector<Triangle> outside) const {
    const Index cuts[] = {first, (first + last) / 2, last};
    outside.insert(outside.end(), parts.begin() + cuts[1 - half], parts.begin() + cuts[2 - half]);
    outside = {merge(outside, runtime)};
    if (cuts[half + 1] - cuts[half] == 1) {
      visit(cuts[half], outside[0]);
      return;
    }
    visit_half(cuts[half], cuts[half + 1], 0, outside);
    visit_half(cuts[half], cuts[half + 1], 1, std::move(outside));
  }
};

}  // namespace

std::vector<Triangle> fold_groups(const Columns& data, const std::vector<Indices>& groups,
                                  const FoldOptions& options, Runtime& runtime) {
  std::vector<Triangle> parts(groups.size());
  const auto cols = static_cast<double>(data.cols());
  const double operations = static_cast<double>(data.rows()) * cols * (cols / 8 + 4);
  runtime.for_each(count(groups), operations, [&](Index k) {
    FoldOptions own = options;
    std::vector<double> weights;
    if (options.weights != nullptr) {
      for (const Index row : groups[k]) {
        weights.push_back(options.weights[row]);
      }
      own.weights = weights.data();
    }
    const RowSubset rows(data, groups[k]);
    parts[k] = fold(rows, own, runtime);
    profile_if_needed(parts[k], rows, rows.cols() - 1, own.weights, runtime);
  });
  return parts;
}

void for_each_complement(const std::vector<Triangle>& parts, Index half, Runtime& runtime,
                         const std::function<void(Index, const Triangle&)>& visit) {
  Complements{parts, runtime, visit}.visit_half(0, count(parts), half, {});
}

}  // namespace lmkit
