// Private: the Vulkan plumbing that both renderers share. Work is done one submission at a time,
// and waited for.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace tileref {

/// Throws Error unless the result is a success.
void check_vulkan(VkResult result, std::string_view doing);

/// Runs its steps in reverse when it ends.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }

  void add(std::function<void()> step) { steps_.push_back(std::move(step)); }

 private:
  std::vector<std::function<void()>> steps_;
};

/// Makes all that was written so far visible to later commands, and to the host.
void full_barrier(VkCommandBuffer commands);

class VulkanDevice {
 public:
  /// Takes the best device that has a queue for this work.
  explicit VulkanDevice(VkQueueFlagBits work);

  operator VkDevice() const { return device_; }
  std::string name() const;
  const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
  /// Prefers cached memory where the host is to see it: reading the other kind is far slower.
  std::uint32_t memory_type(std::uint32_t allowed, VkMemoryPropertyFlags needed) const;

  /// Records commands, runs them and waits. What they wrote is then visible to the host and to
  /// later runs.
  void run(const std::function<void(VkCommandBuffer)>& record) const;

 private:
  void choose_device(VkInstance instance, VkQueueFlagBits work);

  Cleanup cleanup_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  std::uint32_t family_ = 0;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

struct HostBuffer {
  VkBuffer buffer;
  void* bytes;
};

/// Makes objects, which last as long as it does.
class VulkanObjects {
 public:
  explicit VulkanObjects(const VulkanDevice& device) : device_(device) {}

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle{};
    check_vulkan(create(device_, &info, nullptr, &handle), "making an object");
    return own(handle, destroy);
  }

  template <class Info>
  VkPipeline pipeline(VkResult (*create)(VkDevice, VkPipelineCache, std::uint32_t, const Info*,
                                         const VkAllocationCallbacks*, VkPipeline*),
                      const Info& info) {
    VkPipeline made = VK_NULL_HANDLE;
    check_vulkan(create(device_, VK_NULL_HANDLE, 1, &info, nullptr, &made), "making a pipeline");
    return own(made, vkDestroyPipeline);
  }

  VkDeviceMemory memory(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
  /// Every buffer may be copied from and to.
  VkBuffer device_buffer(VkDeviceSize size, VkBufferUsageFlags usage);
  HostBuffer host_buffer(VkDeviceSize size, VkBufferUsageFlags usage = 0);
  VkBuffer filled_buffer(const void* bytes, VkDeviceSize size, VkBufferUsageFlags usage);

  VkPipelineShaderStageCreateInfo shader(VkShaderStageFlagBits stage, std::string_view spirv);

  /// A pipeline layout of one set, whose bindings are numbered from 0.
  struct Layout {
    std::vector<VkDescriptorType> types;
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline;
  };
  Layout layout(VkShaderStageFlags stages, const std::vector<VkDescriptorType>& types);

  /// One of the two is filled in, as the binding's type needs.
  struct Binding {
    VkBuffer buffer;
    VkDescriptorImageInfo image;
  };
  VkDescriptorSet descriptor_set(const Layout& layout, std::initializer_list<Binding> bindings);

 private:
  template <class Handle>
  Handle own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanup_.add([=, device = VkDevice{device_}] { destroy(device, handle, nullptr); });
    return handle;
  }

  std::pair<VkBuffer, VkDeviceMemory> buffer(VkDeviceSize size, VkBufferUsageFlags usage,
                                             VkMemoryPropertyFlags flags);

  const VulkanDevice& device_;
  Cleanup cleanup_;
};

}  // namespace tileref
