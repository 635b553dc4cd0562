#include "config.h"

#include "io/compression.h"

enum compression compression_of_content(struct str head)
{
    if (str_starts_with(head, STR("\x1F\x8B")))
        return COMPRESSION_GZIP;
    /* pzstd starts its files with a skippable frame. */
    if (str_starts_with(head, STR("\x28\xB5\x2F\xFD")) ||
        (head.len >= COMPRESSION_MAGIC_SIZE && (head.ptr[0] & 0xF0) == 0x50 &&
         str_starts_with(str_after(head, 1), STR("\x2A\x4D\x18"))))
        return COMPRESSION_ZSTD;
    return COMPRESSION_NONE;
}

static bool remove_suffix(struct str *path, const char *suffix)
{
    const size_t len = strlen(suffix);

    if (path->len < len || !str_is(str_after(*path, path->len - len), suffix))
        return false;
    path->len -= len;
    return true;
}

enum compression compression_of_path(struct str *path)
{
    if (remove_suffix(path, ".gz"))
        return COMPRESSION_GZIP;
    return remove_suffix(path, ".zst") ? COMPRESSION_ZSTD : COMPRESSION_NONE;
}

static const struct {
    const char *suffix;
    size_t magic_offset;
    struct str magic;
} foreign_containers[] = {
    {".xz", 0,
     STR_INIT("\xFD"
              "7zXZ\0")},
    {".bz2", 4, STR_INIT("1AY&SY")},
    {".lz4", 0, STR_INIT("\x04\x22\x4D\x18")},
    {".zip", 0, STR_INIT("PK\3\4")},
    {".tar", 257, STR_INIT("ustar")},
};

const char *foreign_container_of_content(struct str head)
{
    for (size_t i = 0; i < COUNT_OF(foreign_containers); i++)
        if (head.len > foreign_containers[i].magic_offset &&
            str_starts_with(str_after(head, foreign_containers[i].magic_offset),
                            foreign_containers[i].magic))
            return foreign_containers[i].suffix + 1;
    return NULL;
}
