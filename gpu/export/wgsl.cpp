// One pass of recursive descent, which tracks the type of each expression because WGSL is the
// stricter language: it has no overloads or ?:, shifts only by unsigned counts, mixes vectors and
// scalars only in arithmetic, and wants brackets between most pairs of operators.
#include "export/wgsl.h"

#include <fmt/format.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace tileref {
namespace {

using Text = std::string_view;

bool is_one_of(Text word, Text spaced_list) {
  return fmt::format(" {} ", spaced_list).find(fmt::format(" {} ", word)) != std::string::npos;
}

// WGSL's keywords and reserved words, less those that GLSL or C++ also forbid, and the names that
// the output relies on.
std::string identifier(Text name) {
  constexpr Text kTaken =
      "NULL Self abstract alias array as asm_fragment async await become binding_array bitcast "
      "column_major compile compile_fragment const_assert continuing crate debugger demote "
      "demote_to_helper diagnostic enable extends f16 f32 fallthrough final finally fn from "
      "fxgroup get groupshared i32 impl implements import instanceof let loop macro macro_rules "
      "match meta mod module move mut nil nointerpolation non_coherent noncoherent null of "
      "override package packoffset pass pixelfragment precise premerge priv pub ref regardless "
      "require select self set shared snorm std super target trait type typeof u32 unless unorm "
      "unsafe unsized use var wgsl where with yield";
  return std::string(name) + (is_one_of(name, kTaken) ? "_" : "");
}

struct Type {
  std::string element;  // i32, u32, f32, bool or a struct's name
  int size = 1;

  std::string name() const {
    if (size == 1) return element;
    return element == "bool" ? fmt::format("vec{}<bool>", size)
                             : fmt::format("vec{}{}", size, element[0]);
  }
  bool operator==(const Type&) const = default;
};

struct Expression {
  std::string text;
  Type type;
  bool is_compound = false;

