// `earfield check`: the scene's own faults, and those of every file that it leads to.
#pragma once

int command_check(char **arguments);
