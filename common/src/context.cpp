#include <sample/context.hpp>

#include "channel.hpp"
#include "gpu.hpp"
#include "host_memory.hpp"
#include "session.hpp"

#include <cmath>
#include <stdexcept>

namespace sample {
namespace {

constexpr double mib = 1024 * 1024;

void refuse_unless_fits(const options& chosen, double needed, std::uint64_t room,
                        std::string_view memory) {
  if (needed <= static_cast<double>(room)) {
    return;
  }
  const std::string sizes =
      fmt::format("needs {:.0f} MiB of {} memory, and {:.0f} MiB is free", std::ceil(needed / mib),
                  memory, std::floor(static_cast<double>(room) / mib));
  if (chosen.size) {
    throw failure{
        {status::usage, "usage",
         fmt::format("--size: {} bytes does not fit; this sample then {}", *chosen.size, sizes), "",
         "Pass a smaller --size."}};
  }
  throw failure{{status::error, "out_of_memory", "this sample " + sizes,
                 "Other processes hold nearly all of that memory.",
                 "Look for them in nvidia-smi and top, or pass a smaller --size."}};
}

[[noreturn]] void throw_mismatch(const session& run, const std::string& reason,
                                 const std::optional<difference>& found) {
  verdict end{status::mismatch,
              found ? "wrong_data" : "broken_promise",
              reason,
              "The driver or the GPU reported success and did not do what was asked.",
              "Run it again with the same options, and read dmesg and nvidia-smi -q -d ECC.",
              "",
              found};
  if (found && run.peer_link_suspect) {
    end.cause = "An IOMMU or PCIe ACS can lose traffic between GPUs that advertise peer access.";
    end.next = "On bare metal, turn off the IOMMU, and ACS on PCIe switches (see ACSCtl in "
               "lspci -vvv).";
  }
  throw failure{end};
}

} // namespace

int context::device() const {
  return session_->options.device;
}

int context::code_architecture() const {
  return session_->device().code_architecture;
}

std::size_t context::fitting_elements(std::size_t element_size, const footprint& need) const {
  const std::size_t bytes = session_->options.size.value_or(need.default_bytes);
  // Later rounds reuse what the first left in pools, which no longer shows as free.
  if (round_ == 0) {
    // Pools reserve memory in steps of this size.
    const double buffer = std::ceil(static_cast<double>(bytes) / (32 * mib)) * 32 * mib;
    if (need.device > 0) {
      refuse_unless_fits(session_->options, need.device * buffer,
                         free_device_memory(device(), need.on_every_device), "GPU");
    }
    refuse_unless_fits(session_->options, need.host * buffer, available_host_memory(), "host");
  }
  return (bytes + element_size - 1) / element_size;
}

pattern context::pattern(std::uint64_t buffer) const {
  return {session_->options.seed, round_, buffer};
}

void context::require(bool available, std::string_view needed, std::string_view found) const {
  if (available) {
    return;
  }
  const std::string lacking = fmt::format("that {} lacks it", session_->device().name);
  const std::string reason =
      fmt::format("needs {}; found {}", needed, found.empty() ? lacking : found);
  if (session_->checks() > 0) {
    throw std::logic_error{"a requirement failed after the work began: " + reason};
  }
  throw failure{{status::skip, "unsupported", reason}};
}

void context::begin_step(const std::string& text) const {
  session_->set_step(text);
  session_->print(text);
  if (const auto socket = session_->options.parent_socket) {
    send_packet(*socket, packet_kind::step, text);
  }
}

void context::print_note(const std::string& text) const {
  session_->print("   " + text);
}

void context::require_elements(std::size_t count, std::size_t available) {
  if (count == 0 || count > available) {
    throw std::logic_error{fmt::format("asked to compare {} of {} elements", count, available)};
  }
}

void context::judge_claim(bool holds, const std::string& claim) const {
  if (!holds) {
    throw_mismatch(*session_, "expected that " + claim, std::nullopt);
  }
  session_->add_checks(1);
  print_note("ok: " + claim);
}

void context::judge_data(std::string_view what, std::size_t count,
                         const std::optional<difference>& found) const {
  if (found) {
    throw_mismatch(*session_,
                   fmt::format("{}: {} of {} elements are wrong; the first is at index {}, "
                               "expected {}, actual {}",
                               what, found->count, count, found->index, found->expected,
                               found->actual),
                   found);
  }
  session_->add_checks(1);
  print_note(fmt::format("ok: {} ({} element{})", what, count, count == 1 ? "" : "s"));
}

// It prints nothing and is not counted when it holds: untouched memory alone proves no work.
void context::judge_poison(std::string_view what, std::span<const std::byte> bytes,
                           std::uint8_t fill) const {
  require_elements(bytes.size(), bytes.size());
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  if (const auto found = compare(first, bytes.size(), [fill](std::size_t) { return fill; })) {
    judge_data(fmt::format("{}, in bytes", what), bytes.size(), found);
  }
}

void context::expect_on_device(std::string_view what, const void* pointer, int ordinal) const {
  const auto found = device_of(pointer);
  const std::string elsewhere = found ? fmt::format(" (it is on GPU {})", *found) : " (it is not)";
  expect(found == ordinal, "{} is on GPU {}{}", what, ordinal, found == ordinal ? "" : elsewhere);
}

void context::suspect_peer_link(bool suspect) const {
  session_->peer_link_suspect = suspect;
}

void context::metric(const std::string& name, double value, const std::string& unit,
                     better direction) const {
  if (!std::isfinite(value)) {
    throw std::logic_error{fmt::format("the metric {} is {}", name, value)};
  }
  session_->add_measurement(name, value, unit, direction);
}

} // namespace sample
