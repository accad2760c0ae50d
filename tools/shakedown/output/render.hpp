// Fills the templates of templates/, which are compiled in.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace shakedown {

extern const std::string_view compare_template;
extern const std::string_view junit_template;
extern const std::string_view report_template;

// A page may include these, as "causes", "facts" and "head".
extern const std::string_view causes_template;
extern const std::string_view facts_template;
extern const std::string_view head_template;

/// Every string in `data` is made printable, line by line, and escaped for HTML and XML.
std::string render(std::string_view page, nlohmann::json data);

} // namespace shakedown
