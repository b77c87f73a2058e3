#include <fmt/format.h>

#include <tuple>

#include "cometune/solver/model/limits.hpp"
#include "small_problem.hpp"

namespace cometune::model {
namespace {

std::string fingerprint(const Problem& problem) {
  std::string text = ::testing::PrintToString(
      std::tuple(problem.histories, problem.orders.space, problem.orders.angle));
  for (const Mesh& mesh : problem.meshes) {
    text += " " + problem.types[mesh.type].digest;
    for (const Link& link : mesh.links) {
      text += std::to_string(static_cast<int>(link.kind)) + std::to_string(link.mesh);
    }
  }
  return text;
}

TEST(Input, SpellingsGiveTheSameProblem) {
  const std::string clean = fingerprint(read_text(small_problem));
  const std::pair<std::string, std::string> spellings[] = {
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", " \t \n"},
      {"\n", "  # caf\xe9: [\n\n"},
      {"version", "\xef\xbb\xbfversion"},
      {"version", "---\nversion"},
      {"10000000", "1e7"},
      {"10000000", "'10_000_000'"},
      {"10000000\n", "1.0E+07\n...\n\x1a"},
      {"0.005", "5.0D-3"},
      {"0.15", "\"+.15\""},
      {"square", "SQUARE"},
      {"nu_fission", "Nu-Fission"},
      {"west: reflective", "West: Reflective"},
      {"- R W W", "-   R \t W\u00a0W"},
      {"- B S", "- [B, S]"},
      {"map:\n    - B S\n    - B B", "map: |\n    B S\n    B B"},
      {"map:\n    - B S\n    - B B", "map: |\n    # north\n    B S  # steel\n    B B"},
      {"water", "eau_l\u00e9g\u00e8re"},
      {"{R: rod, W: water}", "{W: water, X: steel, R: {fill: rod}}"},
      {"chi: [1, 0]", "chi: [0.995, 0]"},
      {"chi: [1, 0]", "<<: {chi: [1, 0], total: [9, 9]}"},
      {"chi: [1, 0]", "chi: [1, 0]\n    scatter_p1: [&zeros [0, 0], *zeros]"},
      {"pitch: 1.0", "pitch: 1.0\n      rotate: -360\n      outer: steel"},
  };
  for (const auto& [from, to] : spellings) {
    EXPECT_EQ(fingerprint(read_text(replaced(small_problem, from, to))), clean) << to;
  }
  std::string utf16 = "\xff\xfe";
  for (const char letter : small_problem) {
    utf16 += {letter, '\0'};
  }
  EXPECT_EQ(fingerprint(read_text(utf16)), clean);
}

TEST(Input, EachMistakeNamesItsLineAndRemedy) {
  const std::tuple<std::string, std::string, int, std::string> mistakes[] = {
      {"histories", "histroies", 31, "did you mean 'histories'?"},
      {"nu_fission", "nu_fision", 6, "did you mean 'nu_fission'?"},
      {"{space: 2", "{space:2", 30, "space after the colon"},
      {"version: 1", "version: 2\nnovelty: 1", 1, "format version 2"},
      {"version: 1", "title: x", 1, "add 'version: 1'"},
      {"histories", "version: 1\nhistories", 31, "first given on line 1"},
      {"  pitch: 3.0", "  pitch: 3.0\n  Pitch: 4", 25, "duplicate key"},
      {"  steel:", "  water:", 10, "duplicate key 'water'"},
      {"- R R W", "- R R", 19, "ragged"},
      {"shape: square\n  pitch: 3", "shape: hexagonal\n  pitch: 3", 28, "odd and even by turns"},
      {"- B S\n    - B B", "B S\n    B B", 26, "joins the lines of this map"},
      {"- B S\n    - B B", "- B S\n      B B", 26, "joins the lines of this map"},
      {"map:\n    - B S\n    - B B", "map: >\n    B S\n    B B", 26, "joins the lines of this map"},
      {"- B S", "- B s", 27, "symbol 's' is not in the legend"},
      {"S: steel", "S: steal", 25, "did you mean 'steel'?"},
      {"S: steel", ".: steel", 25, "cannot be a symbol"},
      {"S: steel", "S: {fill: steel, rotate: 60}", 25, "multiple of 90"},
      {"[0.01, 0.1]", "[0,01, 0,1]", 5, "there are 2 groups"},
      {"[0, 0.9]]", "[0.9]]", 8, "there are 2 groups"},
      {"[0.4, 0.9], scatter: [[0.39, 0.005], [0, 0.8]]", "[1], scatter: [[1]]", 10, "same groups"},
      {"[0.3, 1.0]", "[.nan, 1.0]", 4, "finite number"},
      {"[0.3, 1.0]", "[NaN, 1.0]", 4, "finite number"},
      {"[0.3, 1.0]", "[0.3, -1.0]", 4, "negative in group 2"},
      {"[0.3, 1.0]", "[0.3, 0]", 3, "group 2, where its total is 0"},
      {"[0.3, 1.0]", "[0.3, 1.0", 4, "bracket"},
      {"chi: [1, 0]", "chi: [0, 0]", 3, "no 'chi'"},
      {"nu_fission", "fission", 3, "no 'nu_fission'"},
      {"chi: [1, 0]", "scatter_p2: [[0, 0], [0, 0]]", 7, "without 'scatter_p1'"},
      {"[fuel, water]", "[block, water]", 17, "'rod' holds 'block' holds 'rod'"},
      {"[0.4], fills: [", "[0.4, 0.3], fills: [steel, ", 12, "out of order"},
      {"[fuel, water]", "[fuel]", 12, "give 2"},
      {"[fuel, water]", "[steel, water]", 22, "no fissile material"},
      {"  rod:", "  steel:", 12, "both a universe and a material"},
      {"west: reflective", "west: periodic", 29, "the east face is not"},
      {"west: reflective", "west: reflecting", 29, "did you mean 'reflective'?"},
      {"west: reflective", "top: vacuum", 29, "2-D core has no top"},
      {", sides: vacuum", "", 29, "add 'east: vacuum'"},
      {"pitch: 3.0", "pitch: 3.01", 13, "give it an 'outer' fill"},
      {"- R W W", "- R . W", 13, "its point (0, 0)"},
      {"pitch: 3.0", "pitch: 3 cm", 24, "finite number"},
      {"pitch: 3.0", "pitch: 0", 24, "from 0.0001"},
      {"  pitch: 3.0", "\tpitch: 3.0", 24, "use spaces"},
      {"10000000", "2.5", 31, "whole number"},
      {"10000000", "", 31, "has no value"},
      {"space: 2", "space: 17", 30, "from 0 to 16"},
      {"histories", "title: caf\xe9\nhistories", 31, "save the file as UTF-8"},
      {"histories", "title: a: b\nhistories", 31, "in quotes"},
      {"histories", "---\nhistories", 32, "second YAML document"},
      {"histories", "temperature: 600\nhistories", 31, "OpenMC library"},
      {"histories", "seed: &loop [*loop]\nhistories", 31, "inside its own anchor"},
  };
  for (const auto& [from, to, line, remedy] : mistakes) {
    EXPECT_THAT(refusal(replaced(small_problem, from, to)),
                AllOf(HasSubstr("problem.yaml:" + std::to_string(line) + ": "), HasSubstr(remedy)));
  }
  EXPECT_THAT(refusal(""), HasSubstr("problem.yaml:1: the file has no value"));
  EXPECT_THAT(refusal(","), HasSubstr("problem.yaml:1: "));
  EXPECT_THAT(refusal("version: 1\nmaterials: gone.yaml"), HasSubstr(":2: there is no file"));
  EXPECT_THROW(read_problem("no-such-file.yaml"), InputError);
  EXPECT_THROW(read_problem("datasets"), InputError);
}

TEST(Input, LimitsRefuse) {
  std::string aliases = "a0: &a0 [x, x, x, x]\n";
  std::string chain;
  std::string doubling;
  for (int level = 1; level < 40; ++level) {
    const std::string last = level == 1 ? "rod" : fmt::format("u{}", level - 1);
    aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
    chain += fmt::format("  u{}: {{pin: {{radii: [], fills: [{}]}}}}\n", level, last);
    doubling += fmt::format("  u{0}: {{pin: {{radii: [1], fills: [{1}, {1}]}}}}\n", level, last);
  }
  EXPECT_THAT(refusal(aliases), HasSubstr("aliases expanded, is past the limit"));
  EXPECT_THAT(refusal(std::string(10'000, '[')), HasSubstr("limit of 32 levels"));
  EXPECT_THAT(refusal(std::string(3'000'000, '[')), HasSubstr("limit of 1000000 values"));
  EXPECT_THAT(refusal(std::string(17 << 20, ' ')), HasSubstr("limit of 16 MB"));
  EXPECT_THAT(refusal(one_mesh(chain, "square", 1)), HasSubstr("limit of 32 levels"));
  EXPECT_THAT(refusal(one_mesh(doubling, "square", 1)), HasSubstr("limit of 200000 cells"));
  std::string region;
  for (int term = 0; term < 10'001; ++term) {
    region += " -a";
  }
  EXPECT_THAT(
      refusal(one_mesh("  mesh: {csg: {surfaces: {a: {x_plane: 0}}, cells: [{fill: fuel, region:" +
                           region + "}]}}",
                       "square", 1)),
      HasSubstr("limit of 10000 terms"));
  EXPECT_THAT(refusal(with_core("",
                                "{shape: square, pitch: 1, legend: {F: fuel}, layers: "
                                "[{height: 1e4, meshes: 1e6, map: [F F]}]}")),
              HasSubstr("limit of 1000000 meshes"));
}

TEST(Input, OverridesMeetTheSameLimits) {
  EXPECT_EQ(parse_histories("2.5e6"), 2'500'000);
  for (const char* text : {"0", "-1", "1.5", "1e14", "many"}) {
    EXPECT_THROW(parse_histories(text), InputError) << text;
  }
  Problem problem = read_text(small_problem);
  problem.orders = {16, 16};
  EXPECT_NO_THROW(check_orders(problem));
  problem.groups = 172;
  EXPECT_THROW(check_orders(problem), InputError);
  EXPECT_EQ(moments_per_face(7, {8, 4}, false), 567);
}

TEST(Input, MaterialsTakeTheirFinalForm) {
  const Problem problem =
      read_text(replaced(small_problem, "chi: [1, 0]",
                         "chi: [0.75, 0.255]\n    multiplicity: [[1, 2], [1, 1]]\n"
                         "    scatter_p1: [[0.1, -0.004], [0, 0.2]]") +
                "seed: 18446744073709551615\n");
  EXPECT_THAT(problem.warnings, ::testing::IsEmpty());
  EXPECT_EQ(problem.seed, UINT64_MAX);
  const auto& materials = problem.types[0].materials;
  const Material& fuel = *std::ranges::find(materials, "fuel", &Material::name);
  EXPECT_THAT(fuel.scatter,
              ElementsAre(ElementsAre(0.27, 0.04, 0, 0.9), ElementsAre(0.1, -0.008, 0, 0.2)));
  EXPECT_DOUBLE_EQ(fuel.chi[0], 0.75 / 1.005);
  EXPECT_THAT(fuel.fission, ElementsAre(0.005, 0.15));
  const Material& water = *std::ranges::find(materials, "water", &Material::name);
  EXPECT_NEAR(water.absorption[1], 0.02, 1e-15);
  EXPECT_THAT(water.chi, ElementsAre(0, 0));
}

}  // namespace
}  // namespace cometune::model
