// Private: the files that scenes and maps name, directly or through other files, drawn or not.
#pragma once

#include <tileref/base/detail/files.h>

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace tileref {

struct NamedFiles {
  /// Each with the first input that leads to it.
  using Inputs = std::map<FileId, std::filesystem::path>;

  Inputs files;
  /// By text that only looks like a path, such as a layer's name or a misspelt key's value.
  Inputs mentioned;
  /// Files and folders that a name finds only because nothing has its exact spelling.
  Inputs loosely_spelt;

  /// An input of which some file cannot be parsed, so that `files` may lack some.
  struct Unreadable {
    std::filesystem::path input;
    std::string error;
  };
  std::optional<Unreadable> unreadable;
};

/// It decodes no cells or images, reads no pipe, and errs on the side of listing too much.
NamedFiles find_named_files(std::span<const std::filesystem::path> inputs);

}  // namespace tileref