  std::string operand() const { return is_compound ? "(" + text + ")" : text; }
  Expression as(const Type& other) const {
    if (other == type) return *this;
    if (other.size == type.size) return {fmt::format("{}({})", other.name(), text), other};
    return {fmt::format("{}({})", other.name(), as({other.element}).text), other};
  }
  Expression widened(int size) const { return as({type.element, size}); }
};
using Expressions = std::vector<Expression>;

Expression call_of(Text function, const Expressions& arguments, Type result) {
  std::vector<Text> texts;
  for (const Expression& argument : arguments) texts.emplace_back(argument.text);
  return {fmt::format("{}({})", function, fmt::join(texts, ", ")), std::move(result)};
}

// Loosest first.
constexpr std::array<Text, 10> kBinaryOperators = {"||",    "&&",        "|",     "^",   "&",
                                                   "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

// The right side of `left op right` or `left op= right`, as WGSL wants it.
Expression right_side(Text op, const Type& left, const Expression& right) {
  if (is_one_of(op, "& | ^")) return right.widened(std::max(left.size, right.type.size));
  if (!is_one_of(op, "<< >>")) return right;
  const bool is_literal = right.text.find_first_not_of("0123456789") == std::string::npos;
  return (is_literal ? Expression{right.text + "u", {"u32"}} : right).as({"u32", left.size});
}

Expression combine(Expression left, Text op, const Expression& right) {
  const Type widest{left.type.element, std::max(left.type.size, right.type.size)};
  if (is_one_of(op, "& | ^")) left = left.as(widest);
  const std::string text =
      fmt::format("{} {} {}", left.operand(), op, right_side(op, left.type, right).operand());
  if (!is_one_of(op, "== != < > <= >=")) return {text, widest, true};
  if (widest.size > 1) return {fmt::format("{}({})", op == "==" ? "all" : "any", text), {"bool"}};
  // Among a call's arguments, a bare < could open a template list.
  return op == "<" ? Expression{"(" + text + ")", {"bool"}} : Expression{text, {"bool"}, true};
}

class Tokens {
 public:
  explicit Tokens(Text source) : source_(source) { take(); }

  Text peek() const { return next_; }
  bool accept(Text token) { return next_ == token && !take().empty(); }
  void expect(Text token) {
    if (!accept(token)) fail(fmt::format("expected {}", token));
  }

  Text take() {
    skip_space();
    const Text rest = source_.substr(at_);
    const auto starts_with = [&](Text list, std::size_t length) {
      return rest.size() >= length && is_one_of(rest.substr(0, length), list);
    };
    const bool is_number = !rest.empty() && std::isdigit(rest[0]);
    std::size_t length = 0;
    while (length < rest.size() && (std::isalnum(rest[length]) || rest[length] == '_' ||
                                    (is_number && rest[length] == '.')))
      ++length;
    if (length == 0) {
      length = starts_with("<<= >>=", 3) ? 3
               : starts_with("<< >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^=", 2)
                   ? 2
                   : !rest.empty();
    }
    at_ += length;
    return std::exchange(next_, rest.substr(0, length));
  }

  [[noreturn]] void fail(Text cause) const {
    throw Error(fmt::format("translating the shader to WGSL: line {}, before \"{}\": {}",
                            1 + std::ranges::count(source_.substr(0, at_), '\n'), next_, cause));
  }

 private:
  void skip_space() {
    for (;;) {
      at_ = std::min(source_.find_first_not_of(" \t\r\n", at_), source_.size());
      const Text start = source_.substr(at_, 2);
      if (start != "//" && start != "/*") return;
      const Text end = start == "//" ? "\n" : "*/";
      at_ = std::min(source_.find(end, at_ + 2), source_.size()) + end.size();
    }
  }

  Text source_, next_;
  std::size_t at_ = 0;
};

class Translator {
 public:
  explicit Translator(Text source) : in_(source) {
    for (const auto& [scalar, prefix, element] : {std::array<const char*, 3>{"int", "i", "i32"},
                                                  {"uint", "u", "u32"},
                                                  {"float", "", "f32"},
                                                  {"bool", "b", "bool"}}) {
      types_[scalar] = {element};
      for (int size = 2; size <= 4; ++size)
        types_[fmt::format("{}vec{}", prefix, size)] = {element, size};
    }
  }

  std::string translate() {
    std::string text;
    while (!in_.peek().empty()) text += in_.accept("struct") ? structure() : global();
    return text;
  }

 private:
  template <class Value>
  using ByName = std::map<std::string, Value, std::less<>>;

  struct Overload {
    std::vector<Type> parameters;
    Type result;
    std::string name;
  };

  template <class Value>
  const Value& look_up(const ByName<Value>& known, Text name) const {
    const auto found = known.find(name);
    if (found == known.end()) in_.fail(fmt::format("\"{}\" is not known here", name));
    return found->second;
  }

  Type type() { return look_up(types_, in_.take()); }

  // ---- Declarations

  std::string structure() {
    const std::string glsl_name(in_.take()), name = identifier(glsl_name);
    std::string text = fmt::format("\nstruct {} {{\n", name);
    for (in_.expect("{"); !in_.accept("}"); in_.expect(";")) {
      const Type member_type = type();
      do {
        const std::string member = identifier(in_.take());
        members_[name][member] = member_type;
        text += fmt::format("  {}: {},\n", member, member_type.name());
      } while (in_.accept(","));
    }
    in_.expect(";");
    types_[glsl_name] = {name};
    return text + "}\n";
  }

  std::string global() {
    const Text keyword = in_.accept("const") ? "const" : "var<private>";
    const Type declared = in_.accept("void") ? Type{} : type();
    const std::string name = identifier(in_.take());
    if (in_.accept("(")) return function(declared, name);
    const std::string text = variables(keyword, declared, name);
    in_.expect(";");
    return "\n" + text + ";\n";
  }

  std::string variables(Text keyword, const Type& declared, const std::string& first) {
    std::string text = fmt::format("{} {}: {}", keyword, first, declared.name());
    if (in_.accept("=")) text += " = " + expression().text;
    variables_[first] = declared;
    if (in_.accept(",")) text += "; " + variables(keyword, declared, identifier(in_.take()));
    return text;
  }

  std::string function(const Type& result, const std::string& glsl_name) {
    const ByName<Type> globals = variables_;
    std::vector<Overload>& overloads = functions_[glsl_name];
    Overload& self = overloads.emplace_back(Overload{{}, result, glsl_name});
    if (overloads.size() > 1) self.name += fmt::format("_{}", overloads.size());
    std::vector<std::string> parameters;
    for (; !in_.accept(")"); in_.accept(",")) {
      in_.accept("const");
      self.parameters.push_back(type());
      variables_[parameters.emplace_back(identifier(in_.take()))] = self.parameters.back();
    }
    assigned_.clear();
    const std::optional<std::string> body =
        in_.accept(";") ? std::nullopt : std::optional(block(1));
    variables_ = globals;
    if (!body) return "";

    // WGSL's parameters are read-only.
    std::string copies;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (assigned_.contains(parameters[i])) {
        copies += fmt::format("  var {0} = {0}_in;\n", parameters[i]);
        parameters[i] += "_in";
      }
      parameters[i] += ": " + self.parameters[i].name();
    }
    return fmt::format("\nfn {}({}){} {{\n{}{}}}\n", self.name, fmt::join(parameters, ", "),
                       result.element.empty() ? "" : " -> " + result.name(), copies, *body);
  }

  // ---- Statements

  // The lines between braces, or those of one statement.
  std::string block(int depth) {
    const ByName<Type> outer = variables_;
    const auto line = [&] { return fmt::format("{:{}}{}\n", "", 2 * depth, statement(depth)); };
    std::string text;
    if (in_.accept("{")) {
      while (!in_.accept("}")) text += line();
    } else {
      text = line();
    }
    variables_ = outer;
    return text;
  }

  std::string braced(int depth) {
    return fmt::format("{{\n{}{:{}}}}", block(depth + 1), "", 2 * depth);
  }

  std::string statement(int depth) {
    if (in_.peek() == "{") return braced(depth);
    if (in_.accept("for")) return for_loop(depth);
    std::string text;
    if (is_one_of(in_.peek(), "if while")) {
      text = in_.take();
      text += " " + primary().operand();
      text += " " + braced(depth);
      if (in_.accept("else"))
        text += " else " + (in_.peek() == "if" ? statement(depth) : braced(depth));
      return text;
    }
    if (is_one_of(in_.peek(), "return break continue")) {
      text = in_.take();
      if (in_.peek() != ";") text += " " + expression().text;
    } else {
      text = simple_statement();
    }
    in_.expect(";");
    return text + ";";
  }

  std::string for_loop(int depth) {
    const ByName<Type> outer = variables_;
    in_.expect("(");
    const std::string start = simple_statement();
    in_.expect(";");
    const std::string test = expression().text;
    in_.expect(";");
    const std::string step = simple_statement();
    in_.expect(")");
    const std::string body = braced(depth);
    variables_ = outer;
    return fmt::format("for ({}; {}; {}) {}", start, test, step, body);
  }

  // A declaration, an assignment or an increment.
  std::string simple_statement() {
    if (const bool is_constant = in_.accept("const"); is_constant || types_.contains(in_.peek())) {
      const Type declared = type();
      return variables(is_constant ? "let" : "var", declared, identifier(in_.take()));
    }
    Text op = is_one_of(in_.peek(), "++ --") ? in_.take() : "";
    assigned_.insert(identifier(in_.peek()));
    const Expression target = postfix();
    if (op.empty()) op = in_.take();
    if (is_one_of(op, "++ --")) return fmt::format("{}{}", target.text, op);
    if (!op.ends_with('=')) in_.fail("expected an assignment");
    return fmt::format("{} {} {}", target.text, op,
                       right_side(op.substr(0, op.size() - 1), target.type, expression()).text);
  }

  // ---- Expressions

  // `select` works out both sides, which is harmless: neither can trap or write.
  Expression expression() {
    Expression condition = binary(0);
    if (!in_.accept("?")) return condition;
    const Expression if_true = expression();
    in_.expect(":");
    const Expression if_false = expression();
    if (members_.contains(if_true.type.element)) in_.fail("?: cannot choose between structs");
    return call_of("select", {if_false, if_true, condition}, if_true.type);
  }

  Expression binary(std::size_t level) {
    if (level == kBinaryOperators.size()) return unary();
    Expression left = binary(level + 1);
    while (is_one_of(in_.peek(), kBinaryOperators[level])) {
      const Text op = in_.take();
      left = combine(left, op, binary(level + 1));
    }
    return left;
  }

  Expression unary() {
    if (!is_one_of(in_.peek(), "- ! ~")) return postfix();
    const Text op = in_.take();
    const Expression value = unary();
    if (op == "-" && value.type.element == "u32") return combine({"0u", {"u32"}}, op, value);
    return {fmt::format("{}{}", op, value.operand()), value.type, true};
  }

  Expression postfix() {
    for (Expression value = primary();;) {
      if (in_.accept("[")) {
        value = {fmt::format("{}[{}]", value.operand(), expression().text), {value.type.element}};
        in_.expect("]");
      } else if (in_.accept(".")) {
        const std::string field = identifier(in_.take());
        value = {value.operand() + "." + field,
                 value.type.size > 1 ? Type{value.type.element, static_cast<int>(field.size())}
                                     : look_up(look_up(members_, value.type.element), field)};
      } else {
        return value;
      }
    }
  }

  Expression primary() {
    if (in_.accept("(")) {
      Expression inner = expression();
      in_.expect(")");
      return inner;
    }
    const std::string token(in_.take());
    if (is_one_of(token, "true false")) return {token, {"bool"}};
    if (std::isdigit(token[0])) {
      const bool is_float = token.find('.') != std::string::npos;
      return {token, {is_float ? "f32" : token.ends_with('u') ? "u32" : "i32"}};
    }
    if (!in_.accept("(")) return {identifier(token), look_up(variables_, identifier(token))};
    Expressions arguments;
    for (; !in_.accept(")"); in_.accept(",")) arguments.push_back(expression());
    if (types_.contains(token)) return construct(types_[token], arguments);
    return functions_.contains(identifier(token)) ? call(identifier(token), arguments)
                                                  : built_in(token, arguments);
  }

  Expression construct(const Type& result, Expressions arguments) const {
    if (members_.contains(result.element)) return call_of(result.name(), arguments, result);
    if (arguments.size() == 1) return arguments[0].as(result);
    for (Expression& part : arguments) part = part.as({result.element, part.type.size});
    return call_of(result.name(), arguments, result);
  }

  Expression call(const std::string& name, const Expressions& arguments) const {
    for (const Overload& overload : functions_.at(name)) {
      if (std::ranges::equal(overload.parameters, arguments, {}, {}, &Expression::type))
        return call_of(overload.name, arguments, overload.result);
    }
    in_.fail(fmt::format("no {} takes these arguments", name));
  }

  Expression built_in(const std::string& name, Expressions arguments) const {
    if (!is_one_of(name, "abs sign min max clamp floor sqrt") || arguments.empty())
      in_.fail(fmt::format("the function {} is not known here", name));
    const Type result = arguments[0].type;
    for (Expression& argument : arguments) argument = argument.widened(result.size);
    return call_of(name, arguments, result);
  }

  Tokens in_;
  ByName<Type> types_, variables_;
  ByName<ByName<Type>> members_;
  ByName<std::vector<Overload>> functions_;
  std::set<std::string> assigned_;  // in the function being translated
};

}  // namespace

std::string glsl_to_wgsl(std::string_view glsl) { return Translator(glsl).translate(); }

}  // namespace tileref
