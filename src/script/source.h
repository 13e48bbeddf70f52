// Reads script files as editors save them, and notices when they change.
#ifndef DROVE_SCRIPT_SOURCE_H
#define DROVE_SCRIPT_SOURCE_H

#include "script/sandbox/sandbox.h"

// Lua's compiler is quadratic on some inputs and cannot be interrupted, so a file's size is what bounds it.
// At this size the worst known, `a or a or ...`, takes about a second.
enum { SOURCE_MAX_BYTES = 128 * 1024 };

typedef struct Source {
    char *text; // UTF-8 with a NUL after it, without BOM or shebang; line numbers are the file's
    size_t length;
} Source;

// Fails, naming `path` and the cause, for what is missing, unreadable, too large, not a regular file or not text.
bool source_read(const Allocator *allocator, const char *path, Source *source, ScriptError *error);

// The same in two steps: the bytes as they are on disk, then their conversion. Neither names the file in its error, and
// the source must be freed even when they fail.
bool source_read_bytes(const Allocator *allocator, const char *path, Source *source, ScriptError *error);
bool source_convert(const Allocator *allocator, Source *source, ScriptError *error);

void source_free(const Allocator *allocator, Source *source);

// Copies the first line of the file's first comment, passing over "---@" annotations; "" when there is none.
void source_summary(const Source *source, char *summary, size_t size);

// What stat says of a path. All zeros when there is no such file.
typedef struct FileStamp {
    uint64_t device, inode, size;
    int64_t modified, changed; // nanoseconds
} FileStamp;

typedef struct FileWatch {
    FileStamp taken, seen;
    int steady_polls;
} FileWatch;

typedef enum FileChange {
    FILE_SAME,
    FILE_SETTLING, // it differs, but may be half saved
    FILE_CHANGED,  // it differs and has stopped changing; it may be gone
} FileChange;

// Notes the file as it is now. Call it before reading, so that a save in between is noticed.
void file_watch_take(FileWatch *watch, const char *path);

// Keeps answering FILE_CHANGED until the next file_watch_take. A file settles when two polls agree; an empty or missing
// one needs more, since editors truncate or rename before they write.
FileChange file_watch_poll(FileWatch *watch, const char *path);

// Whether the file has changed and is not empty. It does not count as a poll.
bool file_watch_peek(const FileWatch *watch, const char *path);

#endif
