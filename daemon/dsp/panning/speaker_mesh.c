#include "daemon/dsp/panning/speaker_mesh.h"

#include "daemon/dsp/panning/gains.h"
#include "daemon/dsp/panning/hull.h"

// Angles in degrees.
static const double SAME_DIRECTION = 0.5;
static const double POLE_GAP = 25; // a pole with no speaker this near gets a phantom
static const double SIDE_GAP = 72; // so does a side; the 70 behind 5.1 is still panned by a pair
static const double FACE_GAP = 78; // and so does a face with corners this far from its normal

static double cos_degrees(double angle)
{
    return cos(angle * M_PI / 180);
}

static int vertex_count(const SpeakerMesh *mesh)
{
    return (int)mesh->directions->len;
}

static int add_vertex(SpeakerMesh *mesh, Vec3 direction)
{
    g_array_append_val(mesh->directions, direction);
    g_array_set_size(mesh->gains, mesh->gains->len + mesh->channels);
    return vertex_count(mesh) - 1;
}

static int find_vertex(const SpeakerMesh *mesh, Vec3 direction, double within)
{
    for (int vertex = 0; vertex < vertex_count(mesh); vertex++)
        if (vec3_dot(direction, speaker_mesh_direction(mesh, vertex)) > cos_degrees(within))
            return vertex;
    return -1;
}

static void add_speakers(SpeakerMesh *mesh, const Channel *channels)
{
    for (int i = 0; i < mesh->channels; i++) {
        if (vec3_length(channels[i].direction) == 0)
            continue;
        int vertex = find_vertex(mesh, channels[i].direction, SAME_DIRECTION);
        if (vertex < 0)
            vertex = add_vertex(mesh, channels[i].direction);
        speaker_mesh_gains(mesh, vertex)[i] = 1;
    }
}

// The axes come first, since phantoms there keep whatever symmetry the rig has.
static void fill_axes(SpeakerMesh *mesh)
{
    static const Vec3 axes[] = {{0, 1, 0},  {0, -1, 0}, {1, 0, 0},
                                {-1, 0, 0}, {0, 0, 1},  {0, 0, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(axes); i++)
        if (find_vertex(mesh, axes[i], axes[i].y != 0 ? POLE_GAP : SIDE_GAP) < 0)
            add_vertex(mesh, axes[i]);
}

// Returns the faces of a hull that has the listener well inside.
static GArray *fill_faces(SpeakerMesh *mesh)
{
    for (;;) {
        GArray *faces = hull_faces(&g_array_index(mesh->directions, Vec3, 0), vertex_count(mesh));
        const HullFace *widest = &g_array_index(faces, HullFace, 0);
        for (guint i = 1; i < faces->len; i++)
            if (g_array_index(faces, HullFace, i).distance < widest->distance)
                widest = &g_array_index(faces, HullFace, i);
        if (widest->distance > cos_degrees(FACE_GAP))
            return faces;
        add_vertex(mesh, widest->normal);
        g_array_unref(faces);
    }
}

static void add_triangle(SpeakerMesh *mesh, int a, int b, int c)
{
    MeshTriangle triangle = {{a, b, c}};
    g_array_append_val(mesh->triangles, triangle);
}

static void triangulate(SpeakerMesh *mesh, const HullFace *face)
{
    if (face->corners->len == 3) {
        add_triangle(mesh, hull_corner(face, 0), hull_corner(face, 1), hull_corner(face, 2));
        return;
    }
    Vec3 sum = {0};
    for (guint i = 0; i < face->corners->len; i++)
        sum = vec3_add(sum, speaker_mesh_direction(mesh, hull_corner(face, i)));
    int middle = add_vertex(mesh, vec3_unit(sum));
    for (guint i = 0; i < face->corners->len; i++)
        add_triangle(mesh, hull_corner(face, i), hull_corner(face, i + 1), middle);
}

static void take_share(SpeakerMesh *mesh, int phantom, int vertex)
{
    float *gains = speaker_mesh_gains(mesh, phantom);
    for (int i = 0; i < mesh->channels; i++)
        gains[i] = fmaxf(gains[i], speaker_mesh_gains(mesh, vertex)[i]);
}

// A phantom is shared by the speakers next to it, or by all if there are none.
static void share_phantom(SpeakerMesh *mesh, int phantom, int speakers)
{
    for (guint i = 0; i < mesh->triangles->len; i++) {
        const int *corners = g_array_index(mesh->triangles, MeshTriangle, i).corners;
        if (corners[0] != phantom && corners[1] != phantom && corners[2] != phantom)
            continue;
        for (int corner = 0; corner < 3; corner++)
            if (corners[corner] < speakers)
                take_share(mesh, phantom, corners[corner]);
    }
    if (gains_power(speaker_mesh_gains(mesh, phantom), mesh->channels) == 0)
        for (int vertex = 0; vertex < speakers; vertex++)
            take_share(mesh, phantom, vertex);
}

SpeakerMesh speaker_mesh_build(const Channel *channels, int count)
{
    SpeakerMesh mesh = {
        .channels = count,
        .directions = g_array_new(FALSE, FALSE, sizeof(Vec3)),
        .gains = g_array_new(FALSE, TRUE, sizeof(float)),
        .triangles = g_array_new(FALSE, FALSE, sizeof(MeshTriangle)),
    };
    add_speakers(&mesh, channels);
    int speakers = vertex_count(&mesh);
    fill_axes(&mesh);
    g_autoptr(GArray) faces = fill_faces(&mesh);
    for (guint i = 0; i < faces->len; i++)
        triangulate(&mesh, &g_array_index(faces, HullFace, i));
    for (int phantom = speakers; phantom < vertex_count(&mesh); phantom++)
        share_phantom(&mesh, phantom, speakers);
    for (int vertex = 0; vertex < vertex_count(&mesh); vertex++)
        gains_normalise(speaker_mesh_gains(&mesh, vertex), count);
    return mesh;
}

void speaker_mesh_clear(SpeakerMesh *mesh)
{
    g_array_unref(mesh->directions);
    g_array_unref(mesh->gains);
    g_array_unref(mesh->triangles);
}
