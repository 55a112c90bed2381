#include <fmt/core.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <tileref/gpu/vulkan.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <tuple>

#include "backends/float_batches.h"
#include "backends/vulkan_device.h"

namespace tileref {
namespace {

constexpr const char* kShader =
#include "tile_float.glsl.inc"
    ;

// Vulkan's GLSL wants a location on each varying and a binding on the sampler. glslang numbers them
// in the order of their declarations, which is the same in both stages.
std::string compile(glslang_stage_t stage, const std::string& constants) {
  [[maybe_unused]] static const int started = glslang_initialize_process();
  const std::string source =
      fmt::format("#version 450\n#define gl_VertexID gl_VertexIndex\n{}{}{}",
                  stage == GLSLANG_STAGE_VERTEX ? "#define VERTEX\n" : "", constants, kShader);
  const auto rules =
      static_cast<glslang_messages_t>(GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT);
  const glslang_input_t input{.language = GLSLANG_SOURCE_GLSL,
                              .stage = stage,
                              .client = GLSLANG_CLIENT_VULKAN,
                              .client_version = GLSLANG_TARGET_VULKAN_1_0,
                              .target_language = GLSLANG_TARGET_SPV,
                              .target_language_version = GLSLANG_TARGET_SPV_1_0,
                              .code = source.c_str(),
                              .default_version = 450,
                              .default_profile = GLSLANG_NO_PROFILE,
                              .messages = rules,
                              .resource = glslang_default_resource()};
  Cleanup cleanup;
  glslang_shader_t* shader = glslang_shader_create(&input);
  cleanup.add([shader] { glslang_shader_delete(shader); });
  glslang_shader_set_options(shader,
                             GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
  if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
    throw Error(fmt::format("cannot compile a shader: {}", glslang_shader_get_info_log(shader)));
  glslang_program_t* program = glslang_program_create();
  cleanup.add([program] { glslang_program_delete(program); });
  glslang_program_add_shader(program, shader);
  if (!glslang_program_link(program, rules) || !glslang_program_map_io(program))
    throw Error(fmt::format("cannot link a shader: {}", glslang_program_get_info_log(program)));
  glslang_program_SPIRV_generate(program, stage);
  return {reinterpret_cast<const char*>(glslang_program_SPIRV_get_ptr(program)),
          4 * glslang_program_SPIRV_get_size(program)};
}

VkExtent3D extent_of(int width, int height) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1};
}

void check_size(VkExtent3D extent, std::uint32_t most) {
  if (std::max(extent.width, extent.height) <= most) return;
  throw Error(fmt::format("an image of {}x{} is past the Vulkan device's limit of {} a side",
                          extent.width, extent.height, most));
}

VkBufferImageCopy whole_level(VkDeviceSize offset, std::uint32_t mip, VkExtent3D extent) {
  return {.bufferOffset = offset,
          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
          .imageExtent = extent};
}

template <class Key, class Value, class Make>
Value made_once(std::map<Key, Value>& made, const Key& key, const Make& make) {
  const auto found = made.find(key);
  return found != made.end() ? found->second : made.emplace(key, make()).first->second;
}

}  // namespace

// Images stay in the general layout, which allows every use.
struct VulkanFloatRenderer::State {
  struct Texture {
    VkImage image;
    VkImageView view;
  };

  struct Call {
    VkPipeline pipeline;
    VkDescriptorSet set;
    int first_instance, instance_count;
  };

  explicit State(const Scene& scene)
      : space(scene.color_space),
        background(scene.background.in(space)),
        size(extent_of(scene.width, scene.height)) {}

  VkFormat format() const {
    return space == ColorSpace::linear ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
  }
  VkRect2D area() const { return {{0, 0}, {size.width, size.height}}; }

