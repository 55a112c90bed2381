// Private: what both Vulkan renderers share. Work is done one submission at a time, and waited for.
// It is all inline, as each file that includes vulkan_raii.hpp is slow to compile.
#pragma once

#define VULKAN_HPP_NAMESPACE tileref_vk  // a game may use these headers with other settings
#define VULKAN_HPP_NO_CONSTRUCTORS       // structs are filled by name
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0  // the loader is linked
#include <fmt/core.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

namespace tileref {

namespace vk = tileref_vk;

/// Every public call turns Vulkan's exceptions into ours with this.
[[noreturn]] inline void fail_in_vulkan(const vk::SystemError& error) {
  const bool is_full = error.code() == vk::Result::eErrorOutOfHostMemory ||
                       error.code() == vk::Result::eErrorOutOfDeviceMemory;
  throw Error(fmt::format("Vulkan failed: {}", is_full ? "out of memory" : error.what()));
}

using VulkanCommands = vk::raii::CommandBuffer;

/// Makes all that was written so far visible to later commands, and to the host.
inline void full_barrier(const VulkanCommands& commands) {
  using enum vk::AccessFlagBits;
  using Stage = vk::PipelineStageFlagBits;
  const vk::MemoryBarrier everything{.srcAccessMask = eMemoryWrite,
                                     .dstAccessMask = eMemoryRead | eMemoryWrite | eHostRead};
  commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {}, everything,
                           {}, {});
}

struct VulkanBuffer {
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer buffer = nullptr;
  void* bytes = nullptr;  // if the host can see them
};

class VulkanDevice {
 public:
  /// Takes the best device that has a queue for this work.
  explicit VulkanDevice(vk::QueueFlagBits work) {
    const std::uint32_t family = choose_device(work);
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue{
        .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
    device_ = physical_.createDevice({.queueCreateInfoCount = 1, .pQueueCreateInfos = &queue});
    queue_ = device_.getQueue(family, 0);
    pool_ = device_.createCommandPool(
        {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer, .queueFamilyIndex = family});
    commands_ = std::move(
        device_.allocateCommandBuffers({.commandPool = *pool_, .commandBufferCount = 1})[0]);
  }

  const vk::raii::Device* operator->() const { return &device_; }
  const vk::PhysicalDeviceLimits& limits() const { return properties_.limits; }

  std::string name() const {
    const std::uint32_t version = properties_.apiVersion;
    return fmt::format("{}, Vulkan {}.{}.{}", properties_.deviceName.data(),
                       VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                       VK_API_VERSION_PATCH(version));
  }

  /// Records commands, runs them and waits. What they wrote is then visible to the host and to
  /// later runs.
  template <class Record>
  void run(const Record& record) const {
    commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(commands_);
    full_barrier(commands_);
    commands_.end();
    queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*commands_});
    queue_.waitIdle();
  }

  /// Prefers cached memory where the host is to see it: reading the other kind is far slower.
  vk::raii::DeviceMemory memory(const vk::MemoryRequirements& needs, bool for_host) const {
    using enum vk::MemoryPropertyFlagBits;
    const vk::MemoryPropertyFlags needed = for_host ? eHostVisible | eHostCoherent : eDeviceLocal;
    const vk::PhysicalDeviceMemoryProperties kinds = physical_.getMemoryProperties();
    for (const auto flags : {for_host ? needed | eHostCached : needed, needed}) {
      for (std::uint32_t i = 0; i < kinds.memoryTypeCount; ++i) {
        if (needs.memoryTypeBits >> i & 1 && (kinds.memoryTypes[i].propertyFlags & flags) == flags)
          return device_.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = i});
      }
    }
    throw Error("Vulkan has no memory of the kind needed");
  }

  /// Every buffer may be copied from and to.
  VulkanBuffer device_buffer(vk::DeviceSize size, vk::BufferUsageFlags usage) const {
    return buffer(size, usage, /*for_host=*/false);
  }
  VulkanBuffer host_buffer(vk::DeviceSize size, vk::BufferUsageFlags usage = {}) const {
    return buffer(size, usage, /*for_host=*/true);
  }

  /// Fills the start of `target` by way of a host buffer.
  void upload(const void* bytes, vk::DeviceSize size, const VulkanBuffer& staging,
              const VulkanBuffer& target) const {
    std::memcpy(staging.bytes, bytes, size);
    run([&](const VulkanCommands& commands) {
      commands.copyBuffer(*staging.buffer, *target.buffer, vk::BufferCopy{.size = size});
    });
  }

  vk::raii::ShaderModule shader(std::string_view spirv) const {
    constexpr std::string_view kMagic = "\x03\x02\x23\x07";
    if (!spirv.starts_with(kMagic) || spirv.size() % 4 != 0)
      throw Error("the shader is not SPIR-V");
    std::vector<std::uint32_t> words(spirv.size() / 4);
    std::memcpy(words.data(), spirv.data(), spirv.size());
    return device_.createShaderModule({.codeSize = spirv.size(), .pCode = words.data()});
  }

 private:
  [[noreturn]] static void fail_to_start(std::string_view cause) {
    throw Error(fmt::format(
        "Vulkan is not available: {} (on Debian, mesa-vulkan-drivers provides it without a GPU)",
        cause));
  }

  static int preference(vk::PhysicalDeviceType type) {
    if (type == vk::PhysicalDeviceType::eDiscreteGpu) return 3;
    return type == vk::PhysicalDeviceType::eCpu ? 1 : 2;
  }

  // Returns its queue's family.
  std::uint32_t choose_device(vk::QueueFlagBits work) try {
    const vk::raii::Context context(vkGetInstanceProcAddr);
    // This one keeps the drivers loaded: NVIDIA's stops starting after some thirty reloads.
    [[maybe_unused]] static const auto* const kept =
        new vk::raii::Instance(context, vk::InstanceCreateInfo{});
    instance_ = context.createInstance({});
    std::uint32_t family = 0;
    for (vk::raii::PhysicalDevice& device : instance_.enumeratePhysicalDevices()) {
      const vk::PhysicalDeviceProperties properties = device.getProperties();
      if (*physical_ && preference(properties.deviceType) <= preference(properties_.deviceType))
        continue;
      const auto families = device.getQueueFamilyProperties();
      const auto found = std::ranges::find_if(
          families, [&](const auto& one) { return bool(one.queueFlags & work); });
      if (found == families.end()) continue;
      physical_ = std::move(device);
      properties_ = properties;
      family = static_cast<std::uint32_t>(found - families.begin());
    }
    if (!*physical_) fail_to_start("no device can draw");
    return family;
  } catch (const vk::SystemError&) {
    fail_to_start(*instance_ ? "no device can draw" : "no driver starts");
  }

  VulkanBuffer buffer(vk::DeviceSize size, vk::BufferUsageFlags usage, bool for_host) const {
    usage |= vk::BufferUsageFlagBits::eTransferSrc | vk::BufferUsageFlagBits::eTransferDst;
    VulkanBuffer made{.buffer = device_.createBuffer({.size = size, .usage = usage})};
    made.memory = memory(made.buffer.getMemoryRequirements(), for_host);
    made.buffer.bindMemory(*made.memory, 0);
    if (for_host) made.bytes = made.memory.mapMemory(0, size);
    return made;
  }

  vk::raii::Instance instance_ = nullptr;
  vk::raii::PhysicalDevice physical_ = nullptr;
  vk::PhysicalDeviceProperties properties_;
  vk::raii::Device device_ = nullptr;
  vk::raii::Queue queue_ = nullptr;
  vk::raii::CommandPool pool_ = nullptr;
  VulkanCommands commands_ = nullptr;
};

