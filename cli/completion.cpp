#include "completion.h"

#include <fmt/core.h>

#include <algorithm>

#include "commands.h"

namespace tileref::cli {
namespace {

const OptionGrammar* find_option_with_value(const CommandGrammar& command, std::string_view name) {
  for (const OptionGrammar& option : command.options) {
    if (option.takes_value && std::ranges::count(option.names, name) > 0) return &option;
  }
  return nullptr;
}

std::string candidate(std::string_view typed, const std::string& word, const std::string& help) {
  return word.starts_with(typed) ? word + '\t' + help + '\n' : "";
}

// `lead` is the "--name=" that each candidate starts with, if any.
std::string complete_value(const Value& value, std::string_view typed, const std::string& lead) {
  if (value.kind == Value::Kind::files) return "files\n";
  if (value.kind == Value::Kind::folders) return "folders\n";
  std::string answer = "words\n";
  for (const std::string& choice : value.choices) answer += candidate(typed, lead + choice, "");
  return answer;
}

}  // namespace

std::string complete(const CommandGrammar& program, std::span<const std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  if (words.size() > 1) {
    const auto command = std::ranges::find(program.commands, words[0], &CommandGrammar::name);
    if (command != program.commands.end()) return complete(*command, words.subspan(1));
    if (const OptionGrammar* option = find_option_with_value(program, words[words.size() - 2]))
      return complete_value(option->value, typed, "");
  }
  if (const std::size_t equals = typed.find('='); equals != std::string::npos) {
    if (const OptionGrammar* option = find_option_with_value(program, typed.substr(0, equals)))
      return complete_value(option->value, typed, typed.substr(0, equals + 1));
  }

  std::string answer = "words\n";
  if (typed.starts_with('-')) {
    for (const OptionGrammar& option : program.options) {
      for (const std::string& name : option.names) answer += candidate(typed, name, option.help);
    }
  } else if (program.commands.empty()) {
    return complete_value(program.argument, typed, "");
  } else if (words.size() <= 1) {
    for (const CommandGrammar& command : program.commands)
      answer += candidate(typed, command.name, command.help);
  }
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
