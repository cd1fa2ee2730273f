#include "tests/acoustics/fixtures.h"

#include "daemon/acoustics/triangles.h"

static void assert_error(GError **error, const char *words)
{
    assert_non_null(*error);
    if (!strstr((*error)->message, words))
        fail_msg("\"%s\" lacks \"%s\"", (*error)->message, words);
    g_clear_error(error);
}

static void assert_refused(const char *text, const char *suffix, const char *words)
{
    GError *error = NULL;
    assert_null(load_text(text, suffix, &OPENGL, &error));
    assert_error(&error, words);
}

TEST(a_build_without_geometry_says_so)
{
    if (backend_is_present(NULL))
        skip();
    assert_refused("v 0 0 0\n", ".obj", "built without geometry");
}

TEST(what_is_not_a_mesh_file_is_refused)
{
    need_geometry();
    GError *error = NULL;
    assert_null(mesh_load("no/such.obj", &OPENGL, &error));
    assert_error(&error, "no/such.obj: No such file");
    assert_null(mesh_load(".", &OPENGL, &error));
    assert_error(&error, "a folder");
    assert_null(mesh_load("/dev/null", &OPENGL, &error));
    assert_error(&error, "not an ordinary file");
    assert_refused("", ".obj", "empty");
    assert_refused("a shopping list", ".glb", "cannot be read");
}

TEST(bad_meshes_are_refused)
{
    need_geometry();
    assert_refused("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", ".obj", "cannot be read");
    assert_refused("v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n", ".obj", "no triangles");
    assert_refused("o roof\nv nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", ".obj",
                   "\"roof\" has a vertex that is not a number");
    assert_refused("v 2e9 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", ".obj", "from the origin");
}

TEST(a_huge_file_is_refused)
{
    need_geometry();
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("earfield-XXXXXX.obj", &path, NULL);
    assert_int_equal(ftruncate(file, ((off_t)MESH_MEBIBYTES_MAX << 20) + 1), 0);
    close(file);
    GError *error = NULL;
    g_autoptr(Mesh) mesh = mesh_read(path, &OPENGL, &error);
    bool good = mesh;
    g_unlink(path);
    assert_false(good);
    assert_error(&error, "512 MiB");
}

// A glTF file whose one mesh is `triangles` triangles with every corner at (1, 2, 3).
static char *gltf(int triangles, const char *nodes)
{
    int corners = 3 * triangles;
    size_t bytes = corners * sizeof(Vertex);
    Vertex *vertices = g_new(Vertex, corners);
    for (int i = 0; i < corners; i++)
        vertices[i] = (Vertex){1, 2, 3};
    g_autofree char *data = g_base64_encode((const guchar *)vertices, bytes);
    g_free(vertices);
    char *text = g_strdup_printf(
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
        "'materials':[{'name':'Bark'}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':%d,'type':'VEC3'}],"
        "'bufferViews':[{'buffer':0,'byteLength':%zu}],"
        "'buffers':[{'byteLength':%zu,'uri':'data:application/octet-stream;base64,%s'}]}",
        nodes, corners, bytes, bytes, data);
    return g_strdelimit(text, "'", '"');
}

TEST(too_many_instances_are_refused)
{
    need_geometry();
    enum { EACH = 10000, INSTANCES = MESH_TRIANGLES_MAX / EACH + 1 };
    g_autoptr(GString) nodes = g_string_new("{'children':[1");
    for (int i = 2; i <= INSTANCES; i++)
        g_string_append_printf(nodes, ",%d", i);
    g_string_append(nodes, "]}");
    for (int i = 0; i < INSTANCES; i++)
        g_string_append(nodes, ",{'mesh':0}");
    g_autofree char *text = gltf(EACH, nodes->str);
    assert_refused(text, ".gltf", "8010000 triangles");
}

TEST(deep_nesting_is_refused)
{
    need_geometry();
    g_autoptr(GString) nodes = g_string_new(NULL);
    for (int i = 1; i <= MESH_DEPTH_MAX; i++)
        g_string_append_printf(nodes, "{'children':[%d]},", i);
    g_autofree char *text = gltf(1, g_string_append(nodes, "{'mesh':0}")->str);
    assert_refused(text, ".gltf", "nested");
}

static Vec3 first_corner(const char *text, const char *suffix, const Space *space)
{
    Mesh *mesh = load_text(text, suffix, space, NULL);
    assert_non_null(mesh);
    Vec3 corner = mesh_corner(mesh, 0, 0);
    mesh_free(mesh);
    return corner;
}

TEST(nodes_keep_their_transforms_and_names)
{
    need_geometry();
    // A quarter turn about Y takes (x, y, z) to (z, y, -x).
    g_autofree char *text =
        gltf(1, "{'children':[1,2],'translation':[10,0,0],'rotation':[0,0.70710678,0,0.70710678]},"
                "{'name':'Oak','mesh':0,'scale':[2,2,2]},"
                "{'name':'Elm','mesh':0,'translation':[0,5,0]}");
    Mesh *mesh = load_text(text, ".gltf", &OPENGL, NULL);
    assert_int_equal(mesh->triangles->len, 2);
    assert_at(mesh_corner(mesh, 0, 0), 16, 4, -2);
    assert_at(mesh_corner(mesh, 1, 0), 13, 7, -1);
    assert_string_equal(mesh_part_of(mesh, 0)->object, "Oak");
    assert_string_equal(mesh_part_of(mesh, 1)->object, "Elm");
    assert_string_equal(mesh_part_of(mesh, 1)->material, "Bark");
    mesh_free(mesh);
}

