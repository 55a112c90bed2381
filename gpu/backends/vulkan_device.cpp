#include "backends/vulkan_device.h"

#include <fmt/core.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <cstring>

namespace tileref {
namespace {

[[noreturn]] void fail_to_start(std::string_view cause) {
  throw Error(fmt::format(
      "Vulkan is not available: {} (on Debian, mesa-vulkan-drivers provides it without a GPU)",
      cause));
}

VkInstance make_instance() {
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) fail_to_start("no driver starts");
  return instance;
}

int preference(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

}  // namespace

void check_vulkan(VkResult result, std::string_view doing) {
  if (result >= VK_SUCCESS) return;
  const bool is_full =
      result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  throw Error(fmt::format("Vulkan failed in {}: {}", doing,
                          is_full ? "out of memory" : fmt::format("error {}", int{result})));
}

void full_barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier everything{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                    VK_ACCESS_MEMORY_WRITE_BIT |
                                                    VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &everything, 0, nullptr, 0, nullptr);
}

VulkanDevice::VulkanDevice(VkQueueFlagBits work) {
  // This one keeps the drivers loaded: NVIDIA's stops starting after some thirty reloads.
  [[maybe_unused]] static const VkInstance kept = make_instance();
  VkInstance instance = make_instance();
  cleanup_.add([instance] { vkDestroyInstance(instance, nullptr); });
  choose_device(instance, work);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family_,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue_info};
  check_vulkan(vkCreateDevice(physical_, &device_info, nullptr, &device_), "opening " + name());
  cleanup_.add([device = device_] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_, family_, 0, &queue_);

  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family_};
  VkCommandPool pool = VK_NULL_HANDLE;
  check_vulkan(vkCreateCommandPool(device_, &pool_info, nullptr, &pool), "making a command pool");
  cleanup_.add([device = device_, pool] { vkDestroyCommandPool(device, pool, nullptr); });
  const VkCommandBufferAllocateInfo commands_info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool,
      .commandBufferCount = 1};
  check_vulkan(vkAllocateCommandBuffers(device_, &commands_info, &commands_),
               "making a command buffer");
}

void VulkanDevice::choose_device(VkInstance instance, VkQueueFlagBits work) {
  std::uint32_t count = 0;
  if (vkEnumeratePhysicalDevices(instance, &count, nullptr) != VK_SUCCESS) count = 0;
  std::vector<VkPhysicalDevice> devices(count);
  if (count > 0)
    check_vulkan(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "listing devices");
  devices.resize(count);
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (physical_ && preference(properties.deviceType) <= preference(properties_.deviceType))
      continue;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    const auto family = std::ranges::find_if(
        families, [&](const VkQueueFamilyProperties& one) { return one.queueFlags & work; });
    if (family == families.end()) continue;
    physical_ = device;
    properties_ = properties;
    family_ = static_cast<std::uint32_t>(family - families.begin());
  }
  if (!physical_) fail_to_start("no device can draw");
}

std::string VulkanDevice::name() const {
  const std::uint32_t version = properties_.apiVersion;
  return fmt::format("{}, Vulkan {}.{}.{}", properties_.deviceName, VK_API_VERSION_MAJOR(version),
                     VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
}

std::uint32_t VulkanDevice::memory_type(std::uint32_t allowed, VkMemoryPropertyFlags needed) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  const VkMemoryPropertyFlags cached = needed & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
                                           ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                           : VkMemoryPropertyFlagBits{};
  for (const VkMemoryPropertyFlags flags : {needed | cached, needed}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if (allowed >> type & 1 && (memory.memoryTypes[type].propertyFlags & flags) == flags)
        return type;
    }
  }
  throw Error("Vulkan has no memory of the kind needed");
}

void VulkanDevice::run(const std::function<void(VkCommandBuffer)>& record) const {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check_vulkan(vkBeginCommandBuffer(commands_, &begin), "recording commands");
  record(commands_);
  full_barrier(commands_);
  check_vulkan(vkEndCommandBuffer(commands_), "recording commands");
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_};
  check_vulkan(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "drawing");
  check_vulkan(vkQueueWaitIdle(queue_), "drawing");
}

