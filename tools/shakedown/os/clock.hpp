// Time, and the signals that cut it short.
#pragma once

#include <optional>
#include <string>

namespace shakedown {

/// Seconds on a clock that never jumps.
double now();

/// The time of day in ISO 8601, and back to seconds since 1970.
std::string date_now();
std::optional<double> parse_date(const std::string& text);

/// From now on a signal that would end the process only makes `interrupted` true, unless it reports
/// a crash.
void catch_interruptions();
/// For a forked child, which those signals must end.
void release_interruptions();
bool interrupted();

} // namespace shakedown
