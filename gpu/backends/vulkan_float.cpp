#include <fmt/core.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <tileref/gpu/vulkan.h>

#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "backends/float_batches.h"
#include "backends/vulkan_device.h"

namespace tileref {
namespace {

// Vulkan's GLSL wants a location on each varying and a binding on the sampler. glslang numbers them
// in the order of their declarations, which is the same in both stages.
std::string compile(glslang_stage_t stage, const std::string& constants) {
  [[maybe_unused]] static const int started = glslang_initialize_process();
  const std::string source =
      fmt::format("#version 450\n#define gl_VertexID gl_VertexIndex\n{}{}{}",
                  stage == GLSLANG_STAGE_VERTEX ? "#define VERTEX\n" : "", constants, kFloatShader);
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
  glslang_shader_t* shader = glslang_shader_create(&input);
  const std::shared_ptr<void> shader_owner(shader, glslang_shader_delete);
  glslang_shader_set_options(shader,
                             GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
  if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
    throw Error(fmt::format("cannot compile a shader: {}", glslang_shader_get_info_log(shader)));
  glslang_program_t* program = glslang_program_create();
  const std::shared_ptr<void> program_owner(program, glslang_program_delete);
  glslang_program_add_shader(program, shader);
  if (!glslang_program_link(program, rules) || !glslang_program_map_io(program))
    throw Error(fmt::format("cannot link a shader: {}", glslang_program_get_info_log(program)));
  glslang_program_SPIRV_generate(program, stage);
  return {reinterpret_cast<const char*>(glslang_program_SPIRV_get_ptr(program)),
          4 * glslang_program_SPIRV_get_size(program)};
}

vk::Extent3D extent_of(int width, int height) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1};
}

void check_size(vk::Extent3D extent, std::uint32_t most) {
  if (std::max(extent.width, extent.height) <= most) return;
  throw Error(fmt::format("an image of {}x{} is past the Vulkan device's limit of {} a side",
                          extent.width, extent.height, most));
}

vk::BufferImageCopy whole_level(VkDeviceSize offset, std::uint32_t mip, vk::Extent3D extent) {
  return {.bufferOffset = offset,
          .imageSubresource = {vk::ImageAspectFlagBits::eColor, mip, 0, 1},
          .imageExtent = extent};
}

// Images stay in this layout, which allows every use.
constexpr auto kGeneral = vk::ImageLayout::eGeneral;
using Usage = vk::ImageUsageFlagBits;

}  // namespace

struct VulkanFloatRenderer::State {
  struct Texture {
    vk::raii::DeviceMemory memory = nullptr;
    vk::raii::Image image = nullptr;
    vk::raii::ImageView view = nullptr;
  };

  struct Call {
    vk::Pipeline pipeline;
    vk::DescriptorSet set;
    Region scissor;
    int first_instance, instance_count;
  };

  explicit State(const Scene& scene)
      : space(scene.color_space),
        background(scene.background.in(space)),
        size(extent_of(scene.width, scene.height)) {}

  vk::Format format() const {
    return space == ColorSpace::linear ? vk::Format::eR8G8B8A8Srgb : vk::Format::eR8G8B8A8Unorm;
  }
  vk::Rect2D area() const { return {{0, 0}, {size.width, size.height}}; }

  Texture make_texture(vk::Extent3D extent, std::uint32_t levels, vk::ImageUsageFlags usage) const {
    check_size(extent, device.limits().maxImageDimension2D);
    Texture made{.image = device->createImage({.imageType = vk::ImageType::e2D,
                                               .format = format(),
                                               .extent = extent,
                                               .mipLevels = levels,
                                               .arrayLayers = 1,
                                               .usage = usage})};
    made.memory = device.memory(made.image.getMemoryRequirements(), /*for_host=*/false);
    made.image.bindMemory(*made.memory, 0);
    const vk::ImageSubresourceRange whole{vk::ImageAspectFlagBits::eColor, 0, levels, 0, 1};
    const vk::ImageMemoryBarrier to_general{
        .newLayout = kGeneral, .image = *made.image, .subresourceRange = whole};
    device.run([&](const VulkanCommands& commands) {
      commands.pipelineBarrier(vk::PipelineStageFlagBits::eTopOfPipe,
                               vk::PipelineStageFlagBits::eAllCommands, {}, {}, {}, to_general);
    });
    made.view = device->createImageView({.image = *made.image,
                                         .viewType = vk::ImageViewType::e2D,
                                         .format = format(),
                                         .subresourceRange = whole});
    return made;
  }

