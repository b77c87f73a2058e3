#include "cometune/solver/comet/basis/basis.hpp"

#include <gtest/gtest.h>

#include "cometune/solver/comet/basis/mirror_split.hpp"
#include "cometune/solver/comet/basis/moved_moments.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"
#include "cometune/solver/comet/response/history.hpp"

namespace cometune::response {
namespace {

const model::MeshShape shapes[] = {{4, 3, 0}, {4, 3, 5}, {6, 3, 0}, {6, 3, 5}};

/// A mesh's moments of one neutron on a face.
std::vector<double> moments_of(const Basis& basis, const model::MeshShape& shape, int face,
                               const transport::Neutron& neutron) {
  std::vector<double> moments(basis.mesh_size());
  basis.view().evaluate(face >= shape.sides, face_point(shape, face, neutron), 1,
                        &moments[basis.index(face, neutron.group, 0)]);
  return moments;
}

transport::Neutron moved(transport::Neutron neutron, const model::MeshShape& shape, Move move) {
  for (transport::Vector* vector : {&neutron.position, &neutron.direction}) {
    const model::Point image = move.motion(shape, {vector->x, vector->y});
    *vector = {image.x, image.y, move.upside_down ? -vector->z : vector->z};
  }
  return neutron;
}

TEST(Basis, HasTheSizesOfTheMethod) {
  EXPECT_EQ(Basis(shapes[0], 7, {4, 2}).face_size(), 140);
  EXPECT_EQ(Basis(shapes[0], 7, {8, 4}).face_size(), 567);
  EXPECT_EQ(Basis(shapes[1], 7, {4, 2}).face_size(), 630);
  EXPECT_EQ(Basis(shapes[0], 7, {4, 2}).low_order().functions(), 3);
  EXPECT_EQ(Basis(shapes[3], 7, {4, 2}).low_order().functions(), 5);
  EXPECT_EQ(Basis(shapes[3], 7, {0, 0}).low_order().functions(), 1);
}

TEST(Basis, IsOrthonormalUnderTheSource) {
  constexpr int samples = 30'000;
  for (const model::MeshShape& shape : shapes) {
    for (const model::Orders orders : {model::Orders{3, 0}, {0, 3}}) {
      const Basis basis(shape, 1, orders);
      const int count = basis.functions();
      const int face = shape.faces() - 1;
      std::vector<double> gram(count * count);
      transport::RandomStream random(1, 0);
      for (int sample = 0; sample < samples; ++sample) {
        const auto moments = moments_of(basis, shape, face, sample_entry(shape, face, 0, random));
        const double* values = &moments[face * count];
        for (int entry = 0; entry < count * count; ++entry) {
          gram[entry] += values[entry / count] * values[entry % count] / samples;
        }
      }
      for (int entry = 0; entry < count * count; ++entry) {
        EXPECT_NEAR(gram[entry], entry / count == entry % count ? 1 : 0, 0.05)
            << shape.sides << " sides, height " << shape.height << ", entry " << entry;
      }
    }
  }
}

TEST(Basis, MovedMomentsAreThoseOfTheMovedNeutron) {
  transport::RandomStream random(2, 0);
  for (const model::MeshShape& shape : shapes) {
    const Basis basis(shape, 2, {3, 3});
    for (int number = 0; number < 2 * shape.sides; ++number) {
      const Move move{{number / 2, number % 2 == 1}, shape.three_dimensional() && number % 3 == 0};
      const kernels::Pattern pattern = moved_moments(basis, move);
      for (int face = 0; face < shape.faces(); ++face) {
        const transport::Neutron neutron = sample_entry(shape, face, 1, random);
        const auto expected =
            moments_of(basis, shape, move.face(shape, face), moved(neutron, shape, move));
        std::vector<double> actual(basis.mesh_size());
        multiply(pattern, moments_of(basis, shape, face, neutron).data(), actual.data());
        for (int moment = 0; moment < basis.mesh_size(); ++moment) {
          ASSERT_NEAR(actual[moment], expected[moment], 1e-10) << number << " on face " << face;
        }
      }
    }
  }
}

TEST(Basis, PassingSignsGiveTheNeighboursMoments) {
  transport::RandomStream random(3, 0);
  const model::MeshShape& shape = shapes[3];
  const Basis basis(shape, 1, {3, 3});
  for (const int face : {1, shape.top()}) {
    transport::Neutron neutron = sample_entry(shape, face, 0, random);
    const auto here = moments_of(basis, shape, face, neutron);
    if (face == shape.top()) {
      neutron.position.z -= shape.height;
    } else {
      neutron.position.x -= shape.pitch * shape.normal(face).x;
      neutron.position.y -= shape.pitch * shape.normal(face).y;
    }
    const auto there = moments_of(basis, shape, shape.opposite(face), neutron);
    for (int function = 0; function < basis.functions(); ++function) {
      EXPECT_NEAR(there[basis.index(shape.opposite(face), 0, function)],
                  passing_sign(basis, face, function) * here[basis.index(face, 0, function)],
                  1e-12);
    }
  }
}

TEST(MirrorSplit, IsOrthogonalAndAnEighthOfTheSize) {
  for (const model::MeshShape& shape : {shapes[1], shapes[3]}) {
    const Basis basis(shape, 1, {4, 2});
    const MirrorSplit split(basis, {true, true, true});
    const auto product = multiply(split.to_blocks, kernels::transposed(split.to_blocks));
    ASSERT_EQ(product.weights.size(), basis.mesh_size());
    for (int row = 0; row < basis.mesh_size(); ++row) {
      EXPECT_EQ(product.column_indices[row], row);
      EXPECT_NEAR(product.weights[row], 1, 1e-14);
    }
    EXPECT_EQ(split.block_sizes.size(), 8);
    EXPECT_LT(split.entries(), basis.mesh_size() * basis.mesh_size() / 7.5);
  }
}

}  // namespace
}  // namespace cometune::response
