#include <fmt/core.h>
#include <tileref/base/detail/marks.h>
#include <tileref/base/detail/programs.h>
#include <tileref/scene/detail/output_guard.h>
#include <tileref/sdl2/detail/request.h>

#include "commands.h"
#include "terminal.h"

namespace tileref::cli {
namespace {

namespace fs = std::filesystem;

// It is beside the program in a build, and among the libraries once installed.
fs::path find_recorder() {
  const fs::path programs = own_program().parent_path();
  for (const fs::path& folder : {programs, programs / TILEREF_RECORDER_FOLDER}) {
    if (fs::path path = folder / "libtileref_recorder.so"; fs::exists(path)) return path;
  }
  throw Error("record: the recorder is not installed; it is built only where SDL2 is found");
}

// Those that a run may write. Throws Error if a file of such a name is no earlier recording.
std::set<std::string> names_to_write(const sdl2::Request& request, OutputGuard& guard) {
  std::set<std::string> names;
  for (const int frame : request.frames)
    names.insert({sdl2::Request::frame_name(frame), sdl2::Request::target_name(frame)});
  for (const std::string& name : names) {
    const sdl2::Request::Paths paths = request.paths_of(name);
    const auto is_recording = [&] {  // a scene file has no mark of its own
      return has_mark(paths.picture, kRecordingMark) &&
             start_of(paths.scene).find(R"("engine": "sdl2")") != std::string::npos;
    };
    guard.check({.path = paths.picture, .has_fixed_name = true});
    guard.check({.path = paths.scene, .has_fixed_name = true, .is_ours = is_recording});
  }
  return names;
}

}  // namespace

ExitCode run(const RecordCommand& command) {
  const LentFile recorder(find_recorder()), answers;
  const sdl2::Request request{
      fs::absolute(command.folder), answers.path(), {command.frames.begin(), command.frames.end()}};
  OutputGuard guard;
  std::set<std::string> unwritten = names_to_write(request, guard);
  make_folder(command.folder);

  const char* preloaded = std::getenv("LD_PRELOAD");
  const std::string ending = run_program(
      command.program,
      {{"LD_PRELOAD", fmt::format("{} {}", preloaded ? preloaded : "", recorder.path().string())},
       {sdl2::Request::kVariable, request.text()}});

  const std::vector<sdl2::Answer> all = request.read_answers();
  std::string error;
  for (const auto& [name, text, is_error] : all) {
    if (is_error) error = text;
    if (name.empty()) continue;
    say("{}.json: {}", name, text);
    if (unwritten.erase(name) == 0)
      error = fmt::format("it ran two SDL programs, and each had a frame {}; record one", name);
  }
  // So that no older frame is taken for this run's.
  for (const std::string& name : unwritten) {
    const auto [scene, picture] = request.paths_of(name);
    guard.remove(scene);
    guard.remove(picture);
  }
  for (const int frame : request.frames) {
    if (!error.empty() || !unwritten.contains(sdl2::Request::frame_name(frame))) continue;
    error = fmt::format("it {} before frame {}", ending, frame);
    if (all.empty()) {
      error +=
          ". Only a program that calls SDL_RenderPresent in a shared SDL2 library, and stays in "
          "the foreground, can be recorded";
    }
  }
  if (!error.empty()) throw Error(fmt::format("{}: {}", command.program[0], error));
  return kSuccess;
}

}  // namespace tileref::cli
