#include "cometune/kernels/workload_file.hpp"

#include <gmock/gmock.h>

#include "cometune/base/error.hpp"
#include "random_workloads.hpp"
#include "scratch_folder.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

Workload read_text(const std::string& text, Batches batches = Batches::listed) {
  const ScratchFolder folder;
  return read_workload(folder.write("typed.json", text), batches);
}

std::string refusal_of(const std::string& text) {
  try {
    read_text(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::vector<double> numbers_of(const Workload& workload) {
  std::vector<double> numbers;
  const auto add = [&](auto... values) { (numbers.push_back(static_cast<double>(values)), ...); };
  add(workload.matrices_size, workload.x_size, workload.y_size, workload.applications_per_update);
  for (const auto& [rows, columns, leading_dimension, offset] : workload.matrices) {
    add(rows, columns, leading_dimension, offset);
  }
  for (const auto& [matrix, from, to] : workload.products) {
    add(matrix, from, to);
  }
  for (const SparseMap& map :
       {workload.before.value_or(SparseMap{-1}), workload.after.value_or(SparseMap{-1})}) {
    add(map.input_size, map.output_size);
    for (const auto& [pattern, from, to] : map.transfers) {
      add(pattern, from, to);
    }
    for (const Pattern& pattern : map.patterns) {
      add(pattern.rows, pattern.columns);
      numbers.insert(numbers.end(), pattern.row_starts.begin(), pattern.row_starts.end());
      numbers.insert(numbers.end(), pattern.column_indices.begin(), pattern.column_indices.end());
      numbers.insert(numbers.end(), pattern.weights.begin(), pattern.weights.end());
    }
  }
  return numbers;
}

TEST(WorkloadFile, ReadsBackWhatWasWritten) {
  Random random(5);
  for (int index = 0; index < 20; ++index) {
    Workload workload = random_workload(index, random);
    workload.name = "a \"name\"\n<é>";
    const Workload copy = read_text(workload_to_json(workload));
    EXPECT_EQ(copy.name, workload.name);
    EXPECT_TRUE(numbers_of(copy) == numbers_of(workload)) << summary_of(workload);
  }
}

TEST(WorkloadFile, ReadsBackBatchesWithAnyNumbers) {
  Random random(6);
  for (int index = 0; index < 20; ++index) {
    Workload workload = random_batches(random, 1e4);
    workload.numbers = static_cast<kernels::Numbers>(index % 4);
    workload.by_pointers = index % 3 == 0;
    EXPECT_TRUE(read_text(workload_to_json(workload), Batches::kept) == workload)
        << summary_of(workload);
  }
}

TEST(WorkloadFile, KeepsABatchOfAnyCount) {
  const Workload workload = read_text(R"({"layout": "row-major", "numbers": "bf16", "matrices": [
    {"rows": 2, "columns": 3, "count": 1e10, "vectors": 5, "step": 8}]})",
                                      Batches::kept);
  EXPECT_THAT(workload.batches, ElementsAre(FieldsAre(2, 3, 10'000'000'000, 5, 3, 8, 0)));
  EXPECT_EQ(workload.numbers, kernels::Numbers::bf16);
  EXPECT_EQ(workload.x_size, 150'000'000'000);
  EXPECT_THAT(refusal_of(R"({"layout": "rows", "matrices": []})"),
              HasSubstr(R"(must be "column-major" or "row-major")"));
}

TEST(WorkloadFile, LaysOutWhatIsLeftUnsaid) {
  const Workload workload = read_text(R"({
    "matrices": [{"rows": 2, "columns": 3, "count": 2, "vectors": 1},
                 {"rows": 4, "columns": 5, "leading_dimension": 6}],
    "products": [{"matrix": 2, "count": 2}, {"matrix": 0, "from": 1, "to": 0}],
    "after": {"patterns": [{"rows": 1, "columns": 2, "entries": [[0, 1, -0.5]]}],
              "transfers": [{"pattern": 0, "count": 2, "to_step": 3}]}})");
  EXPECT_EQ(workload.name, "typed");
  EXPECT_THAT(workload.matrices,
              ElementsAre(FieldsAre(2, 3, 2, 0), FieldsAre(2, 3, 2, 6), FieldsAre(4, 5, 6, 12)));
  EXPECT_THAT(workload.products,
              ElementsAre(FieldsAre(0, 0, 0), FieldsAre(1, 3, 2), FieldsAre(2, 6, 4),
                          FieldsAre(2, 11, 8), FieldsAre(0, 1, 0)));
  EXPECT_THAT(workload.after->transfers, ElementsAre(FieldsAre(0, 0, 0), FieldsAre(0, 2, 3)));
  EXPECT_EQ(workload.matrices_size, 40);
  EXPECT_EQ(workload.x_size, 16);
  EXPECT_EQ(workload.output_size(), 12);
  EXPECT_EQ(workload.y_size, 4);
}

TEST(WorkloadFile, TakesFilesAsPeopleSaveThem) {
  const Workload workload = read_text(
      "\xef\xbb\xbf// mine\r\n{\"matrices\": [{\"rows\": 64.0, \"columns\": \"32\",\r\n"
      "/* many */ \"vectors\": 1e3}]}\r\n\r\n");
  EXPECT_THAT(workload.matrices, ElementsAre(FieldsAre(64, 32, 64, 0)));
  EXPECT_EQ(workload.products.size(), 1000);
}

TEST(WorkloadFile, ReadsTheExample) {
  EXPECT_EQ(read_workload("examples/workload.json").products.size(), 1400);
}

TEST(WorkloadFile, NamesThePlaceAndTheRemedy) {
  const auto matrix = [](const std::string& keys) { return R"({"matrices": [{)" + keys + "}]}"; };
  const std::string one = R"("matrices": [{"rows": 2, "columns": 2}])";
  const auto transfers = [](const std::string& list) {
    return R"({"matrices": [{"rows": 2, "columns": 2, "vectors": 1}],
               "after": {"patterns": [{"diagonal": [1, 1]}], "transfers": [)" +
           list + "]}}";
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {matrix(R"("rows": 2, "cols": 2)"),
       R"(typed.json:1: matrices[0] has the unknown key "cols"; did you mean "columns"?)"},
      {matrix(R"("zzz": 2)"), "its keys are rows, columns, vectors"},
      {matrix(R"("rows": 2)"), R"(matrices[0] needs the key "columns")"},
      {matrix(R"("rows": 2.5, "columns": 2)"), "matrices[0].rows is 2.5; it must be a whole"},
      {matrix(R"("rows": "1.000", "columns": 2)"), "without separators"},
      {matrix(R"("rows": null, "columns": 2)"), "rows is null; it must be a number"},
      {matrix(R"("rows": -2, "columns": 2)"), "it must be from 0 to"},
      {matrix(R"("rows": 1e999, "columns": 2)"), ":1: this is not valid JSON: number overflow"},
      {matrix(R"("rows": 2, "rows": 3)"), R"(the key "rows" twice)"},
      {matrix(R"("rows": 2, "columns": 2)"), "has no products"},
      {matrix(R"("rows": 4, "columns": 2, "leading_dimension": 3)"), "it must be from 4 to"},
      {matrix(R"("rows": 2e9, "columns": 2e9)"), "reaches past 2^48"},
      {matrix(R"("rows": 2, "columns": 2, "count": 1e6, "vectors": 1e14)"), "lower its count"},
      {"{" + one + R"(, "products": [{"matrix": 1}]})",
       "products[0].matrix is 1; it must be from 0 to 0"},
      {"{" + one + R"(, "x_size": 3, "products": [{"matrix": 0, "count": 2}]})",
       "products[0] needs x_size to be at least 4, but it is 3"},
      {"{\n" + one + ",\n}", ":2: a comma follows the last item"},
      {"{\n\n'matrices': []}", ":3: this is not valid JSON"},
      {R"({"format_version": 2, "new_key": 1})",
       "format_version is 2, and this Cometune reads up to 1"},
      {R"({"format": "cometune-profile"})", "a workload file's is"},
      {"{" + one + ",\n\"x_size\": 3, \"products\": [{\"matrix\": 0},\n{\"matrix\": 0}\n]}",
       ":3: products[1] needs x_size"},
      {matrix("\"rows\": 2,\n\"columns\": -2\n"), ":2: matrices[0].columns is -2"},
      {matrix("\"rows\": 2,\n\n\"cols\": 2\n"), ":3: matrices[0] has the unknown key"},
      {matrix("\"rows\": 2,\n\"rows\": 2\n"), ":2: an object has the key"},
      {transfers(R"({"pattern": 0, "count": 3},
                    {"pattern": 0, "count": 0}, {"pattern": 0, "to": 2},
                    {"pattern": 0, "to": 5})"),
       ":4: after.transfers[3] writes 2 numbers at offset 5, which overlap in part with what "
       "transfers[0]"},
      {transfers(R"({"pattern": 0},
                    {"pattern": 0, "count": 2, "to_step": 1})"),
       ":3: after.transfers[1] has outputs that overlap in part; make to_step 0, or at least 2"},
      {std::string(33, '['), "past the limit of 32 levels"},
      {"[]", "the file is a list; it must be an object"},
      {"", ":1: this is not valid JSON"},
      {std::string("\xff\xfe{\0}\0", 6), "save it as UTF-8"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal_of(text), HasSubstr(message)) << text;
  }
  EXPECT_THROW(read_workload("no/such/file.json"), InputError);
  EXPECT_THROW(read_workload("examples"), InputError);
}

}  // namespace
}  // namespace cometune::testing
