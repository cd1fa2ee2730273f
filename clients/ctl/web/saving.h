// The page's Save. The body lists the patterns of the spawned things that are saved too.
#pragma once

#include "clients/ctl/web/http.h"

Outcome serve_save(const Call *call);