  Texture upload(const Sheet& sheet, Alpha alpha) const {
    // The other three are the target's, the instances' and a staging buffer's.
    if (const auto count = sheets.size() + 1; count + 3 > device.limits().maxMemoryAllocationCount)
      throw Error(fmt::format("the Vulkan device cannot hold {} sheets", count));
    Texture texture = make_texture(extent_of(sheet.width(), sheet.height()), sheet.level_count(),
                                   Usage::eSampled | Usage::eTransferDst);
    // Each level has at most a quarter of the texels of the one above.
    const VulkanBuffer staging = device.host_buffer(sheet.image().pixels().size_bytes() * 4 / 3);
    std::vector<vk::BufferImageCopy> copies;
    VkDeviceSize offset = 0;
    for (int mip = 0; mip < sheet.level_count(); ++mip) {
      const MipLevel& level = sheet.level(mip, space, {alpha});
      const std::size_t bytes = sizeof(Rgba) * level.width * level.height;
      std::memcpy(static_cast<char*>(staging.bytes) + offset, level.texels.data(), bytes);
      copies.push_back(whole_level(offset, mip, extent_of(level.width, level.height)));
      offset += bytes;
    }
    device.run([&](const VulkanCommands& commands) {
      commands.copyBufferToImage(*staging.buffer, *texture.image, kGeneral, copies);
    });
    return texture;
  }

  vk::raii::Sampler make_sampler(const FloatSampler& wanted) const {
    const auto [filter, mipmapped, wraps] = wanted;
    const auto edge =
        wraps ? vk::SamplerAddressMode::eRepeat : vk::SamplerAddressMode::eClampToEdge;
    const auto taps = filter == Filter::linear ? vk::Filter::eLinear : vk::Filter::eNearest;
    return device->createSampler({.magFilter = taps,
                                  .minFilter = taps,
                                  .mipmapMode = vk::SamplerMipmapMode::eNearest,
                                  .addressModeU = edge,
                                  .addressModeV = edge,
                                  .maxLod = mipmapped ? VK_LOD_CLAMP_NONE : 0});
  }

  VulkanSet make_set(const FloatBatch& batch) {
    const auto& sampler =
        made_once(samplers, batch.sampler, [&] { return make_sampler(batch.sampler); });
    const Texture& texture = made_once(
        sheets, batch.texture, [&] { return upload(batch.texture.sheet, batch.texture.alpha); });
    return {device, layout, {{.image = {*sampler, *texture.view, kGeneral}}}};
  }

  void make_target() {
    check_size(size,
               std::min(device.limits().maxFramebufferWidth, device.limits().maxFramebufferHeight));
    target = make_texture(size, 1, Usage::eColorAttachment | Usage::eTransferSrc);
    const vk::AttachmentDescription attachment{.format = format(),
                                               .loadOp = vk::AttachmentLoadOp::eClear,
                                               .storeOp = vk::AttachmentStoreOp::eStore,
                                               .initialLayout = kGeneral,
                                               .finalLayout = kGeneral};
    const vk::AttachmentReference color{0, kGeneral};
    const vk::SubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
    pass = device->createRenderPass({.attachmentCount = 1,
                                     .pAttachments = &attachment,
                                     .subpassCount = 1,
                                     .pSubpasses = &subpass});
    framebuffer = device->createFramebuffer({.renderPass = *pass,
                                             .attachmentCount = 1,
                                             .pAttachments = &*target.view,
                                             .width = size.width,
                                             .height = size.height,
                                             .layers = 1});
  }

