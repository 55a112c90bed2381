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

constexpr VkDeviceSize kBlockBytes = sizeof(Rgba) * kBlockSide * kBlockSide;

}  // namespace

struct VulkanRenderer::State {
  // The heap's place on the device, which is kept until a frame outgrows it.
  struct Room {
    Room(State& state, VkDeviceSize bytes)
        : objects(state.device),
          size(bytes),
          staging(objects.host_buffer(size)),
          buffer(objects.device_buffer(size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
          set(objects.descriptor_set(state.layout,
                                     {{buffer}, {state.target}, {state.job.buffer}})) {}

    VulkanObjects objects;
    VkDeviceSize size;
    HostBuffer staging;
    VkBuffer buffer;
    VkDescriptorSet set;
  };

  VulkanDevice device{VK_QUEUE_COMPUTE_BIT};
  VulkanObjects objects{device};
  VulkanObjects::Layout layout =
      objects.layout(VK_SHADER_STAGE_COMPUTE_BIT,
                     {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                      VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER});
  VkBuffer target = objects.device_buffer(kBlockBytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  HostBuffer job = objects.host_buffer(sizeof(Job), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  HostBuffer read = objects.host_buffer(kBlockBytes);
  VkPipeline pipeline = VK_NULL_HANDLE;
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
    std::memcpy(room->staging.bytes, heap.words.data(), size);
    device.run([&](VkCommandBuffer commands) {
      const VkBufferCopy used{.size = size};
      vkCmdCopyBuffer(commands, room->staging.buffer, room->buffer, 1, &used);
    });
  }

  void draw_block(const Region& block, ImageView pixels) const {
    for (int first = 0; first == 0 || first < heap.longest_list; first += kQuadsPerPass) {
      *static_cast<Job*>(job.bytes) = {block, first, kQuadsPerPass};
      device.run([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1,
                                &room->set, 0, nullptr);
        vkCmdDispatch(commands, (block.width + kGroupSide - 1) / kGroupSide,
                      (block.height + kGroupSide - 1) / kGroupSide, 1);
        if (first + kQuadsPerPass < heap.longest_list) return;
        full_barrier(commands);
        const VkBufferCopy used{.size = sizeof(Rgba) * block.width * block.height};
        vkCmdCopyBuffer(commands, target, read.buffer, 1, &used);
      });
    }
    const ConstImageView drawn{static_cast<const Rgba*>(read.bytes), block.width, block.height};
    for (int y = 0; y < block.height; ++y) std::memcpy(pixels.row(y), drawn.row(y), drawn.stride);
  }
};

VulkanRenderer::VulkanRenderer() : VulkanRenderer(spirv_translation()) {}

VulkanRenderer::VulkanRenderer(std::string_view spirv) : state_(std::make_unique<State>()) {
  state_->pipeline =
      state_->objects.pipeline(vkCreateComputePipelines,
                               {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                .stage = state_->objects.shader(VK_SHADER_STAGE_COMPUTE_BIT, spirv),
                                .layout = state_->layout.pipeline});
}

VulkanRenderer::~VulkanRenderer() = default;

std::string VulkanRenderer::device() const { return state_->device.name(); }

void VulkanRenderer::draw(const Prepared& prepared, ImageView frame) {
  prepared.check_frame(frame);
  state_->heap.fill(prepared);
  state_->upload();
  for_each_block(frame, [&](const Region& block) { state_->draw_block(block, frame.crop(block)); });
}

}  // namespace tileref
