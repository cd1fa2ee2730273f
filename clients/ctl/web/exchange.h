// The page's way to speak OSC: it posts an array of messages, and gets their replies.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_exchange(const Call *call);
