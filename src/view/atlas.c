// Packs images on shelves, and indexes them in an open-addressed table.
#include "view/atlas.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_IMAGES = ATLAS_SLOTS / 4 * 3 };

Atlas *atlas_create(void) { return calloc(1, sizeof(Atlas)); }

void atlas_clear(Atlas *atlas) {
    memset(atlas->slots, 0, sizeof atlas->slots);
    atlas->count = atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = atlas->uploaded_rows = 0;
}

bool atlas_is_half_full(const Atlas *atlas) {
    return atlas->shelf_y > ATLAS_SIDE / 2 || atlas->count > MOST_IMAGES / 2;
}

static void clear_gutter(Atlas *atlas, const AtlasImage *image) {
    for (int x = -1; x <= image->width; x++) {
        atlas_set(atlas, image, x, -1, 0);
        atlas_set(atlas, image, x, image->height, 0);
    }
    for (int y = 0; y < image->height; y++) {
        atlas_set(atlas, image, -1, y, 0);
        atlas_set(atlas, image, image->width, y, 0);
    }
}

AtlasImage *atlas_add(Atlas *atlas, uint64_t key, int width, int height) {
    int columns = width + 2, rows = height + 2;
    if (atlas->count == MOST_IMAGES || columns > ATLAS_SIDE) return NULL;
    if (atlas->shelf_x + columns > ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + rows > ATLAS_SIDE) return NULL;

    AtlasImage *image = &atlas->slots[atlas_slot_for(atlas, key)];
    *image =
        (AtlasImage){.key = key, .x = atlas->shelf_x + 1, .y = atlas->shelf_y + 1, .width = width, .height = height};
    clear_gutter(atlas, image);
    atlas->count++;
    atlas->shelf_x += columns;
    if (atlas->shelf_height < rows) atlas->shelf_height = rows;
    if (atlas->uploaded_rows > atlas->shelf_y) atlas->uploaded_rows = atlas->shelf_y;
    return image;
}
