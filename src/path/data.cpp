#include "path/data.h"

#include <algorithm>
#include <array>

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

const double* SparseColumns::read(Index column, RowRange range, double* scratch) const {
  std::fill_n(scratch, range.size, 0.0);
  const int* const end = row_of + starts[column + 1];
  for (const int* row = std::lower_bound(row_of + starts[column], end, range.begin);
       row != end && *row < range.begin + range.size; ++row) {
    scratch[*row - range.begin] = values[row - row_of];
  }
  return scratch;
}

const double* RowSubset::read(Index column, RowRange range, double* scratch) const {
  const Index* const wanted = rows_.data() + range.begin;
  if (const double* values = all_.in_place(column)) {
    for (Index i = 0; i < range.size; ++i) {
      scratch[i] = values[wanted[i]];
    }
    return scratch;
  }
  constexpr Index kSpan = 1024;
  std::array<double, kSpan> buffer;
  for (Index i = 0; i < range.size;) {
    const Index first = wanted[i];
    const Index size = std::min(kSpan, wanted[range.size - 1] - first + 1);
    const double* const values = all_.read(column, {first, size}, buffer.data());
    for (; i < range.size && wanted[i] < first + size; ++i) {
      scratch[i] = values[wanted[i] - first];
    }
  }
  return scratch;
}

Triangle fold_data(const PathData& data, Runtime& runtime) {
  return fold(Augmented(data), {data.weights, true}, runtime);
}

std::vector<Triangle> fold_groups(const PathData& data, const std::vector<Indices>& groups,
                                  Runtime& runtime) {
  const Augmented all(data);
  std::vector<Triangle> parts(groups.size());
  const auto cols = static_cast<double>(all.cols());
  const double operations = static_cast<double>(all.rows()) * cols * (cols / 8 + 4);
  runtime.for_each(count(groups), operations, [&](Index k) {
    std::vector<double> weights;
    for (Index i = 0; data.weights != nullptr && i < count(groups[k]); ++i) {
      weights.push_back(data.weights[groups[k][i]]);
    }
    parts[k] = fold(RowSubset(all, groups[k]), {weights.empty() ? nullptr : weights.data(), true},
                    runtime);
  });
  return parts;
}

}  // namespace lmkit
