function love.conf(settings)
  settings.window.width, settings.window.height = 128, 96
  settings.modules.audio = false
end
