// Private: what a program, but never the library, does to its process.
#pragma once

#include <tileref/base/detail/files.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

namespace tileref {

inline bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) == 1; }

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

}  // namespace tileref
