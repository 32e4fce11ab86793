#include "path/bidiagonal.h"

#include <algorithm>
#include <cmath>

#include "kernels/products.h"
#include "kernels/reflector.h"
#include "kernels/vectors.h"

namespace lmkit {
namespace {

// x becomes the u of its reflection, scaled so that this is I - u u'.
Reflector make_reflector(Eigen::Ref<Vector> x) {
  const Reflector reflector = reflector_of(x[0], x.tail(x.size() - 1).squaredNorm());
  x[0] = reflector.head;
  x *= std::sqrt(reflector.tau);
  return reflector;
}

}  // namespace

Bidiagonal Bidiagonal::damped(double mu, Vector* right) const {
  Bidiagonal t{Vector(diagonal.size()), Vector(diagonal.size())};
  // The row that is being rotated away has one entry, and `carried` on the right.
  double entry = std::sqrt(mu);
  double carried = 0;
  for (Index k = 0; k < diagonal.size(); ++k) {
    t.diagonal[k] = std::sqrt(diagonal[k] * diagonal[k] + entry * entry);
    const double cosine = diagonal[k] / t.diagonal[k];
    const double sine = entry / t.diagonal[k];
    t.above[k] = cosine * above[k];
    const double spill = -sine * above[k];
    entry = std::sqrt(spill * spill + mu);
    if (right != nullptr) {
      const double left_over = cosine * carried - sine * (*right)[k];
      (*right)[k] = cosine * (*right)[k] + sine * carried;
      carried = entry > 0 ? left_over * spill / entry : 0;
    }
  }
  return t;
}

void Bidiagonal::solve(Vector& x) const {
  double later = 0;
  for (Index k = diagonal.size() - 1; k >= 0; --k) {
    later = x[k] = (x[k] - above[k] * later) * (1 / diagonal[k]);
  }
}

void Bidiagonal::solve_transposed(Vector& x) const {
  for (Index k = 0; k < diagonal.size(); ++k) {
    x[k] = (x[k] - (k > 0 ? above[k - 1] * x[k - 1] : 0)) * (1 / diagonal[k]);
  }
}

// Each row of the inverse is a multiple of the next, and one entry more.
double Bidiagonal::inverse_trace() const {
  double row = 0;
  double trace = 0;
  for (Index k = diagonal.size() - 1; k >= 0; --k) {
    row = (1 + above[k] * above[k] * row) * (1 / (diagonal[k] * diagonal[k]));
    trace += row;
  }
  return trace;
}

// Each step passes over the matrix once. A column first gets the last reflection from the right,
// then the next from the left, and then adds its share to A v for the next from the right.
Bidiagonalisation::Bidiagonalisation(Matrix a, Vector* left, Runtime& runtime)
    : b_{Vector::Zero(a.cols()), Vector::Zero(a.cols())} {
  constexpr Index kGroup = 4;
  const Index cols = a.cols();
  Vector v = Vector::Zero(cols);
  Vector image = Vector::Zero(a.rows());  // A v
  Vector next_image(a.rows());
  runtime.begin_stage(static_cast<double>(cols));
  for (Index k = 0; k < cols; ++k) {
    const Index height = a.rows() - k;
    auto u = a.col(k).tail(height);
    u -= v[k] * image.tail(height);
    b_.diagonal[k] = make_reflector(u).image;
    if (left != nullptr) {
      left->tail(height) -= u.dot(left->tail(height)) * u;
    }
    const double overlap = u.dot(image.tail(height));
    const double* const updates[] = {&image[k], u.data()};
    next_image.setZero();
    for (Index first = k + 1; first < cols; first += kGroup) {
      const Index size = std::min(kGroup, cols - first);
      const double* group[kGroup];
      for (Index i = 0; i < size; ++i) {
        group[i] = &a(k, first + i);
      }
      Eigen::Matrix<double, kGroup, 1> products;
      cross_product(height, {group, size}, {&updates[1], 1}, products);
      for (Index j = first; j < first + size; ++j) {
        const double multiples[] = {-v[j], v[j] * overlap - products[j - first]};
        add_combination(height, {updates, 2}, multiples, &a(k, j));
        v[j] = a(k, j);
      }
      add_combination(height, {group, size}, &v[first], &next_image[k]);
    }
    if (k + 1 < cols) {
      const Reflector reflector = make_reflector(v.tail(cols - k - 1));
      b_.above[k] = reflector.image;
      image = (next_image - reflector.image * a.col(k + 1)) * std::sqrt(reflector.tau);
      a.col(k).segment(k + 1, cols - k - 1) = v.tail(cols - k - 1);
    }
    runtime.advance(1);
  }
  reflections_ = std::move(a);
}

void Bidiagonalisation::rotate(Matrix& rows, Runtime& runtime) const {
  reflect(rows, false, runtime);
}

void Bidiagonalisation::rotate_back(Matrix& rows, Runtime& runtime) const {
  reflect(rows, true, runtime);
}

void Bidiagonalisation::reflect(Matrix& rows, bool backwards, Runtime& runtime) const {
  constexpr Index kStripRows = 64;
  const Index cols = reflections_.cols();
  const double operations = static_cast<double>(rows.size()) * static_cast<double>(cols) / 4;
  runtime.for_each((rows.rows() + kStripRows - 1) / kStripRows, operations, [&](Index task) {
    const Index height = std::min(kStripRows, rows.rows() - task * kStripRows);
    // A copy of its own, in whole packs, which no other thread's cache lines touch.
    Matrix strip = Matrix::Zero((height + 7) / 8 * 8, cols);
    strip.topRows(height) = rows.middleRows(task * kStripRows, height);
    const std::vector<const double*> columns = column_pointers(strip);
    Vector image(strip.rows());
    for (Index step = 1; step < cols; ++step) {
      const Index first = backwards ? cols - step : step;
      const double* const v = reflections_.col(first - 1).data();
      image.setZero();
      add_combination(strip.rows(), {&columns[first], cols - first}, v + first, image.data());
      for (Index j = first; j < cols; ++j) {
        add_multiple(strip.rows(), image.data(), 0, -v[j], &strip(0, j));
      }
    }
    rows.middleRows(task * kStripRows, height) = strip.topRows(height);
    runtime.advance();
  });
}

}  // namespace lmkit
