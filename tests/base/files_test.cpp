
#include "tests/support/testing.h"

namespace tileref {
namespace {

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

TEST(Files, FilesThatBelongTogetherAreReplacedTogether) {
  const ScratchFolder folder;
  const std::array<FileContents, 2> files = {
      {{folder.write("a", "old"), "new"}, {folder / "b/c", "too"}}};
  EXPECT_ERROR(write_files(files), "/b/c: cannot write");
  EXPECT_EQ(read_file(folder / "a"), "old");
  make_folder(folder / "b");
  write_files(files);
  EXPECT_EQ(read_file(folder / "a") + read_file(folder / "b/c"), "newtoo");
}

TEST(Files, TextMayBeUtf16) {
  using namespace std::string_view_literals;
  const ScratchFolder folder;
  for (const auto bytes : {"\xFF\xFE\x31\0\xC1\x58"sv, "\xFE\xFF\0\x31\x58\xC1"sv, "1壁"sv})
    EXPECT_EQ(read_text(folder.write("a", bytes)), "1壁");
  EXPECT_ERROR(read_text(folder.write("a", "\xFF\xFE\x31\0\x31"sv)), "a: byte 4: not valid UTF-16");
  EXPECT_EQ(read_text(folder.write("a.txt", "\xFF\xFE\x31\0\t\0\x32\0\r\0\n\0"sv)), "1\t2\r\n");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_ERROR(read_file(folder / "a"), "/a: cannot read: No such");
  EXPECT_ERROR(read_file(folder.path()), "Is a directory");
  EXPECT_ERROR(write_file(folder / "b/c", ""), "/b/c: cannot write");
  fs::resize_file(folder.write("huge", ""), kMaxFileBytes + 1);
  EXPECT_ERROR(read_file(folder / "huge"), "limit of 1024 MiB");
}

}  // namespace
}  // namespace tileref
