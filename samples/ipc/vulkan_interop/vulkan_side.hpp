// Vulkan's half: a buffer and a timeline semaphore that can be exported, and one copy between them.
#pragma once

#include "vulkan_device.hpp"

namespace vulkan {

class side {
public:
  side(const device& on, VkDeviceSize bytes) : on_{on}, loader{on.loader} {
    make_buffer(bytes);
    make_semaphore();
  }

  /// The allocation may be larger than the buffer, and an importer must give its exact size.
  [[nodiscard]] VkDeviceSize allocated() const { return allocated_; }

  /// Each gives a new file descriptor.
  [[nodiscard]] int export_memory() const {
    auto info = make<VkMemoryGetFdInfoKHR>(VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR);
    info.memory = memory_.get();
    info.handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    return exported(on_.extension<PFN_vkGetMemoryFdKHR>("vkGetMemoryFdKHR"), info);
  }

  [[nodiscard]] int export_semaphore() const {
    auto info = make<VkSemaphoreGetFdInfoKHR>(VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR);
    info.semaphore = semaphore_.get();
    info.handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    return exported(on_.extension<PFN_vkGetSemaphoreFdKHR>("vkGetSemaphoreFdKHR"), info);
  }

  /// Queues: wait until the semaphore is `after`, copy within the buffer, and make it `after + 1`.
  void copy(std::uint64_t after, VkBufferCopy range) {
    VkCommandBuffer commands = record(range);
    const std::uint64_t then = after + 1;
    auto values =
        make<VkTimelineSemaphoreSubmitInfo>(VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    values.waitSemaphoreValueCount = values.signalSemaphoreValueCount = 1;
    values.pWaitSemaphoreValues = &after;
    values.pSignalSemaphoreValues = &then;
    VkSemaphore semaphore = semaphore_.get();
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    auto work = make<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO, &values);
    work.waitSemaphoreCount = work.signalSemaphoreCount = work.commandBufferCount = 1;
    work.pWaitSemaphores = work.pSignalSemaphores = &semaphore;
    work.pWaitDstStageMask = &stage;
    work.pCommandBuffers = &commands;
    check(VULKAN(vkQueueSubmit)(on_.queue, 1, &work, nullptr), "vkQueueSubmit");
  }

  /// Waits on the host, for up to ten seconds.
  [[nodiscard]] bool reaches(std::uint64_t value) const {
    VkSemaphore semaphore = semaphore_.get();
    auto info = make<VkSemaphoreWaitInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO);
    info.semaphoreCount = 1;
    info.pSemaphores = &semaphore;
    info.pValues = &value;
    return wait_(on_.get(), &info, 10'000'000'000) == VK_SUCCESS;
  }

  /// Lets go whatever still waits for `value`, and waits for Vulkan's queue. It does not throw.
  void finish(std::uint64_t value) const {
    if (std::uint64_t now = 0; value_(on_.get(), semaphore_.get(), &now) == 0 && now < value) {
      auto info = make<VkSemaphoreSignalInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO);
      info.semaphore = semaphore_.get();
      info.value = value;
      signal_(on_.get(), &info);
    }
    idle_(on_.queue);
  }

private:
  template <class Object, class Info, class Create, class Destroy>
  std::shared_ptr<Object> create(const char* what, Create* make_one, Destroy* destroy,
                                 const Info& info) const {
    Object* made = nullptr;
    check(make_one(on_.get(), &info, nullptr, &made), what);
    return {made, [destroy, owner = on_.get()](Object* one) { destroy(owner, one, nullptr); }};
  }

  template <class Get, class Info>
  int exported(Get get, const Info& info) const {
    int fd = -1;
    check(get(on_.get(), &info, &fd), "exporting a descriptor");
    return fd;
  }

  void make_buffer(VkDeviceSize bytes) {
    auto shared = make<VkExternalMemoryBufferCreateInfo>(
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO);
    shared.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    auto info = make<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &shared);
    info.size = bytes;
    info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    buffer_ =
        create<VkBuffer_T>("vkCreateBuffer", VULKAN(vkCreateBuffer), VULKAN(vkDestroyBuffer), info);

