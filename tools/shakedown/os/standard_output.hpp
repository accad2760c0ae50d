// Standard output, which may be a pipe that nobody reads, or a file on a full disk.
#pragma once

#include <string>

namespace shakedown {

/// Or the next file that is opened would take the place of a closed one, and get its output.
void reserve_standard_descriptors();

/// Waits for the reader, unless output is deferred or the program was interrupted.
void write_output(const std::string& text);

/// From now until finish_output, what the reader is not ready for is kept for later. So a reader
/// that stalls costs no sample its time, and no run its result.
void defer_output();

/// Writes what was kept, and returns the errno of the first write that failed, or 0.
int finish_output();

} // namespace shakedown
