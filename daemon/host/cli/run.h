// `earfield run`: from the start to the end, and the control thread's loop between them.
#pragma once

int command_run(char **arguments);
