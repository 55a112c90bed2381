// A step of the build: prints the compute shader, for glslang to read.
#include <cstdio>

#include "heap_shader.h"

int main() { return std::fputs(tileref::compute_shader_source().c_str(), stdout) < 0; }