// The file holds the point that is (1, 2, 3) metres in glTF's axes.
static void assert_lines_up_with_each_engine(const char *text, const char *suffix)
{
    assert_at(first_corner(text, suffix, &OPENGL), 1, 2, 3);
    assert_at(first_corner(text, suffix, &BLENDER), 1, -3, 2);
    assert_at(first_corner(text, suffix, &UNITY), -1, 2, 3);
    assert_at(first_corner(text, suffix, &UNREAL), 100, 300, 200);
}

TEST(gltf_lines_up_with_each_engine)
{
    need_geometry();
    g_autofree char *text = gltf(1, "{'mesh':0}");
    assert_lines_up_with_each_engine(text, ".GLTF");
}

// Z-up and in centimetres, as Unreal writes it.
TEST(fbx_lines_up_with_each_engine)
{
    need_geometry();
    g_autofree char *text =
        g_strdup("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                 "GlobalSettings: {\nProperties70: {\n"
                 "P: 'UpAxis','int','Integer','',2\nP: 'UpAxisSign','int','Integer','',1\n"
                 "P: 'FrontAxis','int','Integer','',1\nP: 'FrontAxisSign','int','Integer','',-1\n"
                 "P: 'CoordAxis','int','Integer','',0\nP: 'CoordAxisSign','int','Integer','',1\n"
                 "P: 'UnitScaleFactor','double','Number','',1\n}\n}\n"
                 "Objects: {\nGeometry: 1,'Geometry::g','Mesh' {\n"
                 "Vertices: *9 {\na: 100,-300,200,0,0,0,1,0,0\n}\n"
                 "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
                 "Model: 2,'Model::m','Mesh' {\nVersion: 232\n}\n}\n"
                 "Connections: {\nC: 'OO',2,0\nC: 'OO',1,2\n}\n");
    assert_lines_up_with_each_engine(g_strdelimit(text, "'", '"'), ".fbx");
}

TEST(collada_lines_up_with_each_engine)
{
    need_geometry();
    assert_lines_up_with_each_engine(
        "<?xml version='1.0'?><COLLADA version='1.4.1'>"
        "<asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"
        "<library_geometries><geometry id='g'><mesh><source id='s'>"
        "<float_array id='a' count='9'>2 -6 4 0 0 0 1 0 0</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
        "<param name='Y' type='float'/><param name='Z' type='float'/></accessor>"
        "</technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
        "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>"
        "</triangles></mesh></geometry></library_geometries>"
        "<library_visual_scenes><visual_scene id='w'><node><instance_geometry url='#g'/></node>"
        "</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
        ".dae");
}

TEST(a_blender_figure_stands_upright)
{
    need_geometry();
    Mesh *mesh = mesh_load(need_model(MODELS "BLEND/HUMAN.blend"), &OPENGL, NULL);
    Vec3 size = vec3_sub(mesh->bounds.high, mesh->bounds.low);
    assert_true(size.y > size.x && size.x > size.z);
    mesh_free(mesh);
}

TEST(obj_is_taken_as_written)
{
    need_geometry();
    assert_at(first_corner("v 1 2 3\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", ".obj", &UNREAL), 1, 2, 3);
    assert_at(first_corner("v +1. 20-e1 0.3+e1\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", ".obj", &UNREAL), 1,
              2, 3);
}

TEST(obj_may_be_spelled_in_any_way)
{
    need_geometry();
    static const char *const starts[] = {
        "v .5 -.25 +3.\n",
        "v 5e-1 -0,25 3\r",
        " \tv\t0.5 -0.25 3\r\n",
        "\xEF\xBB\xBFv 0.5 -0.25 3\n",
        "v 0.5 -0.25 3 # corner 1\n",
        "v 0.5 -0.25 3 1 0 0 1\n",
        "# from C:\\models\\\nv 0.5 -0.25 3\n",
        "v 0.5 \\\r\n-0.25\\\n3\n",
        "o wire\nusemtl steel\nv 0.5 -0.25 3\nl 1 1\n",
        "vt .5\nlod 1\nmtllib absent.mtl\nv 0.5 -0.25 3\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        // The spare vertex would stand in for one that was dropped.
        g_autofree char *text =
            g_strconcat(starts[i], "v 1 0 0\nv 0 1 0\nv 9 9 9\nv -1.#IND00 0 0\n o oak #2\n",
                        "usemtl bark\n f 1/1 2/1 3/1 # 4", NULL);
        Mesh *mesh = load_text(text, ".OBJ", &OPENGL, NULL);
        assert_non_null(mesh);
        assert_int_equal(mesh->triangles->len, 1);
        assert_at(mesh_corner(mesh, 0, 0), 0.5, -0.25, 3);
        assert_at(mesh_corner(mesh, 0, 2), 0, 1, 0);
        assert_string_equal(mesh_part_of(mesh, 0)->material, "bark");
        assert_true(g_str_has_prefix(mesh_part_of(mesh, 0)->object, "oak"));
        mesh_free(mesh);
    }
    assert_refused("v 0 0 0\r\nv 1 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\n", ".obj",
                   "line 2: a vertex needs three numbers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_without_geometry_says_so),
        cmocka_unit_test(what_is_not_a_mesh_file_is_refused),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(a_huge_file_is_refused),
        cmocka_unit_test(too_many_instances_are_refused),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(nodes_keep_their_transforms_and_names),
        cmocka_unit_test(gltf_lines_up_with_each_engine),
        cmocka_unit_test(fbx_lines_up_with_each_engine),
        cmocka_unit_test(collada_lines_up_with_each_engine),
        cmocka_unit_test(a_blender_figure_stands_upright),
        cmocka_unit_test(obj_is_taken_as_written),
        cmocka_unit_test(obj_may_be_spelled_in_any_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
