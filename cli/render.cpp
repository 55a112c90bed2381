#include "cli/backend.h"
#include "cli/input.h"

namespace tileref::cli {

ExitCode run(const RenderCommand& command) {
  const Input input(command.input);
  Prepared prepared;
  input.prepare_into(prepared);
  Image picture = input.blank_frame();
  open_backend(command.backend).draw(prepared, picture);
  to_straight_alpha(picture, prepared.color_space);
  save_image(picture, command.output);
  return kSuccess;
}

}  // namespace tileref::cli
