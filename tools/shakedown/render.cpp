#include "render.hpp"

#include "text.hpp"

#include <inja/inja.hpp>

namespace shakedown {

std::string render(std::string_view page, nlohmann::json data) {
  for (std::vector pending{&data}; !pending.empty();) {
    nlohmann::json& value = *pending.back();
    pending.pop_back();
    if (value.is_structured()) {
      for (nlohmann::json& part : value) {
        pending.push_back(&part);
      }
    } else if (value.is_string()) {
      words lines = split(value.get_ref<const std::string&>(), "\r\n");
      for (std::string& line : lines) {
        line = printable(line);
      }
      value = join(lines, "\n");
    }
  }
  inja::Environment engine;
  engine.set_html_autoescape(true);
  engine.set_trim_blocks(true);
  engine.set_lstrip_blocks(true);
  return engine.render(page, data);
}

} // namespace shakedown
