#include "record/json.hpp"

#include "record/json_outline.hpp"

namespace twinbench::harness {

Json parse_json(std::string_view text) {
  refuse_deep_json(text);
  return Json::parse(text);
}

Json parse_json_or_null(std::string_view text) {
  try {
    return parse_json(text);
  } catch (const std::invalid_argument&) {
    return {};
  } catch (const Json::exception&) {
    return {};
  }
}

std::string json_text(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string ascii_json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace twinbench::harness
