#include <sys/resource.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstring>
#include <map>
#include <utility>

#include "cli/backend.h"
#include "cli/batch.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "tilemap/files.h"

namespace tileref::cli {
namespace {

namespace fs = std::filesystem;

struct Job {
  std::string input;
  fs::path output;
  bool makes_folder = false;
};

std::string extension_for(const RenderCommand& command) {
  return fmt::format(".{}", command.format.empty() ? "png" : command.format);
}

ImageFormat format_for(const RenderCommand& command) {
  return image_format_of(fs::path("any").replace_extension(extension_for(command)));
}

std::vector<Job> plan(const RenderCommand& command, Shard shard) {
  const bool is_pyramid = !command.pyramid.empty();
  const auto inputs = std::span(command.paths).first(command.paths.size() - !is_pyramid);
  if (inputs.empty()) throw Error("render needs an OUTPUT after the INPUT, or --pyramid DIR");
  const fs::path output = is_pyramid ? command.pyramid : command.paths.back();
  if (is_pyramid && inputs.size() == 1) return {{inputs.front(), output}};

  const bool is_folder = is_pyramid || fs::is_directory(output) || !output.has_filename();
  if (!is_folder && inputs.size() == 1) {
    if (shard.count > 1)
      throw Error("--shard splits a folder of pictures or a pyramid, not one picture");
    if (!command.format.empty() && output != "-" &&
        image_format_of(output) != format_for(command)) {
      throw Error(fmt::format("{}: its extension is not that of --format {}", output.string(),
                              command.format));
    }
    return {{inputs.front(), output}};
  }
  if (!is_folder && (output == "-" || output.has_extension() || fs::exists(output))) {
    throw Error(
        fmt::format("{}: several inputs need a folder as the last argument", output.string()));
  }
  const std::vector<fs::path> outputs =
      outputs_in(output, inputs, is_pyramid ? "" : extension_for(command));
  std::vector<Job> jobs;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    if (is_pyramid || shard.owns(i)) jobs.push_back({inputs[i], outputs[i], true});
  }
  return jobs;
}

void write_standard_output(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
      std::fflush(stdout) == 0)
    return;
  throw Error(fmt::format("standard output: cannot write: {}", std::strerror(errno)));
}

class Renderer {
 public:
  explicit Renderer(const RenderCommand& command)
      : command_(command),
        shard_(parse_shard(command.shard)),
        jobs_(plan(command, shard_)),
        backend_(open_backend(command.backend)) {}

  // Small pictures are one band each, so a batch is spread over the threads as well.
  ExitCode run() {
    std::atomic<ExitCode> result = kSuccess;
    const auto attempt = [&](const Job& job) {
      try {
        return render(job);
      } catch (const Error& error) {
        progress_.print(stderr, fmt::format("tileref: {}", error.what()));
      } catch (const std::bad_alloc&) {
        progress_.print(stderr, fmt::format("tileref: {}: out of memory", job.input));
      }
      result = kFailure;
    };
    const int threads = command_.backend.threads;
    tbb::task_arena(threads > 0 ? threads : tbb::task_arena::automatic).execute([&] {
      if (jobs_.size() * shard_.count > 1 && std::ranges::any_of(jobs_, [&](const Job& job) {
            return is_file(frame_of(job, 0).output);
          })) {
        load_ahead();
      }
      // The other back ends draw one frame at a time.
      if (command_.backend.name == "fast") return for_each(jobs_, attempt);
      std::ranges::for_each(jobs_, attempt);
    });
    return result;
  }

 private:
  // Isolated, a thread that waits for bands does not start on another input meanwhile.
  template <class Work>
  static void for_each(const std::vector<Job>& jobs, const Work& work) {
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
      tbb::this_task_arena::isolate([&] { work(jobs[i]); });
    });
  }

  // A picture named after one input may be the art of another, in this shard or not, so the cache
  // must see every input before a file is replaced. Inputs are kept while memory use is modest.
  void load_ahead() {
    for (const Job& job : jobs_) loaded_[job.input];
    for_each(plan(command_, {}), [&](const Job& job) {
      constexpr long kModestKib = 256 << 10;
      try {
        Input input(arguments_for(job), sheets_);
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        if (usage.ru_maxrss < kModestKib && loaded_.contains(job.input))
          loaded_.at(job.input) = std::move(input);
      } catch (const Error&) {  // told when its turn comes
      }
    });
  }

  Input take_input(const Job& job) {
    const auto kept = loaded_.find(job.input);
    if (kept == loaded_.end() || !kept->second) return {arguments_for(job), sheets_};
    return std::move(*kept->second);
  }

  static bool is_file(const fs::path& path) {
    std::error_code missing;
    return fs::is_regular_file(path, missing);
  }

  InputArguments arguments_for(const Job& job) const {
    InputArguments arguments = command_.input;
    arguments.path = job.input;
    return arguments;
  }

  // Frames of an animation are numbered before the extension, as tmxrasterizer numbers them.
  Job frame_of(Job job, int frame) const {
    if (command_.frames == 0 || job.output == "-") return job;
    job.output.replace_filename(
        fmt::format("{}{}{}", job.output.stem().string(), frame, job.output.extension().string()));
    return job;
  }

  void render(const Job& job) {
    const Input input = take_input(job);
    input.tell_notes();
    with_context(input.path, [&] {
      write(input, frame_of(job, 0));
      for (int frame = 1; frame < command_.frames; ++frame)
        write(input.later(std::int64_t{frame} * command_.frame_duration), frame_of(job, frame));
    });
  }

  void write(const Input& input, const Job& job) {
    double done = 0;
    OutputOptions options{
        .raster = {.instruction_set = command_.backend.instruction_set},
        .compression = command_.compress == "best" ? Compression::best : Compression::fast,
        .progress = [&](double share) {
          progress_.advance((share - std::exchange(done, share)) / jobs_.size() /
                            std::max(command_.frames, 1));
        }};
    if (command_.backend.name != "fast") options.draw = backend_.draw;
    if (!command_.pyramid.empty()) {
      const int top = render_pyramid(input.scene, input.region, job.output, options, shard_);
      progress_.print(stdout, fmt::format("{}: zoom 0 to {}", job.output.string(), top));
    } else if (job.output == "-") {
      if (isatty(STDOUT_FILENO))
        throw Error("standard output is a terminal; redirect it to a file or a pipe");
      render_to_stream(input.scene, input.region, format_for(command_), write_standard_output,
                       options);
    } else {
      refuse_overwriting(job.output, {job.input});
      refuse_overwriting(job.output, sheets_);
      if (job.makes_folder) make_folder(job.output.parent_path());
      render_to_file(input.scene, input.region, job.output, options);
    }
  }

  const RenderCommand& command_;
  Shard shard_;
  std::vector<Job> jobs_;
  Backend backend_;
  SheetCache sheets_;
  std::map<std::string, std::optional<Input>> loaded_;
  Progress progress_;
};

}  // namespace

ExitCode run(const RenderCommand& command) { return Renderer(command).run(); }

}  // namespace tileref::cli
