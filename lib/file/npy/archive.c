#include "file/npy/archive.h"

#include "file/io/compression.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".npy"

enum {
    MAX_COMMENT_BYTES = UINT16_MAX,
    ZIP64_FIELD = 1,
    ENCRYPTED = 1,
    METHOD_STORED = 0,
    METHOD_DEFLATED = 8,
    MOST_NAMES_LISTED = 6,
};

/* The records of PKWARE's specification. */
typedef struct __attribute__((packed)) end_record {
    char signature[4];
    uint16_t disks_and_counts[4];
    uint32_t directory_size, directory_offset;
    uint16_t comment_size;
} end_record;

typedef struct __attribute__((packed)) zip64_locator {
    char signature[4];
    uint32_t disk;
    uint64_t end_offset;
    uint32_t disks;
} zip64_locator;

typedef struct __attribute__((packed)) zip64_end_record {
    char signature_to_counts[40];
    uint64_t directory_size, directory_offset;
} zip64_end_record;

typedef struct __attribute__((packed)) directory_entry {
    char signature[4];
    uint16_t versions[2], flags, method, time[2];
    uint32_t checksum, packed_size, size;
    uint16_t name_size, extra_size, comment_size, disk, attributes[3];
    uint32_t offset;
} directory_entry;

typedef struct __attribute__((packed)) local_header {
    char signature_to_sizes[26];
    uint16_t name_size, extra_size;
} local_header;

static texsurf_status refuse_archive(uint64_t offset, const char *cause, texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_FILE_HEADER,
                         "the archive is damaged at byte %" PRIu64 ": %s", offset, cause);
}

/* The record is the last thing in the file but for a comment. */
static texsurf_status find_end(txs_input *archive, uint64_t *offset, end_record *end,
                               texsurf_error *err)
{
    TXS_TRY(txs_input_read_ahead(archive, UINT64_MAX, err));
    if (archive->size == TXS_UNKNOWN_SIZE)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_SEEK,
                             "an archive lists its arrays at its end; a long pipe cannot go back "
                             "from there: read from a file");
    uint64_t size = TXS_MIN(archive->size, sizeof *end + MAX_COMMENT_BYTES);
    char *tail;
    TXS_TRY(txs_input_read_copy(archive, archive->size - size, size, size, "the archive's end",
                                &tail, err));
    bool found = false;
    for (uint64_t back = sizeof *end; back <= size && !found; back++) {
        memcpy(end, tail + size - back, sizeof *end);
        *offset = archive->size - back;
        found = memcmp(end->signature, "PK\5\6", 4) == 0;
    }
    free(tail);
    if (found)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED,
                         "the file is truncated: it ends at byte %" PRIu64
                         ", short of the archive's directory",
                         archive->size);
}

/* The list of an archive's files. */
typedef struct directory {
    uint64_t offset, size;
    char *bytes;
} directory;

static texsurf_status read_directory(txs_input *archive, directory *out, texsurf_error *err)
{
    uint64_t offset = 0;
    end_record end = {0};
    TXS_TRY(find_end(archive, &offset, &end, err));
    *out = (directory){end.directory_offset, end.directory_size, NULL};

    zip64_locator locator = {0};
    if (offset >= sizeof locator)
        TXS_TRY(txs_input_read(archive, offset - sizeof locator, &locator, sizeof locator,
                               "the archive's end", err));
    if (memcmp(locator.signature, "PK\6\7", 4) == 0) {
        zip64_end_record large;
        TXS_TRY(txs_input_read(archive, locator.end_offset, &large, sizeof large,
                               "the archive's end", err));
        *out = (directory){large.directory_offset, large.directory_size, NULL};
    }
    return txs_input_read_copy(archive, out->offset, out->size, TXS_MAX_HEADER_BYTES,
                               "the archive's directory", &out->bytes, err);
}

/* Numbers too large for an entry stand in a field after its name, in this order. */
static txs_zip_member describe_member(const directory_entry *entry, const char *extra)
{
    txs_zip_member member = {entry->offset, entry->packed_size, entry->size, entry->checksum,
                             entry->method == METHOD_DEFLATED};
    uint64_t *numbers[] = {&member.size, &member.packed_size, &member.offset};
    uint16_t field[2]; /* Its kind and its size. */
    for (size_t at = 0; at + sizeof field <= entry->extra_size; at += sizeof field + field[1]) {
        memcpy(field, extra + at, sizeof field);
        size_t next = at + sizeof field;
        for (size_t i = 0; i < TXS_COUNT(numbers) && field[0] == ZIP64_FIELD; i++) {
            if (*numbers[i] != UINT32_MAX || next + sizeof(uint64_t) > entry->extra_size)
                continue;
            memcpy(numbers[i], extra + next, sizeof(uint64_t));
            next += sizeof(uint64_t);
        }
    }
    return member;
}

