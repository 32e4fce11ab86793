#include "path/data.h"

#include <algorithm>

#include "linalg/groups.h"

namespace lmkit {
namespace {

// [1 X y]
class Augmented : public Columns {
 public:
  explicit Augmented(const PathData& data) : data_(data) {}

  Index rows() const override { return data_.x.rows(); }
  Index cols() const override { return data_.x.cols() + 2; }

  const double* read(Index column, RowRange range, double* scratch) const override {
    if (column == 0) {
      std::fill_n(scratch, range.size, 1.0);
      return scratch;
    }
    return column == cols() - 1 ? data_.y + range.begin : data_.x.read(column - 1, range, scratch);
  }

  const double* in_place(Index column) const override {
    if (column == 0) {
      return nullptr;
    }
    return column == cols() - 1 ? data_.y : data_.x.in_place(column - 1);
  }

 private:
  const PathData& data_;
};

}  // namespace

Triangle fold_data(const PathData& data, Runtime& runtime) {
  const Augmented columns(data);
  Triangle triangle = fold(columns, {data.weights, true}, runtime);
  profile_if_needed(triangle, columns, columns.cols() - 1, data.weights, runtime);
  return triangle;
}

std::vector<Triangle> fold_groups(const PathData& data, const std::vector<Indices>& groups,
                                  Runtime& runtime) {
  return fold_groups(Augmented(data), groups, {data.weights, true}, runtime);
}

}  // namespace lmkit
