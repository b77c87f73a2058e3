// NVRTC needs no GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cometune/kernels/user/cuda/compiler.hpp"
#include "scratch_folder.hpp"

namespace cometune::testing {
namespace {

class UserCompiler : public ::testing::Test {
 protected:
  static kernels::user::Cubin compile_file(const std::filesystem::path& path,
                                           kernels::Numbers numbers = kernels::Numbers::real) {
    const kernels::user::KernelFile file = kernels::user::read_kernel_file(path);
    // Matrices of 8 x 3 floats, and the first value of each knob.
    std::vector<std::int64_t> values{8, 3, 1, 8, 4, 4, 4, 100, 1};
    for (const kernels::Knob& knob : file.description.knobs) {
      values.push_back(knob.values[0]);
    }
    return compile(file, preamble_for(file.description, numbers, values), 90);
  }

  /// The code starts on line 4.
  std::filesystem::path source_with(const std::string& code) const {
    return folder.write("mine.cu",
                        "#pragma cometune knob SHIFT -2\r\n#pragma cometune grid 1\r\n"
                        "#pragma cometune block 1\r\n" +
                            code);
  }

  std::string error_of(const std::string& code) const {
    try {
      compile_file(source_with(code));
    } catch (const Failure& error) {
      return error.what();
    }
    return {};
  }

  ScratchFolder folder;
};

TEST_F(UserCompiler, CompilesTheExample) {
  EXPECT_EQ(compile_file("examples/kernels/row-sums.cu").function, "_Z4gemv5Batch");
}

TEST_F(UserCompiler, GivesEachKindOfNumberItsTypesAndArithmetic) {
  // The bytes of an Entry and of a Number.
  const std::array sizes{"44", "24", "24", "88"};
  for (int kind = 0; kind < sizes.size(); ++kind) {
    const auto file = source_with(
        "static_assert(10 * sizeof(Entry) + sizeof(Number) == " + std::string(sizes[kind]) +
        " && ROWS == 8 && COLUMNS == 3 && 1-SHIFT == 3);\n"
        "extern \"C\" __global__ void gemv(Batch b) { *b.y += b.alpha * (*b.a * *b.x); }");
    EXPECT_EQ(compile_file(file, static_cast<kernels::Numbers>(kind)).function, "gemv");
  }
}

TEST_F(UserCompiler, NamesTheFileAndLineOfAnError) {
  EXPECT_THAT(error_of("__global__ void gemv(Batch batch) {\r\n  *batch.y = typo;\r\n}"),
              ::testing::HasSubstr("mine.cu(5): error: identifier \"typo\" is undefined"));
}

TEST_F(UserCompiler, RefusesOtherParameters) {
  EXPECT_THAT(error_of("__global__ void gemv(float* y) {}"),
              ::testing::HasSubstr("it must be __global__ void gemv(Batch batch)"));
}

TEST_F(UserCompiler, FindsCudasHeadersAndNoneThatTheDigestWouldMiss) {
  const std::string kernel = "\n__global__ void gemv(Batch) {}";
  EXPECT_EQ(error_of("#include <cuda_fp16.h>" + kernel), "");
  folder.write("beside.h", "");
  EXPECT_THAT(error_of("#include \"beside.h\"" + kernel), ::testing::HasSubstr("beside.h"));
}

}  // namespace
}  // namespace cometune::testing
