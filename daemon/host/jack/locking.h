// Keeping in memory what the audio thread touches.
#pragma once

// Call once, before JACK is opened. It does what the limit on locked memory allows.
void lock_memory(void);