  Texture make_texture(VkExtent3D extent, std::uint32_t levels, VkImageUsageFlags usage) {
    check_size(extent, device.limits().maxImageDimension2D);
    VkImage image = objects.make(vkCreateImage, vkDestroyImage,
                                 {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = format(),
                                  .extent = extent,
                                  .mipLevels = levels,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = usage});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    check_vulkan(vkBindImageMemory(device, image,
                                   objects.memory(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
                 "making an image");
    const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, 1};
    device.run([&](VkCommandBuffer commands) {
      const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                            .image = image,
                                            .subresourceRange = whole};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                           &to_general);
    });
    return {image, objects.make(vkCreateImageView, vkDestroyImageView,
                                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                 .image = image,
                                 .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                 .format = format(),
                                 .subresourceRange = whole})};
  }

  VkImageView upload(const Sheet& sheet) {
    // The other three are the target's, the instances' and a staging buffer's.
    if (++sheet_count + 3 > device.limits().maxMemoryAllocationCount)
      throw Error(fmt::format("the Vulkan device cannot hold {} sheets", sheet_count));
    const Texture texture =
        make_texture(extent_of(sheet.width(), sheet.height()), sheet.level_count(),
                     VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VulkanObjects temporary(device);
    // Each level has at most a quarter of the texels of the one above.
    const HostBuffer staging = temporary.host_buffer(sheet.image().pixels().size_bytes() * 4 / 3);
    std::vector<VkBufferImageCopy> copies;
    VkDeviceSize offset = 0;
    for (int mip = 0; mip < sheet.level_count(); ++mip) {
      const MipLevel& level = sheet.level(mip, space);
      const std::size_t bytes = sizeof(Rgba) * level.width * level.height;
      std::memcpy(static_cast<char*>(staging.bytes) + offset, level.texels.data(), bytes);
      copies.push_back(whole_level(offset, mip, extent_of(level.width, level.height)));
      offset += bytes;
    }
    device.run([&](VkCommandBuffer commands) {
      vkCmdCopyBufferToImage(commands, staging.buffer, texture.image, VK_IMAGE_LAYOUT_GENERAL,
                             copies.size(), copies.data());
    });
    return texture.view;
  }

  VkSampler make_sampler(Filter filter, bool mipmapped) {
    const VkFilter taps = filter == Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    return objects.make(vkCreateSampler, vkDestroySampler,
                        {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                         .magFilter = taps,
                         .minFilter = taps,
                         .mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST,
                         .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                         .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                         .maxLod = mipmapped ? VK_LOD_CLAMP_NONE : 0});
  }

  void make_target() {
    check_size(size,
               std::min(device.limits().maxFramebufferWidth, device.limits().maxFramebufferHeight));
    target = make_texture(size, 1,
                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const VkAttachmentDescription attachment{.format = format(),
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    pass = objects.make(vkCreateRenderPass, vkDestroyRenderPass,
                        {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                         .attachmentCount = 1,
                         .pAttachments = &attachment,
                         .subpassCount = 1,
                         .pSubpasses = &subpass});
    framebuffer = objects.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                               {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                .renderPass = pass,
                                .attachmentCount = 1,
                                .pAttachments = &target.view,
                                .width = size.width,
                                .height = size.height,
                                .layers = 1});
  }

  VkPipeline make_pipeline(const FloatBatch& batch) {
    VulkanObjects temporary(device);
    const std::array stages = {temporary.shader(VK_SHADER_STAGE_VERTEX_BIT,
                                                compile(GLSLANG_STAGE_VERTEX, batch.constants)),
                               temporary.shader(VK_SHADER_STAGE_FRAGMENT_BIT,
                                                compile(GLSLANG_STAGE_FRAGMENT, batch.constants))};
    const VkVertexInputBindingDescription binding{0, sizeof(FloatInstance),
                                                  VK_VERTEX_INPUT_RATE_INSTANCE};
    const std::array<VkVertexInputAttributeDescription, 5> attributes = {
        {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
         {1, 0, VK_FORMAT_R32G32B32_SFLOAT, sizeof(glm::vec3)},
         {2, 0, VK_FORMAT_R32G32B32_SFLOAT, 2 * sizeof(glm::vec3)},
         {3, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(FloatInstance, tiles)},
         {4, 0, VK_FORMAT_R32G32B32A32_SINT, offsetof(FloatInstance, tiling)}}};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = attributes.size(),
        .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                              0, 1};
    const VkRect2D scissor = area();
    const VkPipelineViewportStateCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState over{
        .blendEnable = !batch.opaque,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = 0b1111};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    return objects.pipeline(vkCreateGraphicsPipelines,
                            {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                             .stageCount = stages.size(),
                             .pStages = stages.data(),
                             .pVertexInputState = &input,
                             .pInputAssemblyState = &assembly,
                             .pViewportState = &view,
                             .pRasterizationState = &raster,
                             .pMultisampleState = &samples,
                             .pColorBlendState = &blend,
                             .layout = layout.pipeline,
                             .renderPass = pass});
  }

  void record(VkCommandBuffer commands) const {
    const Color& c = background;
    const VkClearValue clear{.color = {.float32 = {c.r * c.a, c.g * c.a, c.b * c.a, c.a}}};
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass,
                                      .framebuffer = framebuffer,
                                      .renderArea = area(),
                                      .clearValueCount = 1,
                                      .pClearValues = &clear};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    const VkDeviceSize start = 0;
    if (instances) vkCmdBindVertexBuffers(commands, 0, 1, &instances, &start);
    for (const Call& call : calls) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, call.pipeline);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1,
                              &call.set, 0, nullptr);
      vkCmdDraw(commands, 4, call.instance_count, 0, call.first_instance);
    }
    vkCmdEndRenderPass(commands);
  }

  ColorSpace space;
  Color background;
  VkExtent3D size;
  VulkanDevice device{VK_QUEUE_GRAPHICS_BIT};
  VulkanObjects objects{device};
  VulkanObjects::Layout layout =
      objects.layout(VK_SHADER_STAGE_FRAGMENT_BIT, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER});
  Texture target{};
  VkRenderPass pass = VK_NULL_HANDLE;
  VkFramebuffer framebuffer = VK_NULL_HANDLE;
  VkBuffer instances = VK_NULL_HANDLE;
  std::vector<Call> calls;
  std::uint32_t sheet_count = 0;
  bool has_drawn = false;
};

