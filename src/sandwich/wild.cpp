// In the coordinates R b a coefficient is a direction u. Restricting it adds a multiple of X R^-1 u
// to the residuals, and so the same multiple of that column's sums to those of the scores.
#include "sandwich/wild.h"

#include <algorithm>

#include "kernels/products.h"
#include "kernels/vectors.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// The sums of the scores, times R^-1.
Matrix orthonormal_sums(const Scores& scores, GroupCodes groups, Runtime& runtime) {
  Matrix sums(groups.count, scores.x.cols());
  sum_scores(scores, groups, sums, runtime);
  for (Index j = 0; j < sums.cols(); ++j) {
    const Vector above = -scores.r.col(j).head(j);
    add_combination(sums.rows(), column_pointers(sums.leftCols(j)), above.data(), &sums(0, j));
    sums.col(j) /= scores.r(j, j);
    runtime.advance();
  }
  return sums;
}

// The same with X R^-1 u in place of the residuals.
Matrix restriction_sums(const Scores& scores, GroupCodes groups, Vector direction,
                        Runtime& runtime) {
  back_substitute(scores.r, direction);
  Vector values = Vector::Zero(scores.x.rows());
  Vector scratch(values.size());
  for (Index j = 0; j < direction.size(); ++j) {
    const double* const column = scores.x.read(j, {0, values.size()}, scratch.data());
    add_multiple(values.size(), column, scores.shift[j], direction[j], values.data());
    runtime.advance();
  }
  if (scores.weights != nullptr) {
    values.array() *= Eigen::Map<const Eigen::ArrayXd>(scores.weights, values.size());
  }
  Scores restriction = scores;
  restriction.values = values.data();
  restriction.unit = 1;
  return orthonormal_sums(restriction, groups, runtime);
}

Vector times(const Matrix& a, const Vector& b) {
  Vector product = Vector::Zero(a.rows());
  add_combination(a.rows(), column_pointers(a), b.data(), product.data());
  return product;
}

// Calls visit(k) for each replicate.
template <typename Visit>
void for_each_replicate(const MatrixView& multipliers, Index cols, Runtime& runtime,
                        const Visit& visit) {
  const Chunks chunks(multipliers.cols(), 4, 4);
  chunks.run(runtime, multipliers.rows() * cols, [&](Index chunk) {
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      for (Index k = range.begin; k < range.begin + range.size; ++k) {
        visit(k);
      }
    });
  });
}

Vector multiplied_total(const Matrix& sums, const double* multipliers) {
  Vector total(sums.cols());
  for (Index j = 0; j < sums.cols(); ++j) {
    total[j] = dot(sums.rows(), &sums(0, j), multipliers);
  }
  return total;
}

// `moves` has the change of R b in each replicate, and `own` the sums of the scores along u.
Matrix test_terms(const Matrix& restriction, const Vector& direction, const Vector& own,
                  const Matrix& moves, const MatrixView& multipliers, Runtime& runtime) {
  const Index clusters = own.size();
  const double scale = 1 / own.norm();
  const Vector added = times(restriction, direction);
  const std::vector<const double*> columns = column_pointers(restriction);
  // The clusters' scores along u after a refit that moves R b by `move`
  const auto refitted = [&](const Vector& before, const Vector& move, Index k) {
    Vector after = before.cwiseProduct(multipliers.col(k));
    const Vector back = -move;
    add_combination(clusters, columns, back.data(), after.data());
    return after;
  };
  Matrix terms(multipliers.cols(), kWildTerms);
  for_each_replicate(multipliers, 3 * direction.size(), runtime, [&](Index k) {
    const Vector move = moves.col(k);
    const Vector further = multiplied_total(restriction, multipliers.col(k).data());
    const Vector fixed = scale * refitted(own, move, k);
    const Vector growing = refitted(added, further, k);
    terms.row(k) << scale * direction.dot(move), direction.dot(further),
        dot(clusters, fixed.data(), fixed.data()), dot(clusters, fixed.data(), growing.data()),
        dot(clusters, growing.data(), growing.data());
  });
  return terms;
}

}  // namespace

WildReplicates wild_replicates(const Scores& scores, GroupCodes groups,
                               const MatrixView& multipliers, const Indices& tested,
                               Runtime& runtime) {
  const Matrix sums = orthonormal_sums(scores, groups, runtime);
  const Matrix inverse = inverse_triangle(scores.r, scores.shift, runtime);
  Matrix moves(sums.cols(), multipliers.cols());
  WildReplicates result{Matrix(multipliers.cols(), sums.cols()), {}};
  for_each_replicate(multipliers, sums.cols(), runtime, [&](Index k) {
    const Vector move = multiplied_total(sums, multipliers.col(k).data());
    moves.col(k) = move;
    result.changes.row(k) = scores.unit * times(inverse, move);
  });
  for (const Index j : tested) {
    const double length = Vector(inverse.row(j)).stableNorm();
    const Vector direction = inverse.row(j) / length;
    const Vector own = times(sums, direction);
    const Matrix restriction = restriction_sums(scores, groups, direction, runtime);
    result.tests.push_back({scores.unit * length * own.norm(),
                            test_terms(restriction, direction, own, moves, multipliers, runtime)});
  }
  return result;
}

}  // namespace lmkit
