// Keeping users' files and verdicts from harm.
#pragma once

#include <tileref/scene/sheet_cache.h>
#include <tileref/tilemap/error.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tilemap/files.h"

namespace tileref::cli {

/// To standard error. Work goes on if nobody reads that.
inline void tell(const std::string& text) { std::fputs(text.c_str(), stderr); }

inline void refuse_overwriting(const std::string& output,
                               std::initializer_list<std::string> inputs) {
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(output, input, missing))
      throw Error(output + ": is an input; write the result elsewhere");
  }
}

inline void refuse_overwriting(const std::string& output, const SheetCache& sheets) {
  if (sheets.has_seen(output))
    throw Error(output + ": is an image that the input uses; write the result elsewhere");
}

/// Removes an earlier run's report, known by a mark near its start. Any other file is left alone.
inline void remove_if_marked(const std::string& path, std::string_view mark) {
  std::error_code left;
  if (!std::filesystem::is_regular_file(path, left)) return;
  std::string start(1024, 0);
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (start.find(mark) != start.npos)
    std::filesystem::remove(std::filesystem::canonical(path, left), left);
}

/// For the start of a check, so that a run that is killed or cannot write leaves no pass standing.
inline void remove_earlier_pass(const std::string& path) {
  remove_if_marked(path, "<title>PASS");
  remove_if_marked(path, R"(failures="0" errors="0")");
}

/// Makes a closed pipe or a limit on file size an error like any other, and has Ctrl-C and its like
/// remove unfinished files before they end the process. Call it before any thread starts.
inline void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t endings;
  sigemptyset(&endings);
  for (const int ending : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(ending, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&endings, ending);  // nohup still works
  }
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  std::thread([endings] {
    int ending = 0;
    sigwait(&endings, &ending);
    abandon_outputs();
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    std::raise(ending);
  }).detach();
}

}  // namespace tileref::cli
