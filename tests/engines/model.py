"""What a game draws in one frame, in terms that every engine has."""

from dataclasses import dataclass

from art import Sheet

# The players open their windows with these too.
WIDTH, HEIGHT = 128, 96
BACKGROUND = "#292b3b"

Rect = tuple[int, int, int, int]
HUD_TEXT_AT = (6, 4)
HUD_RECT = (4, 2, 50, 20)  # holds the text in any player's font

# The flags in a Tiled tile id.
FLIP_X, FLIP_Y, TRANSPOSE = 1 << 31, 1 << 30, 1 << 29


@dataclass(frozen=True)
class Parent:
    """A camera or a container: it scales its children, and then moves them."""

    x: float = 0
    y: float = 0
    scale_x: float = 1
    scale_y: float = 1


@dataclass(frozen=True)
class Sprite:
    """A frame of a sheet, flipped, scaled and turned about its centre, which is at x, y."""

    sheet: Sheet
    frame: int
    filter: str
    x: float
    y: float
    scale_x: float = 1
    scale_y: float = 1
    degrees: float = 0
    flip_x: bool = False
    flip_y: bool = False
    color: tuple[float, ...] = (1, 1, 1, 1)
    additive: bool = False
    parent: Parent = Parent()
    clip: Rect = (0, 0, WIDTH, HEIGHT)

    @property
    def on_screen(self) -> tuple[float, float]:
        parent = self.parent
        return parent.x + parent.scale_x * self.x, parent.y + parent.scale_y * self.y


@dataclass(frozen=True)
class Tiles:
    sheet: Sheet
    filter: str
    camera: Parent
    layers: list[list[list[int]]]  # rows of Tiled ids, where 0 is empty
    as_map: bool  # whether the scene has them as a Tiled map, or as grids

    def sprites(self) -> list[Sprite]:
        return [
            self.sprite(column, row, tile)
            for layer in self.layers
            for row, tiles in enumerate(layer)
            for column, tile in enumerate(tiles)
            if tile
        ]

    def sprite(self, column: int, row: int, tile: int) -> Sprite:
        flip_x, flip_y, degrees = bool(tile & FLIP_X), bool(tile & FLIP_Y), 0
        if tile & TRANSPOSE:
            flip_x, flip_y, degrees = flip_y, not flip_x, 90
        width, height = self.sheet.cell
        return Sprite(
            self.sheet,
            tile % TRANSPOSE - 1,
            self.filter,
            (column + 0.5) * width,
            (row + 0.5) * height,
            degrees=degrees,
            flip_x=flip_x,
            flip_y=flip_y,
            parent=self.camera,
        )


@dataclass(frozen=True)
class Case:
    """A right frame: tiles, then sprites, then the HUD."""

    name: str
    tiles: Tiles | None
    sprites: list[Sprite]
    hud: bool

    def all_sprites(self) -> list[Sprite]:
        return (self.tiles.sprites() if self.tiles else []) + self.sprites


@dataclass(frozen=True)
class Frame:
    """What an engine is given to draw: a case, perhaps with a bug."""

    case: Case
    sprites: list[Sprite]
    bug: str | None = None  # the cause that tileref must name

    @property
    def name(self) -> str:
        return f"{self.case.name}.{self.bug}" if self.bug else self.case.name
