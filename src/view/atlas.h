// One sheet of small white images (glyphs, agents, corners), each drawn on first use and found again by a key.
// With a single texture, a frame is a handful of draw calls.
#ifndef DROVE_VIEW_ATLAS_H
#define DROVE_VIEW_ATLAS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ATLAS_SIDE = 2048, ATLAS_SLOT_BITS = 16, ATLAS_SLOTS = 1 << ATLAS_SLOT_BITS };

typedef enum AtlasKind { ATLAS_GLYPH = 1, ATLAS_DART, ATLAS_DISC, ATLAS_STROKE, ATLAS_RING, ATLAS_BLOT } AtlasKind;

typedef struct AtlasImage {
    uint64_t key; // 0 in an empty slot
    int16_t x, y, width, height;
    int16_t left, top; // of the image, from the point that it is drawn at
    int16_t advance;   // of a glyph
} AtlasImage;

typedef struct Atlas {
    uint32_t pixels[ATLAS_SIDE * ATLAS_SIDE]; // 0xAARRGGBB
    AtlasImage slots[ATLAS_SLOTS];
    int count;
    int shelf_x, shelf_y, shelf_height;
    int uploaded_rows; // those above this one have not changed since the texture took them
} Atlas;

static inline uint64_t atlas_key(AtlasKind kind, uint64_t detail) { return detail << 4 | kind; }

// NULL when memory ran out. Release it with free.
Atlas *atlas_create(void);
void atlas_clear(Atlas *atlas);
bool atlas_is_half_full(const Atlas *atlas);

static inline size_t atlas_slot_for(const Atlas *atlas, uint64_t key) {
    size_t slot = key * 0x9e3779b97f4a7c15u >> (64 - ATLAS_SLOT_BITS);
    while (atlas->slots[slot].key != key && atlas->slots[slot].key) slot = (slot + 1) % ATLAS_SLOTS;
    return slot;
}

static inline const AtlasImage *atlas_find(const Atlas *atlas, uint64_t key) {
    const AtlasImage *image = &atlas->slots[atlas_slot_for(atlas, key)];
    return image->key == key ? image : NULL;
}

// A new image, whose every pixel the caller then sets, or NULL when there is no room. Filtering reads one pixel
// past an image, so a clear gutter surrounds it.
AtlasImage *atlas_add(Atlas *atlas, uint64_t key, int width, int height);

static inline void atlas_set(Atlas *atlas, const AtlasImage *image, int x, int y, uint8_t alpha) {
    atlas->pixels[(image->y + y) * ATLAS_SIDE + image->x + x] = (uint32_t)alpha << 24 | 0xffffff;
}

#endif
