-- Draws playlist.txt, which playlist.py describes, with LÖVE.
local graphics = love.graphics
local next_line = io.lines("playlist.txt")
local images = {}

-- love.filesystem cannot reach the working folder, so files go through io.
local function image_of(sheet, filter)
  if not images[sheet .. filter] then
    local file = assert(io.open(sheet, "rb"))
    local image = graphics.newImage(love.filesystem.newFileData(file:read("*a"), sheet))
    file:close()
    image:setFilter(filter)
    images[sheet .. filter] = image
  end
  return images[sheet .. filter]
end

local commands = {}

function commands.sprite(sheet, filter, left, top, width, height, x, y, scale_x, scale_y, degrees,
                         flip_x, flip_y, red, green, blue, alpha, additive,
                         parent_x, parent_y, parent_scale_x, parent_scale_y, ...)
  local image = image_of(sheet, filter)
  graphics.push("all")
  graphics.setScissor(...)
  graphics.translate(parent_x, parent_y)
  graphics.scale(parent_scale_x, parent_scale_y)
  graphics.setColor(red, green, blue, alpha)
  graphics.setBlendMode(additive == 1 and "add" or "alpha")
  graphics.draw(image, graphics.newQuad(left, top, width, height, image:getDimensions()),
                x, y, math.rad(degrees),
                flip_x == 1 and -scale_x or scale_x, flip_y == 1 and -scale_y or scale_y,
                width / 2, height / 2)
  graphics.pop()
end

function commands.text(x, y, word)
  graphics.print(word, x, y)
end

function commands.save(name)
  graphics.captureScreenshot(function(pixels)
    local file = assert(io.open(name, "wb"))
    file:write(pixels:encode("png"):getString())
    file:close()
  end)
end

function love.load()
  graphics.setBackgroundColor(0x29 / 255, 0x2b / 255, 0x3b / 255)
end

function love.draw()
  for line in next_line do
    local words = {}
    for word in line:gmatch("%S+") do
      words[#words + 1] = tonumber(word) or word
    end
    commands[words[1]](unpack(words, 2))
    if words[1] == "save" then return end
  end
  love.event.quit()
end

-- The default handler shows the error in the window, and waits for a key.
function love.errorhandler(message)
  print(message)
  os.exit(1)
end
