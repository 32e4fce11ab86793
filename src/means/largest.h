// The laws of the largest of several t statistics that share one estimate of the variance.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// The chance that the largest of `comparisons` standard normal statistics exceeds x.
struct NormalLaw {
  std::function<double(double)> tail;
  double comparisons;
};

// Tukey's: all differences among independent means of equal precision, in either direction.
NormalLaw all_pairs_law(Index groups);

// Dunnett's: each group against one control. A ratio is a group's size over the control's.
// The runtime must outlive the law.
NormalLaw against_control_law(const std::vector<double>& ratios, bool two_sided, Runtime& runtime);

// A normal law with the standard deviation estimated. The tail is integrated for itself, so that a
// small one keeps its relative accuracy, about 1e-10, down to 1e-290.
class StudentisedLaw {
 public:
  explicit StudentisedLaw(NormalLaw law) : law_(std::move(law)) {}

  double tail(double t, double df);
  // The t whose tail is `probability`, which lies between `lower` and `upper`.
  double critical_value(double probability, double df, double lower, double upper);

 private:
  static constexpr int kPiecesPerSide = 24;
  static constexpr int kNodes = 14;
  using Series = std::array<double, kNodes>;

  // The logarithm of the normal tail is interpolated in pieces, each made when first needed.
  double log_normal_tail(double x);
  Series chebyshev_series(int piece) const;

  NormalLaw law_;
  std::array<std::optional<Series>, kPiecesPerSide + kPiecesPerSide> pieces_;
};

}  // namespace lmkit
