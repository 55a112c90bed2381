// Private: running another program, and standing in for its libraries. Like process.h, this is for
// programs, and never for the library.
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <tileref/base/error.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>
#include <vector>

namespace tileref {

inline std::filesystem::path own_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// A file that other processes can open while this lives, by a path with no spaces or colons.
class LentFile {
 public:
  /// An empty one, in memory.
  LentFile() : LentFile(memfd_create("tileref", MFD_CLOEXEC), "a file in memory") {}
  explicit LentFile(const std::filesystem::path& path)
      : LentFile(open(path.c_str(), O_RDONLY | O_CLOEXEC), path.string()) {}
  LentFile(const LentFile&) = delete;
  ~LentFile() { close(descriptor_); }

  std::filesystem::path path() const {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_);
  }

 private:
  LentFile(int descriptor, const std::string& name) : descriptor_(descriptor) {
    if (descriptor < 0) throw Error(name + ": cannot open: " + std::strerror(errno));
  }

  int descriptor_;
};

/// Runs a program from the PATH with more in its environment, and says how it ended, as in "exited
/// with 1". It does not outlive this process. Throws Error if it cannot be started.
inline std::string run_program(std::vector<std::string> words,
                               const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const auto fail = [&](int error) {
    throw Error(words[0] + ": cannot run: " + std::strerror(error));
  };

  int failure[2];  // the child writes its errno here, unless exec closes it
  if (pipe2(failure, O_CLOEXEC) != 0) fail(errno);
  const pid_t child = fork();
  if (child < 0) fail(errno);
  if (child == 0) {
    // Undoes handle_signals.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(arguments[0], arguments.data());
    _exit(static_cast<int>(write(failure[1], &errno, sizeof errno)));
  }
  close(failure[1]);
  int error = 0, status = 0;
  const bool has_failed = read(failure[0], &error, sizeof error) > 0;
  close(failure[0]);
  waitpid(child, &status, 0);
  if (has_failed) fail(error);
  return WIFEXITED(status)
             ? "exited with " + std::to_string(WEXITSTATUS(status))
             : std::string("was ended by a signal (") + strsignal(WTERMSIG(status)) + ")";
}

/// At once, with no handler or destructor run, but with what it has printed written out.
[[noreturn]] inline void end_process() {
  std::fflush(stdout);
  _exit(0);
}

/// For a preloaded library: the function of this name that its own `kFunction` hides.
template <auto kFunction>
auto next_definition(const char* name) {
  static const auto next = reinterpret_cast<decltype(kFunction)>(dlsym(RTLD_NEXT, name));
  return next;
}

}  // namespace tileref
