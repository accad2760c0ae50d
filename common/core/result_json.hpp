// Reads a sample's object, on its own or as part of a result file. These throw bad_json.
#pragma once

#include <core/json_input.hpp>
#include <core/result.hpp>

namespace sample {

/// 0 if the key is absent.
int read_ordinal(const json& object, const char* key);

gpu read_gpu(const json& object);

/// Only the name and the status must be there. A status that is not known reads as an error.
result read_result(const json& object);

} // namespace sample
