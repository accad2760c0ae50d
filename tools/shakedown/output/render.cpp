#include "output/render.hpp"

#include "text/text.hpp"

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
  engine.set_search_included_templates_in_files(false);
  engine.include_template("causes", engine.parse(causes_template));
  engine.include_template("facts", engine.parse(facts_template));
  engine.include_template("head", engine.parse(head_template));
  // Statements leave blank lines. inja's own trimming would also eat spaces within a line.
  words lines = split(engine.render(page, data), "\n");
  std::erase_if(lines,
                [](const auto& line) { return line.find_first_not_of(' ') == std::string::npos; });
  return join(lines, "\n") + '\n';
}

} // namespace shakedown
