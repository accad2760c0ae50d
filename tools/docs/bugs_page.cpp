// Prints docs/driver-bugs.md.
#include <core/known_bugs.hpp>

#include <iostream>

namespace {

constexpr std::string_view introduction =
    R"(<!-- Made from common/core/known_bugs.hpp by: cmake --build build --target docs -->
# Known driver bugs

These are faults of NVIDIA's driver, each of which has been seen on a real GPU. None fails a node,
since an admin can do nothing about one but choose another release.

A default run tries them with the [endurance tests](../samples/endurance), and lists those that are
present. [What a release does](shakedown.md#what-a-release-does) says how `compare` reports them.

Run alone, with `--case`, such a test exits with 0 if this driver is free of the bug, with 1 and the
code `known_driver_bug` if it is not, and with 77 if this GPU cannot show it.
)";

void paragraph(std::string_view label, std::string_view text) {
  if (!text.empty()) {
    std::cout << "\n**" << label << ".** " << text << '\n';
  }
}

} // namespace

int main() {
  std::cout << introduction;
  for (const core::known_bug& bug : core::known_bugs) {
    std::cout << "\n## " << bug.title << '\n';
    paragraph("Symptom", bug.symptom);
    paragraph("What is promised", bug.promise);
    paragraph("Seen on", bug.seen);
    paragraph("Workaround", bug.workaround);
    if (!bug.sample.empty()) {
      std::cout << "\n**Endurance case.** `" << bug.sample << " --case \"" << bug.cases
                << "\"`. A result calls the bug `" << bug.name << "`.\n";
    }
  }
  return std::cout.flush() ? 0 : 1;
}
