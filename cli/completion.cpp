// Shell completion. The scripts in completion/ know no command or option: on each Tab they ask the
// program, which answers from its own grammar.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "commands.h"

namespace tileref::cli {
namespace {

const CLI::Option* find_option_with_value(const CLI::App& app, const std::string& name) {
  const CLI::Option* option = name.starts_with('-') ? app.get_option_no_throw(name) : nullptr;
  return option && option->get_items_expected_max() > 0 ? option : nullptr;
}

std::string candidate(std::string_view typed, const std::string& word, const std::string& help) {
  return word.starts_with(typed) ? word + '\t' + help + '\n' : "";
}

// `lead` is the "--name=" that each candidate starts with, if any.
std::string complete_value(const CLI::Option& option, std::string_view typed,
                           const std::string& lead = "") {
  // CLI11 tells an option's choices only in its type's name, as "TEXT:{one,two}".
  const std::string type = option.get_type_name();
  if (const std::size_t start = type.find('{') + 1; start > 0) {
    std::string answer = "words\n";
    for (const auto& choice : CLI::detail::split(type.substr(start, type.find('}') - start), ','))
      answer += candidate(typed, lead + choice, "");
    return answer;
  }
  const std::string& text = option.get_option_text();
  const std::string label = option.get_positional() ? option.get_name()
                            : text.empty()          ? type
                                                    : text;
  if (label == "DIR" || label == "FOLDER") return "folders\n";
  return option.get_positional() || label.starts_with("FILE") ? "files\n" : "words\n";
}

}  // namespace

std::string complete(const CLI::App& app, std::span<const std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  const std::vector<const CLI::App*> commands = app.get_subcommands({});
  if (words.size() > 1) {
    for (const CLI::App* command : commands) {
      if (command->get_name() == words[0]) return complete(*command, words.subspan(1));
    }
    if (const CLI::Option* option = find_option_with_value(app, words[words.size() - 2]))
      return complete_value(*option, typed);
  }
  if (const std::size_t equals = typed.find('='); equals != std::string::npos) {
    if (const CLI::Option* option = find_option_with_value(app, typed.substr(0, equals)))
      return complete_value(*option, typed, typed.substr(0, equals + 1));
  }
  std::string answer = "words\n";
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) {
      // The first argument stands for all: where that is a file, shells offer folders too.
      if (!typed.starts_with('-')) return complete_value(*option, typed);
    } else if (typed.starts_with('-')) {
      for (const std::string& name : CLI::detail::split(option->get_name(false, true), ','))
        answer += candidate(typed, name, option->get_description());
    }
  }
  if (words.size() > 1) return answer;
  for (const CLI::App* command : commands)
    answer += candidate(typed, command->get_name(), command->get_description());
  return answer;
}

ExitCode run(const CompletionCommand& command) {
  const char* bash =
#include "tileref.bash.inc"
      ;
  const char* zsh =
#include "_tileref.inc"
      ;
  const char* fish =
#include "tileref.fish.inc"
      ;
  fmt::print("{}", command.shell == "bash" ? bash : command.shell == "zsh" ? zsh : fish);
  return kSuccess;
}

}  // namespace tileref::cli
