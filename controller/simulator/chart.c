#include "controller/simulator/chart.h"

#include <math.h>

#include "common/base/utf8.h"

enum { WIDTH = 960, LEFT = 64, RIGHT = 24, PANEL_HEIGHT = 200, PANEL_GAP = 76, LEGEND_ROW = 20, MOST_TICKS = 5 };
enum { PLOT_WIDTH = WIDTH - LEFT - RIGHT, LEGEND_COLUMNS = 4, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };

// Okabe and Ito's, which stay apart for those who see colours differently.
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

typedef struct {
    const char *title;
    size_t offset; // of its samples in figures_t
    double scale;
} panel_t;

static const panel_t panels[] = {
    {"CPUs in use, %", offsetof(figures_t, busy), 100},
    {"Jobs waiting", offsetof(figures_t, waiting), 1},
};

static double sample(const panel_t *panel, const figures_t *figures, int index) {
    return panel->scale * ((const double *)((const char *)figures + panel->offset))[index];
}

// 1, 2 or 5 times a power of ten.
static double tick_step(double most) {
    double power = pow(10, floor(log10(most / MOST_TICKS)));
    double steps = most / MOST_TICKS / power;
    return power * (steps <= 1 ? 1 : steps <= 2 ? 2 : steps <= 5 ? 5 : 10);
}

static void draw_time_axis(char **svg, int bottom, double length_s) {
    bool in_days = length_s > 3 * SECONDS_PER_DAY;
    double length = length_s / (in_days ? SECONDS_PER_DAY : SECONDS_PER_HOUR);
    double step = tick_step(length / 2);
    for (int tick = 0; tick * step <= length; tick++) {
        text_append(svg, "<text x='%.1f' y='%d' text-anchor='middle'>%g</text>\n",
                    LEFT + tick * step / length * PLOT_WIDTH, bottom + 16, tick * step);
    }
    text_append(svg, "<text x='%d' y='%d' text-anchor='end'>%s from the first submission</text>\n", WIDTH - RIGHT,
                bottom + 32, in_days ? "days" : "hours");
}

static void draw_panel(char **svg, const panel_t *panel, const figures_t *replays, int top) {
    double length_s = 1;
    double most = 1;
    EACH(figures, replays) {
        length_s = fmax(length_s, (double)figures->length_s);
        for (int index = 0; index < SAMPLE_COUNT; index++) {
            most = fmax(most, floor(sample(panel, figures, index) * 1000) / 1000);
        }
    }
    double step = tick_step(most);
    most = ceil(most / step) * step;
    int bottom = top + PANEL_HEIGHT;
    text_append(svg, "<text x='%d' y='%d' font-weight='bold'>%s</text>\n", LEFT, top - 10, panel->title);
    for (int tick = 0; tick * step <= most; tick++) {
        double y = bottom - tick * step / most * PANEL_HEIGHT;
        text_append(svg, "<path d='M%d %.1fh%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>\n",
                    LEFT, y, PLOT_WIDTH, LEFT - 6, y + 4, tick * step);
    }
    draw_time_axis(svg, bottom, length_s);
    EACH(figures, replays) {
        text_append(svg, "<polyline fill='none' stroke='%s' stroke-width='1.3' points='",
                    colours[(figures - replays) % COUNT_OF(colours)]);
        for (int index = 0; index < SAMPLE_COUNT; index++) {
            text_append(svg, "%.1f,%.1f ",
                        LEFT + (index + 0.5) / SAMPLE_COUNT * (double)figures->length_s / length_s * PLOT_WIDTH,
                        bottom - sample(panel, figures, index) / most * PANEL_HEIGHT);
        }
        text_append(svg, "'/>\n");
    }
}

static void draw_legend(char **svg, const figures_t *figures, int position) {
    int x = LEFT + position % LEGEND_COLUMNS * PLOT_WIDTH / LEGEND_COLUMNS;
    int y = (position / LEGEND_COLUMNS + 1) * LEGEND_ROW;
    AUTO_FREE char *name = utf8_repair(figures->name);
    text_append(svg, "<path d='M%d %dh20' stroke='%s' stroke-width='3'/><text x='%d' y='%d'>", x, y - 4,
                colours[position % COUNT_OF(colours)], x + 26, y);
    for (const char *letter = name; *letter; letter++) {
        if (*letter == '<' || *letter == '>' || *letter == '&') {
            text_append(svg, "&#%d;", *letter);
        } else {
            text_append(svg, "%c", (unsigned char)*letter < ' ' ? '?' : *letter);
        }
    }
    text_append(svg, "</text>\n");
}

char *chart_draw(const figures_t *replays) {
    int top = (int)(howmany(arrlen(replays), LEGEND_COLUMNS) + 2) * LEGEND_ROW;
    int height = top + (int)COUNT_OF(panels) * (PANEL_HEIGHT + PANEL_GAP) - LEGEND_ROW;
    char *svg = text_format("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' "
                            "font-size='12' fill='#222'>\n<title>Utilisation and queue length</title>\n"
                            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
                            WIDTH, height);
    EACH(figures, replays) {
        draw_legend(&svg, figures, (int)(figures - replays));
    }
    for (int row = 0; row < (int)COUNT_OF(panels); row++) {
        draw_panel(&svg, &panels[row], replays, top + row * (PANEL_HEIGHT + PANEL_GAP));
    }
    text_append(&svg, "</svg>\n");
    return svg;
}