/// A pipeline layout of one set, whose bindings are numbered from 0.
struct VulkanLayout {
  VulkanLayout(const VulkanDevice& device, vk::ShaderStageFlags stages,
               std::initializer_list<vk::DescriptorType> types) {
    for (std::uint32_t i = 0; const auto type : types) bindings.push_back({i++, type, 1, stages});
    set = device->createDescriptorSetLayout(
        {.bindingCount = static_cast<std::uint32_t>(bindings.size()),
         .pBindings = bindings.data()});
    pipeline = device->createPipelineLayout({.setLayoutCount = 1, .pSetLayouts = &*set});
  }

  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  vk::raii::DescriptorSetLayout set = nullptr;
  vk::raii::PipelineLayout pipeline = nullptr;
};

/// A descriptor set, in a pool of its own.
struct VulkanSet {
  /// One of the two is filled in, as the binding's type needs.
  struct Binding {
    vk::Buffer buffer;
    vk::DescriptorImageInfo image;
  };

  VulkanSet(const VulkanDevice& device, const VulkanLayout& layout,
            const std::vector<Binding>& bindings) {
    std::vector<vk::DescriptorPoolSize> sizes(bindings.size());
    for (std::size_t i = 0; i < sizes.size(); ++i)
      sizes[i] = {layout.bindings[i].descriptorType, 1};
    pool =
        device->createDescriptorPool({.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                      .maxSets = 1,
                                      .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                      .pPoolSizes = sizes.data()});
    set = std::move(device->allocateDescriptorSets(
        {.descriptorPool = *pool, .descriptorSetCount = 1, .pSetLayouts = &*layout.set})[0]);
    for (std::uint32_t i = 0; i < bindings.size(); ++i) {
      const vk::DescriptorBufferInfo whole{bindings[i].buffer, 0, VK_WHOLE_SIZE};
      const vk::WriteDescriptorSet write{.dstSet = *set,
                                         .dstBinding = i,
                                         .descriptorCount = 1,
                                         .descriptorType = sizes[i].type,
                                         .pImageInfo = &bindings[i].image,
                                         .pBufferInfo = &whole};
      device->updateDescriptorSets(write, {});
    }
  }

  vk::raii::DescriptorPool pool = nullptr;
  vk::raii::DescriptorSet set = nullptr;
};

}  // namespace tileref