VulkanFloatRenderer::VulkanFloatRenderer(const Scene& scene) {
  const FloatBatches work(scene);
  state_ = std::make_unique<State>(scene);
  State& state = *state_;
  state.make_target();
  if (work.instances.empty()) return;
  state.instances = state.objects.filled_buffer(work.instances.data(),
                                                work.instances.size() * sizeof(FloatInstance),
                                                VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);

  std::map<std::pair<std::string, bool>, VkPipeline> pipelines;
  std::map<Sheet, VkImageView> views;
  std::map<std::pair<Filter, bool>, VkSampler> samplers;
  std::map<std::tuple<Sheet, Filter, bool>, VkDescriptorSet> sets;
  for (const FloatBatch& batch : work.batches) {
    const auto make_set = [&] {
      const VkDescriptorImageInfo image{
          made_once(samplers, {batch.filter, batch.mipmapped},
                    [&] { return state.make_sampler(batch.filter, batch.mipmapped); }),
          made_once(views, batch.sheet, [&] { return state.upload(batch.sheet); }),
          VK_IMAGE_LAYOUT_GENERAL};
      return state.objects.descriptor_set(state.layout, {{.image = image}});
    };
    state.calls.push_back({made_once(pipelines, {batch.constants, batch.opaque},
                                     [&] { return state.make_pipeline(batch); }),
                           made_once(sets, {batch.sheet, batch.filter, batch.mipmapped}, make_set),
                           batch.first_instance, batch.instance_count});
  }
}

VulkanFloatRenderer::~VulkanFloatRenderer() = default;

std::string VulkanFloatRenderer::device() const { return state_->device.name(); }

void VulkanFloatRenderer::draw() {
  state_->device.run([&](VkCommandBuffer commands) { state_->record(commands); });
  state_->has_drawn = true;
}

Image VulkanFloatRenderer::read() const {
  if (!state_->has_drawn) throw Error("no frame has been drawn");
  Image frame(static_cast<int>(state_->size.width), static_cast<int>(state_->size.height));
  VulkanObjects temporary(state_->device);
  const HostBuffer staging = temporary.host_buffer(frame.pixels().size_bytes());
  state_->device.run([&](VkCommandBuffer commands) {
    const VkBufferImageCopy whole = whole_level(0, 0, state_->size);
    vkCmdCopyImageToBuffer(commands, state_->target.image, VK_IMAGE_LAYOUT_GENERAL, staging.buffer,
                           1, &whole);
  });
  std::memcpy(frame.pixels().data(), staging.bytes, frame.pixels().size_bytes());
  return frame;
}

}  // namespace tileref
