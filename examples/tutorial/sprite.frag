#version 300 es
precision highp float;

uniform sampler2D sheet;
uniform vec3 tint;
in vec2 uv;
out vec4 color;

void main() {
  vec4 c = texture(sheet, uv);
  c.rgb *= tint;
  c *= smoothstep(0.6, 0.7, distance(c.rgb, vec3(1, 0, 1)));
  color = c;
}
