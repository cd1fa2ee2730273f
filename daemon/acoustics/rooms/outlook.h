// The faces that a sound shines on. The field in front of them gives the reverb that it makes at
// the listener: its level, its decay and where it comes from.
#pragma once

#include "daemon/acoustics/rooms/field.h"

enum { OUTLOOK_RAYS = 48, OUTLOOK_DOORS = 6 };

typedef struct {
    Vec3 point; // a little way in front of the face
    float normal[3];
    float reflectance; // in the middle band
} Glimpse;

// The far side of a wall or a door of the sound's room.
typedef struct {
    Glimpse back;
    float area; // a door's; 0 for a place that one of the outlook's rays has met
    bool is_measured;
    Quad passed; // the share of the sound's power that comes out there, once that is wanted
} Leak;

typedef struct {
    Vec3 place;
    float free_path; // metres between one face and the next, on average
    int count;       // of the rays that hit anything
    Glimpse each[OUTLOOK_RAYS];
    Quad reflectance; // of its room, in which an opening reflects nothing
    Vec3 centre;      // of that room
    double surface;   // its area; 0 until that is wanted
    float depth;      // four times its volume over that, in metres
    int leak_count;
    Leak leaks[OUTLOOK_RAYS + OUTLOOK_DOORS];
} Outlook;

void outlook_cast(Outlook *outlook, const Level *level, Vec3 place);

// Powers in the middle band, against the straight sound at 1 m.
typedef struct {
    float first, later; // of what is reflected once, and more often
    float reflectance;  // of the faces round the sound
    Tail tail;          // if `later` is above 0
} Reverberation;

Reverberation outlook_listen(const Outlook *outlook, Field *field, const FieldSetting *setting);

typedef struct {
    float power;    // before any muffling, against the straight sound at 1 m
    float muffling; // the octaves by which a low-pass must close, to leave the other bands right
    Tail tail;      // if there is any power
} Ringing;

// The reverb that comes through the walls and doors of the sound's room.
Ringing outlook_listen_behind(Outlook *outlook, Field *field, const FieldSetting *setting);
