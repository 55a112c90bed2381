# Draws playlist.txt, which playlist.py describes, with Godot 3.
extends Node2D

var textures = {}
var additive = CanvasItemMaterial.new()


func _ready():
	additive.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	VisualServer.set_default_clear_color(Color("292b3b"))
	if "--no-hdr" in OS.get_cmdline_args():
		get_viewport().hdr = false
	var playlist = File.new()
	playlist.open("res://playlist.txt", File.READ)
	for line in playlist.get_as_text().split("\n", false):
		var words = line.split(" ")
		match words[0]:
			"sprite":
				add_sprite(texture_of(words[1], words[2]), Array(line.split_floats(" ")).slice(3, -1))
			"text":
				add_text(Vector2(words[1], words[2]), words[3])
			"save":
				yield(VisualServer, "frame_post_draw")
				screenshot().save_png(words[1])
				for child in get_children():
					child.free()
				yield(get_tree(), "idle_frame")
	get_tree().quit()


func texture_of(sheet, filter):
	if not textures.has(sheet + filter):
		var texture = ResourceLoader.load("res://" + sheet, "", true)
		if filter == "nearest":
			texture.flags &= ~Texture.FLAG_FILTER
		textures[sheet + filter] = texture
		# The importer has recoloured the clear texels, so the scene needs this sheet.
		texture.get_data().save_png(sheet)
	return textures[sheet + filter]


func add_sprite(texture, numbers):
	var sprite = Sprite.new()
	sprite.texture = texture
	sprite.region_enabled = true
	sprite.region_rect = Rect2(numbers[0], numbers[1], numbers[2], numbers[3])
	sprite.position = Vector2(numbers[4], numbers[5])
	sprite.scale = Vector2(numbers[6], numbers[7])
	sprite.rotation_degrees = numbers[8]
	sprite.flip_h = numbers[9] == 1
	sprite.flip_v = numbers[10] == 1
	sprite.modulate = Color(numbers[11], numbers[12], numbers[13], numbers[14])
	sprite.material = additive if numbers[15] == 1 else null

	var clip = Control.new()
	clip.rect_position = Vector2(numbers[20], numbers[21])
	clip.rect_size = Vector2(numbers[22], numbers[23])
	clip.rect_clip_content = clip.rect_size != get_viewport().size

	var parent = Node2D.new()
	parent.position = Vector2(numbers[16], numbers[17]) - clip.rect_position
	parent.scale = Vector2(numbers[18], numbers[19])
	parent.add_child(sprite)
	clip.add_child(parent)
	add_child(clip)


func add_text(at, word):
	var label = Label.new()
	label.rect_position = at
	label.text = word
	add_child(label)


func screenshot():
	var image = get_viewport().get_texture().get_data()
	image.flip_y()
	if image.get_format() == Image.FORMAT_RGBAH:
		# The screen rounds an HDR viewport to bytes, but Image.convert truncates.
		image.convert(Image.FORMAT_RGBAF)
		image.lock()
		for y in image.get_height():
			for x in image.get_width():
				image.set_pixel(x, y, image.get_pixel(x, y) + Color(0.5, 0.5, 0.5, 0) / 255)
		image.unlock()
	image.convert(Image.FORMAT_RGB8)
	return image
