#include <tileref/base/detail/json.h>

#include <cmath>

#include "tests/support/testing.h"

namespace tileref {
namespace {

double number_in(std::string_view text) { return JsonFile(text, "a").root().number(); }
std::string refusal_of(std::string_view text) {
  return error_of([&] { const JsonFile file(text, "a"); });
}

TEST(Json, ANumberIsTheNearestDouble) {
  EXPECT_EQ(number_in("0.1"), 0.1);
  EXPECT_EQ(number_in("-2.2250738585072011e-308"), -2.2250738585072011e-308);
  EXPECT_EQ(number_in("9007199254740993.0000000000000000000001"), 0x1p53 + 2);
  EXPECT_EQ(number_in("5e-324"), 0x1p-1074);
  EXPECT_EQ(number_in("1e-400"), 0);
  EXPECT_FALSE(std::signbit(number_in("-0")));
  EXPECT_THAT(refusal_of("[\n1.8e308]"), HasSubstr("a: parse error at line 2, column 1: a number"));
}

TEST(Json, TextMustBeUnicode) {
  EXPECT_EQ(JsonFile("\xEF\xBB\xBF\"\\ud83d\\ude00한\"", "a").root().string(), "😀한");
  for (const char* text : {"\"\xFF\"", "\"\xF0", R"("\ud83d")", R"("\ude00")", R"({"\ude00": 1})"})
    EXPECT_THAT(refusal_of(text), HasSubstr("a: parse error at line 1")) << text;
}

TEST(Json, OnlyAnArrayOfWordsIsPacked) {
  constexpr std::string_view kPacked[] = {"data"};
  const JsonFile file(R"([{"data": [1, 4294967295]}, {"data": [1, 2.0, 3]}, {"data": [1, [2]]},
                          {"data": 1}, [5], {"data": []}])",
                      "a", {.packed_keys = kPacked});
  const JsonField& root = file.root();
  EXPECT_THAT(root[0].at("data").words(), ElementsAre(1, UINT32_MAX));
  EXPECT_THAT(root[1].at("data").words(), ElementsAre(1, 2, 3));
  EXPECT_ERROR(root[2].at("data").words(), "[2].data[1]: expected");
  EXPECT_EQ(root[4][0].number(), 5);
  EXPECT_TRUE(root[5].at("data").words().empty());
}

}  // namespace
}  // namespace tileref
