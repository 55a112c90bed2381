#include "documents/map_document.h"

#include <tileref/base/detail/text.h>

#include <sstream>

namespace tileref {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void MapDocument::parse(std::string text) {
  text_ = std::move(text);
  const bool is_xml = text_[text_.find_first_of("<{/")] == '<';
  format_ = is_xml ? MapFormat::tmx : MapFormat::json;
  if (!is_xml) {
    unedited_json_ = json_ = OrderedJson::parse(text_, nullptr, false, /*ignore_comments=*/true);
    if (json_.is_discarded()) throw Error("not valid JSON");
    return;
  }
  // As a fragment, it keeps the line breaks around the root too.
  const auto result = xml_.load_buffer(
      text_.data(), text_.size(), pugi::parse_full | pugi::parse_ws_pcdata | pugi::parse_fragment);
  if (!result) throw Error("not valid XML: " + lowercase(result.description()));
  unedited_xml_ = xml_as_text();
  // Whatever it was, it is written as UTF-8.
  pugi::xml_attribute encoding = xml_.child("xml").attribute("encoding");
  if (encoding && !same_letters(encoding.value(), "UTF-8")) encoding = "UTF-8";
}

void MapDocument::convert() {
  if (format_ == MapFormat::tmx) return parse(tmx_to_json(xml_));
  if (OrderedJson::accept(text_)) return parse(json_to_tmx(json_));
  throw Error("the comments in a JSON map cannot be carried into TMX");
}

MapElement MapDocument::root() {
  return format_ == MapFormat::tmx ? MapElement(xml_.document_element()) : MapElement(json_);
}

std::string MapDocument::xml_as_text() const {
  std::ostringstream text;
  if (text_.starts_with(kByteOrderMark)) text << kByteOrderMark;
  xml_.save(text, "", pugi::format_raw | pugi::format_no_declaration);
  return std::move(text).str();
}

std::string MapDocument::text() const {
  const bool is_xml = format_ == MapFormat::tmx;
  std::string text = is_xml ? xml_as_text() : revised_json_text(text_, unedited_json_, json_);
  if (text == (is_xml ? unedited_xml_ : text_)) return text_;
  if (text_.find("\r\n") == std::string::npos) return text;
  std::string with_crlf;
  for (const char c : text) {
    if (c == '\n' && !with_crlf.ends_with('\r')) with_crlf += '\r';
    with_crlf += c;
  }
  return with_crlf;
}

}  // namespace tileref