  vk::raii::Pipeline make_pipeline(const FloatBatch& batch) const {
    const auto vertex = device.shader(compile(GLSLANG_STAGE_VERTEX, batch.constants)),
               fragment = device.shader(compile(GLSLANG_STAGE_FRAGMENT, batch.constants));
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages = {
        {{.stage = vk::ShaderStageFlagBits::eVertex, .module = *vertex, .pName = "main"},
         {.stage = vk::ShaderStageFlagBits::eFragment, .module = *fragment, .pName = "main"}}};
    const vk::VertexInputBindingDescription binding{0, sizeof(FloatInstance),
                                                    vk::VertexInputRate::eInstance};
    const std::array<vk::VertexInputAttributeDescription, 6> attributes = {
        {{0, 0, vk::Format::eR32G32B32Sfloat, 0},
         {1, 0, vk::Format::eR32G32B32Sfloat, sizeof(glm::vec3)},
         {2, 0, vk::Format::eR32G32B32Sfloat, 2 * sizeof(glm::vec3)},
         {3, 0, vk::Format::eR32G32B32Sfloat, 3 * sizeof(glm::vec3)},
         {4, 0, vk::Format::eR32G32Sfloat, offsetof(FloatInstance, tiles)},
         {5, 0, vk::Format::eR32G32B32A32Sint, offsetof(FloatInstance, tiling)}}};
    const vk::PipelineVertexInputStateCreateInfo input{
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = attributes.size(),
        .pVertexAttributeDescriptions = attributes.data()};
    const vk::PipelineInputAssemblyStateCreateInfo assembly{
        .topology = vk::PrimitiveTopology::eTriangleStrip};
    const vk::Viewport viewport{
        0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    const vk::PipelineViewportStateCreateInfo view{
        .viewportCount = 1, .pViewports = &viewport, .scissorCount = 1};
    constexpr auto kScissor = vk::DynamicState::eScissor;
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = 1,
                                                     .pDynamicStates = &kScissor};
    const vk::PipelineRasterizationStateCreateInfo raster{.lineWidth = 1};
    const vk::PipelineMultisampleStateCreateInfo samples{};
    const vk::PipelineColorBlendAttachmentState over{
        .blendEnable = !batch.opaque,
        .srcColorBlendFactor = vk::BlendFactor::eOne,
        .dstColorBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
        .srcAlphaBlendFactor = vk::BlendFactor::eOne,
        .dstAlphaBlendFactor = vk::BlendFactor::eOneMinusSrcAlpha,
        .colorWriteMask = vk::ColorComponentFlags(0b1111)};
    const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = 1, .pAttachments = &over};
    return device->createGraphicsPipeline(nullptr, {.stageCount = stages.size(),
                                                    .pStages = stages.data(),
                                                    .pVertexInputState = &input,
                                                    .pInputAssemblyState = &assembly,
                                                    .pViewportState = &view,
                                                    .pRasterizationState = &raster,
                                                    .pMultisampleState = &samples,
                                                    .pColorBlendState = &blend,
                                                    .pDynamicState = &dynamic,
                                                    .layout = *layout.pipeline,
                                                    .renderPass = *pass});
  }

  void record(const VulkanCommands& commands) const {
    const Color& c = background;
    const vk::ClearValue clear{.color = {std::array{c.r * c.a, c.g * c.a, c.b * c.a, c.a}}};
    commands.beginRenderPass({.renderPass = *pass,
                              .framebuffer = *framebuffer,
                              .renderArea = area(),
                              .clearValueCount = 1,
                              .pClearValues = &clear},
                             vk::SubpassContents::eInline);
    if (!calls.empty()) commands.bindVertexBuffers(0, *instances.buffer, VkDeviceSize{0});
    for (const Call& call : calls) {
      constexpr auto kGraphics = vk::PipelineBindPoint::eGraphics;
      commands.bindPipeline(kGraphics, call.pipeline);
      commands.bindDescriptorSets(kGraphics, *layout.pipeline, 0, call.set, {});
      const auto [x, y, width, height] = call.scissor;
      const vk::Extent3D extent = extent_of(width, height);
      commands.setScissor(0, vk::Rect2D{{x, y}, {extent.width, extent.height}});
      commands.draw(4, call.instance_count, 0, call.first_instance);
    }
    commands.endRenderPass();
  }

  ColorSpace space;
  Color background;
  vk::Extent3D size;
  VulkanDevice device{vk::QueueFlagBits::eGraphics};
  VulkanLayout layout{
      device, vk::ShaderStageFlagBits::eFragment, {vk::DescriptorType::eCombinedImageSampler}};
  Texture target;
  vk::raii::RenderPass pass = nullptr;
  vk::raii::Framebuffer framebuffer = nullptr;
  VulkanBuffer instances;
  std::map<std::pair<std::string, bool>, vk::raii::Pipeline> pipelines;
  std::map<FloatTexture, Texture> sheets;
  std::map<FloatSampler, vk::raii::Sampler> samplers;
  std::map<std::pair<FloatTexture, FloatSampler>, VulkanSet> sets;
  std::vector<Call> calls;
  bool has_drawn = false;
};

VulkanFloatRenderer::VulkanFloatRenderer(const Scene& scene) try {
  const FloatBatches work(scene);
  state_ = std::make_unique<State>(scene);
  State& state = *state_;
  state.make_target();
  if (work.instances.empty()) return;
  const VkDeviceSize size = work.instances.size() * sizeof(FloatInstance);
  state.instances = state.device.device_buffer(size, vk::BufferUsageFlagBits::eVertexBuffer);
  state.device.upload(work.instances.data(), size, state.device.host_buffer(size), state.instances);
  for (const FloatBatch& batch : work.batches) {
    const auto& pipeline = made_once(state.pipelines, {batch.constants, batch.opaque},
                                     [&] { return state.make_pipeline(batch); });
    const VulkanSet& bindings = made_once(state.sets, {batch.texture, batch.sampler},
                                          [&] { return state.make_set(batch); });
    state.calls.push_back(
        {*pipeline, *bindings.set, batch.scissor, batch.first_instance, batch.instance_count});
  }
} catch (const vk::SystemError& error) {
  fail_in_vulkan(error);
}

VulkanFloatRenderer::~VulkanFloatRenderer() = default;

std::string VulkanFloatRenderer::device() const { return state_->device.name(); }

void VulkanFloatRenderer::draw() try {
  state_->device.run([&](const VulkanCommands& commands) { state_->record(commands); });
  state_->has_drawn = true;
} catch (const vk::SystemError& error) {
  fail_in_vulkan(error);
}

Image VulkanFloatRenderer::read() const try {
  if (!state_->has_drawn) throw Error("no frame has been drawn");
  Image frame(static_cast<int>(state_->size.width), static_cast<int>(state_->size.height));
  const VulkanBuffer staging = state_->device.host_buffer(frame.pixels().size_bytes());
  state_->device.run([&](const VulkanCommands& commands) {
    commands.copyImageToBuffer(*state_->target.image, kGeneral, *staging.buffer,
                               whole_level(0, 0, state_->size));
  });
  std::memcpy(frame.pixels().data(), staging.bytes, frame.pixels().size_bytes());
  return frame;
} catch (const vk::SystemError& error) {
  fail_in_vulkan(error);
}

}  // namespace tileref
