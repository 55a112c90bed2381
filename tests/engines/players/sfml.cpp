// Draws playlist.txt with SFML.
#include <SFML/Graphics.hpp>
#include <map>

#include "playlist.h"

namespace {

using playlist::kHeight;
using playlist::kWidth;

struct Player {
  sf::RenderWindow window{sf::VideoMode(kWidth, kHeight), "player"};
  std::map<std::string, sf::Texture> textures;

  const sf::Texture& texture_of(const playlist::Sprite& sprite) {
    const auto [entry, is_new] = textures.try_emplace(sprite.sheet + sprite.filter);
    if (is_new) {
      entry->second.loadFromFile(sprite.sheet);
      entry->second.setSmooth(sprite.filter == "linear");
    }
    return entry->second;
  }

  // SFML 2.5 has no scissor; games clip with a view's viewport.
  void clip_to(const playlist::Rect& clip) {
    const sf::FloatRect area(clip.x, clip.y, clip.width, clip.height);
    sf::View view(area);
    view.setViewport(
        {area.left / kWidth, area.top / kHeight, area.width / kWidth, area.height / kHeight});
    window.setView(view);
  }

  void clear() { window.clear({0x29, 0x2b, 0x3b}); }

  void draw(const playlist::Sprite& sprite) {
    const playlist::Rect& source = sprite.source;
    sf::Sprite shape(texture_of(sprite), {source.x, source.y, source.width, source.height});
    shape.setOrigin(source.width / 2.0F, source.height / 2.0F);
    shape.setPosition(sprite.centre.x, sprite.centre.y);
    shape.setScale(sprite.flip_x ? -sprite.scale.x : sprite.scale.x,
                   sprite.flip_y ? -sprite.scale.y : sprite.scale.y);
    shape.setRotation(sprite.degrees);
    shape.setColor({sprite.color[0], sprite.color[1], sprite.color[2], sprite.color[3]});
    sf::RenderStates states(sprite.additive ? sf::BlendAdd : sf::BlendAlpha);
    states.transform.translate(sprite.parent_position.x, sprite.parent_position.y)
        .scale(sprite.parent_scale.x, sprite.parent_scale.y);
    clip_to(sprite.clip);
    window.draw(shape, states);
    window.setView(window.getDefaultView());
  }

  void fill(const playlist::Rect& rect) {
    sf::RectangleShape shape(sf::Vector2f(rect.width, rect.height));
    shape.setPosition(rect.x, rect.y);
    window.draw(shape);
  }

  void save(const std::string& file) {
    sf::Texture frame;
    frame.create(kWidth, kHeight);
    frame.update(window);
    frame.copyToImage().saveToFile(file);
    window.display();
  }
};

}  // namespace

int main() {
  Player player;
  playlist::play(player);
}
