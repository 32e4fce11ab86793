// Ridge::leave_one_out(). Without row i its error is e_i / (1 - h_i), for the residual e_i and the
// leverage h_i. In the coordinates w = V'z of a row, both take one bidiagonal solve for each mu.
#include <cmath>

#include "base/chunks.h"
#include "kernels/left_out.h"
#include "kernels/products.h"
#include "kernels/vectors.h"
#include "path/ridge.h"

namespace lmkit {
namespace {

// Below this, 1 - h is mostly rounding error: the other rows cannot predict the row.
constexpr double kLeastRest = 1e-11;

// With the coefficients, the recurrence that gives T'^-1 w.
std::vector<RidgeCoordinate> coordinates_of(const Bidiagonal& t, const Vector& coefficients) {
  std::vector<RidgeCoordinate> coordinates(coefficients.size());
  for (Index k = 0; k < coefficients.size(); ++k) {
    const double inverse = 1 / t.diagonal[k];
    coordinates[k] = {inverse, k > 0 ? -t.above[k - 1] * inverse : 0, coefficients[k]};
  }
  return coordinates;
}

// |T'^-1 w|^2 for each row w.
Vector solved_squares(const Bidiagonal& t, const Matrix& rows) {
  Vector solved = Vector::Zero(rows.rows());
  Vector squares = solved;
  for (Index k = 0; k < rows.cols(); ++k) {
    solved = (rows.col(k) - (k > 0 ? t.above[k - 1] : 0) * solved) * (1 / t.diagonal[k]);
    add_squares(solved.size(), solved.data(), squares.data());
  }
  return squares;
}

// The rows of a wide problem are those of the data. With G = (ZZ' + mu I)^-1, the residuals are
// mu G r, and 1 - h is the diagonal of mu G once the intercept's direction q is taken out of it.
Vector wide_errors(const DampedSystem& system, const Vector& q, const Vector& mu,
                   Runtime& runtime) {
  Solutions unused;
  Matrix duals = system.rotated_solutions(mu, unused);
  system.reduction().rotate_back(duals, runtime);
  Matrix centring = Matrix::Identity(q.size(), q.size());
  for (Index i = 0; i < q.size(); ++i) {
    centring.col(i) -= q[i] * q;
  }
  system.reduction().rotate(centring, runtime);
  Vector errors(mu.size());
  for (Index k = 0; k < mu.size(); ++k) {
    Vector dual = duals.row(k);
    dual -= q.dot(dual) * q;
    const Bidiagonal triangle = system.reduction().b().damped(mu[k]);
    errors[k] = dual.cwiseQuotient(solved_squares(triangle, centring)).squaredNorm();
    runtime.advance();
  }
  return errors;
}

}  // namespace

Vector Ridge::leave_one_out(const PathData& data, const Vector& mu) {
  const auto root_share = [&](Index i) {
    return std::sqrt(data.weight(i) / problem_.total_weight);
  };
  const DampedSystem& damped = system();
  if (!problem_.from_triangle && damped.is_wide()) {
    Vector q(z_.rows());
    for (Index i = 0, kept = 0; i < data.x.rows(); ++i) {
      if (data.weight(i) > 0) {
        q[kept++] = root_share(i);
      }
    }
    return wide_errors(damped, q, mu, runtime_);
  }

  const Index cols = count(order_);
  Solutions unused;
  const Matrix solutions = damped.rotated_solutions(mu, unused);
  Matrix v = stretch_.asDiagonal();
  damped.reduction().rotate(v, runtime_);
  std::vector<std::vector<RidgeCoordinate>> coordinates(mu.size());
  for (Index k = 0; k < mu.size(); ++k) {
    coordinates[k] = coordinates_of(damped.reduction().b().damped(mu[k]), solutions.row(k));
  }
  const Chunks chunks(data.x.rows(), 128, 512);
  Matrix errors = Matrix::Zero(mu.size(), chunks.size());
  chunks.run(runtime_, cols * (cols + 3 * mu.size()) / 8, [&](Index chunk) {
    Matrix z;
    Matrix rotated;
    chunks.for_each_block(chunk, runtime_, [&](RowRange range) {
      Vector q(range.size);
      Vector r(range.size);
      for (Index i = 0; i < range.size; ++i) {
        q[i] = root_share(range.begin + i);
      }
      shift_and_scale(range.size, data.y + range.begin, problem_.y_mean, 1 / problem_.y_scale,
                      q.data(), r.data());
      z.resize(range.size, cols);
      for (Index k = 0; k < cols; ++k) {
        const Index j = order_[k];
        shift_and_scale(range.size, data.x.read(j, range, &z(0, k)), problem_.means[j],
                        1 / problem_.scales[j], q.data(), &z(0, k));
      }
      rotated.setZero(range.size, cols);
      add_product(column_pointers(z), v, rotated);
      const Vector rest = 1 - q.array().square();
      for (Index k = 0; k < mu.size(); ++k) {
        const LeftOut found =
            left_out_errors(rotated, coordinates[k].data(), r.data(), rest.data());
        errors(k, chunk) += found.least_rest < kLeastRest ? std::nan("") : found.squares;
      }
    });
  });
  return errors.rowwise().sum();
}

}  // namespace lmkit
