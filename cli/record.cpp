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

// So that a run which ends early leaves no older frame to be taken for its own.
void remove_earlier_frames(const sdl2::Request& request) {
  std::vector<sdl2::Request::Paths> all;
  for (const int frame : request.frames)
    all.insert(all.end(), {request.frame_paths(frame), request.target_paths(frame)});
  OutputGuard guard;
  for (const sdl2::Request::Paths& paths : all) {
    const auto is_recording = [&] {  // a scene file has no mark of its own
      return has_mark(paths.picture, kPictureMark) &&
             start_of(paths.scene).find(R"("engine": "sdl2")") != std::string::npos;
    };
    guard.check({.path = paths.picture, .has_fixed_name = true});
    guard.check({.path = paths.scene, .has_fixed_name = true, .is_ours = is_recording});
  }
  for (const auto& [scene, picture] : all) {
    guard.remove(scene);
    guard.remove(picture);
  }
}

}  // namespace

ExitCode run(const RecordCommand& command) {
  const LentFile recorder(find_recorder()), answers;
  const sdl2::Request request{
      fs::absolute(command.folder), answers.path(), {command.frames.begin(), command.frames.end()}};
  remove_earlier_frames(request);
  make_folder(command.folder);

  const char* preloaded = std::getenv("LD_PRELOAD");
  const std::string ending = run_program(
      command.program,
      {{"LD_PRELOAD", fmt::format("{} {}", preloaded ? preloaded : "", recorder.path().string())},
       {sdl2::Request::kVariable, request.text()}});

  auto next = request.frames.begin();
  for (const auto& [text, is_error] : request.read_answers()) {
    if (is_error) throw Error(fmt::format("{}: {}", command.program[0], text));
    say("{}", text);
    if (next != request.frames.end()) ++next;
  }
  if (next == request.frames.end()) return kSuccess;
  throw Error(fmt::format(
      "{}: it {} before frame {}{}", command.program[0], ending, *next,
      next == request.frames.begin()
          ? ". Only a program that calls SDL_RenderPresent in a shared SDL2 library can be recorded"
          : ""));
}

}  // namespace tileref::cli
