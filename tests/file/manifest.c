#include "file/manifest.h"

#include <limits.h>
#include <stdio.h>

enum {
    MAX_ROWS = 4096,
    COLUMNS = 14
};

static char folder[PATH_MAX];
static manifest_row rows[MAX_ROWS];
static int row_count;

const char *listed_path(const char *name)
{
    static char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static uint32_t number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 10);
}

/* The row points into the line. */
static manifest_row split(char *line)
{
    const char *cells[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = line ? strsep(&line, "\t\n") : "";
    return (manifest_row){cells[0],         cells[4],         number(cells[5]), number(cells[6]),
                          number(cells[7]), number(cells[8]), number(cells[9]), cells[10],
                          cells[11],        cells[12],        cells[13]};
}

static void read_manifest(void)
{
    const char *named = getenv("TEXSURF_TEST_FILES");
    if (!named || !*named) {
        fputs("skipped: TEXSURF_TEST_FILES names no folder of files\n", stderr);
        exit(EXIT_SKIP);
    }
    FILE *stream = realpath(named, folder) ? fopen(listed_path("MANIFEST.tsv"), "r") : NULL;
    static char *text;
    if (!stream || getdelim(&text, &(size_t){0}, '\0', stream) < 0) {
        fprintf(stderr, "cannot read %s/MANIFEST.tsv\n", named);
        exit(EXIT_FAILURE);
    }
    fclose(stream);

    char *rest = text;
    strsep(&rest, "\n");
    while (rest && *rest && row_count < MAX_ROWS)
        rows[row_count++] = split(strsep(&rest, "\n"));
}

int manifest_count_rows(void)
{
    if (row_count == 0)
        read_manifest();
    return row_count;
}

const manifest_row *manifest_get_row(int index)
{
    return &rows[index];
}

bool is_readable(const manifest_row *row)
{
    return strcmp(row->outcome, "read") == 0;
}

texsurf_image *load_listed(const char *name)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_file_load(listed_path(name), NULL, &image, &err));
    return image;
}
