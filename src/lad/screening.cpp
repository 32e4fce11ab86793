#include "lad/screening.h"

#include <algorithm>
#include <cmath>

#include "base/scatter.h"

namespace lmkit {
namespace {

// The sample takes one row in this many.
constexpr double kThinning = 6;

// The fit to a sample of m rows is off by about sqrt(cols / m) of the residuals' spread.
double band_size(const LadRows& rows) {
  return 2.2 * std::sqrt(kThinning * static_cast<double>(rows.x.size()));
}

Vector tilt_pull(const LadRows& rows, double tilt) {
  return tilt == 0 ? Vector::Zero(rows.x.cols()).eval()
                   : multiply_transposed(rows.x, Vector::Constant(rows.x.rows(), tilt));
}

// A long row, such as one of a rare level, is taken more often and counts for less.
LadRows sample_of(const LadRows& rows) {
  const Index size = rows.x.rows();
  const double typical = kThinning * rows.norms.mean();
  Indices taken;
  for (Index i = 0; i < size; ++i) {
    if (scatter(size + i) * typical < rows.norms[i]) {
      taken.push_back(i);
    }
  }
  LadRows sample = take_rows(rows, taken);
  const Vector weights = (typical / sample.norms.array()).max(1.0) / kThinning;
  sample.x.array().colwise() *= weights.array();
  sample.y.array() *= weights.array();
  sample.norms.array() *= weights.array();
  return sample;
}

// The rows that the simplex searches have sign 0 here; the others keep theirs.
class Band {
 public:
  Band(const LadRows& rows, const Vector& centre)
      : rows_(rows), signs_(rows.x.rows()), distances_(residuals_at(rows, centre)) {
    for (Index i = 0; i < signs_.size(); ++i) {
      signs_[i] = std::copysign(1.0, distances_[i]);
      distances_[i] = rows.norms[i] > 0 ? std::abs(distances_[i]) / rows.norms[i] : HUGE_VAL;
    }
  }

  // The rows outside the band whose residual at b has another sign than was assumed.
  Indices misjudged(const Vector& b) const {
    const Vector residuals = residuals_at(rows_, b);
    Indices wrong;
    for (Index i = 0; i < signs_.size(); ++i) {
      if (signs_[i] * residuals[i] < 0) {
        wrong.push_back(i);
      }
    }
    return wrong;
  }

  void add(const Indices& rows) {
    for (const Index row : rows) {
      signs_[row] = 0;
    }
  }

  // Takes in about `size` rows, the nearest to the centre.
  void widen(double size) {
    const auto total = static_cast<double>(signs_.size());
    if (size >= total) {
      signs_.setZero();
      return;
    }
    std::vector<double> probes(std::min<Index>(signs_.size(), std::lround(500 * total / size)));
    for (Index k = 0; k < count(probes); ++k) {
      probes[k] = distances_[static_cast<Index>(scatter(-2 - k) * total)];
    }
    const auto limit =
        probes.begin() + static_cast<Index>(size / total * static_cast<double>(probes.size()));
    std::nth_element(probes.begin(), limit, probes.end());
    signs_ = (distances_.array() <= *limit).select(0, signs_);
  }

  Vertex solve(const Vector& pull, const Vector& start, Runtime& runtime) const {
    Indices inside;
    for (Index i = 0; i < signs_.size(); ++i) {
      if (signs_[i] == 0) {
        inside.push_back(i);
      }
    }
    Vertex vertex = descend(take_rows(rows_, inside), pull + multiply_transposed(rows_.x, signs_),
                            start, runtime);
    if (vertex.found) {
      Vector signs = signs_;
      for (Index k = 0; k < count(inside); ++k) {
        signs[inside[k]] = vertex.signs[k];
      }
      vertex.signs = std::move(signs);
      for (Index& row : vertex.rows) {
        row = inside[row];
      }
    }
    return vertex;
  }

 private:
  const LadRows& rows_;
  Vector signs_;
  Vector distances_;
};

}  // namespace

Vertex descend_screened(const LadRows& rows, double tilt, Runtime& runtime) {
  const Vector pull = tilt_pull(rows, tilt);
  const auto total = static_cast<double>(rows.x.rows());
  double size = band_size(rows);
  if (total < 500 || total < 1.5 * size) {
    return descend(rows, pull, Vector::Zero(rows.x.cols()), runtime);
  }
  Vector b = descend_screened(sample_of(rows), tilt, runtime).b;
  Band band(rows, b);
  band.widen(size);
  for (;;) {
    Vertex vertex = band.solve(pull, b, runtime);
    const Indices wrong = vertex.found ? band.misjudged(vertex.b) : Indices();
    if (size >= total || (vertex.found && wrong.empty())) {
      return vertex;
    }
    if (vertex.found && static_cast<double>(wrong.size()) < size) {
      band.add(wrong);
      b = vertex.b;
    } else {
      size *= 2;
      band.widen(size);
    }
  }
}

}  // namespace lmkit
