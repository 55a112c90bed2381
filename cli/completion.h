// Shell completion. The scripts in completion/ know no command or option: on each Tab they ask the
// program, which answers from its own grammar.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tileref::cli {

/// What may follow an option, or stand for an argument.
struct Value {
  enum class Kind { words, files, folders } kind = Kind::words;
  std::vector<std::string> choices;  ///< for `words`; empty for a number or a name
};

struct OptionGrammar {
  std::vector<std::string> names;
  std::string help;
  bool takes_value = false;
  Value value;
};

struct CommandGrammar {
  std::string name, help;
  std::vector<OptionGrammar> options;
  Value argument;
  std::vector<CommandGrammar> commands;
};

/// `words` follow the program's name, and the last is the one being typed. The answer is the line
/// "files" or "folders", or "words" and then a line "candidate<tab>help" for each.
std::string complete(const CommandGrammar& program, std::span<const std::string> words);

}  // namespace tileref::cli