    VkMemoryRequirements needs{};
    VULKAN(vkGetBufferMemoryRequirements)(on_.get(), buffer_.get(), &needs);
    auto exportable =
        make<VkExportMemoryAllocateInfo>(VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
    exportable.handleTypes = shared.handleTypes;
    auto wanted = make<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exportable);
    wanted.allocationSize = allocated_ = needs.size;
    wanted.memoryTypeIndex = type_on_the_gpu(needs.memoryTypeBits);
    memory_ = create<VkDeviceMemory_T>("vkAllocateMemory", VULKAN(vkAllocateMemory),
                                       VULKAN(vkFreeMemory), wanted);
    check(VULKAN(vkBindBufferMemory)(on_.get(), buffer_.get(), memory_.get(), 0),
          "vkBindBufferMemory");
  }

  // Vulkan promises that there is one.
  [[nodiscard]] std::uint32_t type_on_the_gpu(std::uint32_t allowed) const {
    VkPhysicalDeviceMemoryProperties all{};
    VULKAN(vkGetPhysicalDeviceMemoryProperties)(on_.gpu, &all);
    std::uint32_t type = 0;
    while (type < all.memoryTypeCount &&
           (((allowed >> type) & 1U) == 0 ||
            (all.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0)) {
      ++type;
    }
    return type;
  }

  void make_semaphore() {
    auto timeline = make<VkSemaphoreTypeCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    timeline.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
    auto shared = make<VkExportSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                    &timeline);
    shared.handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    semaphore_ = create<VkSemaphore_T>(
        "vkCreateSemaphore", VULKAN(vkCreateSemaphore), VULKAN(vkDestroySemaphore),
        make<VkSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &shared));
  }

  VkCommandBuffer record(VkBufferCopy range) {
    auto pool = make<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    pool.queueFamilyIndex = on_.family;
    pools_.push_back(create<VkCommandPool_T>("vkCreateCommandPool", VULKAN(vkCreateCommandPool),
                                             VULKAN(vkDestroyCommandPool), pool));
    auto one = make<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    one.commandPool = pools_.back().get();
    one.commandBufferCount = 1;
    VkCommandBuffer commands = nullptr;
    check(VULKAN(vkAllocateCommandBuffers)(on_.get(), &one, &commands), "vkAllocateCommandBuffers");
    const auto begin = make<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    check(VULKAN(vkBeginCommandBuffer)(commands, &begin), "vkBeginCommandBuffer");
    hand_over(commands, VK_QUEUE_FAMILY_EXTERNAL, on_.family);
    VULKAN(vkCmdCopyBuffer)(commands, buffer_.get(), buffer_.get(), 1, &range);
    hand_over(commands, on_.family, VK_QUEUE_FAMILY_EXTERNAL);
    check(VULKAN(vkEndCommandBuffer)(commands), "vkEndCommandBuffer");
    return commands;
  }

  // Vulkan must be told when a buffer passes to another API, and when it comes back.
  void hand_over(VkCommandBuffer commands, std::uint32_t from, std::uint32_t to) const {
    auto barrier = make<VkBufferMemoryBarrier>(VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.srcQueueFamilyIndex = from;
    barrier.dstQueueFamilyIndex = to;
    barrier.buffer = buffer_.get();
    barrier.size = VK_WHOLE_SIZE;
    constexpr auto all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VULKAN(vkCmdPipelineBarrier)(commands, all, all, 0, 0, nullptr, 1, &barrier, 0, nullptr);
  }

  const device& on_;
  void* loader;
  PFN_vkWaitSemaphores wait_ = VULKAN(vkWaitSemaphores);
  PFN_vkGetSemaphoreCounterValue value_ = VULKAN(vkGetSemaphoreCounterValue);
  PFN_vkSignalSemaphore signal_ = VULKAN(vkSignalSemaphore);
  PFN_vkQueueWaitIdle idle_ = VULKAN(vkQueueWaitIdle);
  VkDeviceSize allocated_ = 0;
  std::shared_ptr<VkDeviceMemory_T> memory_;
  std::shared_ptr<VkBuffer_T> buffer_;
  std::shared_ptr<VkSemaphore_T> semaphore_;
  std::vector<std::shared_ptr<VkCommandPool_T>> pools_;
};

} // namespace vulkan
