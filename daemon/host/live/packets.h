// From a packet to the control thread: timetags become frames here.
#pragma once

#include "daemon/host/net/network.h"

// `context` is the Server.
PacketHandler packets_handle;
