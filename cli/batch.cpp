#include "batch.h"

#include <fmt/core.h>
#include <tileref/base/detail/assert.h>

#include <sstream>

namespace tileref::cli {

namespace fs = std::filesystem;

Shard parse_shard(const std::string& text) {
  Shard shard;
  char slash = 0;
  std::istringstream in(text);
  if (!(in >> shard.index >> slash >> shard.count) || !in.eof() || slash != '/' ||
      shard.index < 1 || shard.index > shard.count) {
    throw Error(fmt::format("--shard: expected I/N with I from 1 to N, not \"{}\"", text));
  }
  return shard;
}

std::vector<fs::path> outputs_in(const fs::path& folder, std::span<const std::string> inputs,
                                 const std::string& extension) {
  TILEREF_ASSERT(!inputs.empty());
  const auto whole = [](const std::string& input) {
    return fs::absolute(input).lexically_normal();
  };
  fs::path common = whole(inputs.front()).parent_path();
  for (const std::string& input : inputs) {
    while (*whole(input).lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  std::vector<fs::path> outputs;
  for (const std::string& input : inputs) {
    outputs.push_back(folder /
                      whole(input).lexically_relative(common).replace_extension(extension));
  }
  return outputs;
}

}  // namespace tileref::cli