typedef struct search {
    const char *wanted;
    size_t arrays, matches;
    txs_quote first;
    char names[MOST_NAMES_LISTED * 40];
    directory_entry entry; /* This and `member` describe the last match. */
    txs_zip_member member;
} search;

static void consider(search *search, const directory_entry *entry, const char *name)
{
    size_t length = entry->name_size - strlen(SUFFIX);
    if (entry->name_size < strlen(SUFFIX) || memcmp(name + length, SUFFIX, strlen(SUFFIX)) != 0)
        return;
    txs_quote quoted = txs_quote_bytes(name, length);
    size_t used = strlen(search->names);
    if (search->arrays++ == 0)
        search->first = quoted;
    if (search->arrays <= MOST_NAMES_LISTED + 1)
        snprintf(search->names + used, sizeof search->names - used, "%s%.32s", used ? ", " : "",
                 search->arrays <= MOST_NAMES_LISTED ? quoted.text : "...");

    const char *wanted = search->wanted;
    if (wanted && ((strlen(wanted) != length && strlen(wanted) != entry->name_size) ||
                   memcmp(name, wanted, strlen(wanted)) != 0))
        return;
    search->matches++;
    search->entry = *entry;
    search->member = describe_member(entry, name + entry->name_size);
}

static texsurf_status search_directory(const directory *directory, search *search,
                                       texsurf_error *err)
{
    directory_entry entry;
    for (uint64_t at = 0; at + sizeof entry <= directory->size;) {
        memcpy(&entry, directory->bytes + at, sizeof entry);
        uint64_t size = sizeof entry + entry.name_size + entry.extra_size + entry.comment_size;
        if (memcmp(entry.signature, "PK\1\2", 4) != 0 || size > directory->size - at)
            return refuse_archive(directory->offset + at, "its directory has no entry there", err);
        consider(search, &entry, directory->bytes + at + sizeof entry);
        at += size;
    }
    if (search->arrays == 0)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_TYPE,
                             "the content is a zip archive without NPY files: take the file out "
                             "with unzip");
    if (search->wanted && search->matches == 0)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_ARRAY,
                             "array is \"%s\"; the archive holds %s: name one of those",
                             txs_quote_text(search->wanted).text, search->names);
    if (!search->wanted && search->matches > 1)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_ARRAY,
                             "the archive holds %zu arrays (%s): name one, as in FILE.npz:%s",
                             search->arrays, search->names, search->first.text);
    return TEXSURF_OK;
}

static texsurf_status find_member(txs_input *archive, const char *name, txs_zip_member *out,
                                  texsurf_error *err)
{
    directory directory;
    search search = {.wanted = name};
    TXS_TRY(read_directory(archive, &directory, err));
    texsurf_status status = search_directory(&directory, &search, err);
    free(directory.bytes);
    TXS_TRY(status);

    *out = search.member;
    if ((search.entry.flags & ENCRYPTED) ||
        (!out->deflated && search.entry.method != METHOD_STORED))
        return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT,
                             "the array at byte %" PRIu64 " is encrypted, or packed otherwise than "
                             "by NumPy: take it out with 7-Zip's `7z x in.npz` or `7zz x in.npz`",
                             out->offset);
    local_header header;
    TXS_TRY(txs_input_read(archive, out->offset, &header, sizeof header, "the array", err));
    out->offset += sizeof header + header.name_size + header.extra_size;
    TXS_TRY(txs_input_expect(archive, out->offset, out->packed_size, "the array", err));
    if (out->deflated
            ? !txs_compression_can_reach(TEXSURF_COMPRESSION_ZLIB, out->packed_size, out->size)
            : out->packed_size != out->size)
        return refuse_archive(out->offset, "the array's packed bytes cannot give its size", err);
    return TEXSURF_OK;
}

texsurf_status txs_npz_enter(txs_input *input, const char *name, texsurf_error *err)
{
    txs_zip_member member;
    TXS_TRY(find_member(input, name, &member, err));
    TXS_TRY(txs_input_expect(input, 0, input->size, "the archive", err));
    return txs_input_unpack(input, &member, err);
}
