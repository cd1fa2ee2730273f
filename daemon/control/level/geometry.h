// Geometry: what its section and the messages since have made of it, as the tracer is given it.
#pragma once

#include "daemon/acoustics/mesh.h"
#include "daemon/base/file_stamp.h"
#include "daemon/control/things/things.h"

typedef struct {
    Thing thing;
    Mesh *mesh;      // of its file; NULL if it has none, or that cannot be read
    FileStamp stamp; // of its file, from just before that was read
    bool is_traced;  // the tracer has it, as `number`
    int number;
    bool is_gliding; // in place or in rotation, and the tracer has yet to be told of the end
    struct {
        Vec3 from;
        double began, seconds;
    } swing; // the last glide of its rotation

    // What messages have done to its shape.
    bool has_dropped_scene; // the shape that its section gives counts no longer
    Setting *box;
    GArray *triangles; // nine doubles each; or NULL
} Geometry;

extern const KindRow GEOMETRY_ROW;

// Makes a new tracer, for the scene's world, and gives it all the geometry.
void geometry_renew_tracer(Tree *tree);
// Gives the tracer its shape anew.
void geometry_reshape(Geometry *geometry);
// Holds on to the box that its section gives, as if a message had sent that.
void geometry_keep_box(Geometry *geometry);
// The tracer knows nothing of glides, so this tells it of a step before each of its frames.
void geometry_step_glides(Tree *tree);
// Whether its file is missing or cannot be read.
bool geometry_lacks_mesh(const Geometry *geometry);

// Whether the message makes the geometry that it names, if there is none.
static inline bool geometry_is_made_by(const Request *request)
{
    return request->setting && (request->key == KEY_SOLID || request->key == KEY_TRIANGLES);
}

// Whether there is room for this many more, and for that many more triangles by message.
bool geometry_check_room(const Tree *tree, int count, int64_t triangles, GError **error);
// Makes one with no shape, unless it exists or there is no room.
void geometry_mention(Tree *tree, const char *name);
bool geometry_exists(const Tree *tree);

// The rays no longer set their parameters, until the next report.
void geometry_forget_params(Thing *thing, Frame frames);
