// With Q = W^1/2 X R^-1 for a cluster's rows and s the sum of their scores times R^-1, leaving the
// cluster out moves R b by (I - Q'Q)^-1 s.
#include "sandwich/jackknife.h"

#include <algorithm>

#include "kernels/products.h"
#include "kernels/substitution.h"
#include "linalg/solve.h"
#include "sandwich/semidefinite.h"

namespace lmkit {
namespace {

struct Move {
  Vector step;
  std::vector<Vector> lost;  // The directions of which the other clusters say nothing
};

class LeaveOut {
 public:
  LeaveOut(const Scores& scores, Runtime& runtime)
      : scores_(scores),
        triangle_(scores.r),
        tolerance_(std::max(1e-10, 64 * kEpsilon * scores.condition)),
        runtime_(runtime) {}

  Move move(const Index* rows, Index size, const Vector& sum) const {
    return size < sum.size() ? through_rows(rows, size, sum) : through_columns(rows, size, sum);
  }

 private:
  Matrix orthonormal_rows(const Index* rows, Index size) const {
    Block block(size, scores_.x.cols());
    Eigen::Map<Matrix, 0, Eigen::OuterStride<>> values(block.column(0), size, scores_.x.cols(),
                                                       Eigen::OuterStride<>(block.stride()));
    read_weighted_rows(scores_, rows, values);
    triangle_.solve_block(block);
    runtime_.advance(static_cast<double>(size));
    return values;
  }

  static Matrix cross(const Matrix& a) {
    const std::vector<const double*> columns = column_pointers(a);
    Matrix product(a.cols(), a.cols());
    cross_product(a.rows(), columns, columns, product);
    return product;
  }

  Move through_columns(const Index* rows, Index size, const Vector& sum) const {
    Matrix rest = Matrix::Identity(sum.size(), sum.size());
    const Index run = Block::rows_for(sum.size());
    for (Index begin = 0; begin < size; begin += run) {
      rest -= cross(orthonormal_rows(rows + begin, std::min(run, size - begin)));
    }
    const Semidefinite equations(std::move(rest), tolerance_, runtime_);
    return {equations.solve(sum), equations.null_space()};
  }

  // The smaller system, by (I - Q'Q)^-1 = I + Q'(I - QQ')^-1 Q.
  Move through_rows(const Index* rows, Index size, const Vector& sum) const {
    const Matrix transposed = orthonormal_rows(rows, size).transpose();
    const Semidefinite equations(Matrix::Identity(size, size) - cross(transposed), tolerance_,
                                 runtime_);
    const Vector right = transposed.transpose().lazyProduct(sum);
    Move move{sum + transposed.lazyProduct(equations.solve(right)), equations.null_space()};
    for (Vector& direction : move.lost) {
      direction = transposed.lazyProduct(direction).eval();
    }
    return move;
  }

  const Scores& scores_;
  PackedTriangle triangle_;
  double tolerance_;
  Runtime& runtime_;
};

}  // namespace

Jackknife jackknife(const Scores& scores, GroupCodes groups, const MatrixView& sums,
                    const VectorView& shift, Runtime& runtime) {
  const Index cols = scores.x.cols();
  const GroupRows members(groups, scores.x.rows());
  const Matrix inverse = inverse_triangle(scores.r, shift, runtime);
  const LeaveOut leave_out(scores, runtime);
  const Index tasks = std::min<Index>(groups.count, 64);
  Matrix steps(groups.count, cols);
  // For each coefficient and task, the most that a lost direction of length 1 moves it
  Matrix reach = Matrix::Zero(cols, tasks);
  const auto rows = static_cast<double>(scores.x.rows());
  runtime.begin_stage(rows);
  runtime.for_each(tasks, rows * static_cast<double>(cols * (cols + 16)), [&](Index task) {
    for (Index g = groups.count * task / tasks; g < groups.count * (task + 1) / tasks; ++g) {
      Vector sum = sums.row(g);
      forward_substitute(scores.r, sum);
      const Index start = members.starts[g];
      const Move move = leave_out.move(&members.rows[start], members.starts[g + 1] - start, sum);
      steps.row(g) = move.step;
      for (const Vector& direction : move.lost) {
        const Vector unit = direction.normalized();
        Vector change = Vector::Zero(cols);
        add_combination(cols, column_pointers(inverse), unit.data(), change.data());
        reach.col(task) = reach.col(task).cwiseMax(change.cwiseAbs());
      }
    }
  });
  Jackknife result{meat_of_orthonormal(steps, scores.r, runtime), std::move(steps), {}};
  for (Index j = 0; j < cols; ++j) {
    if (reach.row(j).maxCoeff() > 1e-6 * Vector(inverse.row(j)).stableNorm()) {
      result.undefined.push_back(j);
    }
  }
  return result;
}

}  // namespace lmkit
