// Each command is a struct of its arguments, which main.cpp fills in, and a `run` in a file of its
// own. `run` returns the exit code, or throws.
#pragma once

#include <tileref/scene/detail/input.h>
#include <array>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace tileref::cli {

enum ExitCode { kSuccess = 0, kImagesDiffer = 1, kFailure = 2 };

struct InputArguments {
  std::string path;
  std::vector<int> region;  // empty, or x, y, width, height
  std::optional<std::string> background;
  MapArguments map;
};

struct BackendArguments {
  std::string name = "fast";
  int threads = 0;
  std::string instruction_set;
};

struct MaskArguments {
  std::vector<std::array<int, 4>> ignore;  // x, y, width, height
  std::string image;
};

struct RenderCommand {
  std::vector<std::string> paths;  // the inputs, and then the output unless there is a pyramid
  InputArguments input;            // but for its path
  BackendArguments backend;
  std::string pyramid, format, shard = "1/1", compress = "fast";
  int frames = 0, frame_duration = 100;  // of an animation, in milliseconds
};
ExitCode run(const RenderCommand& command);

struct DiffCommand {
  std::string a, b, picture;
  MaskArguments mask;
  bool json = false;
};
ExitCode run(const DiffCommand& command);

struct CheckCommand {
  InputArguments input;
  MaskArguments mask;
  std::string image, report, junit;
  std::string shader, profile = "usual";
  std::string format, alpha;  // empty to go by the file
  std::size_t stride = 0;
  bool bottom_up = false, json = false;
};
ExitCode run(const CheckCommand& command);

struct RecordCommand {
  std::string folder;
  std::vector<int> frames;
  std::vector<std::string> program;  // and its arguments
};
ExitCode run(const RecordCommand& command);

struct ExplainCommand {
  InputArguments input;
  std::vector<int> pixel;
  bool json = false;
};
ExitCode run(const ExplainCommand& command);

struct BenchCommand {
  InputArguments input;
  BackendArguments backend;
  int frames = 0;  // as many as fit a second
  bool json = false;
};
ExitCode run(const BenchCommand& command);

struct ExportCommand {
  InputArguments input;
  std::string folder;
};
ExitCode run(const ExportCommand& command);

struct SuiteCommand {
  std::string folder;
  bool exports = false;
  std::optional<std::string> captures;
  std::string shader = "exact", profile = "usual", alpha, junit, reports;
  bool bottom_up = false, json = false;
  int row_alignment = 1;
};
ExitCode run(const SuiteCommand& command);

struct SpritesCommand {
  std::string folder;
  std::string ids, atlas, header;  // empty for their defaults, in the folder
  std::string name_space = "sprites";
  int padding = 1;
};
ExitCode run(const SpritesCommand& command);

struct InfoCommand {};
ExitCode run(const InfoCommand& command);

struct CompletionCommand {
  std::string shell;
};
ExitCode run(const CompletionCommand& command);

/// `words` follow the program's name, and the last is the one being typed. The answer is the line
/// "files" or "folders", or "words" and then a line "candidate<tab>help" for each.
std::string complete(const CLI::App& app, std::span<const std::string> words);

}  // namespace tileref::cli
