// Catches what the daemon passes to log_limited(), on any thread.
#pragma once

// From now on, with nothing caught and every budget full.
void logged_begin(void);

// The oldest line that was caught, or NULL. The caller frees it.
char *logged_take(void);
