#include "config.h"

#include "operators/stats/grid.h"

#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/quote.h"
#include "base/utf8.h"

#define PAGE_WIDTH 80
#define LABEL_WIDTH 24
#define WIDEST_BAR 24

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

static const int cell_widths[GRID_CELLS] = {12, 12, 9, 9, 7};

static void set_style(const struct grid *grid, const char *style)
{
    if (grid->color)
        buf_put_text(grid->out, style);
}

/* Fills `room` columns with text that is made visible, and cut or padded. */
static void put_label(struct buf *out, struct str label, int room)
{
    struct buf visible = {0};

    quote_put_visible(&visible, label, "");
    for (struct str rest = buf_str(&visible); rest.len > 0;) {
        const struct str character = str_head(rest, utf8_char_len(rest));
        const int width = (int)utf8_get_width(character);

        rest = str_after(rest, character.len);
        if (width + (rest.len > 0) > room) {
            buf_put_text(out, "…");
            room--;
            break;
        }
        buf_put(out, character);
        room -= width;
    }
    buf_put_repeated(out, ' ', (size_t)room);
    buf_release(&visible);
}

/* Returns the columns that the cells take. */
static int put_cells(struct buf *out, struct grid_cells cells)
{
    const size_t start = out->len;

    for (size_t i = 0; i < GRID_CELLS && cells.text[i]; i++)
        buf_printf(out, " %*s", cell_widths[i] - 1, cells.text[i]);
    return (int)(out->len - start);
}

void grid_heading(const struct grid *grid, struct str title,
                  struct grid_cells names)
{
    buf_put_byte(grid->out, '\n');
    set_style(grid, BOLD);
    put_label(grid->out, title, LABEL_WIDTH);
    set_style(grid, PLAIN DIM);
    put_cells(grid->out, names);
    set_style(grid, PLAIN);
    buf_put_byte(grid->out, '\n');
}

static void put_bar(const struct grid *grid, double share, int room)
{
    static const char *const blocks[] = {"▏", "▎", "▍", "▌",
                                         "▋", "▊", "▉", "█"};
    const int steps = (int)COUNT_OF(blocks);
    int left =
        (int)(share * (room < WIDEST_BAR ? room : WIDEST_BAR) * steps + 0.5);

    buf_put_byte(grid->out, ' ');
    set_style(grid, CYAN);
    for (left += left == 0; left > 0; left -= steps)
        buf_put_text(grid->out, blocks[(left < steps ? left : steps) - 1]);
    set_style(grid, PLAIN);
}

void grid_row(const struct grid *grid, struct str label,
              struct grid_cells cells, uint64_t part, uint64_t whole)
{
    buf_put_text(grid->out, "  ");
    put_label(grid->out, label, LABEL_WIDTH - 2);

    const int room = PAGE_WIDTH - LABEL_WIDTH - put_cells(grid->out, cells) - 1;

    if (part > 0 && whole > 0 && room > 0)
        put_bar(grid, (double)part / (double)whole, room);
    buf_put_byte(grid->out, '\n');
}

void grid_note(const struct grid *grid, const char *format, ...)
{
    char text[PAGE_WIDTH - 1];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    set_style(grid, DIM);
    buf_printf(grid->out, "  %s", text);
    set_style(grid, PLAIN);
    buf_put_byte(grid->out, '\n');
}
