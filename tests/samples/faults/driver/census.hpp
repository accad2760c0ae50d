// With FAULT_CENSUS=FILE, each function of the driver adds a line to that file when it first
// succeeds in a process: the program's name, and its own.
#pragma once

namespace fault {

/// `function`, or if there is a census, a stand-in that calls it.
void* counted(const char* name, void* function);

} // namespace fault
