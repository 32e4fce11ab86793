#include "base/columns.h"

#include <algorithm>

namespace lmkit {
namespace {

template <typename Combine>
void apply_variable(const Variable& variable, RowRange range, double* out, Combine combine) {
  Eigen::Map<Eigen::ArrayXd> target(out, range.size);
  if (variable.reals != nullptr) {
    combine(target, Eigen::Map<const Eigen::ArrayXd>(variable.reals + range.begin, range.size));
    return;
  }
  const Eigen::Map<const Eigen::ArrayXi> integers(variable.integers + range.begin, range.size);
  if (variable.coding == nullptr) {
    combine(target, integers.cast<double>());
  } else {
    combine(target,
            integers.unaryExpr([coding = variable.coding](int k) { return coding[k - 1]; }));
  }
}

}  // namespace

Design::Design(const Matrix& matrix) : rows_(matrix.rows()) {
  for (Index j = 0; j < matrix.cols(); ++j) {
    add({Variable{matrix.data() + j * rows_}});
  }
}

void Design::append(const Design& more) {
  products_.insert(products_.end(), more.products_.begin(), more.products_.end());
}

Design Design::select(const Indices& columns) const {
  Design selected(rows_);
  for (const Index j : columns) {
    selected.add(products_[j]);
  }
  return selected;
}

const double* Design::in_place(Index column) const {
  return products_[column].size() == 1 ? products_[column][0].reals : nullptr;
}

const double* Design::read(Index column, RowRange range, double* scratch) const {
  if (const double* values = in_place(column)) {
    return values + range.begin;
  }
  const Product& product = products_[column];
  if (product.empty()) {
    std::fill_n(scratch, range.size, 1.0);
    return scratch;
  }
  apply_variable(product[0], range, scratch, [](auto& out, const auto& in) { out = in; });
  for (Index k = 1; k < count(product); ++k) {
    apply_variable(product[k], range, scratch, [](auto& out, const auto& in) { out *= in; });
  }
  return scratch;
}

}  // namespace lmkit
