// `earfield render`: a scene and a score in, a WAV file out.
#pragma once

int command_render(char **arguments);
