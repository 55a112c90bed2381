#include "tests/support/testing.h"

namespace tileref {
namespace {

namespace fs = std::filesystem;

TEST(Files, WritingReplacesTheFileAndLeavesNothingElse) {
  const ScratchFolder folder;
  folder.write("a", "old");
  fs::permissions(folder / "a", fs::perms::owner_all);
  write_file(folder / "a", "new");
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WritingFollowsALink) {
  const ScratchFolder folder;
  fs::create_symlink(folder.write("a", "old"), folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "a"), "new");
  fs::create_symlink("b", folder / "dangling");
  write_file(folder / "dangling", "made");
  EXPECT_EQ(read_file(folder / "b"), "made");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(error_of([&] { read_file(folder / "a"); }), HasSubstr("/a: cannot read: No such"));
  EXPECT_THAT(error_of([&] { read_file(folder.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(error_of([&] { write_file(folder / "b/c", ""); }), HasSubstr("/b/c: cannot write"));
  fs::resize_file(folder.write("huge", ""), kMaxFileBytes + 1);
  EXPECT_THAT(error_of([&] { read_file(folder / "huge"); }), HasSubstr("limit of 1024 MiB"));
}

}  // namespace
}  // namespace tileref
