#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tileref/base/detail/marks.h>
#include <tileref/raster/detail/pyramid_tiles.h>
#include <tileref/raster/output.h>
#include <tileref/scene/detail/fixed_files.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <sstream>
#include <utility>

#include "backend.h"
#include "input.h"
#include "progress.h"

namespace tileref::cli {
namespace {

namespace fs = std::filesystem;

struct Job {
  std::string input;
  fs::path output;
  bool makes_folder = false;
  bool is_in_shard = true;
  // What came of loading the input for the guard, where that is kept.
  std::shared_ptr<const Input> loaded;
  std::optional<std::string> error;
};

std::string extension_for(const RenderCommand& command) {
  return fmt::format(".{}", command.format.empty() ? "png" : command.format);
}

ImageFormat format_for(const RenderCommand& command) {
  return image_format_of(fs::path("any").replace_extension(extension_for(command)));
}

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

// For each input, its path below the inputs' common folder, put in `folder` and given `extension`.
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
  for (const std::string& input : inputs) {
    outputs.push_back(folder /
                      whole(input).lexically_relative(common).replace_extension(extension));
  }
  return outputs;
}

// For all the shards.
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
  jobs.reserve(inputs.size());
  for (int i = 0; i < std::ssize(inputs); ++i)
    jobs.push_back({inputs[i], outputs[i], true, is_pyramid || shard.owns(i)});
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
    admit_outputs();
    std::erase_if(jobs_, [](const Job& job) { return !job.is_in_shard; });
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

  // Every shard looks at all the outputs, so that all refuse alike.
  void admit_outputs() {
    for (const Job& job : jobs_) guard_.protect_with_its_files(job.input);
    for (Job& job : jobs_) {
      if (!command_.pyramid.empty()) {
        admit_pyramid(job);
      } else if (job.output != "-") {
        for (int frame = 0; frame < frame_count(); ++frame) admit_picture(job, frame);
      }
    }
  }

  void admit_picture(Job& job, int frame) {
    const fs::path path = path_of(job, frame);
    guard_.reserve(path, job.input);
    // Only a PNG has a mark, and another shard may have just written this file.
    const auto is_ours = [&] {
      return !job.is_in_shard || has_any_mark(path) || holds_frame(path, job, frame);
    };
    const auto objection = guard_.objection({.path = path, .is_ours = is_ours});
    if (objection && load_early(job)) throw Refusal(*objection);
  }

  void admit_pyramid(Job& job) {
    guard_.reserve(job.output, job.input);
    std::vector<PyramidTile> tiles = existing_tiles(job.output);
    tiles.push_back({0, 0, 0});  // its folders may hide others
    std::shared_ptr<const Input> input;
    for (const PyramidTile& tile : tiles) {
      const auto objection = guard_.objection({tile.path_in(job.output)});
      if (objection && !input) input = load_early(job);
      if (objection && input && tile.is_in_pyramid_of(input->region)) throw Refusal(*objection);
    }
  }

  // Null for an input that fails. Its outputs will not be written, so they stand in no other's way.
  std::shared_ptr<const Input> load_early(Job& job) try {
    if (job.error) return nullptr;
    auto input = load(job);
    if (!fs::is_regular_file(job.input)) job.loaded = input;  // a pipe can be read only once
    return input;
  } catch (const Error& error) {
    job.error = error.what();
    return nullptr;
  }

  // Whether drawing the frame again would change nothing.
  bool holds_frame(const fs::path& path, Job& job, int frame) try {
    const auto input = load_early(job);
    if (!input) return false;
    std::string bytes;
    const auto collect = [&](std::string_view piece) {
      if ((bytes += piece).size() > kMaxFileBytes) throw Error("too long to compare");
    };
    render_to_stream(input->later(time_of(frame)).scene, input->region, image_format_of(path),
                     collect);
    return holds(path, bytes);
  } catch (const Error&) {
    return false;
  }

  std::shared_ptr<const Input> load(const Job& job) {
    if (job.error) throw Error(*job.error);
    if (job.loaded) return job.loaded;
    InputArguments arguments = command_.input;
    arguments.path = job.input;
    return std::make_shared<Input>(arguments, sheets_);
  }

  int frame_count() const { return std::max(command_.frames, 1); }
  std::int64_t time_of(int frame) const { return std::int64_t{frame} * command_.frame_duration; }

  // Frames of an animation are numbered before the extension, as tmxrasterizer numbers them.
  fs::path path_of(const Job& job, int frame) const {
    fs::path path = job.output;
    if (command_.frames == 0 || path == "-") return path;
    return path.replace_filename(
        fmt::format("{}{}{}", path.stem().string(), frame, path.extension().string()));
  }

  void render(const Job& job) {
    const auto input = load(job);
    input->tell_notes();
    with_context(input->path, [&] {
      write(*input, job, 0);
      for (int frame = 1; frame < frame_count(); ++frame)
        write(input->later(time_of(frame)), job, frame);
    });
  }

  bool is_protected(const fs::path& path) {
    const std::lock_guard lock(guard_mutex_);
    return guard_.objection({path}).has_value();
  }

  void write(const Input& input, const Job& job, int frame) {
    double done = 0;
    OutputOptions options{
        .raster = {.instruction_set = command_.backend.instruction_set},
        .compression = command_.compress == "best" ? Compression::best : Compression::fast,
        .progress =
            [&](double share) {
              progress_.advance((share - std::exchange(done, share)) / jobs_.size() /
                                frame_count());
            },
        .keeps_tile = [&](const fs::path& tile) { return is_protected(tile); }};
    if (command_.backend.name != "fast") options.draw = backend_.draw;
    if (!command_.pyramid.empty()) {
      const int top = render_pyramid(input.scene, input.region, job.output, options, shard_);
      progress_.print(stdout, fmt::format("{}: zoom 0 to {}", job.output.string(), top));
    } else if (job.output == "-") {
      if (is_terminal(stdout))
        throw Error("standard output is a terminal; redirect it to a file or a pipe");
      render_to_stream(input.scene, input.region, format_for(command_), write_standard_output,
                       options);
    } else {
      if (job.makes_folder) make_folder(job.output.parent_path());
      render_to_file(input.scene, input.region, path_of(job, frame), options);
    }
  }

  const RenderCommand& command_;
  Shard shard_;
  std::vector<Job> jobs_;
  Backend backend_;
  SheetCache sheets_;
  OutputGuard guard_;
  std::mutex guard_mutex_;
  Progress progress_;
};

}  // namespace

ExitCode run(const RenderCommand& command) { return Renderer(command).run(); }

}  // namespace tileref::cli
