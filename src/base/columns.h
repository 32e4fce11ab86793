// Data as the core reads it: a column at a time, a block of rows at a time, without a copy.
#pragma once

#include <vector>

#include "base/types.h"

namespace lmkit {

struct RowRange {
  Index begin;
  Index size;
};

class Columns {
 public:
  virtual ~Columns() = default;

  virtual Index rows() const = 0;
  virtual Index cols() const = 0;

  // The values of a column in `range`: a pointer into the data where it holds them as doubles,
  // and otherwise `scratch`, filled with them. Several threads may read at once.
  virtual const double* read(Index column, RowRange range, double* scratch) const = 0;

  // The whole column where the data holds it as doubles, and otherwise null.
  virtual const double* in_place(Index /*column*/) const { return nullptr; }
};

// One variable of a column. Exactly one of `reals` and `integers` is set. With `coding`, the
// integers are a factor's codes, and level k (from 1) has the value coding[k - 1].
struct Variable {
  const double* reals = nullptr;
  const int* integers = nullptr;
  const double* coding = nullptr;
};

// What is taken from a column when factors are absorbed: a shift, and then for each factor the
// effect of the row's level, which is values[code - 1].
struct Absorbed {
  struct Effects {
    const int* codes;
    const double* values;
  };

  double shift = 0;
  std::vector<Effects> factors;
};

// A model matrix that is never formed. Each column is a product of variables; the intercept is
// the product of none. The data must outlive it and hold no missing integer.
class Design : public Columns {
 public:
  using Product = std::vector<Variable>;

  explicit Design(Index rows) : rows_(rows) {}
  // The columns of a matrix, which must not be a temporary.
  explicit Design(const Matrix& matrix);

  void add(Product product) { columns_.push_back({std::move(product), {}}); }
  // It needs at least one factor.
  void absorb(Index column, Absorbed absorbed) { columns_[column].absorbed = std::move(absorbed); }
  void append(const Design& more);
  Design select(const Indices& columns) const;

  Index rows() const override { return rows_; }
  Index cols() const override { return count(columns_); }
  const double* read(Index column, RowRange range, double* scratch) const override;
  const double* in_place(Index column) const override;

 private:
  struct Column {
    Product product;
    Absorbed absorbed;
  };

  Index rows_;
  std::vector<Column> columns_;
};

}  // namespace lmkit
