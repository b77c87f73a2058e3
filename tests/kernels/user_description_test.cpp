// What users write about their kernels.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cometune/kernels/user/kernel_file.hpp"
#include "cometune/kernels/user/launch_shape.hpp"
#include "scratch_folder.hpp"

namespace cometune::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::int64_t A = 17;
constexpr std::int64_t B = 5;

std::int64_t value_of_expression(const std::string& text) {
  return kernels::user::parse_expressions(text, {"A", "B"}).at(0)(std::array{A, B});
}

// The C++ compiler is the reference.
#define EXPECT_AS_IN_C(...) EXPECT_EQ(value_of_expression(#__VA_ARGS__), (__VA_ARGS__))

TEST(UserExpressions, MeanWhatTheyDoInC) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wparentheses"
  EXPECT_AS_IN_C(A - B - 3 + 2 * A / B % 4);
  EXPECT_AS_IN_C(-A / B * 10 + -A % B);
  EXPECT_AS_IN_C(1 << B - 2 >> 1);
  EXPECT_AS_IN_C(A & B + 2 | 8 ^ A - 8);
  EXPECT_AS_IN_C(A > B == B <= 5 != A >= 18);  // NOLINT(bugprone-chained-comparison)
  EXPECT_AS_IN_C(A == 17 || B == 4 && !A);
  EXPECT_AS_IN_C(A < B ? 1 : B < 6 ? (A + B) * 2 : 3);
#pragma GCC diagnostic pop
}

TEST(UserExpressions, HaveThreeFunctions) {
  EXPECT_EQ(value_of_expression("min(A, B) + 100 * max(A, B)"), 1705);
  EXPECT_EQ(value_of_expression("divide_up(A, B)"), 4);
  EXPECT_EQ(value_of_expression("divide_up(15, B)"), 3);
  EXPECT_EQ(value_of_expression("divide_up(-A, B)"), -3);
}

TEST(UserExpressions, MayGuardADivision) {
  EXPECT_EQ(value_of_expression("B == 5 || A / (B - 5)"), 1);
  EXPECT_EQ(value_of_expression("B != 5 && A / (B - 5)"), 0);
  EXPECT_EQ(value_of_expression("B == 5 ? 7 : A / (B - 5)"), 7);
}

TEST(UserExpressions, SayWhatIsWrong) {
  const std::map<std::string, std::string> cases{
      {"A % (B - 5)", "divides by zero"},
      {"A << 62", "overflows"},
      {"(-9223372036854775807 - 1) / -1", "overflows"},
      {"A + C", "'C' is neither a size nor a knob; there are A, B"},
      {"A * 1.5", "expected an operator at '.5'"},
      {"(A + B", "expected ')' at the end"},
      {"A +", "expected a whole number or a name at the end"},
      {std::string(100'000, '('), "may have 1000 characters"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { value_of_expression(one.first); },
                ThrowsMessage<InputError>(HasSubstr(one.second)));
  }
}

kernels::user::KernelFile read_source(const std::string& text) {
  const ScratchFolder folder;
  return kernels::user::read_kernel_file(folder.write("mine.cu", text));
}

const std::string launch_lines = "#pragma cometune grid 1\n#pragma cometune block 32\n";

TEST(UserSources, AreDescribedByTheirPragmasOutsideComments) {
  const auto file = read_source(
      "/* #pragma cometune name wrong\n#pragma cometune knob NO 1 */\n"
      "// #pragma cometune knob NOR 1\n"
      "const char* text = \"/*\";\n"
      " #\tpragma  cometune\tknob\tWIDTH 4, 2,\\\n -8 : how wide // in numbers\n" +
      launch_lines);
  EXPECT_EQ(file.description.name, "mine");
  ASSERT_EQ(file.description.knobs.size(), 1);
  EXPECT_EQ(file.description.knobs[0].meaning, "how wide");
  EXPECT_THAT(file.description.knobs[0].values, ElementsAre(4, 2, -8));
  EXPECT_THAT(file.description.grid.line.place, ::testing::EndsWith("mine.cu:7"));
}

TEST(UserSources, KeepTheirDigestOnWindowsAndLoseItInAnEdit) {
  const std::string digest = read_source(launch_lines).digest;
  EXPECT_EQ(
      read_source("\xEF\xBB\xBF#pragma cometune grid 1\r\n#pragma cometune block 32\r\n").digest,
      digest);
  EXPECT_NE(read_source(launch_lines + "int more;").digest, digest);
}

TEST(UserSources, HaveTheirMistakesNamedWithTheLine) {
  const std::map<std::string, std::string> cases{
      {"knob WIDTH", "a knob needs a name and its values"},
      {"knob WIDTH 1 two", "a knob's values are whole numbers, and 'two' is none"},
      {"knob WIDTH 1 1", "WIDTH has the value 1 twice"},
      {"knob ROWS 1", "the name ROWS is taken"},
      {"require WIDTH > 1", "'WIDTH' is neither a size nor a knob"},
      {"grid 2", "there is a 'grid' already"},
      {"shared 1, 2", "it has 2 expressions, and may have 1"},
      {"numbers half", "'half' is no kind of number"},
      {"name =SUM(A1)", "'=SUM(A1)' cannot name a kernel"},
      {"device cpu", "'device' is no entry here"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { read_source(launch_lines + "#pragma cometune " + one.first); },
                ThrowsMessage<InputError>(HasSubstr("mine.cu:3: " + one.second)));
  }
}

TEST(UserSources, GetOnlyALaunchThatTheGpuTakes) {
  const auto file = read_source(
      "#pragma cometune grid ROWS, COLUMNS\n#pragma cometune block 32, ROWS\n"
      "#pragma cometune shared 8 * COLUMNS");
  const auto shape_for = [&](std::int64_t rows, std::int64_t columns) {
    return launch_shape(file.description, std::array{rows, columns},
                        {.shared_bytes_per_block = 1000});
  };
  EXPECT_THAT(shape_for(32, 125).grid, ElementsAre(32, 125, 1));
  EXPECT_THAT(shape_for(32, 125).block, ElementsAre(32, 32, 1));
  EXPECT_EQ(shape_for(32, 125).shared_bytes, 1000);
  EXPECT_THAT([&] { shape_for(33, 1); }, ThrowsMessage<InputError>(HasSubstr("gives 1056")));
  EXPECT_THAT([&] { shape_for(1, 126); }, ThrowsMessage<InputError>(HasSubstr("gives 1008")));
  EXPECT_THAT([&] { shape_for(1, 65'536); }, ThrowsMessage<InputError>(HasSubstr("1 to 65535")));
}

}  // namespace
}  // namespace cometune::testing
