// tile.glsl as compute passes into a buffer, block by block. The shader is an export's tile.spv.
#include <fmt/core.h>
#include <tileref/gpu/vulkan.h>

#include <algorithm>
#include <cstring>

#include "backends/vulkan_device.h"
#include "export/translations.h"
#include "heap.h"

namespace tileref {
namespace {

// As in hosts/compute.glsl.
constexpr int kGroupSide = 8;
struct Job {
  Region block;
  int first, count, padding[2];
};

constexpr auto kStorage = vk::BufferUsageFlagBits::eStorageBuffer;
constexpr VkDeviceSize kBlockBytes = sizeof(Rgba) * kBlockSide * kBlockSide;

}  // namespace

struct VulkanRenderer::State {
  // The heap's place on the device, which is kept until a frame outgrows it.
  struct Room {
    Room(const State& state, VkDeviceSize bytes)
        : size(bytes),
          staging(state.device.host_buffer(size)),
          heap(state.device.device_buffer(size, kStorage)),
          bindings(state.device, state.layout,
                   {{*heap.buffer}, {*state.target.buffer}, {*state.job.buffer}}) {}

    VkDeviceSize size;
    VulkanBuffer staging, heap;
    VulkanSet bindings;
  };

  VulkanDevice device{vk::QueueFlagBits::eCompute};
  VulkanLayout layout{device,
                      vk::ShaderStageFlagBits::eCompute,
                      {vk::DescriptorType::eStorageBuffer, vk::DescriptorType::eStorageBuffer,
                       vk::DescriptorType::eUniformBuffer}};
  VulkanBuffer target = device.device_buffer(kBlockBytes, kStorage);
  VulkanBuffer job = device.host_buffer(sizeof(Job), vk::BufferUsageFlagBits::eUniformBuffer);
  VulkanBuffer read = device.host_buffer(kBlockBytes);
  vk::raii::Pipeline pipeline = nullptr;
  Heap heap;
  std::unique_ptr<Room> room;

  void upload() {
    const VkDeviceSize size = sizeof(std::uint32_t) * heap.words.size();
    const VkDeviceSize most = device.limits().maxStorageBufferRange;
    if (size > most) {
      throw Error(fmt::format("the scene needs a buffer of {} MiB, and the Vulkan device allows {}",
                              (size >> 20) + 1, most >> 20));
    }
    if (!room || room->size < size) {
      room.reset();
      constexpr VkDeviceSize kSureAllocation = 1 << 30;  // all that Vulkan promises
      room = std::make_unique<Room>(
          *this, std::min({size + size / 4, most, std::max(size, kSureAllocation)}));
    }
    device.upload(heap.words.data(), size, room->staging, room->heap);
  }

  void draw_block(const Region& block, ImageView pixels) const {
    for (int first = 0; first == 0 || first < heap.longest_list; first += kQuadsPerPass) {
      *static_cast<Job*>(job.bytes) = {block, first, kQuadsPerPass};
      device.run([&](const VulkanCommands& commands) {
        constexpr auto kCompute = vk::PipelineBindPoint::eCompute;
        commands.bindPipeline(kCompute, *pipeline);
        commands.bindDescriptorSets(kCompute, *layout.pipeline, 0, *room->bindings.set, {});
        commands.dispatch((block.width + kGroupSide - 1) / kGroupSide,
                          (block.height + kGroupSide - 1) / kGroupSide, 1);
        if (first + kQuadsPerPass < heap.longest_list) return;
        full_barrier(commands);
        const vk::BufferCopy used{.size = sizeof(Rgba) * block.width * block.height};
        commands.copyBuffer(*target.buffer, *read.buffer, used);
      });
    }
    const ConstImageView drawn{static_cast<const Rgba*>(read.bytes), block.width, block.height};
    for (int y = 0; y < block.height; ++y) std::memcpy(pixels.row(y), drawn.row(y), drawn.stride);
  }
};

VulkanRenderer::VulkanRenderer() : VulkanRenderer(spirv_translation()) {}

VulkanRenderer::VulkanRenderer(std::string_view spirv) try : state_(std::make_unique<State>()) {
  const vk::raii::ShaderModule shader = state_->device.shader(spirv);
  state_->pipeline = state_->device->createComputePipeline(
      nullptr,
      {.stage = {.stage = vk::ShaderStageFlagBits::eCompute, .module = *shader, .pName = "main"},
       .layout = *state_->layout.pipeline});
} catch (const vk::SystemError& error) {
  fail_in_vulkan(error);
}

VulkanRenderer::~VulkanRenderer() = default;

std::string VulkanRenderer::device() const { return state_->device.name(); }

void VulkanRenderer::draw(const Prepared& prepared, ImageView frame) try {
  prepared.check_frame(frame);
  state_->heap.fill(prepared);
  state_->upload();
  for_each_block(frame, [&](const Region& block) { state_->draw_block(block, frame.crop(block)); });
} catch (const vk::SystemError& error) {
  fail_in_vulkan(error);
}

}  // namespace tileref
