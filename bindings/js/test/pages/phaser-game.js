// A small game that never stands still, and bugs to plant in its renderer.

import * as Phaser from "phaser";

import { bugPlanter, paint, settings } from "./common.js";

class Level extends Phaser.Scene {
  preload() {
    this.load.image("tiles", paint(64, 64, false).toDataURL());
    this.load.spritesheet("actors", paint(64, 32, true).toDataURL(), { frameWidth: 32 });
  }

  create() {
    const data = Array.from({ length: 12 }, (_, y) =>
      Array.from({ length: 40 }, (_, x) => (x * x + 3 * y) % 16),
    );
    const map = this.make.tilemap({ data, tileWidth: 16, tileHeight: 16 });
    const ground = map.createLayer(0, map.addTilesetImage("tiles")).setName("ground");
    const hero = this.add.sprite(200, 90, "actors").setName("hero").setScale(1.5);
    const ghost = this.add.image(190, 120, "actors", 1).setTint(0x80ffc0).setScrollFactor(0);
    this.tweens.add({ targets: hero, x: 400, angle: 360, duration: 3000, yoyo: true, repeat: -1 });
    this.cameras.main.startFollow(hero, false, 0.2, 0).setBounds(0, 0, 640, 192);

    const pipeline = this.renderer.pipelines?.default;
    /** A bug by which the pipeline batches `victim` with its arguments changed. */
    const batching = (victim, change) => [
      pipeline,
      "batchQuad",
      (original, object, ...values) =>
        original(object, ...(object === victim ? values.map(change) : values)),
    ];
    const [CORNERS_END, TINTS_START, TINTS_END] = [8, 12, 16];
    globalThis.controls = {
      plant: bugPlanter({
        moved: batching(hero, (value, at) => (at < CORNERS_END ? value + 2 : value)),
        untinted: batching(ghost, (value, at) =>
          at >= TINTS_START && at < TINTS_END ? 0xffffffff : value,
        ),
        culled: [ground, "cull", (original, camera) => original(camera).filter(({ y }) => y !== 2)],
      }),
      stop: () => this.game.pause(),
    };
  }
}

new Phaser.Game({ width: 240, height: 160, banner: false, scene: new Level("level"), ...settings });
