#include "resample/sample.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "linalg/groups.h"

namespace lmkit {

Design Data::with_response() const {
  Design columns = design();
  columns.add({Variable{y}});
  return columns;
}

Sample::Sample(const Data& data, const Copies* copies)
    : data_(data), weights_(copies == nullptr ? 0 : data.rows()) {
  Index size = 0;
  for (Index i = 0; i < data.rows(); ++i) {
    const double weight = data.weights == nullptr ? 1 : data.weights[i];
    const Index times = copies == nullptr ? 1 : copies[i];
    size += weight > 0 ? times : 0;
    if (copies != nullptr) {
      weights_[i] = weight * static_cast<double>(times);
    }
  }
  size_ = static_cast<double>(size);
}

Sample::Sample(const Data& data, Triangle triangle)
    : data_(data), size_(triangle.rows), triangle_(std::move(triangle)) {}

Data Sample::data() const {
  return {data_.x, data_.y, weights_.size() > 0 ? weights_.data() : data_.weights, data_.intercept};
}

Triangle Sample::triangle(Runtime& runtime) const {
  if (triangle_) {
    return *triangle_;
  }
  const Design columns = data_.with_response();
  const FoldOptions options{data().weights, data_.intercept};
  if (weights_.size() == 0) {
    Triangle triangle = fold(columns, options, runtime);
    profile_if_needed(triangle, columns, data_.x.cols(), options.weights, runtime);
    return triangle;
  }
  std::vector<Indices> present{Indices(weights_.size())};
  Index found = 0;
  for (Index i = 0; i < weights_.size(); ++i) {
    present[0][found] = i;
    found += weights_[i] > 0 ? 1 : 0;
  }
  present[0].resize(found);
  Triangle triangle = std::move(fold_groups(columns, present, options, runtime)[0]);
  triangle.rows = size_;
  // The triangle of very wide data has a row for each row, and so must have one for each copy.
  const Index height = std::min(static_cast<Index>(size_), triangle.cols());
  if (triangle.r.rows() < height) {
    triangle.r.conservativeResizeLike(Matrix::Zero(height, triangle.cols()));
  }
  return triangle;
}

std::vector<Indices> Sample::within(const std::vector<Indices>& groups) const {
  const double* const weights = data().weights;
  std::vector<Indices> parts;
  for (const Indices& group : groups) {
    Indices part;
    std::copy_if(group.begin(), group.end(), std::back_inserter(part),
                 [weights](Index i) { return weights == nullptr || weights[i] > 0; });
    if (!part.empty()) {
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

}  // namespace lmkit
