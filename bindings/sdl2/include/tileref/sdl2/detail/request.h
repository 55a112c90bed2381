// Private: what `tileref record` asks of the recorder, and what that answers. They are in two
// processes, so the request goes through the environment, and the answers through a file.
#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>
#include <vector>

namespace tileref::sdl2 {

/// An empty one says only that the program has presented its first frame.
struct Answer {
  std::string name;  ///< of a scene and picture that were written
  std::string text;  ///< about those, or else the error
  bool is_error = false;
};

struct Request {
  static constexpr const char* kVariable = "TILEREF_RECORD";

  std::filesystem::path folder, answers;
  std::set<int> frames;  ///< counted from 1

  /// A scene's path and its picture's.
  struct Paths {
    std::filesystem::path scene, picture;
  };
  Paths paths_of(const std::string& name) const {
    return {folder / (name + ".json"), folder / (name + ".png")};
  }
  static std::string frame_name(int frame) { return std::to_string(frame); }
  /// Of a target texture that the driver drew wrongly for that frame.
  static std::string target_name(int frame) { return fmt::format("{}-target", frame); }

  /// The value of kVariable.
  std::string text() const {
    std::ostringstream text;
    text << folder << ' ' << answers << ' ' << fmt::to_string(fmt::join(frames, " "));
    return text.str();
  }

  static std::optional<Request> from_environment() {
    const char* value = std::getenv(kVariable);
    if (!value) return std::nullopt;
    Request request;
    std::istringstream text(value);
    text.imbue(std::locale::classic());
    text >> request.folder >> request.answers;
    for (int frame = 0; text >> frame;) request.frames.insert(frame);
    return request.frames.empty() ? std::nullopt : std::optional(request);
  }

  void add_answer(const Answer& answer) const {
    std::ofstream(answers, std::ios::app)
        << answer.is_error << std::quoted(answer.name) << std::quoted(answer.text) << '\n';
  }

  std::vector<Answer> read_answers() const {
    std::vector<Answer> all;
    std::ifstream file(answers);
    for (Answer one; file >> one.is_error >> std::quoted(one.name) >> std::quoted(one.text);)
      all.push_back(one);
    return all;
  }
};

}  // namespace tileref::sdl2
