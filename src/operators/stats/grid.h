/* grid.h: tables with bars that fit a terminal of 80 columns. */
#ifndef HASHTOOL_OPERATORS_STATS_GRID_H
#define HASHTOOL_OPERATORS_STATS_GRID_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/buf.h"
#include "base/str.h"

#define GRID_CELLS 5

struct grid {
    struct buf *out;
    bool color;
};

/* Cells that a row lacks are NULL, and come last. */
struct grid_cells {
    const char *text[GRID_CELLS];
};

/* Starts a table. `title` may hold any bytes. */
void grid_heading(const struct grid *grid, struct str title,
                  struct grid_cells names);

/* The row ends in a bar that shows `part` of `whole`, unless that is 0. */
void grid_row(const struct grid *grid, struct str label,
              struct grid_cells cells, uint64_t part, uint64_t whole);

/* A line of hashtool's own words under a table. */
void grid_note(const struct grid *grid, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
