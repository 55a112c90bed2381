// tile.glsl as compute passes into a buffer, block by block. The shader is an export's tile.spv.
#include <fmt/core.h>
#include <tileref/gpu/vulkan.h>

#include <cstring>

#include "oracle/export/translations.h"
#include "oracle/gpu/vulkan_device.h"
#include "oracle/heap.h"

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
  VulkanDevice device;
  VulkanObjects objects{device};
  VulkanObjects::Layout layout =
      objects.layout(VK_SHADER_STAGE_COMPUTE_BIT,
                     {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                      VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER});
  VkBuffer target = objects.device_buffer(kBlockBytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  HostBuffer job = objects.host_buffer(sizeof(Job), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  HostBuffer read = objects.host_buffer(kBlockBytes);
  VkPipeline pipeline = VK_NULL_HANDLE;

  void draw_block(VkDescriptorSet set, const Region& block, int longest_list,
                  ImageView pixels) const {
    for (int first = 0; first == 0 || first < longest_list; first += kQuadsPerPass) {
      *static_cast<Job*>(job.bytes) = {block, first, kQuadsPerPass};
      device.run([&](VkCommandBuffer commands) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout.pipeline, 0, 1,
                                &set, 0, nullptr);
        vkCmdDispatch(commands, (block.width + kGroupSide - 1) / kGroupSide,
                      (block.height + kGroupSide - 1) / kGroupSide, 1);
      });
    }
    const ConstImageView drawn{static_cast<const Rgba*>(read.bytes), block.width, block.height};
    device.run([&](VkCommandBuffer commands) {
      const VkBufferCopy used{.size = sizeof(Rgba) * block.width * block.height};
      vkCmdCopyBuffer(commands, target, read.buffer, 1, &used);
    });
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
  const Heap heap(prepared);
  const VkDeviceSize size = sizeof(std::uint32_t) * heap.words.size();
  if (const VkDeviceSize most = state_->device.limits().maxStorageBufferRange; size > most) {
    throw Error(fmt::format("the scene needs a buffer of {} MiB, and the Vulkan device allows {}",
                            (size >> 20) + 1, most >> 20));
  }
  VulkanObjects objects(state_->device);
  VkDescriptorSet set = objects.descriptor_set(
      state_->layout,
      {{objects.filled_buffer(heap.words.data(), size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)},
       {state_->target},
       {state_->job.buffer}});
  for_each_block(frame, [&](const Region& block) {
    state_->draw_block(set, block, heap.longest_list, frame.crop(block));
  });
}

}  // namespace tileref
