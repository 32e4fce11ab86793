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

const double* stored_values(const Design::Product& product) {
  return product.size() == 1 ? product[0].reals : nullptr;
}

const double* read_product(const Design::Product& product, RowRange range, double* scratch) {
  if (const double* values = stored_values(product)) {
    return values + range.begin;
  }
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

}  // namespace

Design::Design(const Matrix& matrix) : rows_(matrix.rows()) {
  for (Index j = 0; j < matrix.cols(); ++j) {
    add({Variable{matrix.data() + j * rows_}});
  }
}

void Design::append(const Design& more) {
  columns_.insert(columns_.end(), more.columns_.begin(), more.columns_.end());
}

Design Design::select(const Indices& columns) const {
  Design selected(rows_);
  for (const Index j : columns) {
    selected.columns_.push_back(columns_[j]);
  }
  return selected;
}

const double* Design::in_place(Index column) const {
  const auto& [product, absorbed] = columns_[column];
  return absorbed.factors.empty() ? stored_values(product) : nullptr;
}

const double* Design::read(Index column, RowRange range, double* scratch) const {
  const auto& [product, absorbed] = columns_[column];
  const double* values = read_product(product, range, scratch);
  double shift = absorbed.shift;
  for (const Absorbed::Effects factor : absorbed.factors) {
    const int* const codes = factor.codes + range.begin;
    for (Index i = 0; i < range.size; ++i) {
      scratch[i] = (values[i] - shift) - factor.values[codes[i] - 1];
    }
    values = scratch;
    shift = 0;
  }
  return values;
}

}  // namespace lmkit
