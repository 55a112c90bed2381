#include "cli/batch.h"

#include <fmt/core.h>

#include <map>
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
  const auto whole = [](const std::string& input) {
    return fs::absolute(input).lexically_normal();
  };
  fs::path common = whole(inputs.front()).parent_path();
  for (const std::string& input : inputs) {
    while (*whole(input).lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  std::vector<fs::path> outputs;
  std::map<fs::path, const std::string*> written_from;
  for (const std::string& input : inputs) {
    outputs.push_back(folder /
                      whole(input).lexically_relative(common).replace_extension(extension));
    if (const auto [earlier, is_new] = written_from.try_emplace(outputs.back(), &input); !is_new) {
      throw Error(fmt::format("{} and {} would both be written to {}", *earlier->second, input,
                              outputs.back().string()));
    }
  }
  return outputs;
}

}  // namespace tileref::cli