VkDeviceMemory VulkanObjects::memory(const VkMemoryRequirements& needs,
                                     VkMemoryPropertyFlags flags) {
  return make(vkAllocateMemory, vkFreeMemory,
              {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
               .allocationSize = needs.size,
               .memoryTypeIndex = device_.memory_type(needs.memoryTypeBits, flags)});
}

std::pair<VkBuffer, VkDeviceMemory> VulkanObjects::buffer(VkDeviceSize size,
                                                          VkBufferUsageFlags usage,
                                                          VkMemoryPropertyFlags flags) {
  VkBuffer made =
      make(vkCreateBuffer, vkDestroyBuffer,
           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            .size = size,
            .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, made, &needs);
  VkDeviceMemory backing = memory(needs, flags);
  check_vulkan(vkBindBufferMemory(device_, made, backing, 0), "making a buffer");
  return {made, backing};
}

VkBuffer VulkanObjects::device_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  return buffer(size, usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT).first;
}

HostBuffer VulkanObjects::host_buffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  const auto [made, backing] = buffer(
      size, usage, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void* bytes = nullptr;
  check_vulkan(vkMapMemory(device_, backing, 0, size, 0, &bytes), "mapping a buffer");
  return {made, bytes};
}

VkBuffer VulkanObjects::filled_buffer(const void* bytes, VkDeviceSize size,
                                      VkBufferUsageFlags usage) {
  VulkanObjects temporary(device_);
  const HostBuffer staging = temporary.host_buffer(size);
  std::memcpy(staging.bytes, bytes, size);
  VkBuffer made = device_buffer(size, usage);
  device_.run([&](VkCommandBuffer commands) {
    const VkBufferCopy whole{.size = size};
    vkCmdCopyBuffer(commands, staging.buffer, made, 1, &whole);
  });
  return made;
}

VkPipelineShaderStageCreateInfo VulkanObjects::shader(VkShaderStageFlagBits stage,
                                                      std::string_view spirv) {
  constexpr std::string_view kMagic = "\x03\x02\x23\x07";
  if (!spirv.starts_with(kMagic) || spirv.size() % 4 != 0) throw Error("the shader is not SPIR-V");
  std::vector<std::uint32_t> words(spirv.size() / 4);
  std::memcpy(words.data(), spirv.data(), spirv.size());
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = make(vkCreateShaderModule, vkDestroyShaderModule,
                         {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                          .codeSize = spirv.size(),
                          .pCode = words.data()}),
          .pName = "main"};
}

VulkanObjects::Layout VulkanObjects::layout(VkShaderStageFlags stages,
                                            const std::vector<VkDescriptorType>& types) {
  std::vector<VkDescriptorSetLayoutBinding> bindings(types.size());
  for (std::uint32_t i = 0; i < types.size(); ++i) bindings[i] = {i, types[i], 1, stages};
  VkDescriptorSetLayout set = make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                    .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                    .pBindings = bindings.data()});
  return {types, set,
          make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
               {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                .setLayoutCount = 1,
                .pSetLayouts = &set})};
}

VkDescriptorSet VulkanObjects::descriptor_set(const Layout& layout,
                                              std::initializer_list<Binding> bindings) {
  std::vector<VkDescriptorPoolSize> sizes(layout.types.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = {layout.types[i], 1};
  const VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                              .maxSets = 1,
                              .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                              .pPoolSizes = sizes.data()}),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout.set};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check_vulkan(vkAllocateDescriptorSets(device_, &info, &set), "making a descriptor set");
  for (std::uint32_t i = 0; i < bindings.size(); ++i) {
    const Binding& binding = bindings.begin()[i];
    const VkDescriptorBufferInfo whole{binding.buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = i,
                                     .descriptorCount = 1,
                                     .descriptorType = layout.types[i],
                                     .pImageInfo = &binding.image,
                                     .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
  return set;
}

}  // namespace tileref
