// What a stage should play, put together by arithmetic from the files that it was given.
//
// The files a to f are unrelated noise at 48 kHz, of 0.25, 0.35, 0.5, 1, 1 and 2 seconds. They are
// quiet enough for many to overlap below the limiter.
#pragma once

#include "tests/support/stage.h"

enum { JOINING_SECONDS = 12 };

int joining_setup(void **state);
int joining_teardown(void **state);
#define joining_run_tests(tests) cmocka_run_group_tests(tests, joining_setup, joining_teardown)

const float *joining_file(char name, int *frames);

// Begins a new expectation, of silence.
void expect_silence(void);
// Adds a file that starts at that time, which may be before 0, and gives the time of its end.
double expect_file(char name, double start, double gain);
// Adds each of these files at the end of the one before.
double expect_files(const char *names, double start);

// The stage's largest difference from that, in dBFS. `shift` is how much later the expectation is.
double joining_error_db(double from, double until, double shift);
#define assert_as_expected(from, until) assert_below(joining_error_db(from, until, 0), -90)

// Which file begins at that time and is heard alone for 10 ms, or '?'.
char joining_identify(double start);
