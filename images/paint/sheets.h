// Each function paints one frame of the sheet that it is named after. main.cpp has their sizes.
#pragma once

#include "paint/canvas.h"

namespace paint {

// masonry.cpp: grey, for the material to tint.
void masonry(Canvas& canvas, int frame);
void viaduct(Canvas& canvas, int frame);
void roof(Canvas& canvas, int frame);

// buildings.cpp
void timber(Canvas& canvas, int frame);
void gable(Canvas& canvas, int frame);
void windows(Canvas& canvas, int frame);
void doors(Canvas& canvas, int frame);

// distance.cpp
void skyline(Canvas& canvas, int frame);
void tower(Canvas& canvas, int frame);
void moon(Canvas& canvas, int frame);
void clouds(Canvas& canvas, int frame);
void smoke(Canvas& canvas, int frame);
void ripples(Canvas& canvas, int frame);

// props.cpp: keyed off magenta.
void props(Canvas& canvas, int frame);
void chain(Canvas& canvas, int frame);
void swag(Canvas& canvas, int frame);

}  // namespace paint
