// A Vulkan device on the same GPU as CUDA's, with no window. The loader is opened at run time.
#pragma once

#include <bench/shared_library.hpp>

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#define VULKAN(name) SAMPLE_FUNCTION(loader, name)

namespace vulkan {

inline void check(VkResult status, const char* what) {
  if (status == VK_ERROR_OUT_OF_DEVICE_MEMORY || status == VK_ERROR_OUT_OF_HOST_MEMORY) {
    throw sample::failure{"out_of_memory", sample::format("{} found no memory", what)};
  }
  if (status < VK_SUCCESS) {
    throw sample::failure{
        "vulkan_error", sample::format("{} failed with error {}", what, static_cast<int>(status))};
  }
}

/// Every structure of Vulkan starts with its type and a link to more, and may otherwise be zero.
template <class Structure>
Structure make(VkStructureType type, const void* more = nullptr) {
  Structure made{};
  made.sType = type;
  made.pNext = const_cast<void*>(more);
  return made;
}

/// Vulkan's lists take two calls: one for the size, and one for the items.
template <class Item, class Get>
std::vector<Item> list(const Get& get) {
  std::uint32_t count = 0;
  get(&count, nullptr);
  std::vector<Item> items(count);
  get(&count, items.data());
  items.resize(count);
  return items;
}

/// Making one skips the sample if Vulkan is absent, or does not have this GPU.
class device {
public:
  device(const sample::context& run, std::span<const char, 16> uuid)
      : loader{bench::open_library(run, "libvulkan.so.1")} {
    start(run);
    find(run, uuid);
    open();
  }

  [[nodiscard]] VkDevice get() const { return device_.get(); }

  /// For a function of an extension, which the loader does not export.
  template <class Pointer>
  Pointer extension(const char* name) const {
    return reinterpret_cast<Pointer>(VULKAN(vkGetDeviceProcAddr)(get(), name));
  }

  void* loader;
  VkPhysicalDevice gpu = nullptr;
  std::uint32_t family = 0; // of the queue
  VkQueue queue = nullptr;

private:
  static constexpr std::array extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                         VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

  void start(const sample::context& run) {
    auto program = make<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    program.apiVersion = VK_API_VERSION_1_2;
    auto info = make<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &program;
    auto* destroy = VULKAN(vkDestroyInstance);
    VkInstance made = nullptr;
    const VkResult status = VULKAN(vkCreateInstance)(&info, nullptr, &made);
    run.require(status != VK_ERROR_INCOMPATIBLE_DRIVER, "a Vulkan driver", "only the loader");
    check(status, "vkCreateInstance");
    instance_ = {made, [destroy](VkInstance instance) { destroy(instance, nullptr); }};
  }

  // Vulkan numbers the GPUs in an order of its own.
  void find(const sample::context& run, std::span<const char, 16> uuid) {
    for (VkPhysicalDevice each : list<VkPhysicalDevice>(
             [&](auto... out) { VULKAN(vkEnumeratePhysicalDevices)(instance_.get(), out...); })) {
      auto id = make<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
      auto all =
          make<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id);
      VULKAN(vkGetPhysicalDeviceProperties2)(each, &all);
      if (std::memcmp(&id.deviceUUID[0], uuid.data(), uuid.size()) == 0 &&
          all.properties.apiVersion >= VK_API_VERSION_1_2) {
        gpu = each;
      }
    }
    run.require(gpu != nullptr, "a Vulkan 1.2 driver for this GPU", "none");
    const auto offered = list<VkExtensionProperties>(
        [&](auto... out) { VULKAN(vkEnumerateDeviceExtensionProperties)(gpu, nullptr, out...); });
    for (const std::string_view name : extensions) {
      const auto is_it = [&](const auto& one) { return name == &one.extensionName[0]; };
      run.require(std::ranges::any_of(offered, is_it), name);
    }
  }

  void open() {
    const auto families = list<VkQueueFamilyProperties>(
        [&](auto... out) { VULKAN(vkGetPhysicalDeviceQueueFamilyProperties)(gpu, out...); });
    while ((families.at(family).queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT)) == 0) {
      ++family;
    }
    const float priority = 1;
    auto queues = make<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queues.queueFamilyIndex = family;
    queues.queueCount = 1;
    queues.pQueuePriorities = &priority;
    auto features = make<VkPhysicalDeviceVulkan12Features>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    features.timelineSemaphore = VK_TRUE;
    auto info = make<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queues;
    info.enabledExtensionCount = extensions.size();
    info.ppEnabledExtensionNames = extensions.data();
    auto* destroy = VULKAN(vkDestroyDevice);
    VkDevice made = nullptr;
    check(VULKAN(vkCreateDevice)(gpu, &info, nullptr, &made), "vkCreateDevice");
    device_ = {made, [destroy](VkDevice opened) { destroy(opened, nullptr); }};
    VULKAN(vkGetDeviceQueue)(made, family, 0, &queue);
  }

  std::shared_ptr<VkInstance_T> instance_;
  std::shared_ptr<VkDevice_T> device_;
};

} // namespace vulkan
