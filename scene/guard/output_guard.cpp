#include <tileref/scene/detail/output_guard.h>

#include <fmt/core.h>
#include <tileref/base/detail/marks.h>

namespace tileref {

namespace fs = std::filesystem;

void OutputGuard::protect(const fs::path& input) {
  if (const auto id = file_id(input)) inputs_.emplace(*id, input);
}

void OutputGuard::protect_with_its_files(const fs::path& input) {
  protect(input);
  documents_.push_back(input);
  named_.reset();
}

const NamedFiles& OutputGuard::named() {
  if (!named_) named_ = find_named_files(documents_);
  return *named_;
}

void OutputGuard::reserve(const fs::path& path, const std::string& what) {
  std::error_code unreachable;  // left for the write to report
  if (is_written_in_place(path) && !fs::is_directory(path, unreachable)) return;
  const fs::path name = fs::weakly_canonical(link_target(path), unreachable);
  if (unreachable) return;
  if (const auto [earlier, is_new] = reserved_.emplace(name, what); !is_new) {
    throw Refusal(
        fmt::format("{} and {} would both be written to {}", earlier->second, what, path.string()));
  }
}

std::optional<std::string> OutputGuard::objection(const Output& output) {
  const fs::path& path = output.path;
  if (is_written_in_place(path)) return {};
  const auto id = file_id(path);
  if (!id) return objection_to_creating(path);

  const auto because = [&](const std::string& cause) {
    return fmt::format("{}: {}; write the result elsewhere", path.string(), cause);
  };
  const auto is_foreign = [&] {
    std::error_code gone;
    return fs::file_size(path, gone) > 0 &&
           !(output.is_ours ? output.is_ours() : has_any_mark(path));
  };
  if (output.has_fixed_name && is_foreign())
    return because("tileref did not write this file, or it has been changed since");
  if (inputs_.contains(*id)) return because("is an input");
  const auto is_used_by = [&](const fs::path& input) {
    return because(fmt::format("is {} that the input uses ({})",
                               has_image_extension(path) ? "an image" : "a file", input.string()));
  };
  if (named().files.contains(*id)) return is_used_by(named().files.at(*id));
  if (named().mentioned.contains(*id) && is_foreign()) return is_used_by(named().mentioned.at(*id));
  if (const auto& unreadable = named().unreadable; unreadable && is_foreign()) {
    return because(fmt::format("may be a file that {} uses, which cannot be told ({})",
                               unreadable->input.string(), unreadable->error));
  }
  return {};
}

// A new town.png would be found in place of Town.png. So would a new folder.
std::optional<std::string> OutputGuard::objection_to_creating(const fs::path& path) try {
  if (documents_.empty()) return {};
  fs::path first_new = path;
  while (first_new.has_parent_path() && !file_id(first_new.parent_path()))
    first_new = first_new.parent_path();
  const fs::path& hidden = finder_.find(first_new.string());
  const auto id = file_id(hidden);
  if (!id) return {};
  const auto user = named().loosely_spelt.find(*id);
  if (user == named().loosely_spelt.end()) return {};
  return fmt::format("{}: would hide {} from {}; write the result elsewhere", path.string(),
                     hidden.string(), user->second.string());
} catch (const Error&) {  // it would hide a device, which no input may name
  return {};
}

void OutputGuard::check(const Output& output) {
  if (const auto cause = objection(output)) throw Refusal(*cause);
}

void OutputGuard::admit(const Output& output, const std::string& what) {
  reserve(output.path, what);
  check(output);
}

void OutputGuard::remove(const fs::path& path) {
  std::error_code left;
  if (!is_written_in_place(path) && !objection({path})) fs::remove(link_target(path), left);
}

}  // namespace tileref
