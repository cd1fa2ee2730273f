#include "daemon/model/recipe.h"

const RecipeMarker *recipe_find_marker(const Recipe *recipe, int file, Frame frame)
{
    int low = 0;
    for (int high = recipe->marker_count; low < high;) {
        int middle = (low + high) / 2;
        if (recipe->markers[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < recipe->marker_count; low++)
        if (recipe->markers[low].file == NO_SLOT || recipe->markers[low].file == file)
            return &recipe->markers[low];
    return NULL;
}

void recipe_free(Recipe *recipe)
{
    if (!recipe)
        return;
    for (int i = 0; i < recipe->count; i++)
        if (recipe->ingredients[i].sample)
            sample_release(recipe->ingredients[i].sample);
    for (int i = 0; i < recipe->marker_count; i++)
        g_free(recipe->markers[i].name);
    g_free(recipe->markers);
    g_free(recipe);
}
