#include "cometune/solver/model/face_groups.hpp"

#include <numeric>

namespace cometune::model {

FaceGroups FaceGroups::even(int groups, int count) {
  FaceGroups result{.starts = {0}};
  for (int index = 1; index <= count; ++index) {
    const int end = groups * index / count;
    result.shares.resize(end, 1.0 / (end - result.starts.back()));
    result.starts.push_back(end);
  }
  return result;
}

std::vector<double> FaceGroups::joined(const std::vector<double>& by_group) const {
  std::vector<double> sums(count());
  for (int index = 0; index < count(); ++index) {
    sums[index] =
        std::reduce(by_group.begin() + starts[index], by_group.begin() + starts[index + 1]);
  }
  return sums;
}

std::vector<double> FaceGroups::divided(const std::vector<double>& amounts) const {
  std::vector<double> parts = repeated(amounts);
  for (std::size_t index = 0; index < parts.size(); ++index) {
    parts[index] *= shares[index % shares.size()];
  }
  return parts;
}

std::vector<double> FaceGroups::repeated(const std::vector<double>& values) const {
  std::vector<double> result;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::size_t face_group = index % count();
    result.insert(result.end(), starts[face_group + 1] - starts[face_group], values[index]);
  }
  return result;
}

}  // namespace cometune::model
