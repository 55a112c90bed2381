// An X server of the test's own, with a program on it to drive and to look at.
#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <tileref/scene/image.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tests/support/testing.h"

namespace tileref {

/// Whether `condition` comes true within half a minute.
template <class Condition>
bool eventually(const Condition& condition) {
  for (int tries = 0; tries < 1000; ++tries, usleep(30'000)) {
    if (condition()) return true;
  }
  return false;
}

/// A shell command that runs until it ends or this object does.
class Process {
 public:
  explicit Process(const std::string& command) {
    const std::string line = "exec " + command;
    const char* arguments[] = {"sh", "-c", line.c_str(), nullptr};
    if (posix_spawnp(&id_, "sh", nullptr, nullptr, const_cast<char**>(arguments), environ)) {
      throw Error("cannot start " + command);
    }
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    // Asked first, so that an X server removes its socket; an editor may need asking twice.
    for (int tries = 0; tries < 100 && !has_ended(); ++tries, usleep(30'000)) signal(SIGTERM);
    signal(SIGKILL);
  }

  void signal(int number) {
    if (!has_ended()) kill(id_, number);
  }
  bool has_ended() { return ended_ = ended_ || waitpid(id_, &status_, WNOHANG) == id_; }
  bool succeeds() {
    return eventually([&] { return has_ended(); }) && status_ == 0;
  }

 private:
  pid_t id_ = 0;
  int status_ = 0;
  bool ended_ = false;
};

class Desktop {
 public:
  static bool is_available() {
    return std::system("(command -v Xvfb && command -v xdotool) >/dev/null") == 0;
  }

  Desktop(int width, int height)
      : server_(fmt::format("Xvfb -displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {}x{}x24 "
                            "-fbdir '{}' >'{}'",
                            width, height, folder_.path().string(),
                            folder_.write("display", "").string())) {
    std::string display;
    if (!eventually([&] { return (display = read_file(folder_ / "display")).ends_with('\n'); })) {
      throw Error("Xvfb did not start");
    }
    prefix_ = fmt::format("env DISPLAY=:{} SDL_VIDEODRIVER=x11 SDL_FRAMEBUFFER_ACCELERATION=0 ",
                          std::stoi(display));
  }

  /// `command`, set to run on this desktop.
  std::string here(const std::string& command) const { return prefix_ + command; }

  void xdotool(const std::string& arguments) const {
    ASSERT_EQ(std::system(here("timeout 30 xdotool " + arguments).c_str()), 0) << arguments;
  }

  /// Xvfb keeps the screen in an XWD file: big-endian fields, a colour table, then BGRX rows.
  Image screen() const {
    const std::string file = read_file(folder_ / "Xvfb_screen0");
    const auto field = [&](int index) {
      std::uint32_t value = 0;
      std::memcpy(&value, &file[4 * index], 4);
      return int(ntohl(value));
    };
    Image image(ConstImageView{reinterpret_cast<const Rgba*>(&file[field(0) + 12 * field(19)]),
                               field(4), field(5), field(12)});
    for (Rgba& pixel : image.pixels()) pixel = {pixel.b, pixel.g, pixel.r, 255};
    return image;
  }

 private:
  ScratchFolder folder_;
  Process server_;
  std::string prefix_;
};

}  // namespace tileref
