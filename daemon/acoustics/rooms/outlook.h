// The faces that a sound shines on. The field in front of them gives the reverb that it makes at
// the listener: its level, its decay and where it comes from.
#pragma once

#include "daemon/acoustics/rooms/field.h"

enum { OUTLOOK_RAYS = 48 };

typedef struct {
    Vec3 point; // a little way in front of the face
    float normal[3];
    float reflectance; // in the middle band
} Glimpse;

typedef struct {
    Vec3 place;
    float free_path; // metres between one face and the next, on average
    int count;       // of the rays that hit anything
    Glimpse each[OUTLOOK_RAYS];
} Outlook;

void outlook_cast(Outlook *outlook, const Level *level, Vec3 place);

// Powers in the middle band, against the straight sound at 1 m.
typedef struct {
    float first, later; // of what is reflected once, and more often
    float reflectance;  // of the faces round the sound
    Tail tail;          // if `later` is above 0
} Reverberation;

Reverberation outlook_listen(const Outlook *outlook, Field *field, const FieldSetting *setting);
