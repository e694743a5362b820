#include "cli/srun/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

void terminal_make_raw(terminal_t *terminal) {
    if (!terminal->is_raw && tcgetattr(STDIN_FILENO, &terminal->usual) < 0) {
        return;
    }
    struct termios raw = terminal->usual;
    cfmakeraw(&raw);
    terminal->is_raw = tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0;
}

void terminal_restore(terminal_t *terminal) {
    if (TAKE(terminal->is_raw)) {
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal->usual);
    }
}

window_size_t terminal_window(void) {
    struct winsize size = {0};
    ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
    return (window_size_t){size.ws_row, size.ws_col};
}

bool terminal_is_anothers(int descriptor) {
    pid_t foreground = tcgetpgrp(descriptor);
    return foreground > 0 && foreground != getpgrp();
}
