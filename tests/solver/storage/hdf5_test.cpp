#include "cometune/solver/storage/hdf5.hpp"

#include <gmock/gmock.h>
#include <hdf5.h>

#include <algorithm>
#include <fstream>
#include <numeric>

#include "cometune/base/error.hpp"
#include "scratch_folder.hpp"

namespace cometune::storage {
namespace {

TEST(Hdf5, GivesBackWhatWasWritten) {
  const testing::ScratchFolder folder;
  {
    const auto file = Hdf5Group::create_file(folder.path() / "a.h5");
    file.set_text("title", "Kärnreaktor");
    file.create_group("part").write("table", std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
    file.write("nothing", std::vector<double>{}, {0, 2});
  }
  const auto file = Hdf5Group::open_file(folder.path() / "a.h5");
  EXPECT_EQ(file.text("title"), "Kärnreaktor");
  EXPECT_THAT(file.members(), ::testing::ElementsAre("nothing", "part"));
  EXPECT_THAT(file.group("part").extents("table"), ::testing::ElementsAre(2, 3));
  EXPECT_THAT(file.group("part").read<double>("table"), ::testing::ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_TRUE(file.read<double>("nothing").empty());
  EXPECT_THROW(file.number("absent"), Failure);
}

TEST(Hdf5, ChunksOfAnyShapeAreAsTheLibraryItselfReadsThem) {
  const testing::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "a.h5";
  for (const Extents& extents : {Extents{300'001}, {2, 140'001}, {3, 401, 353}, {37, 5, 1001}}) {
    std::vector<std::int32_t> values(
        std::reduce(extents.begin(), extents.end(), 1UL, std::multiplies()));
    std::iota(values.begin(), values.end(), -1000);
    Hdf5Group::create_file(path).write("values", values, extents);
    const auto file = Hdf5Group::open_file(path);
    EXPECT_EQ(file.read<std::int32_t>("values"), values);
    // Only the library converts numbers.
    EXPECT_TRUE(std::ranges::equal(file.read<std::int64_t>("values"), values));
  }
}

TEST(Hdf5, TheLibraryAcceptsTheChecksumsOfAllZerosAndAllOnes) {
  const testing::ScratchFolder folder;
  for (const std::int32_t value : {0, -1}) {
    Hdf5Group::create_file(folder.path() / "a.h5").write("values", std::vector(3, value));
    EXPECT_THAT(Hdf5Group::open_file(folder.path() / "a.h5").read<double>("values"),
                ::testing::Each(value));
  }
}

TEST(Hdf5, LeavesTheProcessItsOwnHandlerOfErrors) {
  H5E_auto2_t usual = nullptr;
  void* usual_data = nullptr;
  H5Eget_auto2(H5E_DEFAULT, &usual, &usual_data);
  int calls = 0;
  const auto count = [](hid_t /*stack*/, void* data) { return ++*static_cast<int*>(data); };
  H5Eset_auto2(H5E_DEFAULT, count, &calls);
  EXPECT_THROW(Hdf5Group::open_file("/nonexistent.h5"), Failure);
  EXPECT_EQ(calls, 0);
  EXPECT_LT(H5Fopen("/nonexistent.h5", H5F_ACC_RDONLY, H5P_DEFAULT), 0);
  EXPECT_EQ(calls, 1);
  H5Eset_auto2(H5E_DEFAULT, usual, usual_data);
}

TEST(Hdf5, FindsAFlippedBit) {
  const testing::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "a.h5";
  Hdf5Group::create_file(path).write("values", std::vector<double>(300'000, 1.0));
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(400'000).put('\x01');
  EXPECT_THROW(Hdf5Group::open_file(path).read<double>("values"), Failure);
}

TEST(Hdf5, FindsAFlippedBitInText) {
  const testing::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "a.h5";
  Hdf5Group::create_file(path).set_text("title", "reactor");
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  file.seekp(static_cast<std::streamoff>(bytes.find("reactor"))).put('s').flush();
  EXPECT_THROW(Hdf5Group::open_file(path).text("title"), Failure);
}

}  // namespace
}  // namespace cometune::storage
