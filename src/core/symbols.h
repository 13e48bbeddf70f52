// Strings as small numbers, so that columns hold them and lanes compare them. The numbers depend on history:
// whatever must repeat uses the text or its hash.
#ifndef DROVE_CORE_SYMBOLS_H
#define DROVE_CORE_SYMBOLS_H

#include <stdint.h>
#include <string.h>

#include "core/memory.h"

typedef uint32_t Symbol;

enum { SYMBOL_EMPTY = 0 }; // ""
#define NO_SYMBOL UINT32_MAX

typedef struct SymbolEntry {
    char *text; // NULL when the entry is free
    size_t length;
    uint64_t hash;
    uint32_t colour; // 0xRRGGBBAA when the text names one, else 0
    Symbol next;     // in its bucket, or among the free
    bool pinned, marked;
} SymbolEntry;

typedef struct Symbols {
    const Allocator *allocator;
    ARRAY(SymbolEntry) entries;
    Symbol *buckets, first_free;
    size_t bucket_count, live;
} Symbols;

bool symbols_init(Symbols *symbols, const Allocator *allocator);
void symbols_free(Symbols *symbols);

// Both give NO_SYMBOL when memory ran out. A pinned symbol outlasts every sweep.
Symbol symbols_intern(Symbols *symbols, const char *text, size_t length);
Symbol symbols_pin(Symbols *symbols, const char *text);

// Frees those that are neither pinned nor marked, and clears the marks.
void symbols_sweep(Symbols *symbols);

static inline SymbolEntry *symbol_entry(const Symbols *symbols, Symbol symbol) {
    return &symbols->entries.items[symbol];
}
// By their bytes.
static inline bool symbols_precede(const Symbols *symbols, Symbol first, Symbol second) {
    const SymbolEntry *a = symbol_entry(symbols, first), *b = symbol_entry(symbols, second);
    int difference = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return difference ? difference < 0 : a->length < b->length;
}

static inline void symbol_mark(Symbols *symbols, Symbol symbol) { symbol_entry(symbols, symbol)->marked = true; }

// For a host, which may keep the text for ever.
static inline const char *symbol_lasting_text(const Symbols *symbols, Symbol symbol) {
    symbol_entry(symbols, symbol)->pinned = true;
    return symbol_entry(symbols, symbol)->text;
}

static inline const char *symbol_text(const Symbols *symbols, Symbol symbol) {
    return symbol_entry(symbols, symbol)->text;
}

#endif
